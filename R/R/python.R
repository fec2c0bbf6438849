#' genewire: find genes that are wired differently between conditions
#'
#' Start with [rewiring()] and [getRanking()], or `vignette("genewire")`. The work is done by the
#' Python package of the same name, which [installGenewire()] sets up.
#'
#' @section Objects:
#' A tool returns its input with the result added. Values for each gene go to `rowData()`, sparse
#' networks to `rowPairs()`, and all else to `metadata()`; on a graph of cells, to `colData()`,
#' `colPairs()` and, for embeddings, `reducedDims()`. A Seurat object keeps columns in its feature
#' or cell metadata, and the rest in `Misc()`. Matrices, graphs and lists of them become a
#' `SingleCellExperiment`. With a matrix of genes x samples, `groupby`, `sampleKey` and the like
#' are vectors with one value for each column.
#'
#' @section Conditions:
#' Input that cannot be used is an error of class `genewireInputError`. Warnings have the class
#' `genewireWarning`.
#' @keywords internal
"_PACKAGE"

#' Install the Python side
#'
#' Makes the virtual environment `r-genewire`, where reticulate finds it in later sessions. To use
#' a Python that has genewire already, set `RETICULATE_PYTHON` to it instead.
#'
#' @param source What pip should install: the folder of a genewire checkout, a wheel, or a
#'   `git+https://` address.
#' @param python The Python, 3.11 or later, to make the environment from. The default is the newest
#'   one that reticulate finds.
#' @return The environment's Python, invisibly.
#' @examples
#' \dontrun{
#' installGenewire("~/genewire")
#' }
#' @export
installGenewire <- function(source, python = NULL) {
  if (file.exists(source)) source <- normalizePath(source)
  if (!reticulate::virtualenv_exists("r-genewire")) {
    python <- python %||% reticulate::virtualenv_starter(">=3.11")
    if (is.null(python)) .refuse("Found no Python 3.11 or later. Run reticulate::install_python().")
    reticulate::virtualenv_create("r-genewire", python, packages = FALSE)
  }
  python <- reticulate::virtualenv_python("r-genewire")
  if (system2(python, c("-m", "pip", "install", "--upgrade", shQuote(source))) != 0) {
    .refuse("pip could not install ", .listed(source), ". Its output above says why.")
  }
  invisible(python)
}

.session <- new.env()

.python <- function() {
  if (is.null(.session$module)) {
    # The first import is what makes reticulate look for the environment r-genewire.
    package <- tryCatch(reticulate::import("genewire"), error = function(error) {
      .refuse(
        "The Python package genewire did not load. Run installGenewire(), or set ",
        "RETICULATE_PYTHON to a Python that has it, and restart R.\n", conditionMessage(error)
      )
    })
    version <- unname(getNamespaceVersion("genewire"))
    if (package$`__version__` != version) {
      .refuse(
        "The R package is version ", version, " and the Python package ", package$`__version__`,
        ". Install both from the same source, and restart R."
      )
    }
    .lendSession(reticulate::import("genewire.r"))
    .session$module <- reticulate::import("genewire._from_r.call")
  }
  .session$module
}

# backend = "r" then runs WGCNA, DESeq2 and hydra in this session, without rpy2.
.lendSession <- function(bridge) {
  functions <- new.env(parent = baseenv())
  for (path in bridge$sources()) sys.source(path, functions)
  bridge$set_evaluator(reticulate::r_to_py(functions$evaluate, convert = TRUE))
}
