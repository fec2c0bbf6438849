# Generated from genewire.tl._deseq2 by tools/write_verbs.py: do not edit.

#' Sum counts by sample and group, and test them with DESeq2 (Love, Huber and Anders 2014)
#'
#' `getRanking()` gives `score` (the size of the Wald statistic), `log2_fold_change`, `pval`,
#' `padj`, `stat`, `standard_error` and `base_mean`. As in DESeq2, `pval` is missing for a gene with
#' an outlying count, which scores 0, and `padj` also for one with too few counts. Genes without
#' counts are not ranked, nor those too rare for a side that is much shallower than the other.
#' `getTable()` lists the summed samples, and with `name="dropped"` what was left out.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param groupby The `colData` column of conditions.
#' @param sampleKey The `colData` column of donors or replicates. NULL takes each row as a sample,
#'   as in bulk data.
#' @param reference Which groups to compare, as in `node2vec2rank()`.
#' @param strategy Which groups to compare, as in `node2vec2rank()`.
#' @param within A `colData` column, such as cell types, each of whose values gets a model of its
#'   own. The comparisons are named as in `rewiring()`. A value with too few samples is skipped.
#' @param paired Whether each sample gets a term of its own. The default is yes if any sample is in
#'   more than one group. Where such samples do not link all groups, as with healthy donors beside
#'   patients before and after treatment, each comparison then gets a model of its own.
#' @param covariates `colData` columns to adjust for. Numbers are slopes; anything else is a factor.
#' @param groups As in `coexpression()`.
#' @param layer The assay or Seurat layer to read. The default is "counts" where counts are needed,
#'   otherwise "logcounts" (for Seurat, "data"). An experiment without it gives its first assay.
#' @param maskVar The genes to report. Size factors and dispersions are still learnt from all genes.
#' @param backend "native" is PyDESeq2, and "r" is R's DESeq2.
#' @param keyAdded As in `coexpression()`.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @return `x` with the result added. A dense network, and any matrix of an object that is not a
#'   `SingleCellExperiment`, is kept in `metadata()` or `Misc()`; see [genewire-package].
#' @examples
#' \donttest{
#' sce <- simulateCounts(nGenes = 100, nDonors = 4, nCells = 60)
#' levels <- deseq2(sce, groupby = "condition", sampleKey = "donor")
#' head(getRanking(levels, "deseq2"))
#' metacells(sce, groupby = "condition", k = 10, maxShared = 2)
#' }
#' @export
deseq2 <- function(x, groupby, sampleKey, reference = NULL, strategy = NULL, within = NULL,
                   paired = NULL, covariates = NULL, groups = NULL, layer = NULL, maskVar = NULL,
                   backend = "native", keyAdded = "deseq2", mod = NULL) {
  .cross("tl.deseq2")
}
