"""Jobs on the Dask cluster that the user has made joblib's back end.

They go straight to that back end's client. joblib itself would send a list or an object of ours
again with every job, and would lose a large array with the worker that held it.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, TypeVar

from joblib.parallel import get_active_backend

R = TypeVar("R")

# Enough to keep workers busy, and few enough that a file is never all in flight.
_JOBS_PER_THREAD = 4


def active_client() -> Any:
    """Return the client inside `joblib.parallel_config(backend="dask")`, and otherwise None."""
    backend, _ = get_active_backend()
    return backend.client if type(backend).__name__ == "DaskDistributedBackend" else None


def cluster_map(
    client: Any, function: Callable[..., R], items: Iterable[Any], shared: tuple[Any, ...]
) -> Iterator[R]:
    """Yield `function(item, *shared)` in order. Dask reruns the jobs of a worker that dies."""
    from distributed import wait

    # Unlike scattered data, a task's result can be made again when its workers are gone.
    inputs = _submit(client, partial(tuple, shared))
    pending: deque[Any] = deque()
    # Dask's active memory manager would free copies of the inputs, only to send them again.
    if managed := client.amm.running():
        client.amm.stop()
    try:
        for item in items:
            pending.append(_submit(client, partial(_job, function, item), inputs))
            # Waiting for the oldest job would idle the other workers.
            unfinished = [future for future in pending if not future.done()]
            if len(unfinished) >= _JOBS_PER_THREAD * max(sum(client.nthreads().values()), 1):
                wait(unfinished, return_when="FIRST_COMPLETED")
            while pending and pending[0].done():
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        client.cancel([inputs, *pending])
        if managed:
            client.amm.start()


def _submit(client: Any, task: Callable[..., Any], *futures: Any) -> Any:
    """Submit a task whose data are bound to it, so that Dask does not search them for keys."""
    import dask

    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 PB"}):
        return client.submit(task, *futures, pure=False)


def _job(function: Callable[..., R], item: Any, shared: tuple[Any, ...]) -> R:
    return function(item, *shared)
