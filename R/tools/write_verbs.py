"""Write the R package's verbs and help pages from the Python signatures and docstrings.

Run `python R/tools/write_verbs.py` after changing a public function. It needs roxygen2.
"""

import inspect
import json
import re
import subprocess
import textwrap
from pathlib import Path
from typing import Any

from genewire._from_r.words import camel, find, in_r_words, r_name, verbs

PACKAGE = Path(__file__).parents[1]
EXAMPLES = sorted((PACKAGE / "inst" / "examples").glob("*.R"))
WIDTH = 100
FAMILIES = ("pp", "tl", "get", "pl", "datasets", "")
PYTHON_ONLY = ("copy", "ax", "show")
IN_R = {
    "x": "A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a "
    "matrix, an igraph graph or a list of either; see [genewire-package].",
    "mod": "The Seurat assay, or the alternative experiment, to use instead of the main one.",
    "layer": 'The assay or Seurat layer to read. The default is "counts" where counts are needed, '
    'otherwise "logcounts" (for Seurat, "data"). An experiment without it gives its first assay.',
    "rng": "The seed. R's own random state is neither used nor changed.",
    "file": "A file to write, such as a PDF, SVG or PNG, instead of drawing on the current device.",
    "as": 'The form: "matrix" (sparse if the network is), "edges" (a data frame), "igraph", or '
    '"sources" for the regulators x genes matrix of [panda()].',
}
VALUES_IN_R = {
    "pp.metacells": "A new `SingleCellExperiment`, or a Seurat object if `x` is one, with summed "
    "counts, log(1 + counts per 10,000), the annotations that are constant within every metacell, "
    'and the graph "connectivities". Its result "metacells" holds the metacells x cells matrix.',
    "tl.embed_distances": "A list of `geometry`, `dim`, `curvature`, `coordinates`, `stress` and "
    "`relativeStress`.",
    "get.gene_adata": "A `SingleCellExperiment` with genes as columns, and the networks and their "
    "neighbour graphs in `colPairs()`.",
    "get.comparisons": "A character vector.",
    "datasets.gene_ontology": "A named list of gene symbols.",
    "report": "`NULL`.",
}


def returns(verb: str) -> str:
    """Return the annotation of what a function returns."""
    annotation = inspect.signature(find(verb)).return_annotation
    return getattr(annotation, "__name__", str(annotation))


def literal(value: Any) -> str:
    """Spell a default in R."""
    if isinstance(value, tuple | list | range):
        return f"c({', '.join(map(literal, value))})"
    return json.dumps(value) if isinstance(value, str | float) else _constant(value)


def _constant(value: Any) -> str:
    return "NULL" if value is None else str(value).upper()


def formals(verb: str) -> dict[str, str | None]:
    """Return the R function's arguments, each with its default if it has one."""
    found = {
        "x" if name == "adata" else camel(name): None
        if p.default is p.empty
        else literal(p.default)
        for name, p in inspect.signature(find(verb)).parameters.items()
        if name not in PYTHON_ONLY
    }
    if verb.startswith("pl."):
        found["file"] = "NULL"
    if returns(verb) == "Network":
        found["as"] = '"matrix"'
    return found


def definition(verb: str) -> str:
    """Return the R function."""
    start = f"{r_name(verb)} <- function("
    items = [n if default is None else f"{n}\0=\0{default}" for n, default in formals(verb).items()]
    head = textwrap.fill(
        ", ".join(items) + ")\0{",
        WIDTH,
        initial_indent=start,
        subsequent_indent=" " * len(start),
        break_long_words=False,
    )
    return (head if items else start + ") {").replace("\0", " ") + f'\n  .cross("{verb}")\n}}\n'


def _sections(verb: str) -> dict[str, str]:
    text = in_r_words(inspect.getdoc(find(verb)) or "", verb)
    text = re.sub(r", for `sc\..*", ".", text)  # scanpy is of no use from R
    summary, *rest = re.split(r"^(\w[\w ]*)\n-{3,}\n", text, flags=re.MULTILINE)
    return {"": summary} | dict(zip(rest[::2], rest[1::2], strict=True))


