# Generated from genewire.datasets._examples by tools/write_verbs.py: do not edit.

#' Return human Gene Ontology biological processes of 50 to 500 genes, by gene symbol
#'
#' The release is that of 2022-07-01 (Gene Ontology Consortium, CC BY 4.0), from Bioconductor's
#' GO.db and org.Hs.eg.db 3.16, without electronic annotations. Use a current one for a study.
#'
#' @return A named list of gene symbols.
#' @examples
#' pbmc()
#' length(geneOntology())
#' @export
geneOntology <- function() {
  .cross("datasets.gene_ontology")
}

#' Return 271 human myoblasts and 1,000 genes, at four times during differentiation
#'
#' The data are those of Trapnell et al. 2014, from Bioconductor's HSMMSingleCell.
#'
#' @return log(1 + FPKM) in the default assay, so `rewiring()` needs `counts=FALSE`. In `colData`:
#'   `hours` since the switch of `medium` ("0", "24", "48", "72", in order), and the authors'
#'   `pseudotime` and `state`.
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
myoblasts <- function() {
  .cross("datasets.myoblasts")
}

#' Return UMI counts of 700 blood cells and 765 variable genes, from one donor
#'
#' They are the subset of 10x Genomics' 68k PBMC (Zheng et al. 2017) that scanpy bundles. For two
#' groups, compare "Dendritic" (240 cells) with "CD14+ Monocyte" (129) in `cell_type`, with
#' `sampleKey=NULL`. With one donor, a result describes these cells and not a population.
#'
#' @return Counts in the default assay. In `colData`: the authors' `cell_type`, the 10x `library`,
#'   and `total_counts` over all genes, including those left out.
#' @examples
#' \donttest{
#' pbmc()
#' length(geneOntology())
#' }
#' @export
pbmc <- function() {
  .cross("datasets.pbmc")
}
