"""Run PyDESeq2 (Muzellec et al. 2023) on plain arrays."""

import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd

from genewire.core.errors import warn

FIELDS = {
    "log2FoldChange": "log2_fold_change",
    "pvalue": "pval",
    "padj": "padj",
    "stat": "stat",
    "lfcSE": "standard_error",
    "baseMean": "base_mean",
}


def wald_tests(
    counts: np.ndarray,
    design: np.ndarray,
    contrasts: Sequence[np.ndarray],
    size_factors: np.ndarray,
) -> list[pd.DataFrame]:
    """Fit samples x genes counts once, and return a table of genes for each contrast."""
    samples = pd.Index(map(str, range(len(counts))))
    # PyDESeq2 changes the warning filters on import, and warns of its own use of pandas.
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        from pydeseq2.ds import DeseqStats

        from genewire.core.deseq2.inference import BatchedInference, Model

        shared = {"inference": BatchedInference(n_cpus=1), "quiet": True}
        model = Model(
            counts=pd.DataFrame(counts, samples).rename(columns=str),
            metadata=pd.DataFrame(index=samples),
            design=pd.DataFrame(design, samples).rename(columns=str),
            **shared,
        )
        model.obs["size_factors"] = size_factors
        model.deseq2()
        tests = [DeseqStats(model, contrast, **shared) for contrast in contrasts]
        for test in tests:
            test.summary()
    for message in dict.fromkeys(str(w.message) for w in caught if w.category is UserWarning):
        warn(f"PyDESeq2: {message}")
    return [test.results_df[list(FIELDS)].rename(columns=FIELDS) for test in tests]
