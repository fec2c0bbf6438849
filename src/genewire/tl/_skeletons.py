"""Skeletons of gene sets, and a network set made from them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd

from genewire import store
from genewire.core.errors import (
    InputError,
    as_list,
    check_between,
    check_choice,
    check_integer,
    logger,
    preview,
    warn,
)
from genewire.core.groups import Groups
from genewire.core.memory import require_memory
from genewire.core.network import NetworkSet
from genewire.core.parallel import parallel_map
from genewire.core.seeds import draw_seed
from genewire.core.skeleton import sparsifiers, stopping, weights
from genewire.core.skeleton.model import Skeleton, at_one_density
from genewire.core.skeleton.overlap import Overlap
from genewire.core.skeleton.values import GeneValues, network_weights
from genewire.io._gene_sets import match_gene_sets
from genewire.store.metacells import stored_membership
from genewire.store.skeletons import StoredSkeletons, skeleton_result

WHOLE = "all"


def skeletons(
    adata: store.Container,
    gene_sets: Any = None,
    *,
    groupby: str | None = None,
    density: float | None = None,
    method: Literal["pearson", "spearman", "mutual_information"] = "pearson",
    stop: Literal["auto", "elbow"] = "auto",
    sparsifier: Literal["greedy", "sampling", "threshold"] = "greedy",
    network: str | None = None,
    groups: Sequence[str] | None = None,
    min_size: int = 5,
    max_size: int | None = None,
    layer: str | None = None,
    mask_var: Any = None,
    gene_symbols: str | None = None,
    n_jobs: int | None = None,
    rng: int | np.random.Generator = 0,
    key_added: str = "skeletons",
    mod: str | None = None,
    copy: bool = False,
) -> store.Container | None:
    """Reduce each gene set's network to a sparse, connected skeleton (Duvall and Braun).

    The edge of least weight x effective resistance is removed, again and again, so a weak edge
    that joins two modules outlasts a stronger one inside a module.

    Parameters
    ----------
    adata
        Normalised expression, or an object with a network set.
    gene_sets
        A GMT path, a dict, a frame of `source` and `target`, or a `.var` column. None makes one
        set, "all", of every gene. A set may have 2,000 genes, or 5,000 if not "greedy".
    groupby
        The `.obs` column of conditions. None makes one group, "all".
    density
        The share of pairs to keep, instead of `stop`.
    method
        The weight: absolute correlation, or mutual information in equally filled bins.
    stop
        "elbow" is the paper's rule: the bend in the median error of predicting each gene from
        its neighbours. With no more samples than genes it reflects only the number of samples.
        "auto" ignores it there, fits it more steadily elsewhere, and never keeps more edges than
        there are pairs that outweigh shuffled data, beyond a tree.
    sparsifier
        "greedy" is described above. "sampling" draws edges in proportion to that same product
        (Spielman and Srivastava), and "threshold" keeps the heaviest. Both may disconnect genes.
    network
        The key of a network set, or of a matrix in `.varp` or `.obsp`, whose absolute weights
        are used instead of expression. It needs `density`.
    groups
        The groups to use, in order. The default is all.
    min_size, max_size
        Sets with fewer or more of the genes at hand are left out.
    layer
        The layer to read instead of `.X`.
    mask_var
        The genes to use: a Boolean `.var` column, a Boolean array or names.
    gene_symbols
        A `.var` column to match `gene_sets` on, instead of the genes' names.
    n_jobs
        How many skeletons are made at once. None is all cores.
    rng
        The seed of the shuffled baseline and of "sampling".
    key_added
        The key of the result.
    mod
        The modality of a MuData.
    copy
        Return a copy with the result instead of writing to `adata`.

    Notes
    -----
    Writes every edge's weight and place in the order to `.uns[key_added]`. `get.skeleton` reads
    a skeleton at any density. `get.table` gives each one's size and what decided it (`stop`).
    """
    check_choice("method", method, weights.METHODS)
    check_choice("stop", stop, stopping.RULES)
    check_choice("sparsifier", sparsifier, sparsifiers.MAX_GENES)
    min_size = check_integer("min_size", min_size, 3)
    max_size = None if max_size is None else check_integer("max_size", max_size, min_size)
    density = None if density is None else check_between("density", density, 0, 1)
    seed = draw_seed(rng)
    data = store.destination(adata, mod, key_added, copy=copy)
    if network is None:
        rows, expression = data.groups(groupby, groups), data.normalised(layer)
        rows.require_size()
        labels, nodes, axis = rows.labels, data.names(), "var"
    else:
        if key_added == network:
            raise InputError(f"key_added={network!r} would replace the networks. Choose another.")
        networks = _stored_networks(data, network, groups, density, groupby or layer)
        labels, nodes, axis = networks.groups, networks.nodes, networks.axis
    usable = nodes if mask_var is None else nodes[nodes.isin(data.names()[data.mask(mask_var)])]
    sets = _sized_sets(data, gene_sets, usable, gene_symbols, min_size, max_size)
    _require_feasible(sets, len(labels), sparsifier)

    jobs = [(genes, at) for genes in sets.values() for at in range(len(labels))]
    if network is None:
        overlaps = _overlaps(data, rows, method) if density is None else {}
        source: Any = GeneValues(expression, nodes, sets.values()), rows, method, overlaps
        build, rule = _from_expression, stop if density is None else density
    else:
        build, source, rule = _from_network, list(networks.networks.values()), density  # type: ignore[assignment]
    built = parallel_map(
        build, jobs, source, sparsifier, rule, seed, n_jobs=n_jobs, label="Skeletons"
    )
    found = dict(zip([(name, label) for name in sets for label in labels], built, strict=True))
    _warn_of_weak_skeletons(found)

    params = {"groupby": groupby, "network": network, "density": density, "stop": stop}
    params |= {"method": method if network is None else None, "sparsifier": sparsifier}
    params |= {"layer": layer, "min_size": min_size, "max_size": max_size}
    return store.save(data, key_added, skeleton_result(found, nodes, params, axis), copy=copy)


def skeleton_network(
    adata: store.Container,
    gene_set: str | None = None,
    *,
    key: str = "skeletons",
    density: float | None = None,
    key_added: str = "skeleton_network",
    mod: str | None = None,
    copy: bool = False,
) -> store.Container | None:
    """Make one gene set's skeletons a network set, for any ranker or for export.

    Parameters
    ----------
    adata
        The object that `tl.skeletons` wrote to.
    gene_set
        The gene set. Needed only if there are several.
    key
        The key of the skeletons.
    density
        The share of pairs to keep in every group. The default is the mean of the groups'
        densities, since a ranker would read a difference in density as rewiring.
    key_added
        The key of the network set, to pass on as `network=`.
    mod
        The modality of a MuData.
    copy
        Return a copy with the result instead of writing to `adata`.

    Notes
    -----
    Writes each skeleton to `.varp["{key_added}_{group}"]`; read it with `get.network`.
    """
    density = None if density is None else check_between("density", density, 0, 1)
    data = store.destination(adata, mod, key_added, copy=copy)
    stored = StoredSkeletons.load(data, key, writing_to=key_added)
    found = at_one_density(stored.by_group(gene_set), density)
    built = {group: stored.network(skeleton) for group, skeleton in found.items()}
    constant = {group: network.nodes.isin(network.constant) for group, network in built.items()}
    networks = NetworkSet(built, stored.result.axis, constant)
    params = {"key": key, "gene_set": store.pick_label(stored.gene_sets, gene_set, "gene_set")}
    result = store.network_result("tl.skeleton_network", networks, params | {"density": density})
    return store.save(data, key_added, result, copy=copy)


def _overlaps(data: store.Dataset, rows: Groups, method: str) -> dict[int, Overlap]:
    """Return each group's overlap, if the rows are metacells that share cells."""
    if not data.shares_cells:
        return {}
    membership = stored_membership(data)
    return {at: Overlap(membership[rows.rows(at)], method) for at in range(len(rows.labels))}


