# Generated from genewire.datasets._counts by tools/write_verbs.py: do not edit.

#' Simulate counts in which some genes are rewired, and others only change their level
#'
#' Half of the genes follow one of several hidden programmes. Counts are Poisson around a log-normal
#' rate, and cells differ in depth.
#'
#' @param nGenes The size.
#' @param nDonors The size.
#' @param nCells Cells for each donor in each of its conditions.
#' @param design "paired" has every donor in both conditions, "nested" half of the donors in each.
#' @param nModules The number of programmes.
#' @param nRewired Genes that, in "stim", take turns to switch programme, lose theirs, or gain one.
#' @param nShifted Genes whose level is four times higher or lower in "stim", with the same wiring.
#' @param donorEffect The spread between donors, both of a gene's log level and of its tie to its
#'   programme.
#' @param rng The seed. R's own random state is neither used nor changed.
#' @return Counts with `condition` ("ctrl", "stim") and `donor` in `colData`. In `rowData`: the
#'   `module` in "ctrl", whether the gene is `rewired`, in which `direction`, and whether it is
#'   `shifted`.
#' @examples
#' \donttest{
#' sce <- simulateCounts(nGenes = 100, nDonors = 4, nCells = 60)
#' levels <- deseq2(sce, groupby = "condition", sampleKey = "donor")
#' head(getRanking(levels, "deseq2"))
#' metacells(sce, groupby = "condition", k = 10, maxShared = 2)
#' }
#' @export
simulateCounts <- function(nGenes = 300, nDonors = 8, nCells = 150, design = "paired", nModules = 5,
                           nRewired = 15, nShifted = 15, donorEffect = 0.15, rng = 0) {
  .cross("datasets.simulate_counts")
}
