import numpy as np
import pytest

from genewire.core.comparisons import Comparison
from genewire.core.rewiring.layout import Layout, Rows

ROW = np.arange(1200)
ALIKE = np.zeros_like(ROW)


@pytest.mark.parametrize(
    ("groups", "samples", "strata", "averaged"),
    [
        (ROW % 2, None, ALIKE, True),
        (ROW % 5 == 0, ROW // 150, ALIKE, True),
        (ROW % 5 == 0, None, ALIKE, False),
        (ROW // 600, ROW // 150, ALIKE, False),
        ((ROW % 4 == 0) ^ (ROW < 600), None, ROW // 600, False),
        (ROW % 3, ROW // 150, ALIKE, False),
    ],
    ids=["halves", "pairs", "unequal", "nested", "unequal in each stratum", "three groups"],
)
def test_thinnings_are_averaged_only_where_unequal_noise_does_no_harm(
    groups, samples, strata, averaged
):
    rows = Rows(groups.astype(int), samples, strata, strata, np.empty((len(ROW), 0)))
    comparison = Comparison("", int(groups.max()), tuple(range(int(groups.max()))))
    layout = Layout.of(rows, comparison, 96, np.random.default_rng(0))
    assert (layout.thinnings > 1) == averaged
