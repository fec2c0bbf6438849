"""Names, parameters and citations, for a methods section."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from genewire import store
from genewire.report._stored import Stored

_MANDROS = (
    "Mandros et al. 2024. node2vec2rank: Large Scale and Stable Graph Differential Analysis via "
    "Multi-Layer Node Embeddings and Ranking."
)
_DUAN = (
    "Duan et al. 2023. iHerd: an integrative hierarchical graph representation learning framework "
    "to quantify network changes and prioritize risk genes in disease. "
    "doi:10.1371/journal.pcbi.1011444"
)
_DUVALL = "Duvall and Braun. Analyzing Co-expression Networks with Network Skeleton Extraction."
_WINDELS = (
    "Windels et al. 2019. Graphlet Laplacians for topology-function and topology-disease "
    "relationships. Bioinformatics 35:5226."
)
_LECCA = (
    "Lecca et al. 2023. How the latent geometry of a biological network provides information on "
    "its dynamics: the case of the gene network of chronic myeloid leukaemia. "
    "doi:10.3389/fcell.2023.1235116"
)
_WGCNA = "Langfelder and Horvath 2008 (WGCNA)."

# Each tool's heading, then what to cite for it.
TOOLS: dict[str, tuple[str, ...]] = {
    "from_networks": ("Networks",),
    "pp.add_networks": ("Networks",),
    "pp.coexpression": ("Co-expression networks", _WGCNA),
    "pp.metacells": ("Metacells", "Morabito et al. 2023 (hdWGCNA)."),
    "pp.panda": ("PANDA networks", "Glass et al. 2013 (PANDA)."),
    "pp.soft_threshold": ("Soft threshold", _WGCNA),
    "pp.transform": ("Transformed networks",),
    "tl.clustering_difference": ("Change in clustering coefficient", _DUAN),
    "tl.compare_clusterings": ("Clusterings compared", _WINDELS),
    "tl.compare_diffusions": ("Diffusions compared", _WINDELS),
    "tl.compare_skeletons": ("Skeletons compared", _DUVALL),
    "tl.contrastive_difference": ("Change in a contrastive embedding", _DUAN),
    "tl.degree_difference": ("Change in degree",),
    "tl.deseq2": (
        "Differential expression",
        "Love, Huber and Anders 2014 (DESeq2).",
        "Muzellec et al. 2023 (PyDESeq2).",
    ),
    "tl.diffusion": ("Diffusion", _WINDELS),
    "tl.edge_difference": ("Change in edges",),
    "tl.enrich": ("Gene sets",),
    "tl.graphlet_degrees": ("Graphlet degrees", _WINDELS),
    "tl.graphlet_distance": ("Distances between networks", "Yaveroglu et al. 2014 (GCD-11)."),
    "tl.graphlet_network": ("Graphlet networks", _WINDELS),
    "tl.iherd": ("iHerd ranking", _DUAN),
    "tl.latent_geometry": ("Latent geometry", _LECCA),
    "tl.modules": ("Modules", _WGCNA),
    "tl.node2vec2rank": ("node2vec2rank ranking", _MANDROS),
    "tl.pagerank_difference": ("Change in PageRank", _DUAN),
    "tl.radial_clusters": ("Radial clusters", _LECCA),
    "tl.rewiring": ("Rewired genes",),
    "tl.skeleton_network": ("Skeleton networks", _DUVALL),
    "tl.skeletons": ("Skeletons", _DUVALL),
    "tl.spectral_clustering": ("Spectral clusters", _WINDELS),
    "tl.spectral_embedding": ("Spectral embedding", _WINDELS),
    "tl.springs": ("Springs", _LECCA),
}


class Method(NamedTuple):
    """How one result was made."""

    name: str
    tool: str
    version: str
    prose: str
    parameters: str


def title(stored: Stored) -> str:
    """Return the heading for a result."""
    return TOOLS.get(stored.result.tool, (stored.result.tool,))[0]


def describe(stored: Stored) -> Method:
    """Say how a result was made."""
    result = stored.result
    prose = _rewiring_prose(result) if result.tool == "tl.rewiring" else ""
    if stored.outlived_networks:
        prose = (
            f"This was made from earlier networks than those now in {result.params['network']!r}, "
            f"whose parameters do not describe it. Run {result.tool} again."
        )
    return Method(
        stored.name,
        result.tool,
        store.stored_version(stored.data, stored.key),
        prose,
        ", ".join(f"{name}={value!r}" for name, value in sorted(result.params.items())),
    )


def citations(results: Sequence[Stored]) -> list[str]:
    """List the papers behind these results."""
    tools = {stored.result.tool for stored in results}
    tools |= {f"tl.{s.result.params['method']}" for s in results if s.result.tool == "tl.rewiring"}
    return sorted({paper for tool in tools for paper in TOOLS.get(tool, ())[1:]})


def _rewiring_prose(result: store.Result) -> str:
    params = result.params
    within = f", separately for each {params['within']!r}" if params["within"] else ""
    sentences = [
        f"Genes were tested for a change in their correlations between the levels of "
        f"{params['groupby']!r}{within}."
    ]
    if result.info["thinned"]:
        if not params["counts"]:
            sentences.append("Counts were recovered from the normalised values.")
        sentences.append(
            "Each gene's counts were thinned binomially to the same mean in the conditions "
            "compared, normalised and log-transformed, and depth was regressed out."
        )
    if params["covariates"]:
        sentences.append(f"The test was adjusted for: {', '.join(params['covariates'])}.")
    if params["method"] != "drivers":
        sentences.append(f"Genes were scored by {params['method']}.")
    permuted = (
        "the conditions of the rows, taken as independent"
        if params["sample_key"] is None
        else f"the conditions of whole samples ({params['sample_key']!r}), keeping any pairing"
    )
    sentences.append(
        f"P-values came from permuting {permuted}, with the null scores pooled over genes. They "
        "were adjusted within each comparison by the Benjamini-Hochberg method."
    )
    return " ".join(sentences)
