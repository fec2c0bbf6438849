"""Random graphs in a Euclidean or hyperbolic space. Each function returns pairs of nodes."""

import numpy as np
from scipy.spatial import KDTree


def closest_pairs(points: np.ndarray, count: int) -> np.ndarray:
    """Return the `count` closest pairs: a geometric graph whose radius gives that many edges."""
    tree, radius = KDTree(points), 1e-3 * np.ptp(points)
    while tree.count_neighbors(tree, radius) - len(points) < 2 * count:
        radius *= 1.25
    pairs = tree.query_pairs(radius, output_type="ndarray")
    lengths = np.linalg.norm(points[pairs[:, 0]] - points[pairs[:, 1]], axis=1)
    return pairs[np.argsort(lengths)[:count]]


def duplicated_points(n: int, rng: np.random.Generator) -> np.ndarray:
    """Grow points by gene duplication: five start close, and each later one lands near a parent."""
    steps = rng.normal(size=(n, 3))
    steps *= rng.random((n, 1)) / np.linalg.norm(steps, axis=1, keepdims=True)
    points = steps / 2
    for child in range(5, n):
        points[child] = points[rng.integers(child)] + 2 * steps[child]
    return points


def popularity_similarity(
    angles: np.ndarray, links: int, gamma: float, temperature: float, rng: np.random.Generator
) -> np.ndarray:
    """Grow a graph in the hyperbolic plane, each new node choosing `links` older ones."""
    from scipy.special import exprel

    fading = 1 / (gamma - 1)
    radii = 2 * np.log(np.arange(1, len(angles) + 1))
    pairs = []
    for new in range(1, len(angles)):
        own, older = radii[new], fading * radii[:new] + (1 - fading) * radii[new]
        turn = np.sin((angles[:new] - angles[new]) / 2) ** 2
        distance = np.arccosh(np.cosh(own - older) + 2 * np.sinh(own) * np.sinh(older) * turn)
        if temperature:
            spread = own * exprel((fading - 1) * own / 2) / (np.pi * np.sinc(temperature) * links)
            log_odds = (distance - own + 2 * np.log(spread)) / (2 * temperature)
            # Gumbel noise turns "the nearest" into a draw without replacement by probability.
            distance = np.logaddexp(0, log_odds) - rng.gumbel(size=new)
        pairs += [(old, new) for old in np.argpartition(distance, min(links, new) - 1)[:links]]
    return np.array(pairs)
