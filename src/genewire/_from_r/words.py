"""Python's names as the R package spells them, in messages and in help pages."""

import inspect
import re
from collections.abc import Callable
from functools import reduce
from typing import Any

import genewire

_PREFIXES = {"pp": "", "tl": "", "get": "get_", "pl": "plot_", "datasets": ""}
_TOP_LEVEL = ("from_networks", "read_networks", "report")
_RENAMED = {"pp.transform": "transformNetworks"}  # base R has a transform

_PHRASES = {
    r"sc\.pp\.normalize_total and sc\.pp\.log1p": "logNormCounts() or NormalizeData()",
    r"adata\.(obs|var)_names_make_unique\(\)": "make.unique() on them",
    r"; layers with counts: none": ", the assay that holds them",  # R sends one assay only
    r"has lost \.\w+\[": "no longer fits x, whose names or results have changed [",
    r"\bthe rows independent\b": "the columns independent",
    r"% of\s+the rows\b": "% of the columns",
    r"\b([Aa])n(?= `?(\.obs|AnnData))": r"\1",
    r"\bvar_names\b": "rownames(x)",
    r"\bobs_names\b": "colnames(x)",
    r"\.obsp\b": "colPairs",
    r"\.varp\b": "rowPairs",
    r"\.obsm\b": "reducedDims",
    r"\.(uns|varm)\b": "metadata",
    r"\.obs\b": "colData",
    r"\.var\b": "rowData",
    r"`?\.X\b`?": "the default assay",
    r"\bAnnData\b": "SingleCellExperiment",
    r"\badata\b": "x",
    r"\bnetworkx graph": "igraph graph",
    r"\bdict\b": "named list",
    r"\bNone\b": "NULL",
    r"\bTrue\b": "TRUE",
    r"\bFalse\b": "FALSE",
}


def find(verb: str) -> Callable[..., Any]:
    """Return a public function by its name, such as "tl.rewiring"."""
    return reduce(getattr, verb.split("."), genewire)  # type: ignore[arg-type, return-value]


def verbs() -> list[str]:
    """List the functions that the R package offers."""
    inner = [f"{m}.{name}" for m in _PREFIXES for name in getattr(genewire, m).__all__]
    return [*inner, *_TOP_LEVEL]


def camel(name: str) -> str:
    """Spell a name in camel case.

    >>> camel("sample_key")
    'sampleKey'
    """
    return re.sub(r"_(\w)", lambda found: found[1].upper(), name)


def r_name(verb: str) -> str:
    """Return a function's name in R.

    >>> r_name("get.joint_embedding")
    'getJointEmbedding'
    """
    module, _, name = verb.rpartition(".")
    return _RENAMED.get(verb) or camel(_PREFIXES.get(module, "") + name)


def in_r_words(text: str, verb: str) -> str:
    """Reword a message of `verb` for an R user. What stands in quotes is the user's, and stays."""
    arguments = "|".join(inspect.signature(find(verb)).parameters)
    functions = (
        rf"(?<![\w.])(?:gw\.)?((?:{'|'.join(_PREFIXES)})\.\w+|(?:from|read)_networks)\b(\()?"
    )
    parts = re.split(r"""((?<!\w)'[^'\n]*'(?!\w)|"[^"\n]*")""", text)
    for at in range(0, len(parts), 2):
        for phrase, replacement in _PHRASES.items():
            parts[at] = re.sub(phrase, replacement, parts[at])
        parts[at] = re.sub(
            functions, lambda found: r_name(found[1]) + (found[2] or "()"), parts[at]
        )
        parts[at] = re.sub(rf"\b({arguments}|\w+(?==))\b", lambda word: camel(word[0]), parts[at])
    return "".join(parts)
