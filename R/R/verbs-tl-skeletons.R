# Generated from genewire.tl._skeletons by tools/write_verbs.py: do not edit.

#' Make one gene set's skeletons a network set, for any ranker or for export
#'
#' Writes each skeleton to `rowPairs["{key_added}_{group}"]`; read it with `getNetwork()`.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param geneSet The gene set. Needed only if there are several.
#' @param key The key of the skeletons.
#' @param density The share of pairs to keep in every group. The default is the mean of the groups'
#'   densities, since a ranker would read a difference in density as rewiring.
#' @param keyAdded The key of the network set, to pass on as `network=`.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @return `x` with the result added. A dense network, and any matrix of an object that is not a
#'   `SingleCellExperiment`, is kept in `metadata()` or `Misc()`; see [genewire-package].
#' @examples
#' \donttest{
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
#' }
#' @export
skeletonNetwork <- function(x, geneSet = NULL, key = "skeletons", density = NULL,
                            keyAdded = "skeleton_network", mod = NULL) {
  .cross("tl.skeleton_network")
}

#' Reduce each gene set's network to a sparse, connected skeleton (Duvall and Braun)
#'
#' The edge of least weight x effective resistance is removed, again and again, so a weak edge that
#' joins two modules outlasts a stronger one inside a module.
#'
#' Writes every edge's weight and place in the order to `metadata[keyAdded]`. `getSkeleton()` reads
#' a skeleton at any density. `getTable()` gives each one's size and what decided it (`stop`).
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param geneSets A GMT path, a named list, a frame of `source` and `target`, or a `rowData`
#'   column. NULL makes one set, "all", of every gene. A set may have 2,000 genes, or 5,000 if not
#'   "greedy".
#' @param groupby The `colData` column of conditions. NULL makes one group, "all".
#' @param density The share of pairs to keep, instead of `stop`.
#' @param method The weight: absolute correlation, or mutual information in equally filled bins.
#' @param stop "elbow" is the paper's rule: the bend in the median error of predicting each gene
#'   from its neighbours. With no more samples than genes it reflects only the number of samples.
#'   "auto" ignores it there, fits it more steadily elsewhere, and never keeps more edges than there
#'   are pairs that outweigh shuffled data, beyond a tree.
#' @param sparsifier "greedy" is described above. "sampling" draws edges in proportion to that same
#'   product (Spielman and Srivastava), and "threshold" keeps the heaviest. Both may disconnect
#'   genes.
#' @param network The key of a network set, or of a matrix in `rowPairs` or `colPairs`, whose
#'   absolute weights are used instead of expression. It needs `density`.
#' @param groups The groups to use, in order. The default is all.
#' @param minSize Sets with fewer or more of the genes at hand are left out.
#' @param maxSize Sets with fewer or more of the genes at hand are left out.
#' @param layer The assay or Seurat layer to read. The default is "counts" where counts are needed,
#'   otherwise "logcounts" (for Seurat, "data"). An experiment without it gives its first assay.
#' @param maskVar The genes to use: a Boolean `rowData` column, a Boolean array or names.
#' @param geneSymbols A `rowData` column to match `geneSets` on, instead of the genes' names.
#' @param nJobs How many skeletons are made at once. NULL is all cores.
#' @param rng The seed. R's own random state is neither used nor changed.
#' @param keyAdded The key of the result.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @return `x` with the result added. A dense network, and any matrix of an object that is not a
#'   `SingleCellExperiment`, is kept in `metadata()` or `Misc()`; see [genewire-package].
#' @examples
#' \donttest{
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
#' }
#' @export
skeletons <- function(x, geneSets = NULL, groupby = NULL, density = NULL, method = "pearson",
                      stop = "auto", sparsifier = "greedy", network = NULL, groups = NULL,
                      minSize = 5, maxSize = NULL, layer = NULL, maskVar = NULL, geneSymbols = NULL,
                      nJobs = NULL, rng = 0, keyAdded = "skeletons", mod = NULL) {
  .cross("tl.skeletons")
}
