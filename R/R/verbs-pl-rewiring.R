# Generated from genewire.pl._rewiring by tools/write_verbs.py: do not edit.

#' Plot a gene's correlation with its ten most changed partners, in each condition
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param gene The gene. The default is the top one.
#' @param key As in `plotRanking()`.
#' @param comparison As in `plotRanking()`.
#' @param geneSymbols As in `plotRanking()`.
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
plotPartners <- function(x, gene = NULL, key = "rewiring", comparison = NULL, geneSymbols = NULL,
                         mod = NULL, file = NULL) {
  .cross("pl.partners")
}

#' Plot the p-values against those expected with no rewiring
#'
#' The band holds 95% of the permutations. It is wider than independent genes would give.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param key As in `plotRanking()`.
#' @param comparison As in `plotRanking()`.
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
plotQq <- function(x, key = "rewiring", comparison = NULL, mod = NULL, file = NULL) {
  .cross("pl.qq")
}

#' Plot each gene's rewiring against its change in expression
#'
#' Genes high up near the middle are those that a test of expression would miss. Those that are
#' constant on one side were not tested, and are not drawn.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param key As in `plotRanking()`.
#' @param comparison As in `plotRanking()`.
#' @param nGenes How many of the significant genes to name.
#' @param fdr As in `plotRanking()`.
#' @param geneSymbols As in `plotRanking()`.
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
plotRewiring <- function(x, key = "rewiring", comparison = NULL, nGenes = 10, fdr = 0.05,
                         geneSymbols = NULL, mod = NULL, file = NULL) {
  .cross("pl.rewiring")
}
