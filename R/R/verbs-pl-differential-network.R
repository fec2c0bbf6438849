# Generated from genewire.pl._differential_network by tools/write_verbs.py: do not edit.

#' Draw the edges of chosen genes that changed most (Mandros et al. 2024, Fig. 6a)
#'
#' An edge's colour tells on which side it is stronger, and its width by how much. A node's size is
#' the change of its degree in the whole network.
#'
#' @param x A `SingleCellExperiment`, `SummarizedExperiment` or `Seurat` object. Tools also take a
#'   matrix, an igraph graph or a list of either; see [genewire-package].
#' @param genes As in `getDifferentialNetwork()`.
#' @param network As in `getDifferentialNetwork()`.
#' @param group As in `getDifferentialNetwork()`.
#' @param reference As in `getDifferentialNetwork()`.
#' @param nEdges How many edges to draw, up to 2,000.
#' @param nLabels How many other genes to name besides the chosen ones, by their largest change.
#' @param color The key of a ranking with `padj` for the same comparison, such as "deseq2". Nodes go
#'   from yellow at `fdr` to red at 0. They are white if not significant, and grey without `padj`.
#' @param comparison Which comparison of `color`, such as "B: stim vs ctrl", if it was tested within
#'   cell types.
#' @param fdr A `padj` below this is coloured.
#' @param geneSymbols As in `plotRanking()`.
#' @param mod The Seurat assay, or the alternative experiment, to use instead of the main one.
#' @param file A file to write, such as a PDF, SVG or PNG, instead of drawing on the current device.
#' @return The picture as a grid grob, or the name of the file, invisibly.
#' @examples
#' \donttest{
#' sce <- coexpression(myoblasts()[1:100, ], groupby = "medium", power = 2)
#' sce <- node2vec2rank(sce)
#' best <- rownames(getRanking(sce, "node2vec2rank"))[1:2]
#' head(getDifferentialNetwork(sce, best))
#' getJointEmbedding(sce, "GM")[best, 1:3]
#' plotJointEmbedding(sce)
#' plotScree(sce)
#' plotDifferentialNetwork(sce, best)
#' plotPseudotime(sce, "pseudotime", nGenes = 5)
#' }
#' @export
plotDifferentialNetwork <- function(x, genes, network = "network", group = NULL, reference = NULL,
                                    nEdges = 100, nLabels = 25, color = NULL, comparison = NULL,
                                    fdr = 0.1, geneSymbols = NULL, mod = NULL, file = NULL) {
  .cross("pl.differential_network")
}
