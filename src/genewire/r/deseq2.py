"""DESeq2's version of `core.deseq2.fit`."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from genewire.core.deseq2.fit import FIELDS
from genewire.core.errors import TooLargeError
from genewire.r._call import call

_MAX_COUNT = np.iinfo(np.int32).max


def wald_tests(
    counts: np.ndarray,
    design: np.ndarray,
    contrasts: Sequence[np.ndarray],
    size_factors: np.ndarray,
) -> list[pd.DataFrame]:
    """Fit samples x genes counts once, and return a table of genes for each contrast."""
    if counts.max() > _MAX_COUNT:
        raise TooLargeError(
            f"A summed count is {counts.max():,}, but R's integers end at {_MAX_COUNT:,}. "
            'Use backend="native".'
        )
    found = call(
        "deseq2_wald",
        counts=counts,
        design=design,
        contrasts=np.array(contrasts),
        size_factors=size_factors,
    )
    return [
        pd.DataFrame({name: found[field][at] for field, name in FIELDS.items()})
        for at in range(len(contrasts))
    ]
