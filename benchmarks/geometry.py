"""Latent geometry: speed beside R's hydraPlus, naming of known graphs, and large networks."""

import argparse
import shutil
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import networkx as nx
import numpy as np
from scipy.sparse.csgraph import shortest_path

import genewire as gw
from benchmarks.geometry_graphs import DISTANCES, FAMILIES, complete_network, known_graph
from benchmarks.harness import best_time, measure, reference_data, show
from genewire.core.geometry.graphs import MIN_DENSE_NODES

HYDRA_PLUS = """
args <- commandArgs(TRUE)
d <- readBin(args[1], "double", file.size(args[1]) / 8)
d <- matrix(d, sqrt(length(d)))
time <- system.time(fit <- hydra::hydraPlus(d, dim = as.integer(args[2]), curvature = 1))
cat("\\n", time[["elapsed"]], fit$stress)
"""


def scale_free(n, seed):
    return nx.barabasi_albert_graph(n, 2, seed)


def hops(graph):
    return shortest_path(nx.to_scipy_sparse_array(graph), unweighted=True)


def hydra_plus(distances, dim):
    """Return R's seconds and stress."""
    with tempfile.TemporaryDirectory() as folder:
        distances.tofile(path := Path(folder, "distances"))
        command = ["Rscript", "-e", HYDRA_PLUS, path, str(dim)]
        output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return map(float, output.split()[-2:])


def speed(args):
    probe = ["Rscript", "-e", "library(hydra)"]
    if not shutil.which("Rscript") or subprocess.run(probe, capture_output=True).returncode:
        sys.exit("Skipped: R's hydra package was not found. Put its library in R_LIBS.")
    for n in args.sizes or [500]:
        distances = hops(scale_free(n, args.seed))
        for dim in args.dims:
            ours, fit = best_time(
                lambda d=distances, dim=dim: gw.tl.embed_distances(d, dim=dim, curvature=1), 2
            )
            theirs, stress = hydra_plus(distances, dim)
            row = {"seconds": ours, "hydraPlus_seconds": theirs, "speedup": theirs / ours}
            row |= {"stress": f"{fit.stress:.1f}", "hydraPlus_stress": f"{stress:.1f}"}
            show(f"{n} nodes, {dim} dimensions, curvature 1", [row])


def named(network, **options):
    adata = gw.from_networks({"a": network})
    gw.tl.latent_geometry(adata, n_rewired=0, **options)
    return gw.get.table(adata, "latent_geometry", name="networks")["geometry"].item()


def naming(args):
    rows = []
    for family in FAMILIES:
        rows.append({"family": family})
        for n in args.sizes or [50, 400]:
            right = 0
            for seed in range(args.seed, args.seed + args.graphs):
                geometry, graph = known_graph(family, n, seed)
                right += named(graph) == geometry
            rows[-1][n] = f"{right}/{args.graphs}"
    show("Graphs named rightly", rows)


def complete(args):
    rows, seeds = [], range(args.seed, args.seed + args.graphs)
    warnings.simplefilter("ignore", gw.GenewireWarning)
    for n in args.sizes or [12, 15, 18, 21, 25, 30]:
        options = {"n_neighbors": n // 3} if n < MIN_DENSE_NODES else {}
        rows.append({"nodes": n})
        for geometry in DISTANCES:
            names = [named(complete_network(geometry, n, seed), **options) for seed in seeds]
            rows[-1][geometry] = " / ".join(str(names.count(name)) for name in DISTANCES)
    show(f"Complete networks named {' / '.join(DISTANCES)}", rows)


def landmarks(args):
    rows = []
    for n in args.sizes or [4000]:
        graphs = {"scale-free": ("hyperbolic", scale_free(n, args.seed))}
        for family in ("random tree", "plane, 8 nearest", "sphere, 8 nearest"):
            graphs[family] = known_graph(family, n, args.seed)
        for name, (geometry, graph) in graphs.items():
            distances = hops(graph)
            whole, part = (
                gw.tl.embed_distances(distances, geometry=geometry, dim=3, n_landmarks=count)
                for count in (n, 500)
            )
            true = np.linalg.norm(part.distances() - distances) / np.linalg.norm(distances)
            stress = {"all_pairs": whole.relative_stress, "landmarks": true}
            radii = np.corrcoef(whole.points.radii, part.points.radii)[0, 1]
            rows.append({"graph": name, "nodes": n, **stress, "estimated": part.relative_stress})
            rows[-1]["radius_r"] = radii if geometry == "hyperbolic" else np.nan
    show("Relative stress in 3 dimensions", rows)


def prepare_whole(source, seed):
    warnings.simplefilter("ignore")
    if isinstance(source, int):
        adata = gw.from_networks({"graph": scale_free(source, seed)})
    else:
        adata = gw.read_networks({"graph": reference_data() / f"{source}.tsv.gz"})

    def run():
        gw.tl.latent_geometry(adata)
        gw.tl.radial_clusters(adata)
        table = gw.get.table(adata, "latent_geometry")
        best = table[table["best"]].iloc[0]
        radius = adata.var["latent_geometry_radius"]
        degree = adata.var.assign(degree=gw.get.network(adata).degrees())["degree"]
        found = best[["geometry", "dim", "relative_stress", "rewired_relative_stress"]].to_dict()
        return {"embedded": radius.count(), **found, "rho": radius.corr(degree, "spearman")}

    return run


def whole(args):
    for source in args.sizes or ["yeast_ppi_krogan2006", "human_ppi_rolland2014"]:
        seconds, peak, found = measure(prepare_whole, source, args.seed)
        show(f"All defaults on {source}", [{"seconds": seconds, "peak_gb": peak, **found}])


def main():
    parts = {part.__name__: part for part in (speed, naming, complete, landmarks, whole)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--sizes", type=int, nargs="+")
    parser.add_argument("--dims", type=int, nargs="+", default=[2, 3])
    parser.add_argument("--graphs", type=int, default=5, help="of each family and size")
    parser.add_argument("--seed", type=int, default=100)
    args = parser.parse_args()
    parts[args.part](args)


if __name__ == "__main__":
    main()
