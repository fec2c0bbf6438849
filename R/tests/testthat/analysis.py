"""The analysis of test-same-numbers.R, in Python alone. Results go to R as CSV files."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

import genewire as gw
from genewire.core.network import Network


def analyse(folder: str) -> None:
    """Run every verb, and write all that they store or return."""
    a = gw.datasets.simulate_counts(60, 6, 30, n_modules=3, n_rewired=6, n_shifted=6)
    a.X = sparse.csr_matrix(a.X, dtype=float)
    a.layers["log"] = np.log1p(a.X.toarray())
    genes = a.var_names.tolist()
    sets = {"first": genes[:15], "second": genes[15:30]}
    motif = pd.DataFrame({"source": [f"TF{at % 4}" for at in range(60)], "target": genes})

    meta = gw.pp.metacells(a, "condition", k=10, max_shared=2, rng=3)
    gw.pp.coexpression(meta, "condition", power=2)
    gw.tl.graphlet_degrees(meta, network="connectivities")
    gw.tl.rewiring(a, "condition", sample_key="donor", n_permutations=31, rng=1)
    gw.tl.enrich(a, sets)
    gw.tl.deseq2(a, "condition", sample_key="donor")
    gw.pp.soft_threshold(a, "condition", layer="log", powers=[1, 2, 3])
    gw.pp.panda(a, "condition", motif=motif, layer="log", key_added="panda")
    gw.pp.coexpression(a, "condition", power=2, layer="log")
    gw.tl.modules(a, min_size=5)
    gw.tl.node2vec2rank(a, dims=[2, 4])
    gw.tl.degree_difference(a, network="panda")
    gw.tl.edge_difference(a, reference="stim")
    gw.tl.skeletons(a, sets, groupby="condition", layer="log")
    gw.tl.compare_skeletons(a, sample_key="donor", n_permutations=19)
    gw.tl.skeleton_network(a, "first")
    steps = np.abs(np.subtract.outer(np.arange(60), np.arange(60)))
    gw.pp.add_networks(a, {"near": np.exp(-steps), "far": np.exp(-steps / 5)}, key_added="own")
    gw.pp.transform(a, top=20, binarize=True)
    gw.tl.iherd(a, n_runs=1, dim=8)
    gw.tl.clustering_difference(a)
    gw.tl.pagerank_difference(a, damping=0.5)
    gw.tl.contrastive_difference(a, dim=4)
    gw.tl.graphlet_network(a, 2)
    gw.tl.graphlet_degrees(a)
    gw.tl.graphlet_distance(a)
    gw.tl.spectral_embedding(a, operator=1)
    gw.tl.spectral_clustering(a, n_clusters=3)
    gw.tl.compare_clusterings(a, sets, n_permutations=20)
    gw.tl.diffusion(a, "node2vec2rank")
    gw.tl.compare_diffusions(a, genes[:10], n_top=10)
    gw.tl.latent_geometry(a, dims=2, n_rewired=1)
    gw.tl.radial_clusters(a)
    gw.tl.springs(a)

    returned = {
        "ranking": gw.get.ranking(a, "rewiring"),
        "comparisons": np.array(gw.get.comparisons(a, "rewiring")),
        "table": gw.get.table(a, "enrich"),
        "network": gw.get.network(a, "stim", key="panda"),
        "skeleton": gw.get.skeleton(a, "first", "stim"),
        "members": gw.get.modules(a),
        "eigengenes": gw.get.eigengenes(a),
        "embedding": gw.get.joint_embedding(a, "ctrl"),
        "degrees": gw.get.graphlet_degrees(a, "ctrl"),
        "edges": gw.get.differential_network(a, genes[0]),
        "turned": gw.get.gene_adata(a).obsp["connectivities"],
        "points": gw.tl.embed_distances(np.sqrt(steps)).coordinates,
        "metacells": meta.X,
        "metacell_network": gw.get.network(meta, "stim"),
        "metacell_degrees": gw.get.graphlet_degrees(meta),
    }
    stored = {**dict(a.var.items()), **a.varm, **a.varp}
    for key, record in a.uns.items():
        stored |= {f"{key}.{name}": table for name, table in record["tables"].items()}
    for name, value in (stored | returned).items():
        _frame(value).to_csv(Path(folder) / name, na_rep="<missing>")


def _frame(value: object) -> pd.DataFrame:
    if isinstance(value, Network):
        return value.to_pandas()
    frame = pd.DataFrame(value.toarray() if sparse.issparse(value) else value)
    return frame.astype({name: float for name in frame if frame[name].dtype.kind in "biuf"})
