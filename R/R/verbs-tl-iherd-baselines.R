# Generated from genewire.tl._iherd_baselines by tools/write_verbs.py: do not edit.

#' Rank genes by the change in clustering coefficient, a baseline of Duan et al. 2023
#'
#' The coefficient is the weighted one of Zhang and Horvath 2005, which for weights of 0 and 1 is
#' the share of a gene's pairs of neighbours that are joined. Directions are ignored.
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
clusteringDifference <- function(x, network = "network", strategy = NULL, reference = NULL,
                                 keyAdded = "clustering_difference", mod = NULL) {
  .cross("tl.clustering_difference")
}

#' Rank genes by their movement in a contrastive embedding, a baseline of Duan et al. 2023
#'
#' From one random start, each network pulls the genes of each of its Louvain communities together
#' and pushes the communities apart.
#'
#' Writes `score` to `rowData`.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param network As in `node2vec2rank()`.
#' @param strategy As in `node2vec2rank()`.
#' @param reference As in `node2vec2rank()`.
#' @param dim The number of dimensions.
#' @param rng The seed. R's own random state is neither used nor changed.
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
contrastiveDifference <- function(x, network = "network", strategy = NULL, reference = NULL,
                                  dim = 32, rng = 0, keyAdded = "contrastive_difference",
                                  mod = NULL) {
  .cross("tl.contrastive_difference")
}

#' Rank genes by the change in PageRank, a baseline of Duan et al. 2023
#'
#' Writes `score` and the signed `change`, test minus reference, to `rowData`.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param network As in `node2vec2rank()`.
#' @param strategy As in `node2vec2rank()`.
#' @param reference As in `node2vec2rank()`.
#' @param damping The chance that a walker follows an edge, instead of jumping to any gene.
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
pagerankDifference <- function(x, network = "network", strategy = NULL, reference = NULL,
                               damping = 0.85, keyAdded = "pagerank_difference", mod = NULL) {
  .cross("tl.pagerank_difference")
}
