"""Rank genes by their movement in a joint embedding."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd

from genewire import store
from genewire.core import node2vec2rank as core
from genewire.core.baselines import edge_difference
from genewire.core.comparisons import Comparison, plan_comparisons
from genewire.core.errors import InputError, as_list, check_choice, check_integer, preview, warn
from genewire.core.joint_embedding import EDGES, embed
from genewire.core.network import NetworkSet

_UNMOVED = {"score": 0, "agreement": 1, "direction": "none", "distance": 0}


def node2vec2rank(
    adata: store.Container,
    *,
    network: str = "network",
    strategy: str | None = None,
    reference: str | None = None,
    dims: int | Sequence[int] | Literal["elbow"] = core.DIMS,
    metrics: str | Sequence[str] = core.METRICS,
    edges: Literal["both", "in", "out"] = "both",
    key_added: str = "node2vec2rank",
    mod: str | None = None,
    copy: bool = False,
) -> store.Container | None:
    """Rank genes by how far they move between networks (Mandros et al. 2024).

    All networks are embedded together. Each dimension and metric gives a ranking, and the score
    is their Borda count. It has no p-value: hubs rank high by noise alone. For p-values, use
    `tl.rewiring(method="node2vec2rank")`.

    Parameters
    ----------
    adata
        An object with a network set.
    network
        The key of the network set.
    strategy
        Which groups to compare: "sequential" (each with the one before), "cyclic" (also the
        first with the last), "one_vs_rest", "one_vs_before" or "reference". The default compares
        two groups with each other, and each of three or more with the rest.
    reference
        The group with which all others are compared.
    dims
        The embedding dimensions, cut to what the networks allow, or "elbow" for a window round
        the elbow of the scree plot.
    metrics
        "euclidean", "cosine" or both.
    edges
        In directed networks, which of a gene's edges describe it. The authors' program uses "in".
    key_added
        The key of the result.
    mod
        The modality of a MuData.
    copy
        Return a copy with the result instead of writing to `adata`.

    Notes
    -----
    `get.ranking` gives `score`; `agreement` among the rankings, from 0 to 1; `direction`, by
    whether the gene's embedding grew ("gained") or shrank ("lost"); and the Euclidean `distance`
    in the largest dimension. These go to `.var`, the embeddings to `.varm`, and the singular
    values to `get.table`.
    """
    by_elbow = isinstance(dims, str) and dims == "elbow"
    wanted = [core.SCREE_LENGTH] if by_elbow else as_list(dims) or [None]
    wanted = [check_integer("dims", dim) for dim in wanted]
    metrics = as_list(metrics) or [None]
    for metric in metrics:
        check_choice("metrics", metric, core.METRICS)
    check_choice("edges", edges, EDGES)
    data = store.destination(adata, mod, key_added, copy=copy)
    networks = store.load_networks(data, network)
    comparisons = plan_comparisons(networks.groups, strategy, reference)

    positions, singular = embed(list(networks.networks.values()), max(wanted), edges=edges)
    used = core.usable_dims(core.elbow_dims(singular) if by_elbow else wanted, len(singular))
    if used == [1] and "euclidean" not in metrics:
        raise InputError('Cosine distance needs at least 2 dimensions. Use metrics="euclidean".')
    columns = []
    for comparison in comparisons:
        # Counted as genes that moved less, the isolated would inflate scores and agreement.
        linked = ~networks.isolated_in(comparison.groups)
        found = core.compare(positions.compress(linked, axis=1), comparison, used, metrics)
        _warn_of_unseen_changes(networks, comparison, linked.nonzero()[0][found["distance"] == 0])
        columns.append({f: _spread(values, linked, _UNMOVED[f]) for f, values in found.items()})

    params: dict[str, Any] = {"network": network, "strategy": strategy, "reference": reference}
    params |= {"dims": used, "metrics": metrics, "edges": edges}
    result = store.ranking_result("tl.node2vec2rank", networks, comparisons, columns, params)
    result.arrays = {g: {"embedding": p} for g, p in zip(networks.groups, positions, strict=True)}
    scree = pd.DataFrame({"dim": range(1, len(singular) + 1), "singular_value": singular})
    result.tables = {"scree": scree.assign(used=scree["dim"].isin(used)), **result.tables}
    return store.save(data, key_added, result, copy=copy)


def _spread(values: np.ndarray, linked: np.ndarray, blank: Any) -> np.ndarray:
    column = np.full(len(linked), blank, values.dtype)
    column[linked] = values
    return column


def _warn_of_unseen_changes(
    networks: NetworkSet, comparison: Comparison, still: np.ndarray
) -> None:
    """Name the genes that did not move although edges among them changed."""
    if len(still) < 2:
        return
    parts = [a if len(still) == len(a) else a.take(still) for a in networks.networks.values()]
    (change,) = edge_difference(parts, [comparison])
    if len(unseen := parts[0].nodes[change["score"] > 0]):
        warn(
            f"{comparison.name}: {len(unseen):,} genes score 0 although their edges changed, as "
            f"the change lies outside the leading dimensions: {preview(unseen)}. "
            "tl.edge_difference ranks such genes."
        )
