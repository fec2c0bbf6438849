# Generated from genewire.pl._ranking by tools/write_verbs.py: do not edit.

#' Plot the top genes' mean scaled expression along a pseudotime (Mandros et al. 2024, Fig. 4d)
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param time The `colData` column of pseudotime. Cells without a finite value are left out.
#' @param key As in `getRanking()`.
#' @param comparison As in `getRanking()`.
#' @param nGenes How many genes to average, each scaled to mean 0 and variance 1.
#' @param groupby A `colData` column to colour by. A line marks the 0.9 quantile of each group's
#'   times.
#' @param degree The degree of the fitted polynomial.
#' @param layer The assay or Seurat layer to read. The default is "counts" where counts are needed,
#'   otherwise "logcounts" (for Seurat, "data"). An experiment without it gives its first assay.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @param file A file to write, such as a PDF, SVG or PNG, instead of drawing on the current device.
#' @return The picture as a grid grob, or the name of the file, invisibly.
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
plotPseudotime <- function(x, time = "dpt_pseudotime", key = "node2vec2rank", comparison = NULL,
                           nGenes = 20, groupby = NULL, degree = 5, layer = NULL, mod = NULL,
                           file = NULL) {
  .cross("pl.pseudotime")
}

#' Plot the scores of the top genes of any ranking
#'
#' Colour shows significance if the tool gives p-values, and otherwise the direction or class of the
#' change. Genes with a score of zero are not drawn.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param key As in `getRanking()`.
#' @param comparison As in `getRanking()`.
#' @param nGenes How many genes to show.
#' @param fdr A `padj` below this counts as significant.
#' @param geneSymbols A `rowData` column of names to show.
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
plotRanking <- function(x, key = "rewiring", comparison = NULL, nGenes = 20, fdr = 0.05,
                        geneSymbols = NULL, mod = NULL, file = NULL) {
  .cross("pl.ranking")
}
