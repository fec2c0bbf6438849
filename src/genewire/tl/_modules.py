"""Modules of co-expressed genes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from itertools import combinations
from typing import Any, Literal

import numpy as np
import pandas as pd

from genewire import store
from genewire.core.clusters import UNASSIGNED
from genewire.core.coexpression.adjacency import topological_overlap
from genewire.core.coexpression.correlation import Correlation, correlate
from genewire.core.errors import InputError, check_between, check_choice, check_integer, logger
from genewire.core.expression import Expression
from genewire.core.memory import require_square
from genewire.core.modules import detection
from genewire.core.modules.consensus import Consensus, agreement
from genewire.core.modules.eigengenes import Eigengenes, project
from genewire.core.modules.tree_cut import average_linkage, leaves
from genewire.core.network import DenseNetwork, Network
from genewire.core.parallel import progress
from genewire.r import BACKENDS, wgcna


def modules(
    adata: store.Container,
    *,
    network: str = "network",
    consensus: bool | None = None,
    min_size: int = 20,
    deep_split: int = 2,
    cut_height: float = 0.995,
    pam: bool = True,
    min_kme: float = 0.3,
    merge_height: float = 0.15,
    n_hubs: int = 10,
    backend: Literal["native", "r"] = "native",
    key_added: str = "modules",
    mod: str | None = None,
    copy: bool = False,
) -> store.Container | None:
    """Find modules, eigengenes and hub genes, as in WGCNA (Langfelder and Horvath 2008).

    Genes are clustered by average linkage on 1 - topological overlap, and the tree is cut by the
    dynamic hybrid method. For a network straight from `pp.coexpression`, modules are then trimmed
    and merged by their eigengenes, and dropped if they are no tighter than chance allows. The
    defaults are those of WGCNA's `blockwiseModules`, which lacks that last step.

    Parameters
    ----------
    adata
        An object with a network set.
    network
        The key of the network set: undirected, with weights from -1 to 1. Its topological
        overlap is taken unless it comes straight from `pp.coexpression(tom=...)`.
    consensus
        With several groups, True finds the modules that all share, False each group's own, and
        None both.
    min_size
        The smallest module, at most half of the genes.
    deep_split
        From 0 to 4. Higher values give more, smaller modules.
    cut_height
        The greatest height at which genes may join.
    pam
        Whether loose genes may join the nearest module of their branch.
    min_kme
        The correlation with its eigengene that a gene needs to stay in a module.
    merge_height
        Modules merge if their eigengenes correlate above 1 minus this.
    n_hubs
        The number of hub genes in each module.
    backend
        "r" has WGCNA's `blockwiseModules` find a group's modules. For a consensus, or a network
        without expression, R takes the overlap and cuts the tree.
    key_added, mod, copy
        As in `pp.coexpression`.

    Notes
    -----
    Writes the consensus modules, or the only group's, to `.var[key_added]`, and each of several
    groups' to `.var["{key_added}_module_{group}"]`. Either serves as `gene_sets`. Modules are
    "M1", "M2", ... by falling size, or "unassigned". Read the rest with `get.modules`,
    `get.eigengenes` and `get.table`.
    """
    check_choice("consensus", consensus, (None, True, False))
    check_choice("deep_split", deep_split, range(5))
    check_choice("pam", pam, (True, False))
    check_choice("backend", backend, BACKENDS)
    n_hubs = check_integer("n_hubs", n_hubs)
    data = store.destination(adata, mod, key_added, copy=copy)
    source = _Source.of(data, network, backend)
    settings = detection.Settings(
        min_size=min(check_integer("min_size", min_size, 2), len(source.genes) // 2),
        deep_split=int(deep_split),
        cut_height=check_between("cut_height", cut_height, 0, 1),
        pam=bool(pam),
        min_kme=check_between("min_kme", min_kme, 0, 1),
        merge_height=check_between("merge_height", merge_height, 0, 1),
        signed=source.signed,
    )
    params = {"network": network, "consensus": consensus, **asdict(settings), "backend": backend}
    result = store.Result("tl.modules", source.genes, params, source.axis)
    tables: dict[str, dict[str, pd.DataFrame]] = {}
    loadings = {}
    for label, groups, overlap in source.overlaps(consensus):
        correlations = [source.correlations[g].network for g in groups if source.correlations]
        labels, tree = source.detect(overlap, groups, correlations, settings)
        eigengenes = Eigengenes.of(correlations, labels) if correlations else None
        genes = _describe_genes(labels, overlap, eigengenes, source.signed, n_hubs)
        result.columns[label] = {name: genes[name].values for name in genes}
        if (isolated := overlap.max(axis=1) <= 0).any():
            result.columns[label]["isolated"] = isolated
        found = _tables(genes.set_axis(source.genes), tree)
        if eigengenes:
            result.arrays[label] = {"membership": eigengenes.weakest_kme(source.signed)}
            loadings[label or source.consensus_name] = eigengenes.loadings.mean(axis=0)
        for name, table in found.items():
            tables.setdefault(name, {})[label or source.consensus_name] = table
    if loadings:
        tables["eigengenes"] = source.scores(loadings)

    names = {label or source.consensus_name: label for label in result.columns}
    result.info = {"groups": list(names), "labels": list(names.values())}
    for name, parts in tables.items():
        result.tables[name] = pd.concat(parts, names=["group"]).reset_index("group")
    if len(names) > 1:
        fields = {name: result.columns[label] for name, label in names.items()}
        pairs = {(a, b): _agreement(fields[a], fields[b]) for a, b in combinations(names, 2)}
        keys = ["group", "other_group"]
        result.tables["overlap"] = pd.concat(pairs, names=keys).reset_index(keys)
    if len(names) == 1 or "" in result.columns:
        main = result.columns[list(result.columns)[-1]]
        main[""] = main["module"]  # a column named by the key alone
    return store.save(data, key_added, result, copy=copy)


@dataclass
class _Source:
    """A network set in name order, with the expression that it was built from, if any."""

    networks: dict[str, Network]
    order: np.ndarray
    genes: pd.Index
    axis: Literal["var", "obs"]
    backend: str
    is_overlap: bool = False
    signed: bool = False
    denominator: str = "min"
    method: str = "pearson"
    correlations: dict[str, Correlation] = field(default_factory=dict)
    by_group: dict[str, Expression] = field(default_factory=dict)
    expression: Expression = field(init=False)
    observations: pd.Index = field(init=False)

    @classmethod
    def of(cls, data: store.Dataset, key: str, backend: str) -> _Source:
        found = store.load_networks(data, key)
        order = found.networks[found.groups[0]].name_order()
        if len(order) < 4:
            raise InputError(f"Modules need at least 4 genes; got {len(order)}.")
        require_square(len(order), 12 + 4 * min(len(found.groups), 2), "Finding modules")
        source = cls(found.networks, order, found.nodes[order], found.axis, backend)
        built = store.load(data, key) if key in store.stored_tools(data) else None
        if built and built.tool == "pp.coexpression" and not built.params.get("transforms"):
            source._read_expression(data, built)
        else:
            logger.info("%r is not straight from pp.coexpression: no eigengenes or merging.", key)
        return source

    def _read_expression(self, data: store.Dataset, built: store.Result) -> None:
        params, groups = built.params, list(self.networks)
        self.is_overlap, self.denominator = bool(params["tom"]), params["tom_denominator"]
        self.signed, self.method = params["kind"].startswith("signed"), params["method"]
        groupby = params.get("groupby")
        rows = data.groups(groupby, None if groupby is None else groups)
        if rows.sizes.tolist() != built.tables["groups"]["size"].tolist():
            raise InputError(
                "The observations have changed since the network was built. "
                "Run gw.pp.coexpression again."
            )
        columns = data.names().get_indexer(self.genes)
        expression = data.normalised(params.get("layer")).take(columns=columns)
        self.expression = expression.take(rows.codes >= 0)
        self.observations = data.names("obs")[rows.codes >= 0]
        for at, group in enumerate(groups):
            own = self.by_group[group] = expression.take(rows.rows(at))
            self.correlations[group] = correlate(own, self.genes, self.method)
        self._require_same_correlations(built)

    def _require_same_correlations(self, built: store.Result) -> None:
        at = self.genes.get_indexer(pd.Index(built.info["witnesses"]))
        held = np.flatnonzero(at >= 0)
        before = np.reshape(built.info["witness_correlations"], (-1, len(at), len(at)))
        for then, (now, _) in zip(before, self.correlations.values(), strict=True):
            if not np.allclose(now.take(at[held]).to_numpy(), then[np.ix_(held, held)], atol=1e-3):
                raise InputError(
                    "The expression or the group labels have changed since the network was "
                    "built. Run gw.pp.coexpression again."
                )

    @property
    def consensus_name(self) -> str:
        name = "consensus"
        while name in self.networks:
            name += "_"
        return name

    def overlaps(self, consensus: bool | None) -> Iterator[tuple[str, list[str], np.ndarray]]:
        """Yield a label ("" for the consensus), its groups and their overlap, one at a time."""
        several, shared = len(self.networks) > 1, Consensus()
        for group in progress(self.networks, "Modules"):
            overlap = self._overlap(self.networks[group].take(self.order))
            if several and consensus in (None, True):
                shared.add(overlap)
            if not (several and consensus):
                yield group, [group], overlap
        if shared.overlap.size:
            yield "", list(self.networks), shared.overlap

    def _overlap(self, network: Network) -> np.ndarray:
        if self.is_overlap:
            return network.block(slice(None), dtype=np.float32)
        if not self.correlations:
            weights = network.to_numpy(np.float32)
            np.fill_diagonal(weights, 0)
            if network.directed or max(weights.max(), -weights.min()) > 1 + 1e-6:
                raise InputError(
                    "Modules need an undirected network with weights from -1 to 1. Build one "
                    "with pp.coexpression, or with pp.transform(top=..., binarize=True)."
                )
            network = DenseNetwork(weights, network.nodes)
        overlap = wgcna.topological_overlap if self.backend == "r" else topological_overlap
        return overlap(network, self.denominator).matrix

    def detect(
        self,
        overlap: np.ndarray,
        groups: list[str],
        correlations: list[Network],
        settings: detection.Settings,
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the modules that these groups share, and the tree."""
        sizes = [self.by_group[group].shape[0] for group in groups if correlations]
        if self.backend == "native":
            return detection.detect(overlap, correlations, sizes, settings)
        if len(correlations) == 1:
            expression, constant = self.by_group[groups[0]], self.correlations[groups[0]].constant
            labels = wgcna.blockwise_modules(overlap, expression, constant, self.method, settings)
        else:  # WGCNA's recutConsensusTrees never returns if it finds no module
            branches = wgcna.cut_tree(overlap, settings)
            labels = detection.refine(branches, correlations, sizes, settings)
        return labels, average_linkage(overlap)

    def scores(self, loadings: dict[str, np.ndarray]) -> dict[str, pd.DataFrame]:
        """Return each group's eigengenes on the observations of all, so that groups compare."""
        joined = np.hstack(list(loadings.values()))
        used = joined.any(axis=1)
        scores = project(self.expression.take(columns=used), joined[used])
        ends = np.cumsum([own.shape[1] for own in loadings.values()])
        tables = {}
        for group, own in zip(loadings, np.hsplit(scores, ends[:-1]), strict=True):
            tables[group] = pd.DataFrame(own, columns=_names(own.shape[1]))
            tables[group].insert(0, "observation", self.observations)
        return tables


