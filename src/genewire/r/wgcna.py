"""WGCNA's versions of the steps in `core.coexpression` and `core.modules`."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
import pandas as pd

from genewire.core.coexpression import correlation as native
from genewire.core.coexpression.correlation import Correlation
from genewire.core.expression import Expression
from genewire.core.groups import MIN_OBSERVATIONS
from genewire.core.memory import require_memory, require_square
from genewire.core.modules.detection import Settings
from genewire.core.modules.tree_cut import by_size
from genewire.core.network import DenseNetwork, Link, Network
from genewire.r._call import call

# R works on whole matrices of doubles, and holds several copies at a time.
_BYTES_PER_VALUE = 64
_SCAN_FIELDS = (
    "r_squared",
    "slope",
    "truncated_r_squared",
    "mean_connectivity",
    "median_connectivity",
    "max_connectivity",
)


def correlate(expression: Expression, genes: pd.Index, method: str) -> Correlation:
    """Correlate the columns. Constant genes are not sent, and get no edges."""
    require_square(len(genes), _BYTES_PER_VALUE, "WGCNA's correlation")
    values = _dense(expression)
    constant = native.correlate(Expression.of(values), genes, "pearson").constant
    matrix = np.zeros((len(genes), len(genes)))
    if (~constant).sum() > 1:
        matrix[np.ix_(~constant, ~constant)] = call(
            "wgcna_correlation",
            expression=values[:, ~constant],
            method=method,
            min_shared=MIN_OBSERVATIONS,
        )["correlation"]
    return Correlation(DenseNetwork(matrix, genes), constant)


def adjacency(correlation: Correlation, link: Link) -> Network:
    """Apply a soft threshold."""
    network, constant = correlation
    require_square(len(network), _BYTES_PER_VALUE, "WGCNA's adjacency")
    weights = call("wgcna_adjacency", correlation=network.to_numpy(), **asdict(link))["weights"]
    weights[constant] = weights[:, constant] = 0
    return DenseNetwork(weights, network.nodes)


def topological_overlap(network: Network, denominator: str) -> DenseNetwork:
    """Return the overlap, signed if a weight is negative."""
    require_square(len(network), _BYTES_PER_VALUE, "WGCNA's topological overlap")
    found = call("wgcna_overlap", weights=network.to_numpy(), denominator=denominator)
    return DenseNetwork(found["overlap"].astype(np.float32), network.nodes)


def scan(correlation: Correlation, kind: str, powers: Sequence[int]) -> pd.DataFrame:
    """Return the scale-free fit and the connectivity at each power."""
    varying = correlation.network.take(np.flatnonzero(~correlation.constant)).to_numpy()
    table = call("wgcna_scan", correlation=varying, kind=kind, powers=np.array(powers))["table"]
    return pd.DataFrame({"power": powers, **dict(zip(_SCAN_FIELDS, table.T, strict=True))})


def cut_tree(overlap: np.ndarray, settings: Settings) -> np.ndarray:
    """Cluster the genes and cut the tree. Return each gene's module, or 0."""
    require_square(len(overlap), _BYTES_PER_VALUE, "WGCNA's tree cut")
    return by_size(call("wgcna_cut", overlap=overlap, **asdict(settings))["labels"].astype(int))


def blockwise_modules(
    overlap: np.ndarray,
    expression: Expression,
    constant: np.ndarray,
    method: str,
    settings: Settings,
) -> np.ndarray:
    """Find one group's modules from start to finish, in one block."""
    require_square(len(overlap), _BYTES_PER_VALUE, "WGCNA's module detection")
    labels = np.zeros(len(overlap), int)
    labels[~constant] = call(
        "wgcna_modules",
        overlap=overlap[np.ix_(~constant, ~constant)],
        expression=_dense(expression)[:, ~constant],
        method=method,
        **asdict(settings),
    )["labels"]
    return by_size(labels)


def _dense(expression: Expression) -> np.ndarray:
    n_rows, n_genes = expression.shape
    require_memory(
        float(_BYTES_PER_VALUE) * n_rows * n_genes,
        f"Sending {n_rows:,} rows x {n_genes:,} genes to WGCNA",
        'Use backend="native", or pp.metacells.',
    )
    return expression.to_numpy()
