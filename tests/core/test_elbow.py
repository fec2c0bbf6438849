import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from genewire.core.elbow import find_elbow


@given(st.integers(4, 30), st.integers(0, 999))
def test_matches_fitting_every_joint(n, seed):
    x, y = np.sort(np.random.default_rng(seed).random((2, n)))
    designs = [np.column_stack([np.ones(n), x, np.maximum(x - joint, 0)]) for joint in x[1:-1]]
    errors = [np.sum((design @ np.linalg.lstsq(design, y)[0] - y) ** 2) for design in designs]
    assert errors[find_elbow(x, y) - 1] <= min(errors) + 1e-10
