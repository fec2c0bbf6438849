"""The command line. It imports the heavy libraries only once there is work to do."""

from __future__ import annotations

import re
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

import click

import genewire as gw
from genewire.core.comparisons import STRATEGIES, plan_comparisons
from genewire.core.errors import GenewireWarning, InputError

_RANKERS = ("node2vec2rank", "iherd", "degree_difference", "edge_difference")
_CONNECT_SECONDS = 10


class _Program(click.Group):
    """A group whose errors and warnings are single lines, in the words of its options."""

    def main(self, *args: Any, **kwargs: Any) -> NoReturn:  # type: ignore[override]
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", FutureWarning)  # addressed to programmers
            warnings.simplefilter("default", GenewireWarning)
            warnings.showwarning = lambda message, *_, **__: self._say("Warning", message)
            try:
                kwargs["standalone_mode"] = False
                sys.exit(super().main(*args, **kwargs))
            except click.ClickException as error:
                self._fail(error.format_message(), error.exit_code)
            except click.Abort:
                self._fail("Interrupted.", 130)
            except (InputError, OSError) as error:
                self._fail(error, 1)
            except MemoryError:
                self._fail("Out of memory. Choose fewer genes, or use a larger machine.", 1)

    def _fail(self, message: object, code: int) -> NoReturn:
        self._say("Error", message)
        sys.exit(code)

    def _say(self, kind: str, message: object) -> None:
        text = " ".join(str(message).split())
        text = text.replace("sample_key=None", "--independent-rows")
        text = text.replace("counts=False", "--no-counts")
        names = {str(p.name) for command in self.commands.values() for p in command.params}
        keyword = rf"(?<![\w/'\"(])({'|'.join(names)})=(?:True|(['\"]?\w+['\"]?))?"

        def option(match: re.Match[str]) -> str:
            return f"--{match[1].replace('_', '-')} {match[2] or ''}".strip()

        click.echo(f"{kind}: {re.sub(keyword, option, text)}", err=True)


