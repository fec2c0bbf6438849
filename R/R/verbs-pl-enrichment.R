# Generated from genewire.pl._enrichment by tools/write_verbs.py: do not edit.

#' Plot the most significant gene sets, as in Figs. 3 to 5 of Mandros et al. 2024
#'
#' Position is the set's score, colour its adjusted p-value, and size the share of its genes that
#' lead.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param key Its `key_added`.
#' @param comparison Which comparison or cluster. Needed only if there are several.
#' @param sharedWith The key of a second `enrich()` result. Sets that pass `fdr` there too are named
#'   in bold.
#' @param nSets The most sets to show.
#' @param fdr Sets with a `padj` below this are shown.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @param file A file to write, such as a PDF, SVG or PNG, instead of drawing on the current device.
#' @return The picture as a grid grob, or the name of the file, invisibly.
#' @examples
#' \donttest{
#' sce <- simulateCounts(nGenes = 100, nDonors = 6, nCells = 60)
#' sce <- rewiring(sce, groupby = "condition", sampleKey = "donor")
#' getComparisons(sce, "rewiring")
#' head(getRanking(sce, "rewiring"))
#' head(getTable(sce, "rewiring"))
#' sce <- enrich(sce, geneSets = "module")
#' plotRewiring(sce)
#' plotRanking(sce)
#' plotPartners(sce)
#' plotQq(sce)
#' plotEnrichment(sce)
#' }
#' @export
plotEnrichment <- function(x, key = "enrich", comparison = NULL, sharedWith = NULL, nSets = 30,
                           fdr = 0.1, mod = NULL, file = NULL) {
  .cross("pl.enrichment")
}
