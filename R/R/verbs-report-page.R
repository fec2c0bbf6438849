# Generated from genewire.report._page by tools/write_verbs.py: do not edit.

#' Write the stored results as one HTML file, which needs no internet
#'
#' The page opens with the answer in plain words. Then come the design, what was dropped, the
#' calibration plot, genes to search and sort, the top genes' partners, gene sets, and the
#' parameters, versions and citations for a methods section.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param path The file to write, whole or not at all.
#' @param keys The results to show, with those that they were made from. The default is all.
#' @param fdr A `padj` below this counts as significant.
#' @param geneSymbols A `rowData` column of names to show.
#' @param title The page's heading.
#' @param overwrite Whether to replace a file that exists.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @return `NULL`.
#' @export
report <- function(x, path, keys = NULL, fdr = 0.05, geneSymbols = NULL, title = "genewire report",
                   overwrite = FALSE, mod = NULL) {
  .cross("report")
}
