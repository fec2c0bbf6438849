# Generated from genewire.tl._compare_skeletons by tools/write_verbs.py: do not edit.

#' Test which gene sets' skeletons differ between groups (after Duvall and Braun)
#'
#' Both sides are pruned to the same number of edges, and so is each permutation of the labels. From
#' log-normalised single cells the counts are first recovered and thinned, as in `rewiring()`, since
#' depth and expression level change skeletons too.
#'
#' Writes a table to `metadata[keyAdded]`, with a row for each `gene_set` and `comparison`:
#'
#' - `pval`, `padj`: the skeletons are further apart than those of permuted groups.
#' - `pval_conserved`, `padj_conserved`: they are closer than those of permuted groups. Groups with
#' the very same wiring are not, so this is no test of equivalence.
#' - `pval_shared`, `padj_shared`: they share more edges than skeletons with genes relabelled at
#' random, which is evidence that some wiring is kept.
#' - `hamming`, `jaccard` (1 minus the index), `spectral` and `weighted` distances; `null_mean` of
#' `metric`; and `n_genes`, `n_shared`, `n_gained` and `n_lost`.
#'
#' P-values are adjusted across the gene sets of each comparison.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param sampleKey The `colData` column of donors or samples, which are permuted whole, or swapped
#'   within a donor seen on both sides. NULL states that the rows are independent, as in bulk data.
#' @param key The key of the skeletons.
#' @param strategy Which groups to compare: "sequential", "cyclic", "one_vs_rest", "one_vs_before"
#'   or "reference". The default compares two groups with each other, and each of three or more with
#'   the rest. Several groups on one side are pooled into one skeleton.
#' @param reference The group with which all others are compared.
#' @param metric The distance that is tested; all are reported. "weighted" also sees correlations
#'   fade, as they do with lower depth in single cells. So "auto" takes it for data without
#'   dropouts, such as bulk samples, and otherwise "hamming".
#' @param null "random_graphs" is the paper's null, which samples the edges of the permuted data.
#'   Its p-values are not calibrated.
#' @param density The share of pairs to keep on both sides. The default is the mean of the groups'
#'   own.
#' @param geneSets The names of the sets to test. The default is all.
#' @param maxSize Sets with more genes are left out. A set may have 500.
#' @param nPermutations How many other splits are tried, or all if there are fewer.
#' @param nJobs How many sets are tested at once. NULL is all cores.
#' @param rng The seed. R's own random state is neither used nor changed.
#' @param keyAdded The key of the result.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @return `x` with the result added. A dense network, and any matrix of an object that is not a
#'   `SingleCellExperiment`, is kept in `metadata()` or `Misc()`; see [genewire-package].
#' @examples
#' sce <- myoblasts()[1:30, ]
#' sets <- list(first = rownames(sce)[1:15], second = rownames(sce)[16:30])
#' sce <- skeletons(sce, sets, groupby = "medium")
#' sce <- compareSkeletons(sce, sampleKey = NULL, nPermutations = 19)
#' sce <- skeletonNetwork(sce, "first")
#' head(getSkeleton(sce, "first", "GM", as = "edges"))
#' plotSkeletons(sce, "first")
#' plotSkeletonError(sce, "first", "GM")
#' plotSkeletonEdges(sce, "first", "GM")
#' plotSkeletonGap(sce, "first", "GM")
#' @export
compareSkeletons <- function(x, sampleKey, key = "skeletons", strategy = NULL, reference = NULL,
                             metric = "auto", null = "permutation", density = NULL, geneSets = NULL,
                             maxSize = NULL, nPermutations = 99, nJobs = NULL, rng = 0,
                             keyAdded = "compare_skeletons", mod = NULL) {
  .cross("tl.compare_skeletons")
}
