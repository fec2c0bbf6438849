# Generated from genewire.tl._spectral by tools/write_verbs.py: do not edit.

#' Spread a score over a network as heat: exp(-alpha L) times the score (Windels et al. 2019)
#'
#' Writes a ranking for each group: the diffused `score`, the `initial` one, and `unassigned` for
#' nodes that touch no copy of the graphlet, which keep their score. It has no p-value, and hubs
#' gather heat from any start. Nodes without any edge are also flagged `isolated`, and left out of
#' enrichment and `compareDiffusions()`.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param score A numeric or Boolean `rowData` column (`colData`, for a graph of cells), or the key
#'   of a ranking such as "rewiring". High must mean important. Nodes without a value start at zero.
#' @param operator As in `spectralEmbedding()`.
#' @param network As in `spectralEmbedding()`.
#' @param alpha How long the heat spreads.
#' @param comparison Which comparison of the ranking. Needed only if there are several.
#' @param keyAdded As in `spectralEmbedding()`.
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
diffusion <- function(x, score, operator = "standard", network = "network", alpha = 1.0,
                      comparison = NULL, keyAdded = "diffusion", mod = NULL) {
  .cross("tl.diffusion")
}

#' Cluster nodes by the lowest eigenvectors of a Laplacian (Ng et al. 2002)
#'
#' Writes `cluster` and `stability` to `rowData` or `colData`. Cluster "0" is the largest, and nodes
#' that touch no copy of the graphlet are "unassigned". Stability is the mean share of a node's
#' cluster that one run puts with it. `getTable()` returns the clusters' sizes. Nodes without any
#' edge are also flagged `isolated`, and left out of enrichment.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param operator As in `spectralEmbedding()`.
#' @param network As in `spectralEmbedding()`.
#' @param nClusters By default sqrt(n / 2), for the n nodes that the operator joins to any other.
#'   "eigengap" counts the eigenvalues before their widest gap, for up to 100 clusters. Clusters
#'   never span components, so a network in many pieces gets more, with a warning.
#' @param nRuns The number of k-means runs that are merged into one clustering.
#' @param rng The seed. R's own random state is neither used nor changed.
#' @param keyAdded As in `spectralEmbedding()`.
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
spectralClustering <- function(x, operator = "standard", network = "network", nClusters = NULL,
                               nRuns = 20, rng = 0, keyAdded = "spectral_clustering", mod = NULL) {
  .cross("tl.spectral_clustering")
}

#' Place nodes by the lowest eigenvectors of a Laplacian (Windels et al. 2019)
#'
#' Writes `coordinates` to `metadata` and `component` to `rowData`, or to `reducedDims` and
#' `colData`. Only the largest component, "0", has coordinates. Nodes that touch no copy of the
#' graphlet are "unassigned". `getTable()` returns the eigenvalues.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param operator "standard"; a graphlet, "G0" to "G8" or its number; "path2" or "path3", which
#'   join nodes at exactly that distance; or "vicus". Only "standard" and "vicus" use weights.
#' @param network The key of a network set, whose groups are each embedded alone, or of `colPairs`.
#' @param dim The number of dimensions, cut to what the network allows.
#' @param keyAdded The key of the result.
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
spectralEmbedding <- function(x, operator = "standard", network = "network", dim = 2,
                              keyAdded = "spectral_embedding", mod = NULL) {
  .cross("tl.spectral_embedding")
}
