"""Co-expression networks and their soft threshold."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from genewire import store
from genewire.core.coexpression import soft_threshold as scale_free
from genewire.core.coexpression.adjacency import adjacency, topological_overlap
from genewire.core.coexpression.correlation import METHODS, Correlation, correlate
from genewire.core.errors import (
    InputError,
    as_list,
    check_between,
    check_choice,
    check_integer,
    preview,
    warn,
)
from genewire.core.expression import Expression
from genewire.core.groups import Groups
from genewire.core.memory import require_square
from genewire.core.network import Link, Network, NetworkSet
from genewire.core.network.link import KINDS
from genewire.core.parallel import progress
from genewire.r import BACKENDS, wgcna

_MIN_FIT = 0.85
_WITNESSES = 32


class _Steps(NamedTuple):
    """What a back end computes."""

    correlate: Callable[[Expression, pd.Index, str], Correlation]
    scan: Callable[[Correlation, str, Sequence[int]], pd.DataFrame]
    adjacency: Callable[[Correlation, Link], Network]
    overlap: Callable[[Network, str], Network]


_STEPS = {
    "native": _Steps(correlate, scale_free.scan, adjacency, topological_overlap),
    "r": _Steps(wgcna.correlate, wgcna.scan, wgcna.adjacency, wgcna.topological_overlap),
}


def coexpression(
    adata: store.Container,
    groupby: str | None = None,
    *,
    method: Literal["pearson", "spearman", "bicor"] = "pearson",
    kind: Literal["unsigned", "signed", "signed_hybrid", "correlation"] = "unsigned",
    power: float | None = None,
    tom: bool | Literal["signed"] = False,
    tom_denominator: Literal["min", "mean"] = "min",
    groups: Sequence[str] | None = None,
    layer: str | None = None,
    mask_var: Any = None,
    backend: Literal["native", "r"] = "native",
    key_added: str = "network",
    mod: str | None = None,
    copy: bool = False,
) -> store.Container | None:
    """Build one co-expression network for each group, as in WGCNA (Langfelder and Horvath 2008).

    Parameters
    ----------
    adata
        Normalised expression. Missing values are handled pair by pair.
    groupby
        The `.obs` column of conditions. None builds one network, for the group "all".
    method
        The correlation, r.
    kind
        The weight: "unsigned" is `|r|^power`, "signed" `((1 + r)/2)^power`, "signed_hybrid"
        `max(r, 0)^power`, and "correlation" is r with its sign.
    power
        None picks one for all groups, as `pp.soft_threshold` does, or 1 for "correlation".
    tom
        Replace the weights by topological overlap. "signed" lets paths of opposite sign cancel
        in an unsigned network, as WGCNA's `blockwiseModules` does.
    tom_denominator
        Whether overlap is measured against the smaller or the mean of two genes' degrees.
    groups
        The groups to use, in order. The default is all, in category order.
    layer
        The layer to read instead of `.X`.
    mask_var
        The genes to use: a Boolean `.var` column, a Boolean array or names.
    backend
        "r" has R's WGCNA do the computing, on whole genes x genes matrices.
    key_added
        The key of the network set.
    mod
        The modality of a MuData.
    copy
        Return a copy with the result instead of writing to `adata`.

    Notes
    -----
    Writes each network to `.varp["{key_added}_{group}"]`, or its factor to `.varm` if that is
    smaller; read it with `get.network`. The diagonal is zero. A gene that is constant in a group
    has no edges there and is flagged in `.var`. The power is in `.uns[key_added]["params"]`.
    """
    kind = _check_kind(kind, KINDS)
    check_choice("tom", tom, (False, True, "signed"))
    check_choice("tom_denominator", tom_denominator, ("min", "mean"))
    check_choice("backend", backend, BACKENDS)
    if power is not None:
        power = check_between("power", power, 0.1, 100)
    data = store.destination(adata, mod, key_added, copy=copy)
    rows, mask = data.groups(groupby, groups), data.mask(mask_var)
    if tom:
        require_square(int(mask.sum()), 4 * (len(rows.labels) + 1), "Topological overlap")
    correlations = _correlations(data, rows, method, layer, mask, backend)

    steps, tables = _STEPS[backend], {}
    if power is None and kind != "correlation":
        power, tables["soft_threshold"] = _pick_power(correlations, rows, backend, kind)
    link = Link("correlation" if (tom, kind) == ("signed", "unsigned") else kind, power or 1)
    networks = {}
    for group, correlation in progress(correlations.items(), "Networks"):
        network = steps.adjacency(correlation, link)
        networks[group] = steps.overlap(network, tom_denominator) if tom else network

    params = {"groupby": groupby, "method": method, "kind": kind, "power": link.power}
    params |= {"tom": tom, "tom_denominator": tom_denominator, "layer": layer, "backend": backend}
    constant = {group: correlation.constant for group, correlation in correlations.items()}
    result = store.network_result("pp.coexpression", NetworkSet(networks, "var", constant), params)
    result.tables = {"groups": pd.DataFrame({"group": rows.labels, "size": rows.sizes}), **tables}
    result.info = _witnesses([correlation.network for correlation in correlations.values()])
    return store.save(data, key_added, result, copy=copy)


def soft_threshold(
    adata: store.Container,
    groupby: str | None = None,
    *,
    method: Literal["pearson", "spearman", "bicor"] = "pearson",
    kind: Literal["unsigned", "signed", "signed_hybrid"] = "unsigned",
    powers: Sequence[int] = scale_free.POWERS,
    min_fit: float = _MIN_FIT,
    groups: Sequence[str] | None = None,
    layer: str | None = None,
    mask_var: Any = None,
    backend: Literal["native", "r"] = "native",
    key_added: str = "soft_threshold",
    mod: str | None = None,
    copy: bool = False,
) -> store.Container | None:
    """Find the lowest power at which every group's network is scale-free (Zhang and Horvath 2005).

    If no power fits, the choice follows the size of the smallest group: 9 below 20 observations,
    8 up to 30, 7 up to 40 and 6 above, doubled for signed networks.

    Parameters
    ----------
    adata, groupby, method, kind, groups, layer, mask_var, backend, mod, copy
        As in `pp.coexpression`.
    powers
        The whole powers to try.
    min_fit
        The R squared to exceed. The slope must also be negative.
    key_added
        The key of the result.

    Notes
    -----
    Writes the power to `.uns[key_added]["params"]["power"]`. `get.table` gives the fit and the
    connectivity for each group and power, with the power `chosen` marked.
    """
    kind = _check_kind(kind, KINDS[:-1])
    check_choice("backend", backend, BACKENDS)
    powers = sorted({check_integer("powers", power) for power in as_list(powers) or [None]})
    min_fit = check_between("min_fit", min_fit, 0, 1)
    data = store.destination(adata, mod, key_added, copy=copy)
    rows = data.groups(groupby, groups)
    correlations = _correlations(data, rows, method, layer, data.mask(mask_var), backend)
    power, table = _pick_power(correlations, rows, backend, kind, powers, min_fit)
    params = {"groupby": groupby, "method": method, "kind": kind, "layer": layer}
    params |= {"min_fit": min_fit, "power": power, "backend": backend}
    result = store.Result("pp.soft_threshold", data.names(), params)
    result.tables["soft_threshold"] = table
    return store.save(data, key_added, result, copy=copy)


def _witnesses(correlations: list[Network]) -> dict[str, np.ndarray]:
    """Keep a few genes' correlations, by which `tl.modules` knows the expression again."""
    few = correlations[0].name_order()[:: 1 + len(correlations[0]) // _WITNESSES]
    return {
        "witnesses": correlations[0].nodes[few].to_numpy(object),
        "witness_correlations": np.ravel([each.take(few).to_numpy() for each in correlations]),
    }


def _check_kind(kind: str, allowed: Sequence[str]) -> Any:
    kind = str(kind).replace(" ", "_")  # WGCNA spells it "signed hybrid"
    check_choice("kind", kind, allowed)
    return kind


def _correlations(
    data: store.Dataset, rows: Groups, method: str, layer: str | None, mask: Any, backend: str
) -> dict[str, Correlation]:
    check_choice("method", method, METHODS)
    expression, genes = data.normalised(layer), data.names()[mask]
    rows.require_size()
    return {
        group: correlate_group(expression.take(rows.rows(at), mask), genes, method, group, backend)
        for at, group in enumerate(rows.labels)
    }


def correlate_group(
    expression: Expression, genes: pd.Index, method: str, group: str, backend: str = "native"
) -> Correlation:
    """Correlate one group's genes, and report those that are constant."""
    correlation = _STEPS[backend].correlate(expression, genes, method)
    constant = genes[correlation.constant]
    if len(constant) > len(genes) - 2:
        raise InputError(f"Fewer than 2 genes vary in group {group!r}. Leave the group out.")
    if len(constant):
        warn(
            f"{len(constant):,} genes are constant in group {group!r} and get no edges "
            f"there: {preview(constant)}."
        )
    return correlation


def _pick_power(
    correlations: dict[str, Correlation],
    rows: Groups,
    backend: str,
    kind: str,
    powers: Sequence[int] = scale_free.POWERS,
    min_fit: float = _MIN_FIT,
) -> tuple[int, pd.DataFrame]:
    scan = _STEPS[backend].scan
    scans = {g: scan(c, kind, powers) for g, c in progress(correlations.items(), "Scan")}
    power = scale_free.common_power(list(scans.values()), min_fit)
    if power is None:
        power = scale_free.fallback_power(kind, rows.sizes.min())
        warn(
            f"No power reaches a scale-free fit of {min_fit} in every group. "
            f"Using {power}, the usual choice for {rows.sizes.min()} observations."
        )
    table = pd.concat(scans, names=["group"]).reset_index("group")
    return power, table.assign(chosen=table["power"] == power)
