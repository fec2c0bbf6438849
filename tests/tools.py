"""Every verb that writes to an object, as a small call, and a way to compare what they store."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

import genewire as gw
from genewire import store

ODD_GENES = ["HLA-A", "7SK", "NA", "1-Mar", "007"]
GENES = [*ODD_GENES, *(f"g{at}" for at in range(5, 30))]
GENE_SETS = {"G2/M checkpoint": GENES[:8], "1": GENES[8:16], "a b": GENES[14:22]}
MOTIF = pd.DataFrame(
    [(GENES[-1 - tf], gene, 1.0) for tf in range(4) for gene in GENES[tf :: tf + 2]],
    columns=["source", "target", "weight"],
)
RING = pd.DataFrame({"source": GENES, "target": np.roll(GENES, 1)})


class Tool(NamedTuple):
    """A call, the key of its result, and the tool whose result it reads."""

    verb: object
    key: str
    after: str | None
    options: dict

    def __call__(self, adata, **options):
        return self.verb(adata, **self.options | options)


def _tool(verb, after=None, **options):
    return verb.__name__, Tool(verb, options.get("key_added", verb.__name__), after, options)


_BY = {"groupby": "condition"}
_COUNTS = {**_BY, "sample_key": "donor", "layer": "counts"}
_THIN = {"after": "transform", "network": "thin"}

TOOLS = dict(
    [
        _tool(gw.pp.add_networks, networks={"a": RING, "b": RING[1:]}, key_added="given"),
        _tool(gw.pp.coexpression, **_BY, power=2, key_added="network"),
        _tool(gw.pp.metacells, **_BY, layer="counts", k=5, max_shared=2, min_cells=10),
        _tool(gw.pp.panda, **_BY, motif=MOTIF, key_added="panda"),
        _tool(gw.pp.soft_threshold, **_BY, powers=[1, 2, 6]),
        _tool(gw.pp.transform, "coexpression", top=25, binarize=True, key_added="thin"),
        _tool(gw.tl.clustering_difference, "coexpression"),
        _tool(gw.tl.compare_clusterings, "spectral_clustering", gene_sets=GENE_SETS),
        _tool(gw.tl.compare_diffusions, "diffusion", known=GENES[:6], n_top=5),
        _tool(gw.tl.compare_skeletons, "skeletons", sample_key="donor", n_permutations=19),
        _tool(gw.tl.contrastive_difference, "coexpression", dim=4),
        _tool(gw.tl.degree_difference, "coexpression"),
        _tool(gw.tl.deseq2, **_COUNTS),
        _tool(gw.tl.diffusion, **_THIN, score="prior"),
        _tool(gw.tl.edge_difference, "coexpression"),
        _tool(gw.tl.enrich, "node2vec2rank", gene_sets=GENE_SETS, key="node2vec2rank"),
        _tool(gw.tl.graphlet_degrees, **_THIN),
        _tool(gw.tl.graphlet_distance, **_THIN),
        _tool(gw.tl.graphlet_network, **_THIN, graphlet=2),
        _tool(gw.tl.iherd, "coexpression", n_runs=2),
        _tool(gw.tl.latent_geometry, **_THIN, dims=2, n_rewired=1),
        _tool(gw.tl.modules, "coexpression", min_size=5),
        _tool(gw.tl.node2vec2rank, "coexpression"),
        _tool(gw.tl.pagerank_difference, "coexpression"),
        _tool(gw.tl.radial_clusters, "latent_geometry"),
        _tool(gw.tl.rewiring, **_COUNTS, n_permutations=19),
        _tool(gw.tl.skeleton_network, "skeletons", gene_set="1"),
        _tool(gw.tl.skeletons, **_BY, gene_sets=GENE_SETS),
        _tool(gw.tl.spectral_clustering, **_THIN, n_clusters=3, n_runs=3),
        _tool(gw.tl.spectral_embedding, "coexpression"),
        _tool(gw.tl.springs, **_THIN),
    ]
)


def stored(adata, key, mod=None):
    """Return all of a result as frames, with the nodes sorted by name."""
    result = store.load(store.Dataset(adata, mod), key)
    nodes = pd.Index(result.nodes.tolist(), object)
    frames = {("table", name): table for name, table in result.tables.items()}
    for label, columns in result.columns.items():
        frames["columns", label] = pd.DataFrame(columns).set_axis(nodes).sort_index()
    for label, arrays in result.arrays.items():
        for field, values in arrays.items():
            if sparse.issparse(values):
                entries = values.tocoo()
                frame = pd.DataFrame({"at": entries.col, "value": entries.data}, nodes[entries.row])
            else:
                frame = pd.DataFrame(np.asarray(values), nodes)
            frames["array", label, field] = frame.sort_index(kind="stable")
    for label, network in result.networks.items():
        names = pd.Index(network.nodes.tolist(), object)
        frame = pd.DataFrame(network.to_numpy(), names, names)
        frames["network", label] = frame.sort_index().sort_index(axis=1)
    return frames


def assert_same(found, expected, tolerance=1e-5):
    """Compare two results of `stored`. Text is the same whether or not it is categorical."""
    assert list(found) == list(expected)
    assert expected
    for part, frame in expected.items():
        text = {name: object for name in frame if frame[name].dtype.kind == "O"}
        pd.testing.assert_frame_equal(
            found[part].astype(text),
            frame.astype(text),
            check_column_type=False,
            check_exact=not tolerance,
            **({"rtol": tolerance, "atol": tolerance} if tolerance else {}),
            obj=str(part),
        )
