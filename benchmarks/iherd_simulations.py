"""Networks with a known change, for iHerd's benchmarks and tests."""

import numpy as np

MODULAR = ("blocks", "correlation", "power 6", "correlation, background", "power 6, background")
# Genes, and the module that they go to; -1 is a new one.
REGROUPINGS = {
    "10 and 10 swap": [(slice(10), 1), (slice(40, 50), 0)],
    "20 move": [(slice(20), 1)],
    "10 found a module": [(slice(10), -1)],
    "10 and 10 found a module": [(slice(10), -1), (slice(40, 50), -1)],
    "a module halves": [(slice(20), -1)],
}


def absolute_correlation(values, power=1):
    centred = values - values.mean(axis=0)
    centred /= np.linalg.norm(centred, axis=0)
    weights = np.abs(centred.T @ centred.copy()) ** power
    np.fill_diagonal(weights, 0)
    return (weights + weights.T) / 2


def modular_network(kind, modules, loadings, rng):
    """Draw a block model, or the co-expression of 100 samples with one factor for each module."""
    n = len(modules)
    if kind == "blocks":
        edges = np.triu(rng.random((n, n)) < np.where(modules[:, None] == modules, 0.4, 0.04), 1)
        return (edges + edges.T).astype(float)
    signal = rng.normal(size=(100, modules.max() + 1))[:, modules] * loadings
    values = signal + rng.normal(size=(100, n)) * np.sqrt(1 - loadings**2)
    return absolute_correlation(values, 6 if "power 6" in kind else 1)


def moved_gene(kind, rng, n=435):
    """Return two independent draws of 4 to 12 modules, and the one gene that changes module.

    With a background, 30% of the genes belong to no module.
    """
    n_modules = rng.integers(4, 13)
    modules, loadings = rng.integers(n_modules, size=n), rng.uniform(0.5, 0.9, n)
    if "background" in kind:
        loadings[rng.random(n) < 0.3] = 0
    gene, moved = rng.choice(np.flatnonzero(loadings)), modules.copy()
    moved[gene] = (modules[gene] + rng.integers(1, n_modules)) % n_modules
    return *(modular_network(kind, m, loadings, rng) for m in (modules, moved)), gene


def regrouped(change, kind, rng, n_modules=12):
    """Return two draws of modules of 40 genes, and the genes' modules in each."""
    modules = np.arange(40 * n_modules) // 40
    changed = modules.copy()
    for genes, module in REGROUPINGS[change]:
        changed[genes] = module % (n_modules + 1)
    loadings = np.full(len(modules), 0.8)
    return *(modular_network(kind, m, loadings, rng) for m in (modules, changed)), modules, changed


def with_template(weights, gene, template):
    """Give a gene the edges of a template gene. The edge between the two stays."""
    row = weights[template].copy()
    row[[gene, template]] = weights[gene, [gene, template]]
    changed = weights.copy()
    changed[gene] = changed[:, gene] = row
    return changed


def early_and_late(weights, clusters, rng):
    """Return a gene, and the network with its template from another cluster and from its own."""
    gene = rng.choice(np.flatnonzero(np.bincount(clusters)[clusters] > 1))
    own = clusters == clusters[gene]
    pools = np.flatnonzero(~own), np.setdiff1d(np.flatnonzero(own), gene)
    return gene, *(with_template(weights, gene, rng.choice(pool)) for pool in pools)


def swapped_regulator(edges, other, rng):
    """Return a TF, and `edges` with a random half of that TF's edges taken from `other`.

    As in the paper, a draw is discarded if it changes nothing or isolates a node.
    """
    while True:
        tf, changed = rng.integers(len(edges)), edges.copy()
        for side, source in (changed, other), (changed.T, other.T):
            taken = rng.random(len(edges)) < 0.5
            side[tf, taken] = source[tf, taken]
        isolated = [np.count_nonzero(~(m + m.T).any(axis=0)) for m in (edges, changed)]
        if (changed != edges).any() and isolated[1] <= isolated[0]:
            return tf, changed
