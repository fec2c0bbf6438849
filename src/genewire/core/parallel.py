"""The parallel maps: one for independent jobs, one for tiles of a shared array."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from typing import Any, TypeVar

import joblib
import scipy.linalg  # noqa: F401  (SciPy's own BLAS must be loaded to be found and limited)
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

from genewire.core.cluster import active_client, cluster_map
from genewire.core.errors import check_integer

T = TypeVar("T")
R = TypeVar("R")

_worker = threading.local()
_cores = cache(joblib.cpu_count)
_thread_pools = cache(ThreadpoolController)


def parallel_map(
    function: Callable[..., R],
    items: Iterable[T],
    *shared: Any,
    n_jobs: int | None = None,
    label: str | None = None,
    total: int | None = None,
) -> Iterator[R]:
    """Yield `function(item, *shared)` for each item, in order, with a progress bar.

    Jobs run on threads, or on the joblib back end that the user has configured, such as Dask's.
    Pass large inputs as `shared`, which Dask sends to a worker once. `n_jobs=None` is all cores.
    """
    n_jobs = -1 if n_jobs is None or n_jobs == -1 else check_integer("n_jobs", n_jobs)
    total = len(items) if isinstance(items, Sequence) else total
    if total == 1 or _is_nested():
        yield from (function(item, *shared) for item in items)
        return
    if n_jobs != 1 and (client := active_client()) is not None:
        results = cluster_map(client, partial(_as_worker, function), items, shared)
        yield from progress(results, label, total)
        return
    jobs = (joblib.delayed(_as_worker)(function, item, *shared) for item in items)
    backend = "sequential" if n_jobs == 1 else None  # Dask's would ignore n_jobs
    with _one_blas_thread():
        results = joblib.Parallel(n_jobs, backend, prefer="threads", return_as="generator")(jobs)
        yield from progress(results, label, total)


def thread_map(function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Run NumPy or `nogil` numba work on this machine's cores, sharing its memory."""
    if len(items) < 2 or _is_nested():
        return [function(item) for item in items]
    with _one_blas_thread(), ThreadPoolExecutor(_cores()) as pool:
        return list(pool.map(lambda item: _as_worker(function, item), items))


def progress(items: Iterable[T], label: str | None, total: int | None = None) -> Iterable[T]:
    """Show a bar for labelled work once it has run for two seconds."""
    return tqdm(items, desc=label, total=total, delay=2, leave=False) if label else items


def slices(n: int, size: int) -> list[slice]:
    """Cut `range(n)` into consecutive pieces of at most `size`."""
    return [slice(start, min(start + size, n)) for start in range(0, n, size)]


def _is_nested() -> bool:
    return getattr(_worker, "busy", False)


def _as_worker(function: Callable[..., R], *args: Any) -> R:
    _worker.busy = True
    try:
        return function(*args)
    finally:
        _worker.busy = False


@contextmanager
def _one_blas_thread() -> Iterator[None]:
    with _thread_pools().limit(limits=1, user_api="blas"):
        yield
