"""What an operator's clusters or diffused scores are worth, against known biology."""

from collections.abc import Sequence

import numpy as np

from genewire.core.enrichment import Sets, over_representation


def shuffled_enrichment(
    clusters: Sets,
    members: Sets,
    background: np.ndarray,
    n_permutations: int,
    fdr: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Count the enriched clusters and terms (two columns) when genes swap whole annotations.

    `background` marks the genes that count. Each of them hands its annotations to another.
    """
    place = np.cumsum(background) - 1
    clusters, members = ([place[at[background[at]]] for at in sets] for sets in (clusters, members))
    n = int(background.sum())
    counts = np.empty((n_permutations, 2), int)
    for row in counts:
        ring, donor = rng.permutation(n), np.empty(n, int)
        donor[ring] = np.roll(ring, 1)
        enriched = over_representation([donor[at] for at in clusters], members, n).padj <= fdr
        row[:] = enriched.any(axis=1).sum(), enriched.any(axis=0).sum()
    return counts


def curve_areas(scores: np.ndarray, known: np.ndarray) -> dict[str, float]:
    """Return the areas under the precision-recall curve (average precision) and the ROC curve."""
    from sklearn.metrics import average_precision_score, roc_auc_score

    return {
        "pr_auc": average_precision_score(known, scores),
        "roc_auc": roc_auc_score(known, scores),
    }


def on_top(scores: np.ndarray, top: int) -> np.ndarray:
    """Mark the `top` best. Those tied with the last are taken too, unless theirs is the lowest.

    >>> on_top(np.array([3, 2, 2, 1]), 2).tolist()
    [True, True, True, False]
    """
    return (scores >= np.sort(scores)[-min(top, len(scores))]) & (scores > scores.min())


def jaccard(sets: Sequence[set]) -> np.ndarray:
    """Return each pair's shared items over all their items; NaN for two empty sets.

    >>> jaccard([{1, 2}, {2, 3, 4}]).tolist()
    [[1.0, 0.25], [0.25, 1.0]]
    """
    return np.array([[len(a & b) / len(a | b) if a | b else np.nan for b in sets] for a in sets])
