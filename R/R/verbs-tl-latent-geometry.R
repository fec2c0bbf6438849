# Generated from genewire.tl._latent_geometry by tools/write_verbs.py: do not edit.

#' Embed a distance matrix in one space, at a fixed curvature or at the best one
#'
#' @param distances A symmetric array or frame with a zero diagonal.
#' @param geometry The kind of space.
#' @param dim Its dimension.
#' @param curvature The size of its curvature; `geometry` gives the sign. The default optimises it.
#' @param optimize FALSE stops before stress is minimised, with classical scaling, the method of
#'   Wilson et al. 2014, or hydra (Keller-Ressel and Nargang 2020). The curvature then defaults to
#'   Wilson's rule on the sphere, and to 1 for hydra.
#' @param nLandmarks As in `latentGeometry()`.
#' @param backend As in `latentGeometry()`.
#' @param rng The seed. R's own random state is neither used nor changed.
#' @return A list of `geometry`, `dim`, `curvature`, `coordinates`, `stress` and `relativeStress`.
#' @examples
#' sce <- randomGraph("pso", nNodes = 60, density = 0.1)
#' sce <- latentGeometry(sce, dims = 2, nRewired = 1)
#' getTable(sce, "latent_geometry")
#' sce <- springs(radialClusters(sce))
#' plotStress(sce)
#' plotPoincare(sce)
#' plotRadialElbow(sce)
#' plotStiffness(sce)
#' embedDistances(eurodist, geometry = "spherical")$relativeStress
#' @export
embedDistances <- function(distances, geometry = "hyperbolic", dim = 2, curvature = NULL,
                           optimize = TRUE, nLandmarks = NULL, backend = "native", rng = 0) {
  .cross("tl.embed_distances")
}

#' Tell whether a network is flat, spherical or hyperbolic (Lecca et al. 2023)
#'
#' The largest component is modelled as in `springs()` and embedded in all three geometries, each
#' optimised for stress, curvature included. A near-tie goes to Euclidean. Random graphs are
#' hyperbolic too, so read the result beside the rewired baseline.
#'
#' `getTable()` gives `group`, `geometry`, `dim`, `stress`, `relative_stress`, `curvature`, `best`
#' (one row in each group) and the baseline's `rewired_relative_stress` and `rewired_sd`. The table
#' "networks" counts what was left out, and "edges" lists the springs, which are also stored as a
#' network set. Coordinates go to `metadata`, as `hyperbolic_2` and so on, and the best as
#' `coordinates`. `embedded`, `vibrational_centrality` and the hyperbolic `radius` in the largest
#' dimension go to `rowData`. A graph of cells writes to `reducedDims` and `colData`.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param network The key of a network set, whose groups are each embedded alone, or of `colPairs`.
#' @param dims The dimensions to try, cut to what the network allows. Keep 2 among them: the surface
#'   of a ball also fits flat space of three dimensions.
#' @param dissimilarity "paths": shortest paths over edges of length `1 / (1 + stiffness)`. "hops":
#'   over edges of length 1. "literal": the paper's `1 / (1 + stiffness)` for all pairs, which is
#'   nearly constant and makes any graph look hyperbolic.
#' @param curvature Fix the size of both curved spaces' curvature, instead of optimising it.
#' @param nRewired The number of degree-preserving random copies in the baseline. 0 leaves it out.
#' @param nNeighbors Keep only each node's strongest edges. The default keeps all, unless most pairs
#'   are joined, as in a co-expression network: then 10, or a third of the nodes if that is fewer.
#'   Such a network needs 18 nodes.
#' @param nLandmarks Fit only the distances to this many random nodes. The default is all pairs up
#'   to 3,000 nodes, and 500 landmarks beyond. Stress is then estimated on other pairs.
#' @param backend What fits the hyperbolic embedding. "r" is R's hydraPlus, one fit at a time.
#' @param nJobs The number of fits that run at once. The default is all cores.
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
latentGeometry <- function(x, network = "network", dims = c(2, 3, 5), dissimilarity = "paths",
                           curvature = NULL, nRewired = 3, nNeighbors = NULL, nLandmarks = NULL,
                           backend = "native", nJobs = NULL, rng = 0, keyAdded = "latent_geometry",
                           mod = NULL) {
  .cross("tl.latent_geometry")
}