def _parameters(verb: str, section: str) -> list[str]:
    described = {
        name: text
        for names, text in re.findall(r"^(\S.*)\n((?:    .*\n?)+)", section, re.MULTILINE)
        for name in names.split(", ")
    } | IN_R
    described.setdefault("key", "The tool's `keyAdded`.")
    return [f"@param {name} {described[name]}" for name in formals(verb)]


def _value(verb: str, section: str | None) -> str:
    if verb in VALUES_IN_R:
        return VALUES_IN_R[verb]
    if verb.startswith("pl."):
        return "The picture as a grid grob, or the name of the file, invisibly."
    if "copy" in inspect.signature(find(verb)).parameters:
        return (
            "`x` with the result added. A dense network, and any matrix of an object that is not "
            "a `SingleCellExperiment`, is kept in `metadata()` or `Misc()`; see [genewire-package]."
        )
    if returns(verb) == "Network":
        return "The network, in the form that `as` names."
    kinds = {"pd.DataFrame": "A data frame.", "AnnData": "A `SingleCellExperiment`."}
    return section or kinds[returns(verb)]


def _example(verb: str, checked: set[Path]) -> list[str]:
    """Give the first example that uses the verb. R CMD check runs each example once."""
    using = [path for path in EXAMPLES if re.search(rf"\b{r_name(verb)}\(", path.read_text())]
    if not using:
        return []
    path = next((path for path in using if path not in checked), using[0])
    lines = path.read_text().splitlines()
    lines = [r"\donttest{", *lines, "}"] if path in checked else lines
    checked.add(path)
    return ["@examples", *lines]


def help_page(verb: str, checked: set[Path]) -> str:
    """Return the function's roxygen block."""
    sections = _sections(verb)
    title, *about = sections[""].strip().split("\n\n")
    about += sections.get("Notes", "").strip().split("\n\n")
    lines = [title.rstrip("."), ""]
    for paragraph in filter(None, about):
        lines += [*_wrapped(paragraph), ""]
    tags = _parameters(verb, sections.get("Parameters", ""))
    tags.append(f"@return {_value(verb, sections.get('Returns'))}")
    if "References" in sections:
        tags.append(f"@references {sections['References']}")
    lines += [line for tag in tags for line in _wrapped(tag, "  ")]
    lines += [*_example(verb, checked), "@export"]
    return "".join(f"#' {line}".rstrip() + "\n" for line in lines)


def _wrapped(text: str, indent: str = "") -> list[str]:
    # Markdown would take square brackets outside code for links.
    text = re.sub(r"(`[^`]*`|\[[\w-]+(?:\(\)|-package)\])|([\[\]])", _escaped, text)
    items = re.split(r"\n(?=- )", text)
    options: dict[str, Any] = {"subsequent_indent": indent, "break_on_hyphens": False}
    return [
        line for i in items for line in textwrap.wrap(" ".join(i.split()), WIDTH - 3, **options)
    ]


def _escaped(found: re.Match[str]) -> str:
    return found[1] or "\\" + found[2]


def main() -> None:
    """Write one file of verbs for each Python module, then the help pages."""
    checked: set[Path] = set()
    files: dict[str, list[str]] = {}
    for verb in sorted(verbs(), key=lambda verb: FAMILIES.index(verb.rpartition(".")[0])):
        module = find(verb).__module__.removeprefix("genewire.")
        files.setdefault(module, []).append(help_page(verb, checked) + definition(verb))
    for stale in (PACKAGE / "R").glob("verbs-*.R"):
        stale.unlink()
    for module, blocks in files.items():
        header = f"# Generated from genewire.{module} by tools/write_verbs.py: do not edit.\n"
        name = re.sub(r"[._]+", "-", module)
        (PACKAGE / "R" / f"verbs-{name}.R").write_text("\n".join([header, *blocks]))
    roxygenise = 'suppressPackageStartupMessages(roxygen2::roxygenise(load_code = "source"))'
    subprocess.run(["Rscript", "-e", roxygenise], cwd=PACKAGE, check=True)


if __name__ == "__main__":
    main()
