"""Run any public function for R. R/R/crossing.R is the other half."""

import sys
import warnings
from typing import Any

from anndata import AnnData

from genewire._from_r.records import add_records
from genewire._from_r.values import Typed, pack, unpack
from genewire._from_r.words import camel, find, in_r_words
from genewire.core.errors import InputError
from genewire.core.network import BipartiteNetwork, Network, SparseNetwork
from genewire.store import plain

_EMBEDDING = ("geometry", "dim", "curvature", "coordinates", "stress", "relative_stress")
_DOTS_PER_INCH = 200


def call(verb: str, slots: Any, arguments: Any, output: str | None = None) -> dict[str, Any]:
    """Run `verb` on the object in `slots`, if any. Return its value or error, and its warnings.

    `output` is the file for a plot, or the form for a network.
    """
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        try:
            reply = _run(verb, slots, arguments, output)
        except InputError as error:
            classes = [f"genewire{kind.__name__}" for kind in (type(error), InputError)]
            reply = {"error": in_r_words(str(error), verb), "classes": classes}
    messages = dict.fromkeys(in_r_words(str(each.message), verb) for each in caught)
    return reply | {"warnings": list(messages)}


def _run(verb: str, slots: Any, packed: Any, output: str | None) -> dict[str, Any]:
    if verb.startswith("pl.") and "matplotlib.pyplot" not in sys.modules:
        import matplotlib

        matplotlib.use("agg")  # R draws the picture, so Python must open no window
    directed = dict(zip(packed["names"], packed["values"], strict=True)).get("directed")
    arguments = unpack(packed, directed=bool(directed))
    if slots is None:
        value = find(verb)(**arguments)
    else:
        slots = unpack(slots)
        adata = plain.assemble(slots)
        add_records(adata, slots["records"])
        before = plain.records(adata)
        value = find(verb)(adata, **arguments)
        written = [k for k, record in plain.records(adata).items() if record is not before.get(k)]
        if written:
            return {"results": pack(_with_types(plain.results(adata, written)))}
    if isinstance(value, AnnData):
        parts = plain.dismantle(value)
        return {"object": pack(parts | {"results": _with_types(parts["results"])})}
    if isinstance(value, Network):
        return {"network": pack(_network(value, output))}
    if verb.startswith("pl."):
        _save(value[0] if isinstance(value, list) else value, output)
        return {}
    if verb == "tl.embed_distances":
        value = {camel(name): getattr(value, name) for name in _EMBEDDING}
    return {"value": pack(None if verb == "report" else value)}


def _with_types(results: dict[str, Any]) -> dict[str, Any]:
    """List the types of each result's columns and matrices, which R holds as plain ones."""
    for result in results.values():
        result["record"] = Typed(result["record"])
        result["dtypes"] = {
            f"{slot} {name}": value.dtype.name
            for slot, values in result["values"].items()
            for name, value in values.items()
            if value.dtype.kind != "O"
        }
    return results


def _network(network: Network, form: str | None) -> dict[str, Any]:
    found = {"rows": network.nodes, "columns": network.nodes, "directed": network.directed}
    if form in ("edges", "igraph"):
        return found | {"values": network.edges()}
    if form == "sources":
        if not isinstance(network, BipartiteNetwork):
            raise InputError('as="sources" needs a sources x targets network, as pp.panda makes.')
        return found | {"rows": network.sources, "values": network.factor.T}
    is_sparse = isinstance(network, SparseNetwork)
    return found | {"values": network.to_scipy() if is_sparse else network.to_numpy()}


def _save(ax: Any, path: str | None) -> None:
    import matplotlib.pyplot as plt

    try:
        ax.figure.savefig(path, dpi=_DOTS_PER_INCH, bbox_inches="tight")
    finally:
        plt.close(ax.figure)
