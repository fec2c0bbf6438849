"""The structural roles of regulators in a directed network."""

from typing import Any

import numpy as np

from genewire.core.iherd.graphs import quotient, strengths

ROLES = ("commander", "messenger", "soldier", "unassigned")

# This ratio of degrees separates the means of the paper's three clusters, in both cell lines.
_RATIO = 1.5


def assign_roles(graph: Any) -> np.ndarray:
    """Return each node's position in `ROLES`, by its outgoing against its incoming weight."""
    out, incoming = _degrees(graph)
    bound = _RATIO * (1 + 1e-4)  # so that rounding does not decide 3 edges against 2
    tests = [out > bound * incoming, incoming > bound * out, out + incoming == 0]
    return np.select(tests, [0, 2, 3], default=1)


def role_embedding(graph: Any) -> np.ndarray:
    """Describe a node by its place in the hierarchy, whoever its neighbours are.

    The columns are log out- and in-degree, relative to the mean, and (out - in) / (out + in): of
    the node, then their means over its targets, then over its regulators.
    """
    out, incoming = _degrees(graph)
    sizes = np.log1p(quotient(np.column_stack([out, incoming]), out.mean()))
    own = np.column_stack([sizes, quotient(out - incoming, out + incoming)])
    means = [quotient(side @ own, strengths(side)[:, None]) for side in (graph, graph.T)]
    return np.hstack([own, *means])


def _degrees(graph: Any) -> list[np.ndarray]:
    return [strengths(side) - graph.diagonal() for side in (graph, graph.T)]
