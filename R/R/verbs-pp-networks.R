# Generated from genewire.pp._networks by tools/write_verbs.py: do not edit.

#' Store networks made elsewhere beside the expression of their genes
#'
#' Writes each network to `rowPairs`, or a bipartite one to `metadata`; read it with `getNetwork()`.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param networks By group, in order: anything that `fromNetworks()` takes, or the path of a file.
#' @param nodes The names of an array's columns, if they are not `rownames(x)`.
#' @param directed As in `fromNetworks()`.
#' @param join As in `fromNetworks()`.
#' @param keyAdded The key of the network set.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @return `x` with the result added. A dense network, and any matrix of an object that is not a
#'   `SingleCellExperiment`, is kept in `metadata()` or `Misc()`; see [genewire-package].
#' @examples
#' a <- getNetwork(randomGraph("sf", nNodes = 60, density = 0.1))
#' b <- getNetwork(randomGraph("sf", nNodes = 60, density = 0.1, rng = 1))
#' sce <- fromNetworks(list(ctrl = a, stim = b))
#' sce <- addNetworks(sce, list(ctrl = a %*% a, stim = b %*% b), keyAdded = "walks")
#' sce <- transformNetworks(sce, network = "walks", top = 10)
#' sce <- sce |>
#'   degreeDifference() |>
#'   edgeDifference() |>
#'   clusteringDifference() |>
#'   pagerankDifference() |>
#'   contrastiveDifference(dim = 4)
#' head(getRanking(sce, "edge_difference"))
#' @export
addNetworks <- function(x, networks, nodes = NULL, directed = FALSE, join = NULL,
                        keyAdded = "network", mod = NULL) {
  .cross("pp.add_networks")
}

#' Change the weights of a network set, in the order of Mandros et al. 2024
#'
#' The order is `absolute`, `threshold`, `project`, `top`, `binarize`.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param absolute Drop the signs.
#' @param threshold Remove edges whose weight is below this. Negative weights are below any positive
#'   one.
#' @param top The percentage of each network's edges to keep, by weight: 5 keeps one in twenty.
#'   Edges that tie with the last one are kept too. Self-loops are not counted.
#' @param binarize Give every remaining edge the weight 1.
#' @param project For a sources x targets matrix W: compare its "targets", as `W'W` (the default),
#'   or its "sources", as `WW'`. Sources that are not among the genes are dropped and counted.
#' @param network The key of the network set, or of a matrix in `colPairs` or `rowPairs`.
#' @param keyAdded The key of the result. The default replaces the network set.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @return `x` with the result added. A dense network, and any matrix of an object that is not a
#'   `SingleCellExperiment`, is kept in `metadata()` or `Misc()`; see [genewire-package].
#' @examples
#' \donttest{
#' a <- getNetwork(randomGraph("sf", nNodes = 60, density = 0.1))
#' b <- getNetwork(randomGraph("sf", nNodes = 60, density = 0.1, rng = 1))
#' sce <- fromNetworks(list(ctrl = a, stim = b))
#' sce <- addNetworks(sce, list(ctrl = a %*% a, stim = b %*% b), keyAdded = "walks")
#' sce <- transformNetworks(sce, network = "walks", top = 10)
#' sce <- sce |>
#'   degreeDifference() |>
#'   edgeDifference() |>
#'   clusteringDifference() |>
#'   pagerankDifference() |>
#'   contrastiveDifference(dim = 4)
#' head(getRanking(sce, "edge_difference"))
#' }
#' @export
transformNetworks <- function(x, absolute = FALSE, threshold = NULL, top = NULL, binarize = FALSE,
                              project = NULL, network = "network", keyAdded = NULL, mod = NULL) {
  .cross("pp.transform")
}
