# Generated from genewire.pl._modules by tools/write_verbs.py: do not edit.

#' Draw the tree of genes above a band of module colours
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param group As in `getModules()`.
#' @param key As in `getModules()`.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @param file A file to write, such as a PDF, SVG or PNG, instead of drawing on the current device.
#' @return The picture as a grid grob, or the name of the file, invisibly.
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
plotDendrogram <- function(x, group = NULL, key = "modules", mod = NULL, file = NULL) {
  .cross("pl.dendrogram")
}

#' Draw how many genes the modules of two groups share, shaded by Fisher's test
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param groups Two groups, of which one may be "consensus". Needed only if there are more than
#'   two.
#' @param key As in `plotDendrogram()`.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @param file A file to write, such as a PDF, SVG or PNG, instead of drawing on the current device.
#' @return The picture as a grid grob, or the name of the file, invisibly.
#' @export
plotModuleOverlap <- function(x, groups = NULL, key = "modules", mod = NULL, file = NULL) {
  .cross("pl.module_overlap")
}
