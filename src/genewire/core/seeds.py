"""The one reading of the `rng` argument."""

import numpy as np

from genewire.core.errors import check_integer


def draw_seed(rng: int | np.random.Generator) -> int:
    """Return one seed for all jobs of a call, so that no result depends on their order."""
    if isinstance(rng, np.random.Generator):
        return int(rng.integers(2**31))
    return check_integer("rng", rng, 0)
