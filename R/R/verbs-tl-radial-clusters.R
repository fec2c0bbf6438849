# Generated from genewire.tl._radial_clusters by tools/write_verbs.py: do not edit.

#' Cluster nodes by hyperbolic radius and find the driver cluster (Lecca et al. 2023)
#'
#' The radius is the distance from the centre of the embedding, and is small for hubs. The driver
#' cluster is the one whose inner edges have the stiffness distribution nearest to that of all
#' edges. Nothing here has a p-value.
#'
#' Writes to `rowData` or `colData`, for each group: `radius`, `poincare_radius`, `cluster` ("0" is
#' the innermost), `driver`, `spectral_cluster`, and a `score` that ranks by the match of a node's
#' cluster and then from the centre out. Each comparison of groups is a ranking too, by how far the
#' `change` of radius is from the median change. `getTable()` describes the clusters; other tables
#' are "elbow", "edges" and "spectral".
#'
#' A gene that is constant in a group is flagged `constant` and scores 0. Other nodes outside a
#' largest component are not ranked. A comparison whose groups share fewer than 4 embedded nodes is
#' left out, with a warning.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param key The key of that result.
#' @param dim Which of its hyperbolic embeddings. The default is the largest, which fits best.
#' @param nClusters The number of clusters. The default is the elbow of the log within sum of
#'   squares.
#' @param spectral Compare with spectral clustering of the springs, its cluster count chosen by
#'   eigengap.
#' @param strategy Which groups' radii to compare, as in `node2vec2rank()`.
#' @param reference Which groups' radii to compare, as in `node2vec2rank()`.
#' @param rng The seed. R's own random state is neither used nor changed.
#' @param keyAdded The key of the result.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @return `x` with the result added. A dense network, and any matrix of an object that is not a
#'   `SingleCellExperiment`, is kept in `metadata()` or `Misc()`; see [genewire-package].
#' @examples
#' \donttest{
#' sce <- randomGraph("pso", nNodes = 60, density = 0.1)
#' sce <- latentGeometry(sce, dims = 2, nRewired = 1)
#' getTable(sce, "latent_geometry")
#' sce <- springs(radialClusters(sce))
#' plotStress(sce)
#' plotPoincare(sce)
#' plotRadialElbow(sce)
#' plotStiffness(sce)
#' embedDistances(eurodist, geometry = "spherical")$relativeStress
#' }
#' @export
radialClusters <- function(x, key = "latent_geometry", dim = NULL, nClusters = NULL,
                           spectral = TRUE, strategy = NULL, reference = NULL, rng = 0,
                           keyAdded = "radial_clusters", mod = NULL) {
  .cross("tl.radial_clusters")
}
