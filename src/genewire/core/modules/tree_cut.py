"""The dynamic hybrid tree cut (Langfelder, Zhang and Horvath 2008)."""

from dataclasses import dataclass, field

import numpy as np

_SCATTER_SHARE = (0.64, 0.73, 0.82, 0.91, 0.95)


@dataclass(eq=False)
class _Branch:
    """A simple branch lists its genes as they joined. A composite one, its simple branches."""

    size: int
    genes: list[int] = field(default_factory=list)
    parts: list["_Branch"] = field(default_factory=list)
    closed_at: float | None = None
    absorbed: bool = False
    only_too_small: bool = False


def average_linkage(overlap: np.ndarray) -> np.ndarray:
    """Return SciPy's linkage matrix for the distance 1 - overlap."""
    from scipy.cluster.hierarchy import linkage

    distances = np.concatenate([row[at + 1 :] for at, row in enumerate(overlap)], dtype=np.float64)
    np.subtract(1, distances, out=distances)
    return linkage(np.maximum(distances, 0, out=distances), "average")


def leaves(tree: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the genes from left to right, and the height at which each meets the next."""
    n = len(tree) + 1
    sizes, starts = np.r_[np.ones(n), tree[:, 3]].astype(int), np.zeros(2 * n - 1, int)
    heights = np.full(n, np.nan)
    for at in reversed(range(n - 1)):
        left, right = tree[at, :2].astype(int)
        starts[left], starts[right] = starts[n + at], starts[n + at] + sizes[left]
        heights[starts[right] - 1] = tree[at, 2]
    return np.argsort(starts[:n]), heights


def by_size(labels: np.ndarray) -> np.ndarray:
    """Renumber modules from 1 by falling size, then by first gene. 0 stays 0, unassigned."""
    found, first, sizes = np.unique(labels[labels > 0], return_index=True, return_counts=True)
    numbers = np.zeros(labels.max() + 1, int)
    numbers[found[np.lexsort((first, -sizes))]] = np.arange(1, len(found) + 1)
    return numbers[labels]


def dynamic_cut(
    tree: np.ndarray,
    overlap: np.ndarray,
    *,
    min_size: int,
    deep_split: int,
    cut_height: float,
    pam: bool,
) -> np.ndarray:
    """Return each gene's module, or 0."""
    labels, heights = np.zeros(len(overlap), int), tree[:, 2]
    top = min(cut_height, heights.max())
    if (heights <= top).sum() < min_size:
        return labels
    floor = heights[max(1, round(0.05 * len(heights))) - 1]
    rule = _Rule(overlap, min_size, floor, top, _SCATTER_SHARE[deep_split])
    simple, hosts = _grow(tree[heights <= top], len(labels), rule)
    modules = [branch for branch in simple if rule.is_module(branch)]
    for number, branch in enumerate(modules, 1):
        labels[branch.genes] = number
    if pam:
        _adopt(labels, modules, [b for b in simple if b.only_too_small], hosts, rule)
    return by_size(labels)


class _Rule:
    """How large, tight and distinct a branch must be."""

    def __init__(self, overlap: np.ndarray, min_size: int, floor: float, top: float, share: float):
        self.overlap, self.min_size, self.floor, self.top = overlap, min_size, floor, top
        self.max_scatter = floor + share * (top - floor)
        self.min_gap = 0.75 * (1 - share) * (top - floor)

    def distances(self, genes: list[int], others: list[int]) -> np.ndarray:
        """Return each gene's mean distance from the others, counting 1 for itself."""
        return 1 - self.overlap[np.ix_(genes, others)].mean(axis=1, dtype=np.float64)

    def within(self, genes: list[int]) -> np.ndarray:
        """Return each gene's mean distance from the rest."""
        return (self.distances(genes, genes) * len(genes) - 1) / (len(genes) - 1)

    def is_distinct(self, branch: _Branch, height: float) -> bool:
        """Whether the branch's core is tight, and far below this height."""
        base = self.min_size / 2 + 1
        core = int(base + (branch.size - base) ** 0.5) if branch.size > base else branch.size
        scatter = self.within(branch.genes[:core]).mean()
        return bool(scatter < self.max_scatter and height - scatter > self.min_gap)

    def is_weak(self, branch: _Branch, height: float) -> bool:
        """Whether a branch gives way when it meets another at this height."""
        small = branch.size < self.min_size or height < self.floor
        return not branch.parts and (small or not self.is_distinct(branch, height))

    def is_module(self, branch: _Branch) -> bool:
        """Whether a simple branch ended as a module."""
        height = self.top if branch.closed_at is None else branch.closed_at
        large = not branch.absorbed and branch.size >= self.min_size
        return large and self.is_distinct(branch, height)


def _grow(merges: np.ndarray, n: int, rule: _Rule) -> tuple[list[_Branch], dict[int, _Branch]]:
    """Follow the merges. Return the simple branches, and the composite that loose genes joined."""
    simple: list[_Branch] = []
    hosts: dict[int, _Branch] = {}
    formed: list[_Branch] = []

    def absorb(branch: _Branch, genes: list[int]) -> None:
        branch.size += len(genes)
        if branch.parts:
            hosts.update(dict.fromkeys(genes, branch))
        else:
            branch.genes += genes

    for *ends, height, _ in merges.tolist():
        first, second = sorted(map(int, ends))
        if second < n:
            simple.append(branch := _Branch(2, [first, second]))
        elif first < n:
            absorb(branch := formed[second - n], [first])
        else:
            pair = sorted((formed[first - n], formed[second - n]), key=lambda b: b.size)
            if weak := next((b for b in pair if rule.is_weak(b, height)), None):
                weak.absorbed, weak.only_too_small = True, rule.is_distinct(weak, height)
                absorb(branch := pair[weak is pair[0]], weak.genes)
            else:
                pair[0].closed_at = pair[1].closed_at = height
                parts = [part for side in pair for part in side.parts or [side]]
                branch = _Branch(pair[0].size + pair[1].size, parts=parts)
        formed.append(branch)
    return simple, hosts


def _adopt(
    labels: np.ndarray,
    modules: list[_Branch],
    small: list[_Branch],
    hosts: dict[int, _Branch],
    rule: _Rule,
) -> None:
    """Move loose genes to the nearest module of their branch, small groups as one (PAM)."""
    numbers = {module: number for number, module in enumerate(modules, 1)}
    reach = {module: max(rule.top, rule.within(module.genes).max()) for module in modules}
    owners = {gene: branch for branch in small for gene in branch.genes}
    units: dict[object, list[int]] = {}
    for gene in hosts:
        units.setdefault(owners.get(gene, gene), []).append(gene)
    for genes in units.values():
        near = [part for part in hosts[genes[0]].parts if part in numbers]
        distances = [rule.distances(genes, module.genes).mean() for module in near]
        if near and min(distances) < reach[nearest := near[np.argmin(distances)]]:
            labels[genes] = numbers[nearest]
