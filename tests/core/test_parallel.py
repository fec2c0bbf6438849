import pytest
from threadpoolctl import threadpool_info

from genewire.core.errors import InputError
from genewire.core.parallel import parallel_map, thread_map


def nested(item, offset):
    return sum(thread_map(lambda value: value + offset, [item, item]))


@pytest.mark.parametrize("n_jobs", [None, 1, 2.0])
def test_results_come_in_order(n_jobs):
    assert list(parallel_map(nested, range(20), 1, n_jobs=n_jobs)) == list(range(2, 42, 2))


def test_a_failure_arrives_and_leaves_blas_as_it_was():
    before = threadpool_info()
    with pytest.raises(ZeroDivisionError):
        list(parallel_map(lambda item: 1 / item, [1, 0, 2]))
    with pytest.raises(ZeroDivisionError):
        thread_map(lambda item: 1 / item, [1, 0, 2])
    assert threadpool_info() == before


@pytest.mark.parametrize("n_jobs", [0, 1.5, True, "2"])
def test_bad_n_jobs(n_jobs):
    with pytest.raises(InputError, match="n_jobs must be a whole number"):
        list(parallel_map(abs, [1, 2], n_jobs=n_jobs))
