# Generated from genewire.pl._skeletons by tools/write_verbs.py: do not edit.

#' Plot kept and removed edges by their weight and their resistance before any removal
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param geneSet As in `plotSkeletonError()`.
#' @param group As in `plotSkeletonError()`.
#' @param key As in `plotSkeletonError()`.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @param file A file to write, such as a PDF, SVG or PNG, instead of drawing on the current device.
#' @return The picture as a grid grob, or the name of the file, invisibly.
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
plotSkeletonEdges <- function(x, geneSet = NULL, group = NULL, key = "skeletons", mod = NULL,
                              file = NULL) {
  .cross("pl.skeleton_edges")
}

#' Plot the error of predicting genes from their neighbours, with its elbow and the stop
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param geneSet Which skeleton. Each is needed only if there are several.
#' @param group Which skeleton. Each is needed only if there are several.
#' @param key The key of the skeletons.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @param file A file to write, such as a PDF, SVG or PNG, instead of drawing on the current device.
#' @return The picture as a grid grob, or the name of the file, invisibly.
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
plotSkeletonError <- function(x, geneSet = NULL, group = NULL, key = "skeletons", mod = NULL,
                              file = NULL) {
  .cross("pl.skeleton_error")
}

#' Plot the spectral gap as edges are removed, beside that of thresholding. 0 is disconnected
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param geneSet As in `plotSkeletonError()`.
#' @param group As in `plotSkeletonError()`.
#' @param key As in `plotSkeletonError()`.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @param file A file to write, such as a PDF, SVG or PNG, instead of drawing on the current device.
#' @return The picture as a grid grob, or the name of the file, invisibly.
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
plotSkeletonGap <- function(x, geneSet = NULL, group = NULL, key = "skeletons", mod = NULL,
                            file = NULL) {
  .cross("pl.skeleton_gap")
}

#' Draw a gene set's skeletons side by side on one layout, with changed edges marked
#'
#' Later panels mark the edges that the first lacks. The first marks those that a later one lacks.
#' Single edges change by chance too: `compareSkeletons()` tests the set as a whole.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param geneSet As in `plotSkeletonError()`.
#' @param groups The groups to draw, in order. The default is all.
#' @param density The share of pairs to draw in every panel. The default is the mean of the groups'
#'   own.
#' @param labels Name the genes. By default they are named if there are at most 40.
#' @param geneSymbols A `rowData` column of names to show.
#' @param key As in `plotSkeletonError()`.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @param file A file to write, such as a PDF, SVG or PNG, instead of drawing on the current device.
#' @return The picture as a grid grob, or the name of the file, invisibly.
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
plotSkeletons <- function(x, geneSet = NULL, groups = NULL, density = NULL, labels = NULL,
                          geneSymbols = NULL, key = "skeletons", mod = NULL, file = NULL) {
  .cross("pl.skeletons")
}
