import dask.array
import numpy as np
import pytest
from scipy import sparse

from genewire.core import expression
from genewire.core.expression import Expression


@pytest.mark.parametrize("form", [np.asarray, sparse.csc_matrix, dask.array.from_array])
def test_a_choice_read_in_blocks(form, monkeypatch):
    monkeypatch.setattr(expression, "_BLOCK_ENTRIES", 1)
    matrix = np.random.default_rng(0).poisson(1, (7000, 5)).astype(np.uint8)
    rows = np.r_[0:2048, 6200:7000:3]
    chosen = Expression.of(form(matrix)).take(rows, [4, 0, 2]).take(columns=[2, 0])
    np.testing.assert_array_equal(chosen.to_numpy(), matrix[rows][:, [2, 4]])


@pytest.mark.parametrize(
    ("value", "counts"), [(3, True), (0.5, False), (-1, False), (np.nan, False)]
)
def test_holds_counts(value, counts):
    assert Expression.of(np.array([[0.0, 2], [value, 1]])).holds_counts() is counts


def test_a_large_dask_chunk_is_not_made_again_for_each_block(monkeypatch):
    monkeypatch.setattr(expression, "_BLOCK_ENTRIES", 1)
    matrix, made = np.arange(40_000.0).reshape(-1, 2), []
    lazy = dask.array.from_array(matrix, (10_240, 2))
    lazy = lazy.map_blocks(lambda chunk: made.append(len(chunk)) or chunk, meta=matrix[:0])
    np.testing.assert_array_equal(Expression.of(lazy).to_numpy(), matrix)
    assert made == [10_240, 9760]


def test_blocks_hold_each_entry_once_and_leave_the_matrix_alone():
    matrix = sparse.csr_matrix(([1.0, 2, 3], [1, 0, 1], [0, 3]), (1, 2))
    ((_, block),) = Expression.of(matrix).blocks()
    assert (block.data.tolist(), matrix.data.tolist()) == ([2, 4], [1, 2, 3])


def test_half_precision_is_widened_for_scipy():
    ((_, block),) = Expression.of(np.eye(2, dtype=np.float16)).blocks()
    assert sparse.csr_array(block).sum() == 2
