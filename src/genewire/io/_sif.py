"""Cytoscape's simple interaction format, and Pathway Commons' extension of it."""

import csv
import re
from io import StringIO

import numpy as np
import pyarrow as pa

from genewire.io._edge_list import EdgeList
from genewire.io._text import File, at_line, decode, reading, unshield

_MUTUAL = {"pp", "interacts-with", "in-complex-with", "neighbor-of", "reacts-with"}
_PATHWAY_COMMONS = re.compile(
    r"[a-z]+-with|neighbor-of|controls(-[a-z]+)+-of(-chemical)?|catalysis-precedes"
    r"|chemical-affects|consumption-controlled-by|used-to-produce"
)


def looks_like_sif(content: pa.Buffer) -> bool:
    """Whether the second word of a file is a well-known kind of interaction."""
    second = rf"\S+[ \t]+(p[pd]|INTERACTION_TYPE|{_PATHWAY_COMMONS.pattern})[ \t]+\S"
    return bool(re.match(second.encode(), content[:999].to_pybytes()))


def read_sif(path: File, content: pa.Buffer) -> EdgeList:
    """Read lines of a source, a relation and targets. Every edge has weight 1."""
    text = decode(content, path)
    delimiter = "\t" if "\t" in text else " "
    lines = csv.reader(StringIO(text, None), delimiter=delimiter, skipinitialspace=True)
    edges: list[tuple[str, str, bool]] = []
    extended = False
    with reading(path, "SIF"):
        for raw in lines:
            cells = [unshield(cell.strip()) for cell in raw if cell.strip()]
            words = [cell.upper() for cell in cells[:2]]
            if words == ["PARTICIPANT", "PARTICIPANT_TYPE"]:  # the nodes' annotations follow
                break
            if not cells or raw[0].startswith("# ") or (delimiter, raw[0]) == (" ", "#"):
                continue
            if not edges and words[1:] in (["INTERACTION_TYPE"], ["INTERACTION"]):
                extended = True
                continue
            if problem := _problem(cells, extended, delimiter):
                raise at_line(path, lines.line_num, problem)
            mutual = len(cells) > 1 and cells[1].lower() in _MUTUAL
            targets = cells[2:3] if extended else cells[2:]
            edges += [(cells[0], target, mutual) for target in targets or [""]]
    found = EdgeList.from_names([edge[0] for edge in edges], [edge[1] for edge in edges])
    found.mutual = np.array([mutual for _, target, mutual in edges if target], bool)
    return found


def _problem(cells: list[str], extended: bool, delimiter: str) -> str | None:
    if any("\n" in cell for cell in cells):
        return "a quoted name does not end. Check the quotation marks."
    if len(cells) == 2:
        return "SIF needs a source, a relation and a target. Rename a plain edge list to .tsv."
    if delimiter == " " and len(cells) == 1 and len(re.split("[,;]", cells[0])) > 2:
        return "SIF is separated by tabs or spaces. Save it with tabs."
    if len(cells) > 3 and not extended and _PATHWAY_COMMONS.fullmatch(cells[1]):
        return (
            "the fields after the third may be targets or annotations. Give one target a line, "
            "or keep the header of extended SIF (PARTICIPANT_A, INTERACTION_TYPE, PARTICIPANT_B)."
        )
    return None
