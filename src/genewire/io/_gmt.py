"""Gene sets in the GMT format."""

import csv
import re
from io import StringIO

from genewire.core.errors import InputError
from genewire.io._text import File, at_line, decode, read_bytes, reading

_LAYOUT = "A GMT line is a name, a description and genes, separated by tabs."
_ENRICHR_WEIGHT = re.compile(r",\d+\.\d+$")


def read_gmt(path: File) -> dict[str, list[str]]:
    """Read a GMT file: on each line a name, a description and genes, separated by tabs."""
    sets: dict[str, list[str]] = {}
    descriptions = {}
    lines = StringIO(decode(read_bytes(path), path), None)
    for number, line in enumerate(lines, 1):
        with reading(path, "GMT"):
            name, *rest = (cell.strip() for cell in next(csv.reader([line], "excel-tab")) or [""])
        if not any(rest) and (not name or not sets or name.startswith("#")):  # a title or comment
            continue
        if not name or not rest:
            raise at_line(path, number, f"this is not a gene set. {_LAYOUT}")
        genes = list(dict.fromkeys(_ENRICHR_WEIGHT.sub("", gene) for gene in rest[1:] if gene))
        if set(sets.setdefault(name, genes)) != set(genes):
            raise at_line(path, number, f"the name {name!r} was used for another set. Rename one.")
        descriptions[name] = rest[0]
    known = {gene for genes in sets.values() for gene in genes}
    if not known:
        raise InputError(f"{path} holds no gene sets. {_LAYOUT}")
    lost = {text for name, text in descriptions.items() if text in known and text not in name}
    if len(lost) > max(1, len(set(descriptions.values())) / 2):
        raise InputError(f"{path} seems to have genes where the descriptions belong. {_LAYOUT}")
    return sets