@click.group(
    cls=_Program,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(gw.__version__, prog_name="genewire")
@click.pass_context
def main(context: click.Context) -> None:
    """Find the genes that are wired differently between conditions."""
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


def _shared_options(command: Callable[..., None]) -> Callable[..., None]:
    options = [
        click.option("--reference", metavar="GROUP", help="Compare every group with this one."),
        click.option("--strategy", type=click.Choice(STRATEGIES), help="Which groups to compare."),
        click.option("--gene-sets", metavar="GMT", help="Test these gene sets too."),
        click.option("--scheduler", metavar="ADDRESS", help="Run jobs on this Dask cluster."),
        click.option("-o", "--output", metavar="DIR", required=True, help="Where results go."),
        click.option("--overwrite", is_flag=True, help="Replace a result that is in DIR."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@main.command()
@click.option("-o", "--output", metavar="DIR", default="genewire-demo", help="Where results go.")
@click.option("--overwrite", is_flag=True, help="Replace a result other than the demo's own.")
def demo(output: str, overwrite: bool) -> None:
    """Compare dendritic cells with monocytes, offline."""
    from genewire.io._result_folder import ResultFolder

    folder = ResultFolder(output, overwrite=overwrite, demo=True)
    click.echo("Blood cells of one donor: the result describes these cells, not a population.")
    adata = gw.datasets.pbmc()
    gw.tl.rewiring(adata, "cell_type", sample_key=None, groups=["CD14+ Monocyte", "Dendritic"])
    _finish(adata, "rewiring", folder, gw.datasets.gene_ontology())


@main.command()
@click.argument("data")
@click.option("--groupby", metavar="COLUMN", required=True, help="The column of conditions.")
@click.option("--sample-key", metavar="COLUMN", help="The column of donors or animals.")
@click.option("--independent-rows", is_flag=True, help="Each row is a sample, as in bulk data.")
@click.option("--sample-sheet", metavar="FILE", help="A table that describes the samples.")
@click.option("--groups", metavar="GROUP", multiple=True, help="A group to use; repeat it.")
@click.option("--within", metavar="COLUMN", help="Test within each of these, such as cell types.")
@click.option("--covariates", metavar="COLUMN", multiple=True, help="Adjust for it; repeat it.")
@click.option("--counts/--no-counts", default=True, help="Whether the data are raw counts.")
@click.option("--layer", metavar="NAME", help="The layer to read instead of X.")
@click.option("--mod", metavar="NAME", help="The modality of a MuData.")
@click.option("--mask-var", metavar="COLUMN", help="A Boolean column of the genes to test.")
@click.option(
    "--n-genes", type=click.IntRange(2), help="How many genes, most often detected first."
)
@click.option("--gene-symbols", metavar="COLUMN", help="The gene column to match gene sets on.")
@click.option("--method", metavar="NAME", help="The statistic, as in gw.tl.rewiring.")
@click.option("--n-permutations", type=click.IntRange(1), help="How often labels are permuted.")
@click.option("--n-jobs", type=int, help="How many cores to use.  [default: all]")
@click.option("--rng", "--seed", type=click.IntRange(0), default=0, help="The random seed.")
@_shared_options
def run(
    data: str,
    groupby: str,
    sample_key: str | None,
    independent_rows: bool,
    sample_sheet: str | None,
    mod: str | None,
    gene_sets: str | None,
    gene_symbols: str | None,
    scheduler: str | None,
    output: str,
    overwrite: bool,
    **options: Any,
) -> None:
    """Test each gene for rewiring, from expression.

    DATA is h5ad, h5mu, zarr, a 10x folder, or a genes x samples table with --sample-sheet.
    """
    if independent_rows == (sample_key is not None):
        raise click.UsageError(
            "Give either --sample-key, the column of donors, or --independent-rows if every row "
            "is a sample of its own."
        )
    from genewire import store
    from genewire.io._modality import standalone
    from genewire.io._result_folder import ResultFolder

    folder = ResultFolder(output, overwrite=overwrite, inputs=[data])
    given = {name: value for name, value in options.items() if value not in (None, ())}
    with _cluster(scheduler):
        container = gw.read_expression(data, sample_sheet)
        adata = standalone(store.Dataset(container, mod))
        sets = _read_gene_sets(adata, gene_sets, gene_symbols)
        gw.tl.rewiring(adata, groupby, sample_key=sample_key, **given)
        _finish(adata, "rewiring", folder, sets, gene_symbols)


@main.command()
@click.argument("files", metavar="[GROUP=]FILE [GROUP=]FILE...", nargs=-1)
@click.option("--method", type=click.Choice(_RANKERS), default=_RANKERS[0], help="How to rank.")
@click.option("--directed", is_flag=True, help="Edges run from source (row) to target (column).")
@click.option("--join", type=click.Choice(["inner", "outer"]), help="Keep shared or all nodes.")
@click.option("--absolute", is_flag=True, help="Drop the signs of the weights.")
@click.option("--threshold", type=float, help="Remove edges below this weight.")
@click.option("--project", type=click.Choice(["sources", "targets"]), help="Of a bipartite matrix.")
@click.option("--top", type=float, metavar="PERCENT", help="Keep this share of the edges.")
@click.option("--binarize", is_flag=True, help="Give every edge the weight 1.")
@_shared_options
def rank(
    files: Sequence[str],
    method: str,
    directed: bool,
    join: Any,
    reference: str | None,
    strategy: str | None,
    gene_sets: str | None,
    scheduler: str | None,
    output: str,
    overwrite: bool,
    **steps: Any,
) -> None:
    """Rank the nodes of two or more networks, without p-values.

    A FILE is a labelled matrix, an edge list, SIF or GraphML.
    """
    if len(files) < 2:
        raise click.UsageError("Give at least two network files, one for each condition.")
    paths = _named(files)
    plan_comparisons(list(paths), strategy, reference)
    from genewire.io._result_folder import ResultFolder

    folder = ResultFolder(output, overwrite=overwrite, inputs=list(paths.values()))
    with _cluster(scheduler):
        adata = gw.read_networks(paths, directed=directed, join=join)
        if any(step is not None and step is not False for step in steps.values()):
            gw.pp.transform(adata, **steps)
        sets = _read_gene_sets(adata, gene_sets)
        getattr(gw.tl, method)(adata, strategy=strategy, reference=reference)
        _finish(adata, method, folder, sets)


@main.command()
def doctor() -> None:
    """Say which back ends work, and how to mend the others."""
    from genewire import r

    def works(label: str, package: str, use: str) -> bool:
        try:
            click.echo(f"{label:8}works    {r.version(package)}, for {use}")
        except (r.MissingBackendError, r.RError) as error:
            click.echo(f"{label:8}missing  {error}")
            return False
        return True

    python = sys.version.split()[0]
    click.echo(f"{'native':8}works    {gw.__version__} on Python {python}, for every tool")
    if works("R", "base", 'backend="r"'):
        works("WGCNA", "WGCNA", "pp.soft_threshold, pp.coexpression and tl.modules")
        works("DESeq2", "DESeq2", "tl.deseq2")
        works("hydra", "hydra", "tl.latent_geometry")


def _named(files: Sequence[str]) -> dict[str, str]:
    """Name each group as given, or by its file, or by its folder if the files' names repeat."""
    pairs = [("", f) if "=" not in f or Path(f).exists() else f.split("=", 1) for f in files]
    stems = [name or Path(path.removesuffix(".gz")).stem for name, path in pairs]
    folders = [name or Path(path).absolute().parent.name for name, path in pairs]
    if len(set(stems)) < len(files) and len(set(folders)) == len(files):
        stems = folders
    names = [f"{s}_{at}" if Counter(stems)[s] > 1 else s for at, s in enumerate(stems, 1)]
    if len(set(names)) < len(files):
        raise click.UsageError("The files' names repeat. Give each as GROUP=FILE.")
    return {name: path for name, (_, path) in zip(names, pairs, strict=True)}


@contextmanager
def _cluster(address: str | None) -> Iterator[None]:
    if address is None:
        yield
        return
    import joblib

    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install 'genewire[dask]'.") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from None
    with client, joblib.parallel_config(backend="dask"):
        yield


def _read_gene_sets(
    adata: Any, path: str | None, gene_symbols: str | None = None
) -> dict[str, list[str]] | None:
    """Check the symbols and match the sets now, so that a mismatch does not cost a whole run."""
    from genewire import store
    from genewire.io._gene_sets import match_gene_sets

    data = store.Dataset(adata)
    if gene_symbols is not None:
        data.column(gene_symbols, "var")
    if path is None:
        return None
    sets = gw.io.read_gmt(path)
    match_gene_sets(data, sets, data.names(), gene_symbols)
    return sets


def _finish(
    adata: Any, key: str, folder: Any, gene_sets: Any, gene_symbols: str | None = None
) -> None:
    from genewire.report import render, summary

    rankings = {c: gw.get.ranking(adata, key, comparison=c) for c in gw.get.comparisons(adata, key)}
    enrichment = failure = None
    if gene_sets is not None:
        try:
            gw.tl.enrich(adata, gene_sets, key=key, gene_symbols=gene_symbols)
            enrichment = gw.get.table(adata, "enrich")
        except InputError as error:  # no reason to lose the ranking
            failure = str(error).replace("Change min_size= or max_size=", "Use other gene sets")
    keys = [key] if enrichment is None else [key, "enrich"]  # not what the input already held
    page = render(adata, keys=keys, gene_symbols=gene_symbols)
    written = folder.write(adata, rankings, enrichment, page)
    click.echo("\n".join(summary(adata, key, gene_symbols=gene_symbols)))
    click.echo(f"Wrote {', '.join(map(str, written))}")
    if failure:
        raise InputError(f"The ranking is written, but no gene set was tested. {failure}")
