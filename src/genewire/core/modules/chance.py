"""Whether a module is tighter than the best that a search among unrelated genes could find."""

import numpy as np

_LEVEL = 0.05


def beats_chance(kme: np.ndarray, n_observations: int, n_genes: int) -> bool:
    """Test, for each k, the k genes of a module that have the largest kME.

    The statistic is the likelihood ratio of one common factor against none. Its chi-squared tail,
    by Chernoff's bound, is multiplied by the number of ways to choose k of `n_genes`.
    """
    from scipy.special import betaln

    k = np.arange(2, len(kme) + 1)
    explained = np.maximum(np.cumsum(np.sort(kme**2)[::-1])[1:] * (1 - 1e-12), 1)
    log_determinant = np.log(explained) + (k - 1) * np.log((k - explained) / (k - 1))
    ratio = np.maximum(-(n_observations - 1) * log_determinant / k, 1)
    log_tail = -k / 2 * (ratio - 1 - np.log(ratio))
    log_choices = -np.log(n_genes + 1) - betaln(n_genes - k + 1, k + 1)
    return bool((log_tail + log_choices < np.log(_LEVEL)).any())
