# Generated from genewire.get._joint_embedding by tools/write_verbs.py: do not edit.

#' Return one group's positions in the joint embedding, as genes x dimensions from 1
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param group The group.
#' @param key That call's `key_added`.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @return A data frame.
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
getJointEmbedding <- function(x, group = NULL, key = "node2vec2rank", mod = NULL) {
  .cross("get.joint_embedding")
}
