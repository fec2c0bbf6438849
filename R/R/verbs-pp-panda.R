# Generated from genewire.pp._panda by tools/write_verbs.py: do not edit.

#' Infer one TF x gene network for each group, by PANDA (Glass et al. 2013)
#'
#' Writes each matrix W, transposed, to `metadata["{key_added}_{group}"]`. `getNetwork()` and the
#' rankers see the projection `W'W`, and `getNetwork(...).bipartite()` is W. The overlap with the
#' prior is in `metadata[keyAdded]["info"]`, and the steps taken are in `getTable()`.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param groupby As in `coexpression()`.
#' @param motif The prior: an edge file, or a frame of `source` (TF), `target` (gene) and optionally
#'   `weight`, such as a decoupler network. Its TFs need not be measured.
#' @param ppi Undirected interactions between TFs, in the same forms.
#' @param genes "measured" keeps genes that have no motif. "shared" leaves them out.
#' @param alpha The share of the update taken at each step.
#' @param tolerance The mean change of the weights at which to stop.
#' @param maxSteps The number of steps after which a failure to converge is an error.
#' @param dtype The precision of the computation and of the result.
#' @param groups As in `coexpression()`.
#' @param layer The assay or Seurat layer to read. The default is "counts" where counts are needed,
#'   otherwise "logcounts" (for Seurat, "data"). An experiment without it gives its first assay.
#' @param maskVar As in `coexpression()`.
#' @param geneSymbols A `rowData` column to match with the prior's targets, instead of the genes'
#'   names.
#' @param keyAdded As in `coexpression()`.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @return `x` with the result added. A dense network, and any matrix of an object that is not a
#'   `SingleCellExperiment`, is kept in `metadata()` or `Misc()`; see [genewire-package].
#' @examples
#' sce <- myoblasts()[1:40, ]
#' motif <- data.frame(source = paste0("TF", 1:4), target = rownames(sce), weight = 1)
#' sce <- panda(sce, groupby = "medium", motif = motif)
#' getNetwork(sce, "GM", as = "sources")[, 1:3]
#' @export
panda <- function(x, groupby = NULL, motif, ppi = NULL, genes = "measured", alpha = 0.1,
                  tolerance = 0.001, maxSteps = 200, dtype = "float32", groups = NULL, layer = NULL,
                  maskVar = NULL, geneSymbols = NULL, keyAdded = "network", mod = NULL) {
  .cross("pp.panda")
}
