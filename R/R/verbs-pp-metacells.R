# Generated from genewire.pp._metacells by tools/write_verbs.py: do not edit.

#' Sum neighbouring cells of one group into metacells, as hdWGCNA does (Morabito et al. 2023)
#'
#' Metacells share cells, so they are not independent samples. They suit `coexpression()`; give
#' `rewiring()` the single cells.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param groupby One or more `colData` columns, such as condition and donor. No metacell spans two
#'   groups.
#' @param k The number of cells in a metacell.
#' @param maxShared The most cells that two metacells may share; never all `k`. With 0, each
#'   metacell is made from the nearest cells that are still unused.
#' @param minCells Smaller groups are skipped with a warning, as are those that give only one
#'   metacell.
#' @param targetMetacells The most metacells in a group.
#' @param maxIter The most candidates to try in a group, after the first.
#' @param condition The `groupby` column of conditions, none of which may be lost by skipping. A
#'   cell type or donor that is skipped in one is skipped in all. The default is a column with a
#'   name such as "treatment", or else with two labels, or else with a name such as "time".
#' @param layer The assay or Seurat layer to read. The default is "counts" where counts are needed,
#'   otherwise "logcounts" (for Seurat, "data"). An experiment without it gives its first assay.
#' @param useRep The `reducedDims` entry in which cells are neighbours. The default is "X_pca",
#'   which is computed if absent.
#' @param nPcs How many of its dimensions to use. The default is all, or 30 of a computed PCA.
#' @param nNeighbors The size of a neighbourhood in the graph between metacells.
#' @param rng The seed. R's own random state is neither used nor changed.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @return A new `SingleCellExperiment`, or a Seurat object if `x` is one, with summed counts, log(1
#'   + counts per 10,000), the annotations that are constant within every metacell, and the graph
#'   "connectivities". Its result "metacells" holds the metacells x cells matrix.
#' @examples
#' sce <- simulateCounts(nGenes = 100, nDonors = 4, nCells = 60)
#' levels <- deseq2(sce, groupby = "condition", sampleKey = "donor")
#' head(getRanking(levels, "deseq2"))
#' metacells(sce, groupby = "condition", k = 10, maxShared = 2)
#' @export
metacells <- function(x, groupby, k = 25, maxShared = 15, minCells = 100, targetMetacells = 1000,
                      maxIter = 5000, condition = NULL, layer = NULL, useRep = NULL, nPcs = NULL,
                      nNeighbors = 15, rng = 0, mod = NULL) {
  .cross("pp.metacells")
}
