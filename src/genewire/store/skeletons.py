"""Skeletons in the store: one table, and each of their series end to end in one array."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from genewire.core.errors import InputError
from genewire.core.network import Network
from genewire.core.skeleton.model import Skeleton
from genewire.store.dataset import Dataset
from genewire.store.rankings import pick_label
from genewire.store.renaming import require_same_names
from genewire.store.result import Result
from genewire.store.slots import load

TOOL = "tl.skeletons"

_SERIES = {
    "order": np.int32,
    "weights": np.float64,
    "counts": np.int32,
    "errors": np.float64,
    "constant": np.int32,
}


def skeleton_result(
    skeletons: dict[tuple[str, str], Skeleton], nodes: pd.Index, params: dict[str, Any], axis: Any
) -> Result:
    """Wrap skeletons, by gene set and group, for `save`."""
    rows = [
        (name, group, len(s.genes), s.n_edges, s.density, s.stop, s.above_noise)
        for (name, group), s in skeletons.items()
    ]
    columns = ["gene_set", "group", "n_genes", "n_edges", "density", "stop", "n_above_noise"]
    table = pd.DataFrame(rows, columns=columns)
    table["n_above_noise"] = table["n_above_noise"].where(table["n_above_noise"] >= 0)
    sets = {name: skeleton.genes for (name, _), skeleton in skeletons.items()}
    members = [(name, gene) for name, genes in sets.items() for gene in genes]
    info: dict[str, Any] = {"fewest": np.array([s.fewest for s in skeletons.values()])}
    for series, dtype in _SERIES.items():
        parts = [getattr(skeleton, series) for skeleton in skeletons.values()]
        info[series] = np.concatenate(parts, dtype=dtype)
        info[f"{series}_starts"] = np.cumsum([0, *map(len, parts)])
    tables = {"skeletons": table, "genes": pd.DataFrame(members, columns=["gene_set", "gene"])}
    used = nodes[nodes.isin(tables["genes"]["gene"])]
    return Result(TOOL, used, params, axis, tables=tables, info=info)


@dataclass
class StoredSkeletons:
    """The result of `tl.skeletons`, from which skeletons are read as they are asked for."""

    result: Result

    @classmethod
    def load(cls, data: Dataset, key: str, *, writing_to: str | None = None) -> StoredSkeletons:
        """Read the result under `key`, unless the caller is about to write over it."""
        if writing_to == key:
            raise InputError(f"key_added={key!r} would replace the skeletons. Choose another.")
        result = load(data, key, TOOL)
        require_same_names(result, result.nodes, result.tables["genes"]["gene"])
        return cls(result)

    @property
    def gene_sets(self) -> list[str]:
        """The names of the gene sets, in order."""
        return self.result.tables["skeletons"]["gene_set"].unique().tolist()

    @property
    def groups(self) -> list[str]:
        """The group labels, in order."""
        return self.result.tables["skeletons"]["group"].unique().tolist()

    def by_group(self, gene_set: Any) -> dict[str, Skeleton]:
        """Return one gene set's skeleton in each group."""
        name = pick_label(self.gene_sets, gene_set, "gene_set")
        table, members = self.result.tables["skeletons"], self.result.tables["genes"]
        genes = members["gene"][members["gene_set"] == name].tolist()
        info, found = self.result.info, {}
        for at, row in table[table["gene_set"] == name].to_dict("index").items():
            series = {s: info[s][slice(*info[f"{s}_starts"][at : at + 2])] for s in _SERIES}
            above_noise = -1 if np.isnan(row["n_above_noise"]) else int(row["n_above_noise"])
            found[row["group"]] = Skeleton(
                genes,
                fewest=int(info["fewest"][at]),
                n_edges=row["n_edges"],
                stop=row["stop"],
                above_noise=above_noise,
                **series,
            )
        return found

    def one(self, gene_set: Any, group: Any) -> Skeleton:
        """Return one gene set's skeleton in one group."""
        return self.by_group(gene_set)[pick_label(self.groups, group, "group")]

    def network(self, skeleton: Skeleton) -> Network:
        """Return a skeleton's network on the genes that the object still has, in its order."""
        network: Network = skeleton.network()
        positions = network.nodes.get_indexer(self.result.nodes)
        network = network.take(positions[positions >= 0])
        network.constant = network.nodes.intersection(pd.Index(skeleton.genes)[skeleton.constant])
        return network
