"""Speed and memory of node2vec2rank, side by side with its peers.

    python -m benchmarks.node2vec2rank [CASE ...]

Set N2V2R_PYTHON to an interpreter that can import the authors' program to include it (Linux).
The "expression" case needs 13 GB for its NumPy baseline.
"""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from scipy import sparse

from benchmarks.harness import Measurement, measure, show

POWER = 6


def simulate_expression(n_genes, sample_sizes, seed):
    """Return samples x genes matrices with 30 modules. In each, 5% of genes change module."""
    rng = np.random.default_rng(seed)
    modules = rng.choice(30, n_genes, p=rng.dirichlet(np.full(30, 2.0)))
    loadings = rng.uniform(0.2, 0.9, n_genes)
    matrices = []
    for size in sample_sizes:
        own = np.where(rng.random(n_genes) < 0.05, rng.permutation(modules), modules)
        noise = np.sqrt(1 - loadings**2) * rng.normal(size=(size, n_genes))
        matrices.append((5 + loadings * rng.normal(size=(size, 30))[:, own] + noise).astype("f4"))
    return matrices


def numpy_network(expression, dtype):
    """Return `|r| ** POWER`. The general product is used because `np.corrcoef` can crash."""
    centred = expression.astype(dtype) - expression.mean(axis=0)
    centred /= np.linalg.norm(centred, axis=0)
    network = centred.T @ centred.copy()
    np.abs(network, out=network)
    network **= POWER
    np.fill_diagonal(network, 0)
    return network


def simulate_sparse(n_nodes, n_edges, seed):
    """Return two graphs of 10 communities with uneven degrees. 5% of nodes change community."""
    rng = np.random.default_rng(seed)
    weights = rng.lognormal(sigma=0.5, size=n_nodes)
    shared = rng.integers(10, size=n_nodes)
    graphs = []
    for _ in range(2):
        community = np.where(rng.random(n_nodes) < 0.05, rng.permutation(shared), shared)
        ends = rng.choice(n_nodes, (2, 5 * n_edges), p=weights / weights.sum())
        kept = (community[ends[0]] == community[ends[1]]) | (rng.random(5 * n_edges) < 0.13)
        graph = sparse.csr_array(
            (np.ones(n_edges), tuple(ends[:, kept][:, :n_edges].astype("i4"))), (n_nodes, n_nodes)
        )
        graphs.append(graph + graph.T)
    return graphs


def load(folder):
    dense = [np.load(path) for path in sorted(folder.glob("network*.npy"))]
    return dense or [sparse.load_npz(path) for path in sorted(folder.glob("network*.npz"))]


def scores(adata):
    import genewire as gw

    gw.tl.node2vec2rank(adata, strategy="sequential")
    return adata.var.filter(like="node2vec2rank_score").iloc[:, 0].to_numpy()


def from_matrices(folder):
    import genewire as gw

    networks = dict(zip("abcd", load(folder), strict=False))
    return lambda: scores(gw.from_networks(networks))


def from_object(folder):
    import genewire as gw

    adata = gw.from_networks(dict(zip("abcd", load(folder), strict=False)))
    return lambda: scores(adata)


def idle(folder):
    import anndata  # noqa: F401

    networks = load(folder)
    return lambda: networks[:0]


def svds(folder):
    from scipy.sparse.linalg import svds

    networks = load(folder)
    return lambda: svds(sparse.hstack([sparse.csc_matrix(a) for a in networks]), 24)[1][:0]


def bare_products(folder):
    """Record the dense products that a ranking asks for, and return a run of those alone."""
    from unittest.mock import patch

    from genewire.core.network import DenseNetwork

    with patch.object(DenseNetwork, "dot", autospec=True, side_effect=DenseNetwork.dot) as dot:
        from_object(folder)()
    operands = [(call.args[1].T, call.args[0].matrix) for call in dot.call_args_list]
    return lambda: np.array([(thin @ matrix)[0, 0] for thin, matrix in operands])[:0]


def authors(folder):
    script = Path(__file__).with_name("node2vec2rank_peer.py")
    command = [os.environ["N2V2R_PYTHON"], "-P", script, folder]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return Measurement(*json.loads((folder / "peer.json").read_text()))


def from_expression(n_genes, sample_sizes, seed, power):
    import anndata

    import genewire as gw

    adata = anndata.AnnData(np.vstack(simulate_expression(n_genes, sample_sizes, seed)))
    adata.obs["group"] = np.repeat(["a", "b"], sample_sizes)

    def run():
        gw.pp.coexpression(adata, "group", power=power)
        return scores(adata)[:0]

    return run


def numpy_networks(n_genes, sample_sizes, seed):
    matrices = simulate_expression(n_genes, sample_sizes, seed)
    return lambda: np.array([len(a) for a in [numpy_network(x, "f8") for x in matrices]])[:0]


def report(title, results):
    """Show each result beside the first."""
    from scipy.stats import spearmanr

    ours = next(iter(results.values()))
    rows = [
        {
            "program": name,
            "seconds": result.seconds,
            "times ours": result.seconds / ours.seconds,
            "peak GB": result.peak_gb,
            "Spearman": spearmanr(result.value, ours.value)[0] if len(result.value) else np.nan,
        }
        for name, result in results.items()
    ]
    show(title, rows)


def dense_case(n_networks, n_nodes, options):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for at, values in enumerate(simulate_expression(n_nodes, [250] * n_networks, options.seed)):
            np.save(folder / f"network{at}.npy", numpy_network(values, "f4"))
        results = {
            "genewire": measure(from_object, folder, repeats=3),
            "genewire with from_networks": measure(from_matrices, folder, repeats=3),
            "its matrix products alone": measure(bare_products, folder, repeats=2),
            "its imports and inputs alone": measure(idle, folder),
        }
        if options.peers:
            results["SciPy svds on CSC"] = measure(svds, folder)
            if "N2V2R_PYTHON" in os.environ:
                results["authors' program"] = authors(folder)
            else:
                print("N2V2R_PYTHON is not set, so the authors' program is skipped.")
    report(f"{n_networks} dense networks of {n_nodes:,} nodes", results)


def sparse_case(options):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for at, graph in enumerate(simulate_sparse(100_000, 2_000_000, options.seed)):
            sparse.save_npz(folder / f"network{at}.npz", graph, compressed=False)
        results = {"genewire with from_networks": measure(from_matrices, folder)}
        if options.peers:
            results["SciPy svds on CSC"] = measure(svds, folder)
    report("2 sparse networks of 100,000 nodes and 2 million edges", results)


def expression_case(options):
    design = (26_000, [238, 277], options.seed)
    results = {
        f"genewire, power={POWER}": measure(from_expression, *design, POWER),
        "genewire, power chosen": measure(from_expression, *design, None),
    }
    if options.peers:
        results["NumPy, the two networks only"] = measure(numpy_networks, *design)
    report("26,000 genes, from expression to ranking", results)


CASES = {
    "small": lambda options: dense_case(2, 1_000, options),
    "medium": lambda options: dense_case(4, 2_420, options),
    "large": lambda options: dense_case(2, 10_000, options),
    "sparse": sparse_case,
    "expression": expression_case,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases", nargs="*", default=list(CASES), help=", ".join(CASES))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--no-peers", dest="peers", action="store_false")
    options = parser.parse_args()
    for case in options.cases:
        CASES[case](options)


if __name__ == "__main__":
    main()
