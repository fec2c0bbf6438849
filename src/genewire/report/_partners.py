"""The edges of the top genes that changed most."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from genewire import store
from genewire.core.comparisons import Comparison
from genewire.core.errors import InputError
from genewire.core.network import NetworkSet
from genewire.get._differential_network import changed_edges, stored_comparison
from genewire.report._answers import leaders
from genewire.report._stored import Stored
from genewire.report._tables import text

_GENES = 12
_PARTNERS = 10


class Edge(NamedTuple):
    """A partner, with the weight on each side as text and as a percentage of the axis."""

    partner: str
    reference: str
    test: str
    start: float
    end: float


@dataclass(frozen=True)
class Partners:
    """The edges of each top gene of one comparison."""

    note: str
    reference: str
    test: str
    zero: float
    genes: list[tuple[str, list[Edge]]]


def partners(stored: Stored, label: str, fdr: float) -> Partners | None:
    """Return the partners of the leading genes, if the result or its networks know them."""
    top = leaders(stored.rankings[label], fdr).index[:_GENES]
    if top.empty or "comparisons" not in stored.result.tables:
        return None
    sides, directed = stored.rows("comparisons", label), False
    if stored.result.tool == "tl.rewiring":
        pairs = stored.rows("partners", label)
        pairs = pairs.rename(columns={"r_reference": "reference", "r_test": "test"})
        edges = [pairs[pairs["source"] == gene] for gene in top]
        note = "Correlations of the top significant genes, after the corrections of the test."
    elif found := _ranked_networks(stored, label):
        edges = [changed_edges(*found, gene, _PARTNERS) for gene in top]
        directed = any(network.directed for network in found[0].networks.values())
        note = f"Weights of the top genes' edges in {stored.result.params['network']!r}."
    else:
        return None
    weights = pd.concat(edges)[["reference", "test"]].to_numpy(float)
    low, high = weights.min(initial=0), weights.max(initial=0)
    if low == high:
        return None

    def place(weight: float) -> float:
        return round(100 * (weight - low) / (high - low), 1)

    def edge(gene: str, source: str, target: str, before: float, after: float) -> Edge:
        (name,) = stored.shown([target if source == gene else source])
        arrow = ("→ " if source == gene else "← ") if directed else ""
        return Edge(arrow + name, text(before), text(after), place(before), place(after))

    columns = ["source", "target", "reference", "test"]
    genes = [
        (name, [edge(gene, *row) for row in frame[columns].itertuples(index=False)])
        for gene, name, frame in zip(top, stored.shown(top), edges, strict=True)
    ]
    note += " The edges shown are those that changed most, which overstates their changes."
    return Partners(note, ", ".join(sides["reference"]), sides["test"].iloc[0], place(0), genes)


def _ranked_networks(stored: Stored, label: str) -> tuple[NetworkSet, Comparison] | None:
    """Return the networks behind a ranking, unless they are gone or have been replaced."""
    if stored.outlived_networks:
        return None
    try:
        networks = store.load_networks(stored.data, stored.result.params.get("network", ""))
        return networks, stored_comparison(networks, stored.result, label)
    except InputError:
        return None
