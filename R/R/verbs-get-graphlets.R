# Generated from genewire.get._graphlets by tools/write_verbs.py: do not edit.

#' Return the counts of `graphletDegrees()`: a row for each node, a column for each orbit
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param group The group. Needed only if there are several.
#' @param key The tool's `key_added`.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @return A data frame.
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
getGraphletDegrees <- function(x, group = NULL, key = "graphlet_degrees", mod = NULL) {
  .cross("get.graphlet_degrees")
}
