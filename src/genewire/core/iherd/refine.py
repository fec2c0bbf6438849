"""The graph neural networks that carry an embedding from a coarse graph to a finer one.

Each model's `forward` returns its output, and a function from the gradient of that output to
the gradient of the weights.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from genewire.core.iherd.adam import minimise
from genewire.core.iherd.graphs import lengths, quotient, strengths

Backward = Callable[[np.ndarray], np.ndarray]

_RATE = 0.002


class Neighbours:
    """The weighted mean over each node's neighbours: what random draws would give on average.

    Every node also has an edge of weight `damping` to one `void` position. A node with no more
    than noise for edges therefore sits near that position in every network.
    """

    def __init__(self, graph: Any, damping: float, void: np.ndarray):
        self.graph = graph
        degrees = strengths(graph)[:, None]
        self.scale = quotient(1, degrees + damping + 1e-20)
        self.offset = (1 - degrees * self.scale) * void

    def mean(self, vectors: np.ndarray) -> np.ndarray:
        """Pool the neighbours' vectors."""
        return self.graph @ vectors * self.scale + self.offset

    def backward(self, gradient: np.ndarray) -> np.ndarray:
        """Turn the gradient of the mean into that of the vectors."""
        return self.graph.T @ (gradient * self.scale)


class GraphSage:
    """`unit(tanh([z, mean of neighbours' z, 1] T))`, with a mean for each direction of edge."""

    def __init__(self, vectors: np.ndarray, sides: Sequence[Neighbours]):
        means = [side.mean(vectors) for side in sides]
        self.inputs = np.hstack([vectors, *means, np.ones_like(vectors[:, :1])])

    @staticmethod
    def start(dim: int, n_sides: int) -> np.ndarray:
        """Return weights that add a node and its neighbours, and so distort nothing."""
        return np.vstack([np.eye(dim), *[np.eye(dim) / n_sides] * n_sides, np.zeros(dim)])

    def forward(self, weights: np.ndarray) -> tuple[np.ndarray, Backward]:
        """Run the model."""
        output, backward = _unit_tanh(self.inputs @ weights)
        return output, lambda gradient: self.inputs.T @ backward(gradient)


class Gcn:
    """`unit(tanh(N tanh(N z T1) T2))`, where N averages a node and its neighbours' mean."""

    def __init__(self, vectors: np.ndarray, sides: Sequence[Neighbours]):
        self.sides = sides
        self.inputs = self._smooth(vectors)

    @staticmethod
    def start(dim: int, n_sides: int) -> np.ndarray:
        """Return weights that change nothing."""
        return np.stack([np.eye(dim)] * 2)

    def forward(self, weights: np.ndarray) -> tuple[np.ndarray, Backward]:
        """Run the model."""
        hidden = np.tanh(self.inputs @ weights[0])
        smoothed = self._smooth(hidden)
        output, through_output = _unit_tanh(smoothed @ weights[1])

        def backward(gradient: np.ndarray) -> np.ndarray:
            second = through_output(gradient)
            spread = second @ weights[1].T
            spread = spread + sum(side.backward(spread) for side in self.sides) / len(self.sides)
            first = spread / 2 * (1 - hidden**2)
            return np.stack([self.inputs.T @ first, smoothed.T @ second])

        return output, backward

    def _smooth(self, vectors: np.ndarray) -> np.ndarray:
        return (vectors + sum(side.mean(vectors) for side in self.sides) / len(self.sides)) / 2


REFINERS: dict[str, type[GraphSage] | type[Gcn]] = {"graphsage": GraphSage, "gcn": Gcn}


def train(
    refiner: str, vectors: np.ndarray, sides: Sequence[Neighbours], epochs: int
) -> np.ndarray:
    """Find the weights with which a model reproduces the embedding of the coarsest graph."""
    model = REFINERS[refiner](vectors, sides)
    start = model.start(vectors.shape[1], len(sides))
    return minimise(partial(reconstruction_loss, model, vectors), start, epochs, _RATE)


def reconstruction_loss(
    model: GraphSage | Gcn, target: np.ndarray, weights: np.ndarray
) -> tuple[float, np.ndarray]:
    """Return the mean squared distance of the output from `target`, and its gradient."""
    output, backward = model.forward(weights)
    error = output - target
    return np.vdot(error, error) / len(error), backward(error * (2 / len(error)))


def _unit_tanh(values: np.ndarray) -> tuple[np.ndarray, Backward]:
    squashed = np.tanh(values)
    length = lengths(squashed)
    output = squashed / length

    def backward(gradient: np.ndarray) -> np.ndarray:
        along = (gradient * output).sum(axis=1, keepdims=True)
        return (gradient - along * output) / length * (1 - squashed**2)

    return output, backward
