# Generated from genewire.pp._coexpression by tools/write_verbs.py: do not edit.

#' Build one co-expression network for each group, as in WGCNA (Langfelder and Horvath 2008)
#'
#' Writes each network to `rowPairs["{key_added}_{group}"]`, or its factor to `metadata` if that is
#' smaller; read it with `getNetwork()`. The diagonal is zero. A gene that is constant in a group
#' has no edges there and is flagged in `rowData`. The power is in `metadata[keyAdded]["params"]`.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param groupby The `colData` column of conditions. NULL builds one network, for the group "all".
#' @param method The correlation, r.
#' @param kind The weight: "unsigned" is `|r|^power`, "signed" `((1 + r)/2)^power`, "signed_hybrid"
#'   `max(r, 0)^power`, and "correlation" is r with its sign.
#' @param power NULL picks one for all groups, as `softThreshold()` does, or 1 for "correlation".
#' @param tom Replace the weights by topological overlap. "signed" lets paths of opposite sign
#'   cancel in an unsigned network, as WGCNA's `blockwiseModules` does.
#' @param tomDenominator Whether overlap is measured against the smaller or the mean of two genes'
#'   degrees.
#' @param groups The groups to use, in order. The default is all, in category order.
#' @param layer The assay or Seurat layer to read. The default is "counts" where counts are needed,
#'   otherwise "logcounts" (for Seurat, "data"). An experiment without it gives its first assay.
#' @param maskVar The genes to use: a Boolean `rowData` column, a Boolean array or names.
#' @param backend "r" has R's WGCNA do the computing, on whole genes x genes matrices.
#' @param keyAdded The key of the network set.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @return `x` with the result added. A dense network, and any matrix of an object that is not a
#'   `SingleCellExperiment`, is kept in `metadata()` or `Misc()`; see [genewire-package].
#' @examples
#' sce <- myoblasts()[1:150, ]
#' sce <- softThreshold(sce, groupby = "medium")
#' sce <- coexpression(sce, groupby = "medium", power = 4)
#' sce <- modules(sce, minSize = 10)
#' head(getModules(sce))
#' head(getEigengenes(sce))
#' getGeneAdata(sce)
#' plotSoftThreshold(sce)
#' plotDendrogram(sce)
#' @export
coexpression <- function(x, groupby = NULL, method = "pearson", kind = "unsigned", power = NULL,
                         tom = FALSE, tomDenominator = "min", groups = NULL, layer = NULL,
                         maskVar = NULL, backend = "native", keyAdded = "network", mod = NULL) {
  .cross("pp.coexpression")
}

#' Find the lowest power at which every group's network is scale-free (Zhang and Horvath 2005)
#'
#' If no power fits, the choice follows the size of the smallest group: 9 below 20 observations, 8
#' up to 30, 7 up to 40 and 6 above, doubled for signed networks.
#'
#' Writes the power to `metadata[keyAdded]["params"]["power"]`. `getTable()` gives the fit and the
#' connectivity for each group and power, with the power `chosen` marked.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param groupby As in `coexpression()`.
#' @param method As in `coexpression()`.
#' @param kind As in `coexpression()`.
#' @param powers The whole powers to try.
#' @param minFit The R squared to exceed. The slope must also be negative.
#' @param groups As in `coexpression()`.
#' @param layer The assay or Seurat layer to read. The default is "counts" where counts are needed,
#'   otherwise "logcounts" (for Seurat, "data"). An experiment without it gives its first assay.
#' @param maskVar As in `coexpression()`.
#' @param backend As in `coexpression()`.
#' @param keyAdded The key of the result.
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
softThreshold <- function(x, groupby = NULL, method = "pearson", kind = "unsigned", powers = c(1, 2,
                          3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 18, 20), minFit = 0.85,
                          groups = NULL, layer = NULL, maskVar = NULL, backend = "native",
                          keyAdded = "soft_threshold", mod = NULL) {
  .cross("pp.soft_threshold")
}
