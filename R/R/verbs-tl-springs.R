# Generated from genewire.tl._springs by tools/write_verbs.py: do not edit.

#' Find each edge's stiffness and each node's vibrational centrality (Lecca et al. 2023)
#'
#' Vibration is `sqrt(L+[i, i])` within a node's component, and is large on the periphery. At
#' equilibrium an edge's stiffness is `1 - weight * effective resistance`: the chance that a random
#' spanning tree does without it. A bridge has none.
#'
#' Writes `vibrational_centrality`, `mass` and, under forces, `unexplained_force` to `rowData` or
#' `colData`, and the stiffness as a network set. `getTable()` lists every edge's stiffness,
#' including the zeros that a network leaves out.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param network The key of a network set, whose groups are each modelled alone, or of `colPairs`.
#' @param masses A column of positive masses in `rowData` (`colData`, for a graph of cells). The
#'   default is the summed weight of a node's edges. Masses matter only under `forces`.
#' @param forces A column of forces on the nodes. Stiffness is then the shortest least-squares
#'   solution of Hooke's law, which may be negative and is never rescaled.
#' @param rescale Divide the stiffness at equilibrium by its largest value.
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
springs <- function(x, network = "network", masses = NULL, forces = NULL, rescale = TRUE, rng = 0,
                    keyAdded = "springs", mod = NULL) {
  .cross("tl.springs")
}
