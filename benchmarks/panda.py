"""PANDA beside netZooPy, and node2vec2rank on two PANDA-sized networks.

python -m benchmarks.panda peer --python NETZOOPY_PYTHON [--tfs 1000 --genes 10000]
python -m benchmarks.panda rank [--tfs 997 --genes 25410]
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import anndata as ad
import numpy as np
import pandas as pd

import genewire as gw
from benchmarks.harness import measure, show
from genewire import store
from genewire.core.network import BipartiteNetwork, NetworkSet

PEER = """
import sys, time
import numpy as np, pandas as pd
from netZooPy.panda.panda import Panda
expression, motif, ppi = (
    pd.read_csv(f"{name}.tsv", sep="\\t", header=None, index_col=0 if name == "x" else None)
    for name in ("x", "motif", "ppi")
)
start = time.perf_counter()
network = Panda(expression, motif, ppi, precision=sys.argv[1]).panda_network
seconds = time.perf_counter() - start
np.save("peer.npy", np.asarray(network))
print(seconds, int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) * 1024e-9)
"""


def names(prefix, n):
    return pd.Index([f"{prefix}{at:06}" for at in range(n)])


def simulate(n_tfs, n_genes, n_samples=100):
    """Return expression driven by the TFs of a sparse prior, the prior, and interactions."""
    rng = np.random.default_rng(0)
    tfs, genes = names("tf", n_tfs), names("g", n_genes)
    prior = rng.random((n_tfs, n_genes)) < rng.uniform(0.02, 0.2, (n_tfs, 1))
    signal = rng.normal(size=(n_samples, n_tfs)) @ (prior * rng.normal(size=prior.shape))
    expression = pd.DataFrame(signal / signal.std() + rng.normal(size=signal.shape), columns=genes)
    pairs = np.nonzero(np.triu(rng.random((n_tfs, n_tfs)) < 0.05, 1))
    motif, ppi = (
        pd.DataFrame({"source": tfs[rows], "target": targets[cols], "weight": 1.0})
        for (rows, cols), targets in ((np.nonzero(prior), genes), (pairs, tfs))
    )
    return expression.rename(index=str), motif, ppi


def prepare_panda(n_tfs, n_genes):
    def run(inputs):
        expression, motif, ppi = inputs
        adata = ad.AnnData(expression)
        gw.pp.panda(adata, motif=motif, ppi=ppi)
        return gw.get.network(adata).factor.T

    run(simulate(120, 200))  # imports and compiled kernels
    inputs = simulate(n_tfs, n_genes)
    return lambda: run(inputs)


def against_peer(python, n_tfs, n_genes, precisions):
    ours, rows = measure(prepare_panda, n_tfs, n_genes), []
    expression, motif, ppi = simulate(n_tfs, n_genes)
    with tempfile.TemporaryDirectory() as folder:
        for name, frame in {"x": expression.T, "motif": motif, "ppi": ppi}.items():
            frame.to_csv(Path(folder, f"{name}.tsv"), sep="\t", header=False, index=name == "x")
        for precision in precisions:
            command = [python, "-W", "ignore", "-c", PEER, precision]
            output = subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout
            seconds, peak = map(float, output.split()[-2:])
            theirs = np.load(Path(folder, "peer.npy"))
            row = {"peer": precision, "peer_s": seconds, "our_s": ours.seconds}
            row |= {"ratio": seconds / ours.seconds, "peer_gb": peak, "our_gb": ours.peak_gb}
            rows.append(row | {"error": np.abs(ours.value - theirs).max() / np.abs(theirs).max()})
    show(f"PANDA, {n_tfs:,} TFs x {n_genes:,} genes", rows)


def weights(n_tfs, n_genes):
    """Return two genes x TFs matrices like PANDA's: a shared z-scored prior, plus own noise."""
    rng = np.random.default_rng(0)
    density = np.outer(rng.uniform(0.3, 1.7, n_genes), rng.uniform(0.02, 0.2, n_tfs))
    prior = (rng.random(density.shape, np.float32) < density).astype(np.float32)
    prior = (prior - prior.mean()) / prior.std()
    return [prior + 0.3 * rng.standard_normal(prior.shape, np.float32) for _ in range(2)]


def prepare_ranking(n_tfs, n_genes):
    def stored(n_tfs, n_genes):
        genes, tfs = names("g", n_genes), names("tf", n_tfs)
        pair = zip("ab", weights(n_tfs, n_genes), strict=True)
        networks = NetworkSet({group: BipartiteNetwork(w, genes, tfs) for group, w in pair})
        adata = store.new_container(genes)
        store.save(store.Dataset(adata), "network", store.network_result("pp.panda", networks, {}))
        return adata

    gw.tl.node2vec2rank(stored(50, 200))
    adata = stored(n_tfs, n_genes)
    return lambda: gw.tl.node2vec2rank(adata)


def prepare_projection(n_tfs, n_genes):
    networks = [BipartiteNetwork(w, range(n_genes), range(n_tfs)) for w in weights(n_tfs, n_genes)]
    return lambda: [network.to_numpy(np.float32).shape for network in networks]


def ranking(n_tfs, n_genes):
    ranked, formed = (measure(p, n_tfs, n_genes) for p in (prepare_ranking, prepare_projection))
    row = {"rank_s": ranked.seconds, "rank_gb": ranked.peak_gb, "form_s": formed.seconds}
    title = f"node2vec2rank, and forming W'W in float32 alone: {n_tfs:,} x {n_genes:,}"
    show(title, [row | {"ratio": formed.seconds / ranked.seconds}])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=["peer", "rank"])
    parser.add_argument("--python", default=os.environ.get("NETZOOPY_PYTHON"), help="with netZooPy")
    parser.add_argument("--precision", nargs="+", default=["double", "single"])
    parser.add_argument("--tfs", type=int)
    parser.add_argument("--genes", type=int)
    args = parser.parse_args()
    if args.task == "rank":
        ranking(args.tfs or 997, args.genes or 25410)
    elif args.python:
        against_peer(args.python, args.tfs or 1000, args.genes or 10000, args.precision)
    else:
        sys.exit("Skipped: set NETZOOPY_PYTHON to an interpreter that has netZooPy.")


if __name__ == "__main__":
    main()
