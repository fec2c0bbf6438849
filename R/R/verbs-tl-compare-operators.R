# Generated from genewire.tl._compare_operators by tools/write_verbs.py: do not edit.

#' Summarise the enrichment of each operator's clusters (Windels et al. 2019, Figs. 4 and 5)
#'
#' The test is that of `enrich()`, which lists every cluster and gene set of one clustering.
#'
#' `getTable()` returns, by `group` and `operator`: the `clusters`, their `share_enriched`, the
#' `share_of_genes` that enriched clusters hold, the `terms` found, the `unique_terms` that no other
#' operator finds, and the control's means `shuffled_share_enriched` and `shuffled_terms`. The table
#' "terms" lists the enriched pairs, and "overlap" the Jaccard index of the terms.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param geneSets As in `enrich()`. The paper's background is "annotated".
#' @param keys The results to compare; by default all. Each is named by its operator, or by its key
#'   if two have the same operator.
#' @param fdr The adjusted p-value up to which a term is enriched.
#' @param minSize As in `enrich()`. The paper's background is "annotated".
#' @param maxSize As in `enrich()`. The paper's background is "annotated".
#' @param background As in `enrich()`. The paper's background is "annotated".
#' @param geneSymbols As in `enrich()`. The paper's background is "annotated".
#' @param nPermutations The control: this many times, every gene hands all its annotations to
#'   another.
#' @param rng The seed. R's own random state is neither used nor changed.
#' @param keyAdded The key of the result.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @return `x` with the result added. A dense network, and any matrix of an object that is not a
#'   `SingleCellExperiment`, is kept in `metadata()` or `Misc()`; see [genewire-package].
#' @examples
#' sce <- randomGraph("npso", nNodes = 80, density = 0.1, nCommunities = 3)
#' sce <- graphletNetwork(sce, graphlet = 2)
#' sce <- graphletDegrees(sce)
#' head(getGraphletDegrees(sce))
#' sce <- spectralEmbedding(sce, operator = 1)
#' sce <- spectralClustering(sce, nClusters = 3)
#' sce <- compareClusterings(sce, geneSets = "community", nPermutations = 20)
#' SummarizedExperiment::rowData(sce)$heat <- seq_len(nrow(sce)) <= 10
#' sce <- diffusion(sce, score = "heat")
#' sce <- compareDiffusions(sce, known = rownames(sce)[5:20], nTop = 10)
#' plotSpectralEmbedding(sce, color = "community")
#' plotOperatorSummary(sce)
#' plotOperatorOverlap(sce)
#' pair <- graphletDistance(list(a = getNetwork(sce), b = getNetwork(randomGraph("er", 80, 0.1))))
#' plotGraphletCorrelations(pair, group = "a")
#' @export
compareClusterings <- function(x, geneSets, keys = NULL, fdr = 0.05, minSize = 5, maxSize = 1500,
                               background = "tested", geneSymbols = NULL, nPermutations = 100,
                               rng = 0, keyAdded = "compare_clusterings", mod = NULL) {
  .cross("tl.compare_clusterings")
}

#' Score each operator's diffusion against known genes (Windels et al. 2019, Fig. 6)
#'
#' `getTable()` returns, by `group` and `operator`: the areas `pr_auc` and `roc_auc`, the same
#' before diffusion as `initial_pr_auc` and `initial_roc_auc`, and `known_in_top`. The table
#' "overlap" holds the Jaccard index of the operators' best genes.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param known The genes that should rank high: their names, a Boolean `rowData` column or a
#'   Boolean array. Without them, only the overlap is measured.
#' @param keys As in `compareClusterings()`.
#' @param nTop How many of the best genes are compared between operators.
#' @param geneSymbols As in `compareClusterings()`.
#' @param keyAdded As in `compareClusterings()`.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @return `x` with the result added. A dense network, and any matrix of an object that is not a
#'   `SingleCellExperiment`, is kept in `metadata()` or `Misc()`; see [genewire-package].
#' @examples
#' \donttest{
#' sce <- randomGraph("npso", nNodes = 80, density = 0.1, nCommunities = 3)
#' sce <- graphletNetwork(sce, graphlet = 2)
#' sce <- graphletDegrees(sce)
#' head(getGraphletDegrees(sce))
#' sce <- spectralEmbedding(sce, operator = 1)
#' sce <- spectralClustering(sce, nClusters = 3)
#' sce <- compareClusterings(sce, geneSets = "community", nPermutations = 20)
#' SummarizedExperiment::rowData(sce)$heat <- seq_len(nrow(sce)) <= 10
#' sce <- diffusion(sce, score = "heat")
#' sce <- compareDiffusions(sce, known = rownames(sce)[5:20], nTop = 10)
#' plotSpectralEmbedding(sce, color = "community")
#' plotOperatorSummary(sce)
#' plotOperatorOverlap(sce)
#' pair <- graphletDistance(list(a = getNetwork(sce), b = getNetwork(randomGraph("er", 80, 0.1))))
#' plotGraphletCorrelations(pair, group = "a")
#' }
#' @export
compareDiffusions <- function(x, known = NULL, keys = NULL, nTop = 100, geneSymbols = NULL,
                              keyAdded = "compare_diffusions", mod = NULL) {
  .cross("tl.compare_diffusions")
}
