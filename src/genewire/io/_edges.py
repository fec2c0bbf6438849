"""Edge lists: tables with or without a header, SIF and GraphML."""

from __future__ import annotations

import re
from collections.abc import Sequence
from io import BytesIO

import numpy as np
import pandas as pd

from genewire.core.errors import InputError, preview
from genewire.io._edge_list import EdgeList
from genewire.io._numbers import is_number, is_value
from genewire.io._sif import looks_like_sif, read_sif
from genewire.io._table import Table
from genewire.io._text import File, read_bytes, reading, suffix

MAX_COLUMNS = 50

_SOURCE = re.compile(r"(source|from|regulator[y]?|src)(node|gene|name|id|symbol|genesymbol)?|tf")
_TARGET = re.compile(r"(target|to|dst)(node|gene|name|id|symbol|genesymbol)?")
_END = re.compile(
    r"(official|symbol|gene|node|protein|interactor|participant|name|id|var|vertex|orf)+[12abxy]?"
    r"|[vx][12]|bait|prey|partner|row|col(umn)?"
)
_TWINS = {"1": "2", "a": "b", "x": "y"}
_WEIGHTS = ("weight", "combinedscore", "score", "importance", "force", "mor", "correlation", "cor")
_NO_WEIGHT = re.compile(r"(adj)?[pq](val(ue)?)?(adj)?|fdr|pmid|pubmed.*|.*id|year|rank|distance")


def read_edges(path: File) -> pd.DataFrame:
    """Return the `source`, `target` and `weight` of each edge in a table, SIF or GraphML file."""
    found = open_edges(path)
    return (edge_table(found) if isinstance(found, Table) else found).to_frame()


def open_edges(path: File) -> EdgeList | Table:
    """Read SIF or GraphML. Any other file is returned as a table, which may be a matrix."""
    content = read_bytes(path)
    if suffix(path) in (".graphml", ".xml"):
        import networkx as nx

        with reading(path, "GraphML"):
            graph = nx.read_graphml(BytesIO(content))
        for *_, attributes in graph.edges(data=True):
            given = graph.graph.get("edge_default", {}) | attributes
            by_word = {_word(key): value for key, value in given.items()}
            attributes["weight"] = next((by_word[w] for w in _WEIGHTS if w in by_word), None)
        # Cytoscape and igraph number the nodes, and keep their names in an attribute.
        names = dict(graph.nodes(data="name"))
        edges = EdgeList.from_graph(graph)
        if None not in names.values():
            edges.nodes = pd.Index(list(map(str, names.values())), dtype=object)
        return edges
    if suffix(path) == ".sif" or looks_like_sif(content):
        return read_sif(path, content)
    return Table(path, content, names_edges)


def named_ends(header: Sequence[str]) -> tuple[int, int] | None:
    """Return the columns of sources and targets, if their names say which they are."""
    words = [_word(name) for name in header[:MAX_COLUMNS]]
    sources, targets, others = (
        [at for at, word in enumerate(words) if pattern.fullmatch(word)]
        for pattern in (_SOURCE, _TARGET, _END)
    )
    if sources and targets:
        return sources[0], targets[0]
    for at in others:  # beside gene1 and gene2, "source" is a database and "id" numbers the edge
        if (twin := words[at][:-1] + _TWINS.get(words[at][-1], "-")) in words:
            return at, words.index(twin)
    if len(sources + targets + others) > 2:
        others = [at for at in others if words[at] != "id"]
    if sources and others:
        return sources[0], others[0]
    if targets and others:
        return others[0], targets[0]
    return (others[0], others[1]) if len(others) > 1 else None


def names_edges(header: Sequence[str]) -> bool:
    """Whether these can only be the names of an edge list's columns."""
    words = set(map(_word, header)) if len(header) <= MAX_COLUMNS else set()
    pairs = ({"source", "target"}, {"from", "to"}, {"tf", "target"})
    return any(pair <= words for pair in pairs) or bool(words & {*_WEIGHTS} and named_ends(header))


