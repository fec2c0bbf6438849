# Generated from genewire.get._modules by tools/write_verbs.py: do not edit.

#' Return an observations x modules frame of eigengenes
#'
#' One group's modules are scored on the observations of all groups, so that these can be compared.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param group As in `getModules()`.
#' @param key As in `getModules()`.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @return A data frame.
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
getEigengenes <- function(x, group = NULL, key = "modules", mod = NULL) {
  .cross("get.eigengenes")
}

#' Return each gene's module, by module and with hubs first
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param group Whose modules. The default is the consensus, or the only group.
#' @param key The tool's `key_added`.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @return A frame indexed by gene: `module`, `kme` and `connectivity` within it, `hub_rank`, `hub`,
#'   and the kME for every module, as `kme_M1` and so on.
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
getModules <- function(x, group = NULL, key = "modules", mod = NULL) {
  .cross("get.modules")
}
