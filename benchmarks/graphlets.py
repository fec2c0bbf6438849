"""All nine graphlet matrices against gradco, and the tools at the size of the human interactome.

python -m benchmarks.graphlets counts [--networks sf2000 krogan]
python -m benchmarks.graphlets interactome [--operators G3 vicus] [--model pso]

GRADCO_PYTHON names an interpreter that has gradco, which needs NumPy 1.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

import genewire as gw
from benchmarks.harness import measure, peak_gb, reference_data, show

REAL = {
    "krogan": "yeast_ppi_krogan2006.tsv.gz",
    "rolland": "human_ppi_rolland2014.tsv.gz",
    "costanzo": "yeast_gi_costanzo2016.tsv.gz",
}
SCALE_FREE = {"sf2000": (2000, 0.015), "sf6000": (6000, 0.005)}

# A product with a vector of integers is a fingerprint of every entry.
GRADCO = """
import json, sys, time
import gradco, numpy as np
from scipy import sparse

def peak():
    return int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) * 1024e-9

matrix = sparse.csr_array(sparse.load_npz(sys.argv[1]), dtype=int)
before, start = peak(), time.perf_counter()
counter = gradco.Counter(matrix)
counter.count()
counts = [counter.get_graphlet_adjacency(k) for k in range(9)]
found = [time.perf_counter() - start, peak(), before]
prints = [(count @ np.arange(1, matrix.shape[0] + 1)).tolist() for count in counts]
json.dump([*found, prints], open(sys.argv[2], "w"))
"""


def load(name):
    if name in SCALE_FREE:
        return gw.get.network(gw.datasets.random_graph("sf", *SCALE_FREE[name])).to_scipy()
    edges = pd.read_csv(reference_data() / REAL[name], sep="\t", keep_default_na=False)
    edges = edges.query("source != target")[["source", "target"]].to_numpy()
    codes, nodes = pd.factorize(edges.ravel())
    half = sparse.csr_array((np.ones(len(edges)), (codes[::2], codes[1::2])), (len(nodes),) * 2)
    return (half + half.T).sign()


def all_nine(matrix):
    gw.tl.graphlet_network(gw.from_networks({"all": matrix[:50, :50]}), 3)  # loads the kernels
    adata, before = gw.from_networks({"all": matrix}), peak_gb()

    def run():
        start = time.perf_counter()
        for k in range(9):
            gw.tl.graphlet_network(adata, k, key_added=f"G{k}")
        seconds = time.perf_counter() - start
        probe = np.arange(1.0, adata.n_vars + 1)
        divisors = enumerate([1, 2, 2, 3, 3, 3, 3, 3, 3])
        return seconds, before, [d * (adata.varp[f"G{k}_all"] @ probe) for k, d in divisors]

    return run


def gradco(matrix):
    with tempfile.TemporaryDirectory() as folder:
        given, found = Path(folder, "network.npz"), Path(folder, "found.json")
        sparse.save_npz(given, matrix)
        command = [os.environ["GRADCO_PYTHON"], "-c", GRADCO, given, found]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return json.loads(found.read_text())


def counts(names):
    rows = []
    for name in names:
        matrix = load(name)
        _, peak, (seconds, before, prints) = measure(all_nine, matrix)
        row = {"network": name, "nodes": matrix.shape[0], "edges": matrix.nnz // 2}
        row |= {"s": seconds, "GB added": peak - before, "GB process": peak}
        if "GRADCO_PYTHON" in os.environ:
            their_seconds, their_peak, their_before, their_prints = gradco(matrix)
            np.testing.assert_array_equal(np.round(prints), their_prints)
            row |= {"gradco s": their_seconds, "gradco GB": their_peak}
            row |= {"times faster": their_seconds / seconds, "process share": peak / their_peak}
            row["added share"] = (peak - before) / (their_peak - their_before)
        rows.append(row)
    if "GRADCO_PYTHON" not in os.environ:
        print("GRADCO_PYTHON is not set, so gradco is skipped.")
    show("All nine graphlet matrices", rows)


def embed_and_diffuse(matrix, operator):
    warnings.simplefilter("ignore")
    adata = gw.from_networks({"all": matrix})
    adata.var["score"] = np.random.default_rng(0).exponential(size=adata.n_vars)

    def run():
        gw.tl.spectral_embedding(adata, operator=operator)
        gw.tl.diffusion(adata, "score", operator=operator)

    return run


def interactome(model, operators):
    matrix = gw.get.network(gw.datasets.random_graph(model, 18_000, 0.00185)).to_scipy()
    rows = []
    for operator in operators:
        seconds, peak, _ = measure(embed_and_diffuse, matrix, operator)
        rows.append({"operator": operator, "s": seconds, "GB process": peak})
    show(f"Embedding and diffusion: {model}, 18,000 nodes, {matrix.nnz // 2:,} edges", rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["counts", "interactome"])
    parser.add_argument("--networks", nargs="+", default=[*REAL, *SCALE_FREE])
    parser.add_argument("--operators", nargs="+", default=[f"G{k}" for k in range(9)])
    parser.add_argument("--model", default="sf")
    options = parser.parse_args()
    if options.part == "counts":
        counts(options.networks)
    else:
        interactome(options.model, options.operators)


if __name__ == "__main__":
    main()
