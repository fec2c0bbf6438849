# Generated from genewire.pl._graphlets by tools/write_verbs.py: do not edit.

#' Draw the graphlet correlation matrix that `graphletDistance()` compares
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param group As in `plotSpectralEmbedding()`.
#' @param key As in `plotSpectralEmbedding()`.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @param file A file to write, such as a PDF, SVG or PNG, instead of drawing on the current device.
#' @return The picture as a grid grob, or the name of the file, invisibly.
#' @examples
#' \donttest{
#' sce <- randomGraph("npso", nNodes = 80, density = 0.1, nCommunities = 3)
#' sce <- graphletNetwork(sce, graphlet = 2)
#' sce <- graphletDegrees(sce)
#' head(getGraphletDegrees(sce))
#' sce <- spectralEmbedding(sce, operator = 1)
#' sce <- spectralClustering(sce, nClusters = 3)
#' sce <- compareClusterings(sce, geneSets = "community", nPermutations = 20)
#' SummarizedExperiment::rowData(sce)$heat <- seq_len(nrow(sce)) <= 10
#' sce <- diffusion(sce, score = "heat")
#' sce <- compareDiffusions(sce, known = rownames(sce)[5:20], nTop = 10)
#' plotSpectralEmbedding(sce, color = "community")
#' plotOperatorSummary(sce)
#' plotOperatorOverlap(sce)
#' pair <- graphletDistance(list(a = getNetwork(sce), b = getNetwork(randomGraph("er", 80, 0.1))))
#' plotGraphletCorrelations(pair, group = "a")
#' }
#' @export
plotGraphletCorrelations <- function(x, group = NULL, key = "graphlet_distance", mod = NULL,
                                     file = NULL) {
  .cross("pl.graphlet_correlations")
}

#' Draw the Jaccard index between the operators' enriched terms, or their best genes
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param group As in `plotSpectralEmbedding()`.
#' @param key The `key_added` of `compareClusterings()` or `compareDiffusions()`.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @param file A file to write, such as a PDF, SVG or PNG, instead of drawing on the current device.
#' @return The picture as a grid grob, or the name of the file, invisibly.
#' @examples
#' \donttest{
#' sce <- randomGraph("npso", nNodes = 80, density = 0.1, nCommunities = 3)
#' sce <- graphletNetwork(sce, graphlet = 2)
#' sce <- graphletDegrees(sce)
#' head(getGraphletDegrees(sce))
#' sce <- spectralEmbedding(sce, operator = 1)
#' sce <- spectralClustering(sce, nClusters = 3)
#' sce <- compareClusterings(sce, geneSets = "community", nPermutations = 20)
#' SummarizedExperiment::rowData(sce)$heat <- seq_len(nrow(sce)) <= 10
#' sce <- diffusion(sce, score = "heat")
#' sce <- compareDiffusions(sce, known = rownames(sce)[5:20], nTop = 10)
#' plotSpectralEmbedding(sce, color = "community")
#' plotOperatorSummary(sce)
#' plotOperatorOverlap(sce)
#' pair <- graphletDistance(list(a = getNetwork(sce), b = getNetwork(randomGraph("er", 80, 0.1))))
#' plotGraphletCorrelations(pair, group = "a")
#' }
#' @export
plotOperatorOverlap <- function(x, group = NULL, key = "compare_clusterings", mod = NULL,
                                file = NULL) {
  .cross("pl.operator_overlap")
}

#' Draw a bar for each operator and group, with a dash for its control
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param measure "share_enriched" (the default), "share_of_genes", "terms" or "unique_terms"; for
#'   diffusions, "pr_auc" (the default) or "roc_auc".
#' @param key The `key_added` of `compareClusterings()` or `compareDiffusions()`.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @param file A file to write, such as a PDF, SVG or PNG, instead of drawing on the current device.
#' @return The picture as a grid grob, or the name of the file, invisibly.
#' @examples
#' \donttest{
#' sce <- randomGraph("npso", nNodes = 80, density = 0.1, nCommunities = 3)
#' sce <- graphletNetwork(sce, graphlet = 2)
#' sce <- graphletDegrees(sce)
#' head(getGraphletDegrees(sce))
#' sce <- spectralEmbedding(sce, operator = 1)
#' sce <- spectralClustering(sce, nClusters = 3)
#' sce <- compareClusterings(sce, geneSets = "community", nPermutations = 20)
#' SummarizedExperiment::rowData(sce)$heat <- seq_len(nrow(sce)) <= 10
#' sce <- diffusion(sce, score = "heat")
#' sce <- compareDiffusions(sce, known = rownames(sce)[5:20], nTop = 10)
#' plotSpectralEmbedding(sce, color = "community")
#' plotOperatorSummary(sce)
#' plotOperatorOverlap(sce)
#' pair <- graphletDistance(list(a = getNetwork(sce), b = getNetwork(randomGraph("er", 80, 0.1))))
#' plotGraphletCorrelations(pair, group = "a")
#' }
#' @export
plotOperatorSummary <- function(x, measure = NULL, key = "compare_clusterings", mod = NULL,
                                file = NULL) {
  .cross("pl.operator_summary")
}

#' Draw the first two dimensions of `spectralEmbedding()`
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param group The group. Needed only if there are several.
#' @param color A `rowData` column (`colData`, for a graph of cells). Numbers get a colour bar. Of
#'   categories, the 18 largest get a colour; nodes without one are grey.
#' @param key The tool's `key_added`.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @param file A file to write, such as a PDF, SVG or PNG, instead of drawing on the current device.
#' @return The picture as a grid grob, or the name of the file, invisibly.
#' @examples
#' \donttest{
#' sce <- randomGraph("npso", nNodes = 80, density = 0.1, nCommunities = 3)
#' sce <- graphletNetwork(sce, graphlet = 2)
#' sce <- graphletDegrees(sce)
#' head(getGraphletDegrees(sce))
#' sce <- spectralEmbedding(sce, operator = 1)
#' sce <- spectralClustering(sce, nClusters = 3)
#' sce <- compareClusterings(sce, geneSets = "community", nPermutations = 20)
#' SummarizedExperiment::rowData(sce)$heat <- seq_len(nrow(sce)) <= 10
#' sce <- diffusion(sce, score = "heat")
#' sce <- compareDiffusions(sce, known = rownames(sce)[5:20], nTop = 10)
#' plotSpectralEmbedding(sce, color = "community")
#' plotOperatorSummary(sce)
#' plotOperatorOverlap(sce)
#' pair <- graphletDistance(list(a = getNetwork(sce), b = getNetwork(randomGraph("er", 80, 0.1))))
#' plotGraphletCorrelations(pair, group = "a")
#' }
#' @export
plotSpectralEmbedding <- function(x, group = NULL, color = NULL, key = "spectral_embedding",
                                  mod = NULL, file = NULL) {
  .cross("pl.spectral_embedding")
}
