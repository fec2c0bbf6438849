suppressPackageStartupMessages(library(SingleCellExperiment))

cells <- simulateCounts(nGenes = 60, nDonors = 6, nCells = 30, nModules = 3, nRewired = 6,
                        nShifted = 6)
logcounts(cells) <- log1p(counts(cells) / rep(Matrix::colSums(counts(cells)) / 100, each = 60))
dense <- as.matrix(logcounts(cells))
built <- coexpression(cells, "condition", power = 2)

rewired <- function(x, ...) rewiring(x, "condition", "donor", nPermutations = 31, ...)
ranked <- function(x, key = "rewiring", ...) getRanking(x, key, ...)
expected <- ranked(rewired(cells))

refused <- function(code, pattern) expect_error(code, pattern, class = "genewireInputError")

throughFile <- function(x) {
  path <- tempfile()
  on.exit(unlink(path))
  saveRDS(x, path, compress = FALSE)
  readRDS(path)
}

# The unsigned network at power 2, by the plain formula.
adjacency <- function(values) {
  weights <- stats::cor(t(values))^2
  diag(weights) <- 0
  weights
}
