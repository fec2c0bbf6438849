from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genewire import InputError
from genewire.core.comparisons import Comparison
from genewire.core.significance.design import Design

B_VS_A = Comparison("b vs a", 1, (0,))


def design_of(paired, only_a, only_b, rows=3):
    units = [(d, g) for d in range(paired) for g in (0, 1)]
    units += [(paired + d, int(d >= only_a)) for d in range(only_a + only_b)]
    donors, groups = np.repeat(units, rows, axis=0).T
    return Design.of(groups, B_VS_A, donors)


def up_to_mirror(splits):
    return {min(tuple(s), tuple(~s)) for s in np.array(list(splits), bool)}


@pytest.mark.parametrize(
    ("shape", "kind", "n_splits"),
    [((0, 4, 4), "nested", 35), ((0, 3, 3), "nested", 10), ((8, 0, 0), "paired", 128),
     ((2, 2, 1), "mixed", 12)],
)  # fmt: skip
def test_designs_are_recognised(shape, kind, n_splits):
    design = design_of(*shape)
    assert (design.kind, design.n_splits) == (kind, n_splits)


@given(st.integers(0, 3), st.integers(3, 4), st.integers(2, 3))
def test_few_permutations_equal_enumeration(paired, only_a, only_b):
    design = design_of(paired, only_a, only_b)
    every = (np.array(s) for s in product([False, True], repeat=2 * paired + only_a + only_b))
    allowed = [
        s
        for s in every
        if (s[0 : 2 * paired : 2] != s[1 : 2 * paired : 2]).all()
        and s[2 * paired :].sum() == only_b
    ]
    found = [design.observed, *design.permutations(10_000, np.random.default_rng(0))]
    assert len(found) == len(up_to_mirror(allowed)) == design.n_splits
    assert up_to_mirror(found) == up_to_mirror(allowed)


def test_many_permutations_are_sampled_without_repeats_within_strata():
    groups, strata = np.tile([0, 0, 1], 10), np.repeat([0, 1], 15)
    design = Design.of(groups, B_VS_A, strata=strata)
    splits = design.permutations(200, np.random.default_rng(0))
    assert len(up_to_mirror([design.observed, *splits])) == 201
    assert (splits[:, :15].sum(axis=1) == 5).all()


def test_a_donor_in_two_reference_groups_moves_whole():
    donors, groups = np.array(
        [(d, g) for d in range(3) for g in (0, 1)] + [(3, 2), (4, 2), (5, 2)]
    ).T
    design = Design.of(groups, Comparison("c vs rest", 2, (0, 1)), donors)
    splits = design.permutations(100, np.random.default_rng(0))
    assert (splits[:, 0:6:2] == splits[:, 1:6:2]).all()
    assert len(splits) == 9


@pytest.mark.parametrize("shape", [(0, 2, 2), (3, 0, 0), (0, 1, 12)])
def test_small_designs_are_refused(shape):
    with pytest.raises(InputError, match=r"too small to test.*minimum"):
        design_of(*shape)
