# Generated from genewire.pl._geometry by tools/write_verbs.py: do not edit.

#' Draw the two-dimensional hyperbolic embedding in the Poincare disc, with geodesic edges
#'
#' A strongly curved embedding lies almost wholly on the rim, so the disc is drawn at a curvature
#' that spreads it out. Angles, and distances from the centre, keep their proportions.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param group As in `plotStress()`.
#' @param color A column of `rowData` (`colData`, for a graph of cells), such as
#'   "radial_clusters_cluster".
#' @param nLabels The number of nodes to name, from the centre out.
#' @param maxEdges The most edges to draw. The stiffest are kept.
#' @param geneSymbols A `rowData` column of names to show.
#' @param key As in `plotStress()`.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @param file A file to write, such as a PDF, SVG or PNG, instead of drawing on the current device.
#' @return The picture as a grid grob, or the name of the file, invisibly.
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
plotPoincare <- function(x, group = NULL, color = NULL, nLabels = 5, maxEdges = 10000,
                         geneSymbols = NULL, key = "latent_geometry", mod = NULL, file = NULL) {
  .cross("pl.poincare")
}

#' Plot the radii's within-cluster sum of squares against the number of clusters
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param group As in `plotStress()`.
#' @param key As in `plotStress()`.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @param file A file to write, such as a PDF, SVG or PNG, instead of drawing on the current device.
#' @return The picture as a grid grob, or the name of the file, invisibly.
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
plotRadialElbow <- function(x, group = NULL, key = "radial_clusters", mod = NULL, file = NULL) {
  .cross("pl.radial_elbow")
}

#' Plot the density of stiffness within each radial cluster, over that of all edges
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param group As in `plotRadialElbow()`.
#' @param key As in `plotRadialElbow()`.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @param file A file to write, such as a PDF, SVG or PNG, instead of drawing on the current device.
#' @return The picture as a grid grob, or the name of the file, invisibly.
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
plotStiffness <- function(x, group = NULL, key = "radial_clusters", mod = NULL, file = NULL) {
  .cross("pl.stiffness")
}

#' Plot relative stress against dimension in each geometry, beside the rewired baseline
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param group The group. Needed only if there are several.
#' @param key The key of the result.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @param file A file to write, such as a PDF, SVG or PNG, instead of drawing on the current device.
#' @return The picture as a grid grob, or the name of the file, invisibly.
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
plotStress <- function(x, group = NULL, key = "latent_geometry", mod = NULL, file = NULL) {
  .cross("pl.stress")
}
