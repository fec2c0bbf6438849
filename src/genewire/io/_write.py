"""Networks to files that Cytoscape opens."""

from __future__ import annotations

import csv
import re
from collections.abc import Sequence
from io import TextIOWrapper
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from genewire.core.errors import InputError, MissingError, as_list, check_integer, preview, warn
from genewire.core.network import Network
from genewire.core.strongest import strongest_edges
from genewire.io._align import on_nodes
from genewire.io._gene_sets import require_overlap
from genewire.io._matrix import as_names
from genewire.io._output import check_writable, replacing, write_table
from genewire.io._text import File, shield, suffix

_BYTES_PER_EDGE = {".tsv": 150, ".txt": 150, ".csv": 150, ".sif": 150, ".graphml": 2500}
_UNWRITABLE = re.compile(r"[\x00-\x1f\ud800-\udfff\ufeff\ufffe\uffff]|^\s|\s$|^# ")


def write_network(
    network: Network,
    path: File,
    *,
    reference: Network | None = None,
    ranking: pd.DataFrame | None = None,
    genes: Sequence[str] | None = None,
    max_edges: int | None = None,
    overwrite: bool = False,
) -> None:
    """Write a network as an edge table, GraphML or SIF, whole or not at all.

    Parameters
    ----------
    network
        A network, from `get.network` or `get.skeleton`.
    path
        Its extension chooses the format: .tsv, .txt, .csv, .graphml or .sif, each with or without
        .gz. SIF holds no weights.
    reference
        Write the differential network: `weight` is `network` minus `reference`, and the two
        weights are kept as `test` and `reference`. Genes constant in either group are left out.
    ranking
        A frame indexed by gene, such as `get.ranking` gives. Its columns become node attributes:
        within GraphML, and otherwise in a second file, `NAME.nodes.tsv`.
    genes
        Write only the network among these genes.
    max_edges
        Write only so many edges, those of largest absolute weight, and only their nodes.
    overwrite
        Replace files that exist.
    """
    path, form = Path(path).expanduser(), suffix(path)
    if form not in _BYTES_PER_EDGE:
        raise InputError(
            f"path must end in one of {', '.join(_BYTES_PER_EDGE)}; got {path.name!r}."
        )
    paths = [path]
    if ranking is not None and form != ".graphml":
        paths.append(path.with_name(f"{Path(path.name.removesuffix('.gz')).stem}.nodes.tsv"))
    check_writable(paths, overwrite=overwrite)
    limit = None if max_edges is None else check_integer("max_edges", max_edges)
    network, reference = _on_genes(network, reference, genes)
    attributes = _attributes(network.nodes, ranking)

    edges = strongest_edges(network, reference, limit, _BYTES_PER_EDGE[form])
    linked = network.nodes.isin([*edges["source"].unique(), *edges["target"].unique()])
    lone = network.nodes[~linked if limit is None else slice(0)]
    attributes = attributes[linked | (limit is None)]
    with replacing(paths, overwrite=overwrite) as drafts:
        if form == ".graphml":
            _write_graphml(edges, attributes, network.directed, drafts[0])
        elif form == ".sif":
            _write_sif(edges, lone, network.directed, drafts[0])
        else:
            ends = pd.Categorical(lone, network.nodes)
            loops = pd.DataFrame(0.0, range(len(lone)), edges.columns)  # they name the lone nodes
            rows = (
                pd.concat([edges, loops.assign(source=ends, target=ends)]) if len(lone) else edges
            )
            write_table(rows, drafts[0], "," if form == ".csv" else "\t")
        if drafts[1:]:
            write_table(attributes, drafts[1])


def _on_genes(
    network: Network, reference: Network | None, genes: Sequence[str] | None
) -> tuple[Network, Network | None]:
    for name, value in {"network": network, "reference": reference}.items():
        if not isinstance(value, Network) and (name == "network" or value is not None):
            raise InputError(
                f"{name} must be a Network, as gw.get.network(adata, group) returns; "
                f"got {type(value).__name__}."
            )
    wanted = network.nodes if genes is None else as_names(dict.fromkeys(as_list(genes)), "genes")
    if len(unknown := wanted.difference(network.nodes)) or not len(wanted):
        raise MissingError(f"genes must name nodes of the network; not: {preview(unknown)}.")
    if reference is not None:
        # Such a gene lacks edges in one group for want of data, which is no change of wiring.
        wanted = wanted[~wanted.isin([*network.constant, *reference.constant])]
        if not len(wanted):
            raise InputError("Each of these genes is constant in one of the groups. Name others.")
    network = on_nodes(network, wanted)
    if unwritable := [name for name in network.nodes if _UNWRITABLE.search(name)]:
        raise InputError(
            "Names with control characters, outer spaces or a leading '# ' cannot be read back: "
            f"{preview(unwritable)}. Rename them."
        )
    if reference is None:
        return network, None
    if reference.directed != network.directed or not network.nodes.isin(reference.nodes).all():
        raise InputError("reference must have the network's nodes and be directed only if it is.")
    return network, on_nodes(reference, wanted)


def _attributes(nodes: pd.Index, ranking: pd.DataFrame | None) -> pd.DataFrame:
    """Return a row for each node. Cytoscape matches tables to nodes by the column `name`."""
    names = pd.DataFrame({"name": nodes}, index=nodes)
    if ranking is None:
        return names
    if not isinstance(ranking, pd.DataFrame) or "name" in ranking:
        raise InputError("ranking must be a frame indexed by gene, without a column 'name'.")
    ranking = ranking.set_axis(as_names(ranking.index, "ranking")).rename(columns=str)
    require_overlap(list(nodes), list(ranking.index), "ranking", remedy="Index it by gene.")
    # Whole numbers and flags keep their type where a node has none.
    nullable = {"i": "Int64", "b": "boolean"}
    types = {name: nullable.get(dtype.kind, dtype) for name, dtype in ranking.dtypes.items()}
    return names.join(ranking.astype(types))


def _write_graphml(edges: pd.DataFrame, nodes: pd.DataFrame, directed: bool, path: Path) -> None:
    import networkx as nx

    kind = nx.DiGraph if directed else nx.Graph
    graph = kind()
    for name, row in nodes.to_dict("index").items():
        known = {key: value for key, value in row.items() if pd.notna(value)}
        graph.add_nodes_from([(name, known)])
    weights = edges.iloc[:, 2:].to_dict("records")
    graph.add_edges_from(zip(edges["source"], edges["target"], weights, strict=True))
    with pa.output_stream(path) as stream:
        nx.write_graphml(graph, stream)


def _write_sif(edges: pd.DataFrame, lone: pd.Index, directed: bool, path: Path) -> None:
    if "reference" in edges:
        relations = np.where(edges["weight"] > 0, "gained", "lost")
    else:
        relations = np.full(len(edges), "pd" if directed else "pp")
    if (edges["weight"].abs() != 1).any():
        warn("SIF holds no weights, so they are left out. Write .tsv or .graphml to keep them.")
    sources, targets = (edges[end].cat.rename_categories(shield) for end in ("source", "target"))
    with TextIOWrapper(pa.output_stream(path), "utf-8", newline="") as stream:
        writer = csv.writer(stream, delimiter="\t", lineterminator="\n")
        writer.writerows(zip(sources, relations, targets, strict=True))
        # Without any tab in the file, spaces would separate names.
        writer.writerows([shield(name), *[""] * edges.empty] for name in lone)
