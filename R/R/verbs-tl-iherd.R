# Generated from genewire.tl._iherd by tools/write_verbs.py: do not edit.

#' Rank genes by how far they move in a hierarchy of communities (Duan et al. 2023)
#'
#' An early divergent gene is far from itself already at the coarsest level: it changed community,
#' left its own for none, or its community changed as a whole. A late one moves only within its
#' community. A comparison's scores depend on its own groups alone. These classes describe the top
#' of a ranking, which noise alone also has. For p-values, use `rewiring(method="iherd")`.
#'
#' `getRanking()` gives `score`, the distance at the level of genes, from 0 to 2; `divergence`
#' ("early", "late" or "none"); the `spread` of the score over runs; and `distance1`, `distance2`,
#' ... for the coarser levels. These go to `rowData`, with each group's communities as
#' `"{key_added}_level1_{group}"`, ... The embeddings go to `metadata`. `getTable()` gives nodes and
#' modularity by level. The table "runs" has each comparison's `nRuns`, and the `agreement` of their
#' halves: Spearman's correlation of the scores.
#'
#' Directed networks also get each gene's `role` ("commander", "messenger" or "soldier") in
#' `rowData`, a `role_embedding` in `metadata`, `switched` in the ranking, and the table "switches".
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param network As in `node2vec2rank()`.
#' @param strategy As in `node2vec2rank()`.
#' @param reference As in `node2vec2rank()`.
#' @param levels How many times to coarsen. It stops sooner if modularity no longer gains.
#' @param resolution Louvain's resolution. Higher gives smaller communities.
#' @param base The embedding of the coarsest graph.
#' @param refiner The graph neural network that carries it back to the genes.
#' @param dim The number of dimensions.
#' @param epochs The refiner's training steps.
#' @param nRuns The size of the ensemble. The default doubles it from 8 until its halves agree, up
#'   to 64.
#' @param joint Start all networks from shared communities and weights. FALSE embeds each alone, as
#'   the paper does, which is much noisier.
#' @param features The key of a numeric `metadata` entry that describes the genes, or a key for each
#'   group.
#' @param topShare The share of genes that can be called early or late.
#' @param rng The seed. R's own random state is neither used nor changed.
#' @param keyAdded As in `node2vec2rank()`.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @return `x` with the result added. A dense network, and any matrix of an object that is not a
#'   `SingleCellExperiment`, is kept in `metadata()` or `Misc()`; see [genewire-package].
#' @examples
#' sce <- iherd(blockModel(nNodes = 80, nCommunities = 3), nRuns = 1, dim = 8)
#' ranking <- getRanking(sce, "iherd")
#' head(ranking)
#' plotIherdAlignment(sce)
#' plotIherdDistances(sce)
#' plotIherdLevels(sce)
#' plotEdgeCircle(sce, rownames(ranking)[1])
#' @export
iherd <- function(x, network = "network", strategy = NULL, reference = NULL, levels = 2,
                  resolution = 1.0, base = "grarep", refiner = "graphsage", dim = 64, epochs = 25,
                  nRuns = NULL, joint = TRUE, features = NULL, topShare = 0.05, rng = 0,
                  keyAdded = "iherd", mod = NULL) {
  .cross("tl.iherd")
}