def _from_expression(
    job: tuple[list[str], int], source: Any, sparsifier: str, stop: str | float, seed: int
) -> Skeleton:
    (genes, group), (values, rows, method, overlaps) = job, source
    own, seeds = values.take(genes, rows.rows(group)), (seed, seed + 1 + group)
    return Skeleton.of_values(genes, own, method, sparsifier, stop, seeds, overlaps.get(group))


def _from_network(
    job: tuple[list[str], int], networks: Any, sparsifier: str, density: float, seed: int
) -> Skeleton:
    genes, group = job
    matrix, rng = network_weights(networks[group], genes), np.random.default_rng([seed, 1 + group])
    constant = pd.Index(genes).isin(networks[group].constant)
    return Skeleton.of_weights(genes, matrix, constant, sparsifier, rng).at(density)


def _stored_networks(
    data: store.Dataset, key: str, groups: Any, density: float | None, for_expression: str | None
) -> NetworkSet:
    if for_expression is not None:
        raise InputError("network= has its own groups and weights. Drop groupby= and layer=.")
    stored = store.load_networks(data, key)
    if density is None:
        raise InputError(
            "A stored network has no samples to find the stopping point from. "
            "Pass density=, the share of pairs to keep, such as 0.05."
        )
    if any(network.directed for network in stored.networks.values()):
        raise InputError(
            f"{key!r} is directed, but resistance needs an undirected network. "
            "Make one with pp.transform(project=), or symmetrise the matrix."
        )
    labels = [store.pick_label(stored.groups, g, "groups") for g in as_list(groups)]
    return NetworkSet({g: stored.networks[g] for g in labels or stored.groups}, stored.axis)