def _agreement(first: dict[str, Any], second: dict[str, Any]) -> pd.DataFrame:
    """Compare two partitions, without the genes that neither could have put in a module."""
    left_out = np.zeros(len(first["module"]), bool) | first.get("isolated", False)
    left_out &= second.get("isolated", False)
    return agreement(first["module"][~left_out], second["module"][~left_out])


def _names(n: int) -> list[str]:
    return [f"M{number}" for number in range(1, n + 1)]


def _describe_genes(
    labels: np.ndarray,
    overlap: np.ndarray,
    eigengenes: Eigengenes | None,
    signed: bool,
    n_hubs: int,
) -> pd.DataFrame:
    names = [*_names(labels.max()), UNASSIGNED]
    genes = pd.DataFrame({"module": pd.Categorical.from_codes((labels - 1) % len(names), names)})
    if eigengenes:
        genes["kme"] = detection.own_column(eigengenes.weakest_kme(signed), labels)
    genes["connectivity"] = detection.connectivity(overlap, labels)
    strength = genes.get("kme", genes["connectivity"]).abs()
    genes["hub_rank"] = strength.groupby(labels).rank(method="first", ascending=False)
    return genes.assign(hub=genes["hub_rank"] <= n_hubs)


def _tables(genes: pd.DataFrame, tree: np.ndarray) -> dict[str, pd.DataFrame]:
    names = genes["module"].cat.categories[:-1]
    hubs = genes[genes["hub"]].sort_values("hub_rank")
    summary = {
        "module": names,
        "size": genes["module"].value_counts()[names].to_numpy(),
        "hubs": [";".join(hubs.index[hubs["module"] == name]) for name in names],
    }
    order, heights = leaves(tree)
    dendrogram = {"gene": genes.index[order], "module": np.asarray(genes["module"])[order]}
    return {
        "modules": pd.DataFrame(summary),
        "dendrogram": pd.DataFrame(dendrogram | {"height": heights}),
    }
