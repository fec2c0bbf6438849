# Generated from genewire.tl._enrich by tools/write_verbs.py: do not edit.

#' Find the gene sets at the top of a ranking, or within clusters. Nothing goes online
#'
#' Only "permutation" tests whether a set changed. The other methods treat genes as independent and
#' ask whether a set ranks high, which co-expressed genes can do together by noise alone.
#'
#' Writes one table to `metadata`, which `getTable()` returns: `gene_set`, `comparison` (or
#' cluster), `score`, one-sided `pval`, `padj`, `size`, `n_leading`, the `leading` genes joined by
#' ";", and the `question` that the test asks. The Benjamini-Hochberg correction runs over the sets
#' of one comparison, or over all cluster-set pairs of one clustering.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param geneSets A GMT path, a named list, a frame of `source` and `target`, or a `rowData`
#'   column.
#' @param key A stored ranking, stored clusters or modules, or a `rowData` column of clusters. A
#'   Boolean column is one cluster.
#' @param method "permutation" compares each set with the stored label permutations of `rewiring()`,
#'   and is the default where they exist. "gsea", the default for other rankings, is the unweighted
#'   preranked test of Mandros et al. 2024. "ora" is the hypergeometric test, and the only one for
#'   clusters. "ulm", "mlm", "zscore", "waggr" and "viper" are decoupler's.
#' @param minSize The sizes of the sets to test, counting only the genes tested.
#' @param maxSize The sizes of the sets to test, counting only the genes tested.
#' @param topShare The share of a ranking that "ora" takes.
#' @param background For "ora": all genes tested, or only those in a set that is tested.
#' @param geneSymbols A `rowData` column to match the sets on, instead of the genes' names. Except
#'   by "permutation", a symbol with several rows counts once, by the first in name order.
#' @param nPermutations For "gsea": the random sets by which gseapy normalises scores. P-values do
#'   not use them.
#' @param rng The seed. R's own random state is neither used nor changed.
#' @param keyAdded The key of the result.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @return `x` with the result added. A dense network, and any matrix of an object that is not a
#'   `SingleCellExperiment`, is kept in `metadata()` or `Misc()`; see [genewire-package].
#' @examples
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
#' @export
enrich <- function(x, geneSets, key = "rewiring", method = NULL, minSize = 5, maxSize = 1500,
                   topShare = 0.02, background = "tested", geneSymbols = NULL, nPermutations = 1500,
                   rng = 0, keyAdded = "enrich", mod = NULL) {
  .cross("tl.enrich")
}
