# Generated from genewire.io._objects by tools/write_verbs.py: do not edit.

#' Make a SingleCellExperiment of networks, one for each group, aligned by node name
#'
#' @param networks By group, in order: an array, a sparse matrix, a labelled frame, a frame of
#'   `source`, `target` and optionally `weight`, a igraph graph or a `Network`. A rectangular matrix
#'   is sources x targets, and is seen as its projection onto the targets.
#' @param nodes The names of an array's columns. For inputs that carry names, the nodes to use.
#' @param directed Entry (i, j) is the edge from i to j. If FALSE, matrices must be symmetric.
#' @param join What to do with a node that some network lacks: "inner" drops it, and "outer" keeps
#'   it, without edges there. By default it is dropped if a matrix lacks it, since it was not
#'   measured, and kept if an edge list or graph does, since it lost its edges.
#' @return An object with the nodes as `rowData`, no observations, and the network set "network".
#'   Arrays of floats that need no aligning are shared with it, not copied.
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
fromNetworks <- function(networks, nodes = NULL, directed = FALSE, join = NULL) {
  .cross("from_networks")
}
