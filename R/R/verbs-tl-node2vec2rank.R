# Generated from genewire.tl._node2vec2rank by tools/write_verbs.py: do not edit.

#' Rank genes by how far they move between networks (Mandros et al. 2024)
#'
#' All networks are embedded together. Each dimension and metric gives a ranking, and the score is
#' their Borda count. It has no p-value: hubs rank high by noise alone. For p-values, use
#' `rewiring(method="node2vec2rank")`.
#'
#' `getRanking()` gives `score`; `agreement` among the rankings, from 0 to 1; `direction`, by
#' whether the gene's embedding grew ("gained") or shrank ("lost"); and the Euclidean `distance` in
#' the largest dimension. These go to `rowData`, the embeddings to `metadata`, and the singular
#' values to `getTable()`.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param network The key of the network set.
#' @param strategy Which groups to compare: "sequential" (each with the one before), "cyclic" (also
#'   the first with the last), "one_vs_rest", "one_vs_before" or "reference". The default compares
#'   two groups with each other, and each of three or more with the rest.
#' @param reference The group with which all others are compared.
#' @param dims The embedding dimensions, cut to what the networks allow, or "elbow" for a window
#'   round the elbow of the scree plot.
#' @param metrics "euclidean", "cosine" or both.
#' @param edges In directed networks, which of a gene's edges describe it. The authors' program uses
#'   "in".
#' @param keyAdded The key of the result.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @return `x` with the result added. A dense network, and any matrix of an object that is not a
#'   `SingleCellExperiment`, is kept in `metadata()` or `Misc()`; see [genewire-package].
#' @examples
#' sce <- coexpression(myoblasts()[1:100, ], groupby = "medium", power = 2)
#' sce <- node2vec2rank(sce)
#' best <- rownames(getRanking(sce, "node2vec2rank"))[1:2]
#' head(getDifferentialNetwork(sce, best))
#' getJointEmbedding(sce, "GM")[best, 1:3]
#' plotJointEmbedding(sce)
#' plotScree(sce)
#' plotDifferentialNetwork(sce, best)
#' plotPseudotime(sce, "pseudotime", nGenes = 5)
#' @export
node2vec2rank <- function(x, network = "network", strategy = NULL, reference = NULL, dims = c(4, 6,
                          8, 10, 12, 14, 16, 18, 20, 22, 24), metrics = c("euclidean", "cosine"),
                          edges = "both", keyAdded = "node2vec2rank", mod = NULL) {
  .cross("tl.node2vec2rank")
}
