import pytest

from genewire.core.comparisons import plan_comparisons
from genewire.core.errors import InputError


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, {"1 vs rest": (55, 1), "2 vs rest": (50.5, 10), "3 vs rest": (5.5, 100)}),
        ({"strategy": "sequential"}, {"2 vs 1": (1, 10), "3 vs 2": (10, 100)}),
        ({"strategy": "cyclic"}, {"2 vs 1": (1, 10), "3 vs 2": (10, 100), "1 vs 3": (100, 1)}),
        ({"strategy": "one-vs-before"}, {"2 vs 1": (1, 10), "3 vs before": (5.5, 100)}),
        ({"strategy": "reference"}, {"2 vs 1": (1, 10), "3 vs 1": (1, 100)}),
        ({"reference": 2.0}, {"1 vs 2": (10, 1), "3 vs 2": (10, 100)}),
    ],
)
def test_strategies(options, expected):
    comparisons = plan_comparisons(["1", "2", "3"], **options)
    assert {c.name: c.sides([1, 10, 100]) for c in comparisons} == expected


@pytest.mark.parametrize(
    ("groups", "options", "message"),
    [
        (["a"], {}, "at least 2 groups"),
        (["a", "b"], {"strategy": "all"}, "strategy must be one of"),
        (["a", "b"], {"reference": "c"}, "one of 'a', 'b'"),
        (["a", "b"], {"reference": "a", "strategy": "cyclic"}, "cannot be combined"),
    ],
)
def test_refusals(groups, options, message):
    with pytest.raises(InputError, match=message):
        plan_comparisons(groups, **options)
