"""The label-permutation scheme: which rows may change sides, and together with which."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product

import numpy as np

from genewire.core.comparisons import Comparison
from genewire.core.errors import InputError

MIN_SPLITS = 8


@dataclass(frozen=True)
class Design:
    """The exchangeable units of one comparison.

    A unit is one sample's rows in one group, or a single row if rows are independent. A sample
    seen on both sides swaps sides among its own units. Samples seen on one side change sides
    whole, with other such samples of the same stratum.

    Attributes
    ----------
    units
        Each row's unit, or -1 if the row takes no part.
    observed
        Whether each unit is on the test side.
    movers
        Each unit's mover: the units that change sides together.
    pools
        The sets of movers among which sides are exchanged.
    kind
        "independent", "paired", "nested" or "mixed".
    """

    units: np.ndarray
    observed: np.ndarray
    movers: np.ndarray
    pools: list[np.ndarray]
    kind: str

    @classmethod
    def of(
        cls,
        groups: np.ndarray,
        comparison: Comparison,
        samples: np.ndarray | None = None,
        strata: np.ndarray | None = None,
    ) -> Design:
        """Recognise the design from each row's group, sample and stratum codes.

        A negative code leaves the row out. With samples, strata must be constant in each sample.
        """
        strata = np.zeros(len(groups), int) if strata is None else strata
        owners = np.arange(len(groups)) if samples is None else samples
        used = np.isin(groups, comparison.groups) & (owners >= 0) & (strata >= 0)
        width = max(comparison.groups) + 1
        keys = owners[used].astype(np.int64) * width + groups[used]
        _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
        units = np.full(len(groups), -1)
        units[used] = inverse
        owner, stratum = owners[used][first], strata[used][first]
        observed = groups[used][first] == comparison.test
        paired = np.isin(owner, np.intersect1d(owner[observed], owner[~observed]))
        leaders, movers = np.unique(
            np.where(paired, np.arange(len(owner)), np.searchsorted(owner, owner)),
            return_inverse=True,
        )
        pool = np.where(paired, owner, -1 - stratum)[leaders]
        pools = [np.flatnonzero(pool == code) for code in np.unique(pool)]
        shape = "paired" if paired.all() else "mixed" if paired.any() else "nested"
        design = cls(units, observed, movers, pools, "independent" if samples is None else shape)
        design._require_testable(comparison.name)
        return design

    @property
    def n_splits(self) -> int:
        """The number of distinct splits, the observed included, capped at a billion.

        A split and its mirror image count once, since the tests are two-sided.
        """
        count = 1
        for size, chosen in self._pool_sizes():
            count *= math.comb(size, min(chosen, size - chosen, 64))
        return min(count // 2 if self._has_mirror else count, 10**9)

    def permutations(self, n: int, rng: np.random.Generator) -> np.ndarray:
        """Return other splits, as permutations x units: all if there are at most `n`, else `n`."""
        observed = self._mover_sides()
        seen = {self._identity(observed)}
        found = []
        for sides in self._every_split() if self.n_splits <= n + 1 else self._random_splits(rng):
            if (identity := self._identity(sides)) not in seen:
                seen.add(identity)
                found.append(sides[self.movers])
            if len(found) == n:
                break
        return np.array(found)

    def row_sides(self, sides: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the reference rows and the test rows under one split of the units."""
        used = np.flatnonzero(self.units >= 0)
        test = sides[self.units[used]]
        return used[~test], used[test]

    def _mover_sides(self) -> np.ndarray:
        sides = np.zeros(self.movers.max(initial=-1) + 1, bool)
        sides[self.movers] = self.observed
        return sides

    def _pool_sizes(self) -> list[tuple[int, int]]:
        sides = self._mover_sides()
        return [(len(pool), int(sides[pool].sum())) for pool in self.pools]

    @cached_property
    def _has_mirror(self) -> bool:
        return all(size == 2 * chosen for size, chosen in self._pool_sizes())

    def _identity(self, sides: np.ndarray) -> bytes:
        return np.packbits(sides ^ (self._has_mirror and sides[0])).tobytes()

    def _every_split(self) -> Iterator[np.ndarray]:
        observed = self._mover_sides()
        for choice in product(*(combinations(p, observed[p].sum()) for p in self.pools)):
            sides = np.zeros_like(observed)
            sides[[mover for chosen in choice for mover in chosen]] = True
            yield sides

    def _random_splits(self, rng: np.random.Generator) -> Iterator[np.ndarray]:
        observed = self._mover_sides()
        while True:
            sides = observed.copy()
            for pool in self.pools:
                sides[pool] = rng.permutation(observed[pool])
            yield sides

    def _require_testable(self, name: str) -> None:
        sides = self._mover_sides()
        counts = int(sides.sum()), int((~sides).sum())
        if min(counts) < 2 or self.n_splits < MIN_SPLITS:
            raise InputError(
                f"The design of {name!r} is too small to test: {counts[0]} against {counts[1]} "
                f"samples ({self.kind}) can be split in {self.n_splits} ways. The minimum is "
                f"{MIN_SPLITS} ways and 2 samples a side, such as 3 against 3 or 4 pairs. "
                "With one sample per condition, sample_key=None tests these samples only."
            )
