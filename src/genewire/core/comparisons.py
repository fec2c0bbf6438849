"""Which groups are compared with which."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from genewire.core.errors import InputError, MissingError, check_choice, preview

STRATEGIES = ("sequential", "cyclic", "one_vs_rest", "one_vs_before", "reference")


@dataclass(frozen=True)
class Comparison:
    """One group against one or more others, as positions in the list of groups."""

    name: str
    test: int
    reference: tuple[int, ...]

    @property
    def groups(self) -> tuple[int, ...]:
        """Every group that takes part."""
        return (*self.reference, self.test)

    def sides(self, values: Any) -> tuple[Any, Any]:
        """Return the mean of the reference groups' values, and the test group's value."""
        first, *others = (values[group] for group in self.reference)
        return (sum(others, first) / len(self.reference) if others else first), values[self.test]


def plan_comparisons(
    groups: Sequence[str], strategy: str | None = None, reference: Any = None
) -> list[Comparison]:
    """List the comparisons of a strategy.

    With no strategy, each group is compared with the `reference` if one is named. Otherwise two
    groups are compared with each other, and more are each compared with the rest, since nothing
    says that they are ordered.

    >>> [c.name for c in plan_comparisons(["G1", "S", "G2"], "cyclic")]
    ['S vs G1', 'G2 vs S', 'G1 vs G2']
    """
    n = len(groups)
    if n < 2:
        raise InputError(f"A comparison needs at least 2 groups; got {preview(groups)}.")
    if strategy is None:
        unordered = "sequential" if n == 2 else "one_vs_rest"
        strategy = unordered if reference is None else "reference"
    strategy = str(strategy).replace("-", "_")
    check_choice("strategy", strategy, STRATEGIES)
    if strategy == "reference":
        base = 0 if reference is None else find_label(groups, reference, "reference")
        pairs = [(k, [base]) for k in range(n) if k != base]
    elif reference is not None:
        raise InputError(f"reference= cannot be combined with strategy={strategy!r}. Drop one.")
    elif strategy == "one_vs_rest":
        pairs = [(k, [j for j in range(n) if j != k]) for k in range(n)]
    elif strategy == "one_vs_before":
        pairs = [(k, list(range(k))) for k in range(1, n)]
    else:
        steps = n if strategy == "cyclic" else n - 1
        pairs = [((k + 1) % n, [k]) for k in range(steps)]
    many = strategy.removeprefix("one_vs_")
    return [
        Comparison(f"{groups[k]} vs {many if others[1:] else groups[others[0]]}", k, tuple(others))
        for k, others in pairs
    ]


def find_label(labels: Sequence[str], wanted: Any, argument: str) -> int:
    """Return the position of a label. The numbers 1 and 1.0 find the label "1"."""
    spellings = [str(wanted)]
    if isinstance(wanted, int | float) and float(wanted).is_integer():
        spellings += [str(int(wanted)), str(float(wanted))]
    for spelling in spellings:
        if spelling in labels:
            return labels.index(spelling)
    raise MissingError(f"{argument} must be one of {preview(labels, 20)}; got {wanted!r}.")
