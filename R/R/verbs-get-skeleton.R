# Generated from genewire.get._skeleton by tools/write_verbs.py: do not edit.

#' Return one gene set's skeleton in one group
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param geneSet Which skeleton. Each is needed only if there are several.
#' @param group Which skeleton. Each is needed only if there are several.
#' @param density The share of pairs to keep instead, read from the stored order. A greedy skeleton
#'   stays connected however low it is.
#' @param key The key of the skeletons.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @param as The form: "matrix" (sparse if the network is), "edges" (a data frame), "igraph", or
#'   "sources" for the regulators x genes matrix of [panda()].
#' @return The network, in the form that `as` names.
#' @examples
#' \donttest{
#' sce <- myoblasts()[1:30, ]
#' sets <- list(first = rownames(sce)[1:15], second = rownames(sce)[16:30])
#' sce <- skeletons(sce, sets, groupby = "medium")
#' sce <- compareSkeletons(sce, sampleKey = NULL, nPermutations = 19)
#' sce <- skeletonNetwork(sce, "first")
#' head(getSkeleton(sce, "first", "GM", as = "edges"))
#' plotSkeletons(sce, "first")
#' plotSkeletonError(sce, "first", "GM")
#' plotSkeletonEdges(sce, "first", "GM")
#' plotSkeletonGap(sce, "first", "GM")
#' }
#' @export
getSkeleton <- function(x, geneSet = NULL, group = NULL, density = NULL, key = "skeletons",
                        mod = NULL, as = "matrix") {
  .cross("get.skeleton")
}