def _sized_sets(
    data: store.Dataset,
    gene_sets: Any,
    genes: pd.Index,
    gene_symbols: str | None,
    min_size: int,
    max_size: int | None,
) -> dict[str, list[str]]:
    """Return the sets of a size that was asked for, each with its genes sorted by name."""
    if gene_sets is None:
        matched = {WHOLE: np.arange(len(genes))}
    else:
        matched = match_gene_sets(data, gene_sets, genes, gene_symbols)
    most = max_size or len(genes)
    sets = {
        name: sorted(genes[members].tolist())
        for name, members in matched.items()
        if min_size <= len(members) <= most
    }
    if not sets:
        sizes = preview(sorted({len(members) for members in matched.values()}))
        raise InputError(
            f"No gene set has from {min_size} to {most:,} of these genes. Sizes found: {sizes}. "
            "Change min_size= or max_size=."
        )
    if left_out := [name for name in matched if name not in sets]:
        logger.info("Left out %d gene sets for their size: %s.", len(left_out), preview(left_out))
    return sets


def _require_feasible(sets: dict[str, list[str]], n_groups: int, sparsifier: str) -> None:
    name, largest = max(sets.items(), key=lambda item: len(item[1]))
    limit = sparsifiers.MAX_GENES[sparsifier]
    sparsifiers.require_size(name, len(largest), sparsifier, limit, n_groups)
    n_pairs = n_groups * sum(len(genes) ** 2 / 2 for genes in sets.values())
    need = 28 * n_pairs + 56 * len(largest) ** 2
    require_memory(need, f"Ordering {n_pairs:,.0f} edges", "Leave large sets out with max_size=.")


def _warn_of_weak_skeletons(found: dict[tuple[str, str], Skeleton]) -> None:
    if isolated := sorted({gene for skeleton in found.values() for gene in skeleton.isolated}):
        warn(
            f"{len(isolated):,} genes are constant or unlinked in some group and get no edges "
            f"there: {preview(isolated)}."
        )
    if noise := [f"{name} in {g}" for (name, g), s in found.items() if s.above_noise == 0]:
        warn(
            f"In {len(noise):,} of {len(found):,} skeletons no pair of genes outweighs shuffled "
            f"data, so their edges may be noise: {preview(noise, 3)}. "
            "get.table shows n_above_noise."
        )