def weight_column(header: Sequence[str], numeric: Sequence[int], what: str) -> int | None:
    """Choose the weights among the `numeric` columns beside the two ends."""
    words = [_word(name) for name in header]
    for word in _WEIGHTS:
        if word in words:
            return words.index(word)
    if len(numeric) > 1 or (numeric and _NO_WEIGHT.fullmatch(words[numeric[0]])):
        raise InputError(
            f"{what}: it is unclear whether the weights are in "
            f"{preview(header[at] or f'column {at + 1}' for at in numeric)}. Name the columns "
            "source, target and weight, or keep only the first two for an unweighted network."
        )
    return numeric[0] if numeric else None


def edge_table(table: Table) -> EdgeList:
    """Read a table with one edge to a row."""
    has_header = _has_header(table)
    if has_header and not _counts_rows(table):
        table.require_last_heading()
    if not has_header:
        if table.head[0].cells[1].lower() == "weight":
            raise table.error(
                table.head[0].line, "an edge list needs a source and a target column."
            )
        table.require_plain_title()
    header = table.header() if has_header else [""] * table.width
    numbered = int(has_header and not header[0])  # R and pandas write row numbers first
    ends = named_ends(header) or (numbered, numbered + 1)
    if max(ends) >= table.width:
        raise table.error(table.head[0].line, "an edge list needs a source and a target column.")
    rows = [row.cells for row in table.head[has_header:]]
    others = [at for at in range(numbered, table.width) if at not in ends]
    numeric = [at for at in others if any(is_number(c[at]) for c in rows if at < len(c))]
    weight = weight_column(header, numeric, f"{table.path}, line {table.head[0].line}")
    if not has_header and others and weight is None:
        problem = "the third field is not a weight. Add a header, or rename a SIF file to .sif."
        raise table.error(table.head[0].line, problem)

    weighted = [] if weight is None else [weight]
    after = table.head[0].line - (not has_header)
    body = table.body(after, [at for at in weighted if at], repetitive=ends)
    sources, targets = body.text(ends[0]), body.text(ends[1])
    weights = body.numbers(weighted)[:, 0] if weighted else np.ones(len(body))
    if (unnamed := (sources == "") | (targets == "")).any():
        problem = "an edge needs a source and a target. Complete or remove the line."
        raise body.error(unnamed.argmax(), problem)
    has_more_text = len(others) > len(numeric) and not named_ends(header)
    if has_more_text and len(body) > 2 and 1 in (len(sources.categories), len(targets.categories)):
        problem = "it is unclear which columns hold the ends. Name them source and target."
        raise table.error(table.head[0].line, problem)
    if (unweighted := ~np.isfinite(weights)).any():
        raise body.error(unweighted.argmax(), "the weight is missing or infinite. Give a number.")
    return EdgeList.from_names(sources, targets, weights)


def _counts_rows(table: Table) -> bool:
    """Whether the rows below the header start with R's or pandas' row numbers."""
    first = [row.cells[0] for row in table.head[1:]]
    return any(first == [str(start + at) for at in range(len(first))] for start in (0, 1))


def _has_header(table: Table) -> bool:
    first, *rest = (row.cells for row in table.head)
    second = next((cells for cells in rest if len(cells) > 1), [])
    if not first[0] or names_edges(first):
        return True
    if len(first) > 2 and len(second) > 2:
        pairs = zip(reversed(first), reversed(second), strict=False)
        if any(is_number(below) and not is_value(above) for above, below in pairs):
            return not is_number(first[-1])
        if any(map(is_number, first[2:])):
            return False
    if not named_ends(first):
        return not any(map(is_number, first)) and bool(second) and all(map(is_number, second))
    stems = [{_word(cell).rstrip("0123456789")[:4] for cell in row[:2]} for row in (first, second)]
    if not stems[0] & stems[1]:  # in a toy file, gene1 and gene2 may be genes
        return True
    if not {*first[:2]} & {cell for row in table.rows(table.head[0].line) for cell in row.cells}:
        problem = "this may be a header or an edge. Put the header source, target above the edges."
        raise table.error(table.head[0].line, problem)
    return False


def _word(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).lower()
