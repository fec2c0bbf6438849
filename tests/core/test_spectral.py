import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genewire.core.spectral import fix_signs, random_start, top_eigenpairs

N = 300
SPECTRA = {
    "decaying": 0.9 ** np.arange(N),
    "flat": np.linspace(2, 1, N),
    "clustered": np.r_[5 + 1e-4 * np.arange(12, 0, -1), np.linspace(3, 0, N - 12)],
    "repeated": np.r_[np.full(7, 9.0), np.full(7, 4.0), np.linspace(1, 0, N - 14)],
    "dominant": np.r_[1e7, 0.95 ** np.arange(N - 1)],
    "graded": np.maximum(0.2 ** np.arange(N), 1e-30),
}


def solve(spectrum, k, dtype=np.float64, tolerance=1e-8, seed=0):
    """Solve for `root root'`, applied in two steps as the embedding does."""
    n = len(spectrum)
    root = np.linalg.qr(np.random.default_rng(seed).normal(size=(n, n)))[0] * np.sqrt(spectrum)
    cast = root.astype(dtype)
    start = random_start(np.arange(n), k + 4, dtype)
    return root, top_eigenpairs(lambda block: cast @ (cast.T @ block), start, k, tolerance)


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float64, 1e-7), (np.float32, 1e-3)])
@pytest.mark.parametrize("name", SPECTRA)
def test_finds_a_planted_spectrum(name, dtype, tolerance):
    spectrum = SPECTRA[name]
    root, (values, vectors, _) = solve(spectrum, 10, dtype, tolerance)
    np.testing.assert_allclose(values, spectrum[:10], rtol=tolerance)
    np.testing.assert_allclose(vectors.T @ vectors, np.eye(10), atol=1e-5)
    np.testing.assert_allclose(((root.T @ vectors) ** 2).sum(axis=0), values, rtol=5 * tolerance)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("rank", [0, 1, 3])
def test_stops_at_the_rank(rank, dtype):
    spectrum = np.r_[np.arange(rank, 0, -1.0), np.zeros(100 - rank)]
    np.testing.assert_allclose(solve(spectrum, 10, dtype, 1e-3)[1].values, spectrum[:rank], 1e-4)


@given(st.integers(1, 40), st.integers(1, 40), st.integers(-30, 30), st.integers(0, 999))
def test_any_small_size_and_scale(n, k, exponent, seed):
    spectrum = np.sort(np.random.default_rng(seed).uniform(0.01, 1, n))[::-1] * 10.0**exponent
    values = solve(spectrum, min(k, n), seed=seed)[1].values
    np.testing.assert_allclose(values, spectrum[:k], rtol=1e-7)


def test_appended_rows_follow_the_vectors():
    matrix = np.random.default_rng(0).normal(size=(200, 250))

    def apply(block):
        return np.vstack([matrix @ (matrix.T @ block), matrix.T @ block])

    _, vectors, images = top_eigenpairs(apply, random_start(np.arange(200), 4, float), 5, 1e-9)
    np.testing.assert_allclose(images[200:], matrix.T @ vectors, atol=1e-9)
    np.testing.assert_allclose(vectors, fix_signs(np.linalg.svd(matrix)[0][:, :5]), atol=1e-6)
