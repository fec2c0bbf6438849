# Generated from genewire.pl._skeleton_upset by tools/write_verbs.py: do not edit.

#' Draw an UpSet plot: the gene sets significant in each combination of comparisons, only
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param test Which of its tests.
#' @param fdr An adjusted p-value below this counts.
#' @param nBars How many combinations to draw, largest first.
#' @param key The key of the comparison.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @param file A file to write, such as a PDF, SVG or PNG, instead of drawing on the current device.
#' @return The picture as a grid grob, or the name of the file, invisibly.
#' @export
plotSkeletonUpset <- function(x, test = "differs", fdr = 0.05, nBars = 20,
                              key = "compare_skeletons", mod = NULL, file = NULL) {
  .cross("pl.skeleton_upset")
}
