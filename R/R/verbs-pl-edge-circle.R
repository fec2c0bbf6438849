# Generated from genewire.pl._edge_circle by tools/write_verbs.py: do not edit.

#' Plot one gene's changes in correlation, or other edge weight, as spokes to its partners
#'
#' Genes that are constant in a compared group lack edges there for want of data, and are left out.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param gene The gene at the centre.
#' @param key The object that a ranker of networks wrote to, and its `key_added`.
#' @param comparison As in `plotRanking()`.
#' @param nGenes How many partners to draw: those whose edge changed most.
#' @param edges In a directed network, whether to draw the gene's targets or its regulators.
#' @param vmax The change with the deepest colour. The default is the largest weight of the gene's
#'   edges, so a gene that keeps its edges looks pale.
#' @param geneSymbols As in `plotRanking()`.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @param file A file to write, such as a PDF, SVG or PNG, instead of drawing on the current device.
#' @return The picture as a grid grob, or the name of the file, invisibly.
#' @examples
#' \donttest{
#' sce <- iherd(blockModel(nNodes = 80, nCommunities = 3), nRuns = 1, dim = 8)
#' ranking <- getRanking(sce, "iherd")
#' head(ranking)
#' plotIherdAlignment(sce)
#' plotIherdDistances(sce)
#' plotIherdLevels(sce)
#' plotEdgeCircle(sce, rownames(ranking)[1])
#' }
#' @export
plotEdgeCircle <- function(x, gene, key = "iherd", comparison = NULL, nGenes = 60, edges = "out",
                           vmax = NULL, geneSymbols = NULL, mod = NULL, file = NULL) {
  .cross("pl.edge_circle")
}
