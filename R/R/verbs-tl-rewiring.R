# Generated from genewire.tl._rewiring by tools/write_verbs.py: do not edit.

#' Find the genes whose correlations with other genes differ between conditions
#'
#' Counts are first thinned to the same mean in every condition, since depth and expression level
#' change correlations too. P-values come from permuting whole samples.
#'
#' `getRanking()` gives, from `rowData`: `score`; `pval` and `padj` (Benjamini-Hochberg, within a
#' comparison); `direction` ("gained", "lost" or "switched" partners); the gene's own
#' `log2_fold_change`; its most changed `partners`; and `constant`, for a gene that does not vary in
#' some condition and so cannot be tested. The null scores are in `metadata`.
#'
#' `getTable()` gives the changed pairs. Its `name=` can also be "partners" (ten for each gene),
#' "design" (what was tested) or "dropped" (what was not, and why).
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param groupby The `colData` column of conditions.
#' @param sampleKey The `colData` column of donors, or whatever else is replicated. Paired, nested
#'   and mixed designs are recognised. NULL declares the columns independent: right for bulk
#'   samples, and with one sample per condition, where the result then describes those samples only.
#' @param reference Which conditions to compare, as in `node2vec2rank()`.
#' @param strategy Which conditions to compare, as in `node2vec2rank()`.
#' @param groups The conditions to use, in order. The default is all, in category order.
#' @param within A `colData` column, such as cell type, for each of whose values the test is run
#'   apart. Values with too little data are skipped, with a warning.
#' @param covariates `colData` columns to adjust for. A categorical one also evens out composition,
#'   so that a shift in cell-type shares is not taken for rewiring. One that describes samples, such
#'   as batch or age, may have an effect of its own on the correlations.
#' @param counts FALSE for normalised values on a log scale, such as microarrays. From
#'   log-normalised single cells, the counts are recovered and used. Other values cannot be thinned,
#'   so if they have dropouts, as FPKM and scaled cells do, a change of depth looks like rewiring.
#' @param method "drivers" tells rewired genes from their partners. The name of any ranker of
#'   networks, such as "node2vec2rank" or "iherd", gives that ranker p-values.
#' @param layer The assay or Seurat layer to read. The default is "counts" where counts are needed,
#'   otherwise "logcounts" (for Seurat, "data"). An experiment without it gives its first assay.
#' @param maskVar The genes to test: a Boolean `rowData` column, a Boolean array or names.
#' @param nGenes Without `maskVar`, how many genes to pick: the most often detected, in at least 5%
#'   of the columns, or with `counts=FALSE` the most variable of those with no missing value.
#' @param nPermutations At most this many are used. The default is 500, or 100 with another
#'   `method`.
#' @param nJobs The number of parallel jobs. The default is all cores. It does not change the
#'   result.
#' @param rng The seed. R's own random state is neither used nor changed.
#' @param keyAdded The key of the result.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @return `x` with the result added. A dense network, and any matrix of an object that is not a
#'   `SingleCellExperiment`, is kept in `metadata()` or `Misc()`; see [genewire-package].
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
rewiring <- function(x, groupby, sampleKey, reference = NULL, strategy = NULL, groups = NULL,
                     within = NULL, covariates = NULL, counts = TRUE, method = "drivers",
                     layer = NULL, maskVar = NULL, nGenes = 2000, nPermutations = NULL,
                     nJobs = NULL, rng = 0, keyAdded = "rewiring", mod = NULL) {
  .cross("tl.rewiring")
}
