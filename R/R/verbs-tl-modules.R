# Generated from genewire.tl._modules by tools/write_verbs.py: do not edit.

#' Find modules, eigengenes and hub genes, as in WGCNA (Langfelder and Horvath 2008)
#'
#' Genes are clustered by average linkage on 1 - topological overlap, and the tree is cut by the
#' dynamic hybrid method. For a network straight from `coexpression()`, modules are then trimmed and
#' merged by their eigengenes, and dropped if they are no tighter than chance allows. The defaults
#' are those of WGCNA's `blockwiseModules`, which lacks that last step.
#'
#' Writes the consensus modules, or the only group's, to `rowData[keyAdded]`, and each of several
#' groups' to `rowData["{key_added}_module_{group}"]`. Either serves as `gene_sets`. Modules are
#' "M1", "M2", ... by falling size, or "unassigned". Read the rest with `getModules()`,
#' `getEigengenes()` and `getTable()`.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param network The key of the network set: undirected, with weights from -1 to 1. Its topological
#'   overlap is taken unless it comes straight from `coexpression(tom=...)`.
#' @param consensus With several groups, TRUE finds the modules that all share, FALSE each group's
#'   own, and NULL both.
#' @param minSize The smallest module, at most half of the genes.
#' @param deepSplit From 0 to 4. Higher values give more, smaller modules.
#' @param cutHeight The greatest height at which genes may join.
#' @param pam Whether loose genes may join the nearest module of their branch.
#' @param minKme The correlation with its eigengene that a gene needs to stay in a module.
#' @param mergeHeight Modules merge if their eigengenes correlate above 1 minus this.
#' @param nHubs The number of hub genes in each module.
#' @param backend "r" has WGCNA's `blockwiseModules` find a group's modules. For a consensus, or a
#'   network without expression, R takes the overlap and cuts the tree.
#' @param keyAdded As in `coexpression()`.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @return `x` with the result added. A dense network, and any matrix of an object that is not a
#'   `SingleCellExperiment`, is kept in `metadata()` or `Misc()`; see [genewire-package].
#' @examples
#' \donttest{
#' sce <- myoblasts()[1:150, ]
#' sce <- softThreshold(sce, groupby = "medium")
#' sce <- coexpression(sce, groupby = "medium", power = 4)
#' sce <- modules(sce, minSize = 10)
#' head(getModules(sce))
#' head(getEigengenes(sce))
#' getGeneAdata(sce)
#' plotSoftThreshold(sce)
#' plotDendrogram(sce)
#' }
#' @export
modules <- function(x, network = "network", consensus = NULL, minSize = 20, deepSplit = 2,
                    cutHeight = 0.995, pam = TRUE, minKme = 0.3, mergeHeight = 0.15, nHubs = 10,
                    backend = "native", keyAdded = "modules", mod = NULL) {
  .cross("tl.modules")
}
