# Generated from genewire.get._results by tools/write_verbs.py: do not edit.

#' List the comparisons that `getRanking()` can return for `key`
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param key The tool's `keyAdded`.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @return A character vector.
#' @examples
#' \donttest{
#' sce <- simulateCounts(nGenes = 100, nDonors = 6, nCells = 60)
#' sce <- rewiring(sce, groupby = "condition", sampleKey = "donor")
#' getComparisons(sce, "rewiring")
#' head(getRanking(sce, "rewiring"))
#' head(getTable(sce, "rewiring"))
#' sce <- enrich(sce, geneSets = "module")
#' plotRewiring(sce)
#' plotRanking(sce)
#' plotPartners(sce)
#' plotQq(sce)
#' plotEnrichment(sce)
#' }
#' @export
getComparisons <- function(x, key, mod = NULL) {
  .cross("get.comparisons")
}

#' Return one group's network
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param group The group. Needed only if there are several.
#' @param key The key of a network set, or of a matrix in `colPairs` or `rowPairs`.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @param as The form: "matrix" (sparse if the network is), "edges" (a data frame), "igraph", or
#'   "sources" for the regulators x genes matrix of [panda()].
#' @return The network, in the form that `as` names.
#' @examples
#' path <- tempfile(fileext = ".csv")
#' write.csv(data.frame(source = c("A", "B"), target = c("B", "C")), path, row.names = FALSE)
#' getNetwork(readNetworks(c(ctrl = path)))
#' @export
getNetwork <- function(x, group = NULL, key = "network", mod = NULL, as = "matrix") {
  .cross("get.network")
}

#' Return a ranking of genes, best first
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param key The tool's `key_added`, such as "rewiring".
#' @param comparison Which comparison, such as "stim vs ctrl". Needed only if there are several;
#'   `getComparisons()` lists them.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @return A frame indexed by gene: `score`, `rank` (1 is best, ties share one), then the tool's own
#'   columns. Genes that were not ranked are left out.
#' @examples
#' \donttest{
#' sce <- iherd(blockModel(nNodes = 80, nCommunities = 3), nRuns = 1, dim = 8)
#' ranking <- getRanking(sce, "iherd")
#' head(ranking)
#' plotIherdAlignment(sce)
#' plotIherdDistances(sce)
#' plotIherdLevels(sce)
#' plotEdgeCircle(sce, rownames(ranking)[1])
#' }
#' @export
getRanking <- function(x, key, comparison = NULL, mod = NULL) {
  .cross("get.ranking")
}

#' Return a tool's table
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param key The tool's `key_added`, such as "enrich".
#' @param name Which table, for a tool that stores several. The default is its main one.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @return A data frame.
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
getTable <- function(x, key, name = NULL, mod = NULL) {
  .cross("get.table")
}
