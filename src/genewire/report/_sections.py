"""Lay out each result as a section of the page."""

from __future__ import annotations

from base64 import b64encode
from dataclasses import dataclass, field
from io import BytesIO

import pandas as pd

from genewire import pl
from genewire.report._answers import Answer, answers, cautions, leaders, lost_genes
from genewire.report._methods import title
from genewire.report._partners import Partners, partners
from genewire.report._stored import Stored
from genewire.report._tables import MAX_NODES, Table

_DESIGN = {
    "n_reference": "rows, reference",
    "n_test": "rows, test",
    "n_samples": "samples",
    "n_genes": "genes tested",
    "n_permutations": "permutations",
    "exhaustive": "all splits",
}
_TITLES = {"dropped": "What was dropped"}
_REWIRING_COLUMNS = (
    "Use score for order and padj for evidence. The direction says whether the gene gained, lost "
    "or switched partners. log2_fold_change is the change in its own expression."
)


@dataclass
class Part:
    """What is shown of one comparison. `calibration` is a PNG, in base 64."""

    label: str
    genes: Table
    partners: Partners | None
    calibration: str | None = None
    pairs: Table | None = None


@dataclass
class Section:
    """What is shown of one result: its `design`, then its `parts`, then other `tables`."""

    title: str
    name: str
    answers: list[Answer]
    cautions: list[str]
    parts: list[Part]
    only_ranks: bool
    design: list[Table] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)


def section(stored: Stored, fdr: float) -> Section:
    """Lay out any result."""
    labels = list(stored.rankings)
    if not stored.only_ranks:  # the first is open, and should be one with a finding
        labels.sort(key=lambda label: leaders(stored.rankings[label], fdr).empty)
    parts = [_part(stored, label, fdr) for label in labels]
    said = answers(stored, fdr), cautions(stored)
    made = Section(title(stored), stored.name, *said, parts, stored.only_ranks)
    if stored.result.tool == "tl.rewiring":
        design, dropped = (stored.result.tables[name] for name in ("design", "dropped"))
        made.design = [
            Table.of("Design", design.rename(columns=_DESIGN)),
            Table.of(_TITLES["dropped"], dropped, "" if len(dropped) else "Nothing was dropped."),
        ]
    else:
        made.tables = _tables(stored)
    return made


def _part(stored: Stored, label: str, fdr: float) -> Part:
    ranking, rewiring = stored.rankings[label], stored.result.tool == "tl.rewiring"
    note = _REWIRING_COLUMNS if rewiring else ""
    genes = Table.of(f"{stored.unit.title()}s", _named(stored, ranking), note, limit=MAX_NODES)
    part = Part(label, genes, partners(stored, label, fdr))
    if rewiring:
        pairs = stored.rows("edges", label)
        pairs = pairs.assign(**{end: stored.shown(pairs[end]) for end in ("source", "target")})
        note = f"The most changed pairs. Only those with a padj below {fdr:g} are significant."
        part.pairs = Table.of("Pairs of genes", pairs, note, folded=True)
        if not lost_genes(stored, label):  # a chosen subset of p-values says nothing of calibration
            part.calibration = _calibration(stored, label)
    return part


def _calibration(stored: Stored, label: str) -> str:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(4.4, 3.6))
    ax = figure.add_axes((0.15, 0.14, 0.82, 0.83))
    pl.qq(stored.data.adata, stored.key, comparison=label, ax=ax)
    ax.set_title("")  # the page names the comparison, in any script
    ax.spines[["top", "right"]].set_visible(False)
    image = BytesIO()
    figure.savefig(image, format="png", dpi=160, metadata={"Software": None})
    return b64encode(image.getvalue()).decode()


def _tables(stored: Stored) -> list[Table]:
    """Return a tool's own tables, then what it found for each node outside a ranking."""
    result = stored.result
    found: list[Table] = []
    for name, frame in result.tables.items():
        if frame.empty or list(frame) == ["comparison", "test", "reference"]:
            continue
        if "pval" in frame:
            frame = frame.sort_values("pval", kind="stable")  # a long table is cut at its end
        if "leading" in frame:
            leading = [", ".join(stored.shown(genes.split(";"))) for genes in frame["leading"]]
            frame = frame.assign(leading=leading).drop(columns="question")
        folded = bool(found or stored.rankings)
        found.append(
            Table.of(_TITLES.get(name, name.replace("_", " ").capitalize()), frame, folded=folded)
        )
    if result.networks:
        sizes = [(g, len(n.nodes), n.directed) for g, n in result.networks.items()]
        frame = pd.DataFrame(sizes, columns=["group", "nodes", "directed"])
        found.append(Table.of("Network set", frame, folded=bool(found)))
    for label, columns in result.columns.items():
        if label not in stored.rankings:
            frame = _named(stored, pd.DataFrame(columns, index=result.nodes))
            heading = f"By {stored.unit}, {label}" if label else f"By {stored.unit}"
            found.append(Table.of(heading, frame, limit=MAX_NODES, folded=True))
    return found


def _named(stored: Stored, frame: pd.DataFrame) -> pd.DataFrame:
    """Put each node's name first, and show symbols if there are some."""
    named = frame.rename_axis(stored.unit).reset_index()
    if stored.symbols:
        named.insert(0, "symbol", stored.shown(frame.index))
        if "partners" in named:
            lists = named["partners"]
            named["partners"] = [", ".join(stored.shown(genes.split(", "))) for genes in lists]
    return named
