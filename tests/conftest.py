import os
from pathlib import Path

import anndata as ad
import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import settings

from tests.support import missing

matplotlib.use("Agg")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reference_data():
    """The folder of public data sets and the authors' results."""
    folder = os.environ.get("GENEWIRE_REFERENCE_DATA")
    if not folder:
        missing("GENEWIRE_REFERENCE_DATA is not set")
    return Path(folder)


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


@pytest.fixture
def modular():
    """Normalised expression with 3 modules of 20 genes. In "stim", g0 joins the last module."""
    rng = np.random.default_rng(0)
    factors = rng.normal(size=(100, 3))
    module = np.repeat([0, 1, 2], 20)
    signal = factors[:, module]
    signal[50:, 0] = factors[50:, 2]
    return ad.AnnData(
        5 + signal + 0.5 * rng.normal(size=signal.shape),
        obs=pd.DataFrame(
            {"condition": pd.Categorical(np.repeat(["ctrl", "stim"], 50))},
            index=[f"c{i}" for i in range(100)],
        ),
        var=pd.DataFrame({"module": module}, index=[f"g{i}" for i in range(60)]),
    )
