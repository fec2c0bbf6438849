# Generated from genewire.tl._baselines by tools/write_verbs.py: do not edit.

#' Rank genes by the change in their summed edge weight (in plus out, if directed)
#'
#' Writes `score` and the signed `change`, test minus reference, to `rowData`.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param network As in `node2vec2rank()`.
#' @param strategy As in `node2vec2rank()`.
#' @param reference As in `node2vec2rank()`.
#' @param keyAdded As in `node2vec2rank()`.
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
degreeDifference <- function(x, network = "network", strategy = NULL, reference = NULL,
                             keyAdded = "degree_difference", mod = NULL) {
  .cross("tl.degree_difference")
}

#' Rank genes by the summed squared change of their edges (in and out, if directed)
#'
#' Writes `score` to `rowData`.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param network As in `node2vec2rank()`.
#' @param strategy As in `node2vec2rank()`.
#' @param reference As in `node2vec2rank()`.
#' @param keyAdded As in `node2vec2rank()`.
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
edgeDifference <- function(x, network = "network", strategy = NULL, reference = NULL,
                           keyAdded = "edge_difference", mod = NULL) {
  .cross("tl.edge_difference")
}
