# Generated from genewire.pl._soft_threshold by tools/write_verbs.py: do not edit.

#' Plot each group's scale-free fit against the power, with the chosen power marked
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param key That call's `key_added`. The default is "soft_threshold" if present, or else
#'   "network".
#' @param y "fit" is R squared, made negative where the slope is positive. "connectivity" is the
#'   mean summed weight of a gene.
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
plotSoftThreshold <- function(x, key = NULL, y = "fit", mod = NULL, file = NULL) {
  .cross("pl.soft_threshold")
}
