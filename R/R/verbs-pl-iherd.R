# Generated from genewire.pl._iherd by tools/write_verbs.py: do not edit.

#' Plot both sides of a comparison on their first two principal components
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param key The object that `iherd()` wrote to, and its `key_added`.
#' @param aligned Draw the embeddings after Procrustes alignment, or before it.
#' @param comparison As in `plotRanking()`.
#' @param nGenes How many of the top genes get an arrow, from the reference to the test group.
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
plotIherdAlignment <- function(x, key = "iherd", aligned = TRUE, comparison = NULL, nGenes = 5,
                               geneSymbols = NULL, mod = NULL, file = NULL) {
  .cross("pl.iherd_alignment")
}

#' Plot the distance of chosen genes from the coarsest level to the finest
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param genes The genes to draw, or else how many from the top.
#' @param key The object that `iherd()` wrote to, and its `key_added`.
#' @param comparison As in `plotRanking()`.
#' @param nGenes The genes to draw, or else how many from the top.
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
plotIherdDistances <- function(x, genes = NULL, key = "iherd", comparison = NULL, nGenes = 5,
                               geneSymbols = NULL, mod = NULL, file = NULL) {
  .cross("pl.iherd_distances")
}

#' Plot each network's number of nodes, or its modularity, at each level of coarsening
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param key The object that `iherd()` wrote to, and its `key_added`.
#' @param value What to draw.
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
plotIherdLevels <- function(x, key = "iherd", value = "n_nodes", mod = NULL, file = NULL) {
  .cross("pl.iherd_levels")
}
