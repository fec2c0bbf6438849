"""Graphs whose geometry is known by construction."""

import networkx as nx
import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist, squareform


def in_square(n, seed):
    return np.random.default_rng(seed).random((n, 2))


def on_sphere(n, seed):
    points = np.random.default_rng(seed).standard_normal((n, 3))
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def nearest(points, k):
    neighbours = KDTree(points).query(points, k + 1)[1][:, 1:].tolist()
    return nx.Graph(dict(enumerate(neighbours)))


def within_radius(points, mean_degree):
    radius = np.quantile(pdist(points), mean_degree / len(points))
    return nx.Graph(sorted(KDTree(points).query_pairs(radius)))


def _sides(n, seed):
    rows = round(n**0.5 / (1 + seed % 3 / 2))
    return rows, round(n / rows)


def _triangular(n, seed):
    rows, cols = _sides(n, seed)
    return nx.triangular_lattice_graph(rows - 1, 2 * cols - 2)


# name: (geometry, function of the size and a seed)
FAMILIES = {
    "random tree": ("hyperbolic", lambda n, seed: nx.random_labeled_tree(n, seed=seed)),
    "preferential tree": ("hyperbolic", lambda n, seed: nx.barabasi_albert_graph(n, 1, seed)),
    "balanced tree": ("hyperbolic", lambda n, seed: nx.full_rary_tree(2 + seed % 3, n)),
    "square lattice": ("euclidean", lambda n, seed: nx.grid_2d_graph(*_sides(n, seed))),
    "triangular lattice": ("euclidean", _triangular),
    "plane, 8 nearest": ("euclidean", lambda n, seed: nearest(in_square(n, seed), 8)),
    "plane, degree 8": ("euclidean", lambda n, seed: within_radius(in_square(n, seed), 8)),
    "plane, degree 12": ("euclidean", lambda n, seed: within_radius(in_square(n, seed), 12)),
    "sphere, 8 nearest": ("spherical", lambda n, seed: nearest(on_sphere(n, seed), 8)),
    "sphere, degree 8": ("spherical", lambda n, seed: within_radius(on_sphere(n, seed), 8)),
    "sphere, degree 12": ("spherical", lambda n, seed: within_radius(on_sphere(n, seed), 12)),
}


def tree_distances(n, seed):
    tree = FAMILIES["random tree" if seed % 2 else "preferential tree"][1](n, seed)
    lengths = np.random.default_rng(seed).uniform(0.5, 1.5, n - 1)
    nx.set_edge_attributes(tree, dict(zip(tree.edges, lengths, strict=True)), "weight")
    return squareform(nx.floyd_warshall_numpy(tree), checks=False)


# geometry: function of the size and a seed, which gives the distance of each pair
DISTANCES = {
    "euclidean": lambda n, seed: pdist(in_square(n, seed)),
    "spherical": lambda n, seed: 2 * np.arcsin(pdist(on_sphere(n, seed)) / 2),
    "hyperbolic": tree_distances,
}


def complete_network(geometry, n, seed):
    """Return weights between all pairs, which fall with the distance in a known geometry."""
    distances = DISTANCES[geometry](n, seed)
    return squareform(np.exp(-4 * (distances / np.median(distances)) ** 2))


def known_graph(family, n, seed):
    """Return a family's geometry and the largest component of one of its graphs."""
    geometry, make = FAMILIES[family]
    graph = make(n, seed)
    graph = graph.subgraph(max(nx.connected_components(graph), key=len))
    return geometry, nx.convert_node_labels_to_integers(graph)
