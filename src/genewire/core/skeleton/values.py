"""Expression and stored networks, served one gene set at a time."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from genewire.core.errors import InputError, preview
from genewire.core.expression import Expression, floor_share
from genewire.core.network import Network


class GeneValues:
    """The expression of the genes in some sets. Sparse data stay sparse until a set is taken."""

    def __init__(self, expression: Expression, names: pd.Index, sets: Iterable[list[str]]):
        used = names.isin(set().union(*sets))
        blocks = [block for _, block in expression.take(columns=used).blocks()]
        is_sparse = sparse.issparse(blocks[0])
        self.matrix: Any = sparse.vstack(blocks, format="csc") if is_sparse else np.vstack(blocks)
        self.positions = {gene: at for at, gene in enumerate(names[used].tolist())}
        with np.errstate(invalid="ignore"):
            incomplete = names[used][~np.isfinite(self.matrix.sum(axis=0, dtype=np.float64))]
        if len(incomplete):
            raise InputError(
                f"{len(incomplete):,} genes have missing or infinite values: "
                f"{preview(incomplete)}. Leave them out with mask_var=, or pass a network= from "
                "pp.coexpression, which allows missing values."
            )

    def oddness(self) -> np.ndarray:
        """Return each row's summed squared z-scores, less a constant."""
        matrix = self.matrix.astype(np.float64)
        squares = matrix * matrix
        means = matrix.mean(axis=0)
        variances = squares.mean(axis=0) - means**2
        weights = 1 / np.where(variances > 1e-12 * means**2, variances, np.inf)
        return squares @ weights - 2 * matrix @ (means * weights)

    def dropouts(self) -> float:
        """Return the share of values that repeat their gene's lowest, as zero counts do."""
        n_rows, n_genes = self.matrix.shape
        if sparse.issparse(self.matrix):
            return 1 - self.matrix.count_nonzero() / (n_rows * n_genes)
        return floor_share(self.matrix)

    def take(self, genes: list[str], rows: np.ndarray) -> np.ndarray:
        """Return rows x genes as a new float64 array."""
        values = self.matrix[:, [self.positions[gene] for gene in genes]][rows]
        return np.array(values.toarray() if sparse.issparse(values) else values, float, order="C")


def network_weights(network: Network, genes: list[str]) -> np.ndarray:
    """Return the absolute weights among some genes, exactly symmetric and without self-loops."""
    upper = np.triu(np.abs(network.take(network.nodes.get_indexer(genes)).to_numpy()), 1)
    if not np.isfinite(upper).all():
        raise InputError("The network has missing or infinite weights. Set them to 0.")
    return upper + upper.T
