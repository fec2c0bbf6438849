# Generated from genewire.get._gene_adata by tools/write_verbs.py: do not edit.

#' Return a new object with genes as observations
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param group The group whose graph scanpy uses by default. NULL is the mean of all groups'
#'   graphs.
#' @param key The key of the network set.
#' @param nNeighbors How many of each gene's strongest positive edges make its graph.
#' @param wholeNetworks Include the networks themselves, which takes genes x genes memory unless
#'   they are sparse.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @return A `SingleCellExperiment` with genes as columns, and the networks and their neighbour
#'   graphs in `colPairs()`.
#' @examples
#' \donttest{
#' sce <- myoblasts()[1:150, ]
#' sce <- softThreshold(sce, groupby = "medium")
#' sce <- coexpression(sce, groupby = "medium", power = 4)
#' sce <- modules(sce, minSize = 10)
#' head(getModules(sce))
#' head(getEigengenes(sce))
#' getGeneAdata(sce)
#' plotSoftThreshold(sce)
#' plotDendrogram(sce)
#' }
#' @export
getGeneAdata <- function(x, group = NULL, key = "network", nNeighbors = 15, wholeNetworks = TRUE,
                         mod = NULL) {
  .cross("get.gene_adata")
}
