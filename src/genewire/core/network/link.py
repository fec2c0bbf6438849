"""From a correlation to an edge weight."""

from dataclasses import dataclass

import numpy as np

KINDS = ("unsigned", "signed", "signed_hybrid", "correlation")


@dataclass(frozen=True)
class Link:
    """The function that turns the product of two factor rows, r, into a weight.

    ================= ==========================
    ``unsigned``      ``|r| ** power``
    ``signed``        ``((1 + r) / 2) ** power``
    ``signed_hybrid`` ``max(r, 0) ** power``
    ``correlation``   ``sign(r) |r| ** power``
    ================= ==========================
    """

    kind: str = "correlation"
    power: float = 1.0

    @property
    def is_identity(self) -> bool:
        """Whether the weights are the products themselves."""
        return self.kind == "correlation" and self.power == 1

    def apply(self, values: np.ndarray) -> np.ndarray:
        """Turn a C-contiguous matrix of correlations into weights, in place."""
        if self.is_identity:
            return np.clip(values, -1, 1, out=values)
        from genewire.core.network.powers import soft_threshold

        whole = int(self.power)
        soft_threshold(values, KINDS.index(self.kind), whole, float(self.power - whole))
        return values
