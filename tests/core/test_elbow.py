import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from genewire.core.elbow import find_elbow


@given(st.integers(4, 30), st.integers(0, 999), st.booleans())
def test_matches_fitting_every_joint(n, seed, weighted):
    x, y, weights = np.sort(np.random.default_rng(seed).random((3, n)))
    roots = np.sqrt(weights) if weighted else np.ones(n)
    designs = [np.column_stack([np.ones(n), x, np.maximum(x - joint, 0)]) for joint in x[1:-1]]
    errors = [np.linalg.lstsq(design * roots[:, None], y * roots)[1][0] for design in designs]
    assert errors[find_elbow(x, y, weights if weighted else None) - 1] <= min(errors) + 1e-10
