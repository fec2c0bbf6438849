# Generated from genewire.get._differential_network by tools/write_verbs.py: do not edit.

#' Return the edges of chosen genes whose weight changed most (Mandros et al. 2024, Fig. 6a)
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param genes The genes that an edge must touch.
#' @param network The key of the network set.
#' @param group The group to test. With two groups the default is the second.
#' @param reference The group to compare it with. The default is the mean of all others.
#' @param nEdges How many edges to return at most.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @return `source`, `target`, the weights `reference` and `test`, and `change`, which is test minus
#'   reference, largest first by size. Self-loops, unchanged edges and the edges of genes that are
#'   constant in a compared group are left out. No edge is tested for significance.
#' @examples
#' \donttest{
#' sce <- coexpression(myoblasts()[1:100, ], groupby = "medium", power = 2)
#' sce <- node2vec2rank(sce)
#' best <- rownames(getRanking(sce, "node2vec2rank"))[1:2]
#' head(getDifferentialNetwork(sce, best))
#' getJointEmbedding(sce, "GM")[best, 1:3]
#' plotJointEmbedding(sce)
#' plotScree(sce)
#' plotDifferentialNetwork(sce, best)
#' plotPseudotime(sce, "pseudotime", nGenes = 5)
#' }
#' @export
getDifferentialNetwork <- function(x, genes, network = "network", group = NULL, reference = NULL,
                                   nEdges = 500, mod = NULL) {
  .cross("get.differential_network")
}
