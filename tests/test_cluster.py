"""Jobs on a Dask cluster of worker processes on this machine."""

import os
import signal
import time
from collections import Counter
from contextlib import contextmanager

import dask.array
import joblib
import numpy as np
import pytest
from click.testing import CliRunner
from distributed import Client, LocalCluster, get_task_stream

import genewire as gw
from genewire.cli import main
from genewire.core import cluster as cluster_module
from genewire.core.errors import InputError
from genewire.core.parallel import parallel_map
from tests.tools import assert_same, stored

N_WORKERS = 2


@contextmanager
def local_client():
    # With no dashboard address the scheduler still takes port 8787, which another may hold.
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=N_WORKERS, threads_per_worker=1, **local) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def client():
    with local_client() as client:
        yield client


@contextmanager
def on(client):
    """Send the jobs to the cluster, and check that it ran some."""
    client.wait_for_workers(N_WORKERS, timeout=120)
    with get_task_stream(client) as stream, joblib.parallel_config(backend="dask"):
        yield
    assert sum("_job" in str(task["key"]) for task in stream.data) > 1


@pytest.fixture(scope="module")
def cells():
    adata = gw.datasets.simulate_counts(140, 6, 60)
    adata.obs["type"] = np.resize(["B", "T"], adata.n_obs)
    adata.layers["logs"] = adata.X.log1p()
    return adata


def rewiring(adata, **options):
    gw.tl.rewiring(adata, "condition", sample_key="donor", **options)
    return stored(adata, "rewiring")


@pytest.mark.parametrize(
    "options",
    [{}, {"within": "type"}, {"method": "node2vec2rank", "n_genes": 30, "n_permutations": 9}],
    ids=["row blocks and permutations", "cell types", "a ranker's permutations"],
)
def test_rewiring(client, cells, options):
    with on(client):
        found = rewiring(cells.copy(), **options)
    assert_same(found, rewiring(cells.copy(), **options), tolerance=0)


def test_rewiring_of_a_dask_array(client, cells):
    lazy = cells.copy()
    lazy.X = dask.array.from_array(cells.X.toarray(), (100, 50))
    with on(client):
        found = rewiring(lazy)
    assert_same(found, rewiring(cells.copy()), tolerance=0)


def test_gene_sets(client, cells):
    sets = {f"set {at}": cells.var_names[at:70:5].tolist() for at in range(4)}

    def skeletons(adata):
        gw.tl.skeletons(adata, sets, groupby="condition", layer="logs")
        gw.tl.compare_skeletons(adata, sample_key="donor", n_permutations=19)
        return stored(adata, "skeletons") | stored(adata, "compare_skeletons")

    with on(client):
        found = skeletons(cells.copy())
    assert_same(found, skeletons(cells.copy()), tolerance=0)


def test_the_command_line(client, cells, tmp_path):
    cells.write_h5ad(tmp_path / "cells.h5ad")
    words = ["run", str(tmp_path / "cells.h5ad"), "--groupby", "condition", "--sample-key", "donor"]
    words += ["--scheduler", client.scheduler.address, "-o", str(tmp_path / "out")]
    with get_task_stream(client) as stream:
        done = CliRunner().invoke(main, words, catch_exceptions=False)
    assert (done.exit_code, len(stream.data) > 1) == (0, True), done.output
    found = stored(gw.read_expression(tmp_path / "out/result.h5ad"), "rewiring")
    assert_same(found, rewiring(cells.copy()), tolerance=0)


def test_a_large_input_reaches_each_worker_once(client, tmp_path):
    log = tmp_path / "arrivals"

    def arrive(values):
        with log.open("a") as file:
            print(os.getpid(), file=file)
        return values

    class Counted:
        def __init__(self, values):
            self.values = values

        def __reduce__(self):
            return arrived, (self.values,)

    def arrived(values):
        return Counted(arrive(values))

    def job(at, inputs):
        time.sleep(0.02)
        return os.getpid(), inputs[0].values[at]

    with on(client):
        workers, found = zip(*parallel_map(job, range(40), [Counted(np.arange(2e6))]), strict=True)
    arrivals = Counter(map(int, log.read_text().split()))
    assert found == tuple(range(40))
    assert [arrivals[worker] for worker in set(workers)] == [1] * N_WORKERS
    assert client.amm.running()


def test_a_slow_job_does_not_hold_up_the_rest(client, tmp_path):
    def job(at):
        """The first job lasts until most of the others have run."""
        (tmp_path / str(at)).touch()
        deadline = time.monotonic() + 60
        while at == 0 and len([*tmp_path.iterdir()]) < 25 and time.monotonic() < deadline:
            time.sleep(0.01)
        return len([*tmp_path.iterdir()]) >= 25

    with on(client):
        first, *_ = parallel_map(job, range(40))
    assert first


def test_one_job_at_a_time_stays_here(client):
    with joblib.parallel_config(backend="dask"):
        assert set(parallel_map(lambda _: os.getpid(), range(3), n_jobs=1)) == {os.getpid()}


def test_an_error_on_a_worker_arrives_as_it_is(client):
    def job(at):
        if at == 3:
            raise InputError("The fourth job is bad.")

    with on(client), pytest.raises(InputError, match="fourth job"):
        list(parallel_map(job, range(20)))


def test_a_worker_dies_in_mid_run(cells, monkeypatch):
    submit, submitted, killed = cluster_module._submit, [], []

    def submit_and_kill(client, task, *inputs):
        """Kill the worker that holds the shared inputs, while more jobs still need them."""
        submitted.append(future := submit(client, task, *inputs))
        if len(submitted) == 6:
            inputs[0].result()
            holder = client.who_has(inputs)[inputs[0].key][0]
            killed.append(client.run(os.getpid, workers=[holder])[holder])
            os.kill(killed[0], signal.SIGKILL)
        return future

    monkeypatch.setattr(cluster_module, "_submit", submit_and_kill)
    with local_client() as client, on(client):  # its own, as the worker may not come back
        found = rewiring(cells.copy())
        assert killed[0] not in client.run(os.getpid).values()
    assert_same(found, rewiring(cells.copy()), tolerance=0)
