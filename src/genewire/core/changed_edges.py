"""The edges whose weight changed most."""

from collections.abc import Sequence

import numpy as np

from genewire.core.baselines import beyond_rounding
from genewire.core.comparisons import Comparison
from genewire.core.network import Network
from genewire.core.parallel import slices

_BLOCK_ENTRIES = 2**21


def strongest_changes(
    networks: Sequence[Network],
    comparison: Comparison,
    *,
    chosen: np.ndarray,
    skipped: np.ndarray,
    limit: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Return the sources, targets and both weights of edges that touch a `chosen` node.

    Edges that touch a `skipped` node are left out. Ties go by the names of the nodes.
    """
    used = {group: networks[group] for group in comparison.groups}
    directed = any(network.directed for network in used.values())
    place = np.argsort(networks[0].name_order())
    centres, others = np.flatnonzero(chosen & ~skipped), np.flatnonzero(~skipped)
    batches = [centres[p] for p in slices(len(centres), max(1, _BLOCK_ENTRIES // len(chosen)))]
    blocks = [(batch, others) for batch in batches]
    if directed:
        blocks += [(others[~chosen[others]], batch) for batch in batches]
    best = [np.empty(0, int), np.empty(0, int), np.empty(0), np.empty(0)]
    for rows, cols in blocks:
        before, after = comparison.sides({g: a.block(rows, cols) for g, a in used.items()})
        kept = beyond_rounding(before, after) & (rows[:, None] != cols)
        if not directed:  # an edge between two chosen nodes is met from both ends
            kept &= ~chosen[cols] | (place[rows, None] < place[cols])
        sizes = np.abs(after - before)
        if np.count_nonzero(kept) > limit:
            kept &= sizes >= np.partition(sizes[kept], -limit)[-limit]
        i, j = np.nonzero(kept)
        found = (rows[i], cols[j], before[kept], after[kept])
        best = [np.concatenate(pair) for pair in zip(best, found, strict=True)]
        order = np.lexsort((place[best[1]], place[best[0]], -np.abs(best[3] - best[2])))
        best = [column[order[:limit]] for column in best]
    return best[0], best[1], best[2], best[3]
