# Generated from genewire.tl._graphlets by tools/write_verbs.py: do not edit.

#' Count how often each gene touches each of the 15 orbits (Przulj 2007)
#'
#' An orbit is a position within a graphlet, such as the end of a 3-path or the centre of a star.
#'
#' Writes `orbits`, 15 exact counts for each node, to `metadata` or `reducedDims`.
#' `getGraphletDegrees()` returns them as a frame.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param network As in `graphletNetwork()`.
#' @param keyAdded As in `graphletNetwork()`.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @return `x` with the result added. A dense network, and any matrix of an object that is not a
#'   `SingleCellExperiment`, is kept in `metadata()` or `Misc()`; see [genewire-package].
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
graphletDegrees <- function(x, network = "network", keyAdded = "graphlet_degrees", mod = NULL) {
  .cross("tl.graphlet_degrees")
}

#' Measure how much the groups' networks differ in shape (Yaveroglu et al. 2014)
#'
#' The distances ignore which gene is where and the nodes without edges, and have no p-value.
#'
#' `getTable()` returns a row for each pair of groups, `first` and `second`: the graphlet
#' correlation distance `gcd11`, and the distances in `degree_distribution`, `diameter` and mean
#' `clustering` coefficient. The table "networks" describes each network, and "correlations" holds
#' its graphlet correlation matrix, which `plotGraphletCorrelations()` draws.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param network As in `graphletNetwork()`.
#' @param keyAdded As in `graphletNetwork()`.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @return `x` with the result added. A dense network, and any matrix of an object that is not a
#'   `SingleCellExperiment`, is kept in `metadata()` or `Misc()`; see [genewire-package].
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
graphletDistance <- function(x, network = "network", keyAdded = "graphlet_distance", mod = NULL) {
  .cross("tl.graphlet_distance")
}

#' Join genes by the copies of a graphlet that they share (Windels et al. 2019)
#'
#' The weight of a pair is the number of induced copies that hold both, over the graphlet's size
#' less one. The result is a network set, so `node2vec2rank(x, network="graphlet_network")` ranks
#' genes by the change in their graphlet wiring.
#'
#' Writes one network for each group to `rowPairs` or `colPairs`. `getTable()` counts the edges
#' used, and the self-loops and repeated edges dropped.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param graphlet 0 edge, 1 3-path, 2 triangle, 3 4-path, 4 star, 5 4-cycle, 6 triangle with tail,
#'   7 diamond or 8 4-clique. "G3" is the same as 3.
#' @param network The key of a network set or of `colPairs`. Every entry that is not zero is one
#'   undirected edge, so a dense weighted network is refused: thin it with `transformNetworks()`
#'   first.
#' @param keyAdded The key of the new network set.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @return `x` with the result added. A dense network, and any matrix of an object that is not a
#'   `SingleCellExperiment`, is kept in `metadata()` or `Misc()`; see [genewire-package].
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
graphletNetwork <- function(x, graphlet, network = "network", keyAdded = "graphlet_network",
                            mod = NULL) {
  .cross("tl.graphlet_network")
}
