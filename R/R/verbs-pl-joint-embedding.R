# Generated from genewire.pl._joint_embedding by tools/write_verbs.py: do not edit.

#' Plot each gene on both sides of a comparison, with arrows for those that moved most
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param key The object that `node2vec2rank()` wrote to, and its `key_added`.
#' @param comparison As in `plotRanking()`.
#' @param nGenes How many of the top genes get an arrow, which points from the reference to the test
#'   group.
#' @param dims The two dimensions to draw, counted from 1. The default is the two in which the top
#'   genes moved most.
#' @param geneSymbols As in `plotRanking()`.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @param file A file to write, such as a PDF, SVG or PNG, instead of drawing on the current device.
#' @return The picture as a grid grob, or the name of the file, invisibly.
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
plotJointEmbedding <- function(x, key = "node2vec2rank", comparison = NULL, nGenes = 10,
                               dims = NULL, geneSymbols = NULL, mod = NULL, file = NULL) {
  .cross("pl.joint_embedding")
}

#' Plot the singular values of the joint embedding, with the dimensions used marked
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param key The object that `node2vec2rank()` wrote to, and its `key_added`.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @param file A file to write, such as a PDF, SVG or PNG, instead of drawing on the current device.
#' @return The picture as a grid grob, or the name of the file, invisibly.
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
plotScree <- function(x, key = "node2vec2rank", mod = NULL, file = NULL) {
  .cross("pl.scree")
}
