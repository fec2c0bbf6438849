# Generated from genewire.datasets._random_graphs by tools/write_verbs.py: do not edit.

#' Draw a network from one of the models of Windels et al. 2019, by default at their size
#'
#' @param model "er" (Erdos-Renyi), "er_dd" (random with given degrees), "sf" (Barabasi-Albert),
#'   "geo" (geometric, in a cube), "geo_gd" (geometric, grown by gene duplication), "sticky" (given
#'   degrees on average), "pso" (popularity and similarity) or "npso" (that with communities).
#' @param nNodes The number of nodes.
#' @param density The share of pairs that are joined. "sf", "pso" and "npso" add a whole number of
#'   edges with each node, and come as close as that allows.
#' @param degrees For "er_dd" and "sticky": each node's degree, in place of `nNodes` and `density`.
#'   The default is the degrees of an "sf" graph.
#' @param gamma For "pso" and "npso": the exponent of the degree distribution, and how far links
#'   stray from the nearest nodes, from 0 to below 1.
#' @param temperature For "pso" and "npso": the exponent of the degree distribution, and how far
#'   links stray from the nearest nodes, from 0 to below 1.
#' @param nCommunities For "npso". Each node's is written to `rowData["community"]`.
#' @param rng The seed. R's own random state is neither used nor changed.
#' @return A SingleCellExperiment with one network, whose group is the model's name.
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
randomGraph <- function(model, nNodes = 2000, density = 0.015, degrees = NULL, gamma = 3.0,
                        temperature = 0.1, nCommunities = 8, rng = 0) {
  .cross("datasets.random_graph")
}
