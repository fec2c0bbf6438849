test_that("whole doubles are integers, and fractions are refused", {
  made <- function(k) metacells(cells, "condition", k = k)
  expect_identical(counts(made(25)), counts(made(25L)))
  refused(made(1.5), "k must be a whole number")
})

test_that("one gene, set member or covariate is a list of one", {
  gene <- rownames(cells)[1]
  edges <- getDifferentialNetwork(built, gene)
  expect_equal(nrow(edges), 59)
  expect_identical(getDifferentialNetwork(built, list(gene)), edges)
  expect_identical(getDifferentialNetwork(built, c(named = gene)), edges)
  sets <- list(one = gene, more = rownames(cells)[2:20])
  expect_setequal(getTable(enrich(rewired(cells), sets, minSize = 1), "enrich")$gene_set,
                  names(sets))
})

test_that("awkward names of genes and conditions are kept", {
  genes <- c("HLA-A", "7SK", "NA", "1-Mar", "007", "\u03b2-actin")
  labels <- c("G2/M", "1", "a b", "M\u00fcller")
  x <- cells
  rownames(x)[1:6] <- genes
  x$phase <- factor(rep_len(iconv(labels, "UTF-8", "latin1"), ncol(x)), c(labels, "unused"))
  x$phase[1:3] <- NA
  expect_warning(x <- coexpression(x, "phase", power = 2), "^3 observations have no 'phase'",
                 class = "genewireWarning")
  x <- throughFile(degreeDifference(x, reference = "G2/M"))
  comparisons <- getComparisons(x, "degree_difference")
  expect_identical(comparisons, paste(labels[-1], "vs G2/M"))
  expect_setequal(rownames(ranked(x, "degree_difference", comparison = comparisons[3])),
                  rownames(x))
  expect_equal(getNetwork(x, 1)[genes, genes],
               adjacency(`rownames<-`(dense[1:6, which(x$phase == "1")], genes)), tolerance = 1e-6)
})

test_that("NA is no label, whatever the column's type", {
  stim <- replace(cells$condition == "stim", 1:2, NA)
  wanted <- adjacency(dense[, which(stim)])
  for (as in c(as.logical, as.integer, as.double, as.character)) {
    expect_warning(x <- coexpression(dense, as(stim), power = 2), "^2 observations")
    expect_equal(getNetwork(x, as(TRUE)), wanted, tolerance = 1e-6)
  }
  counts <- `storage.mode<-`(as.matrix(counts(cells)), "integer")
  counts[1] <- NA
  refused(rewiring(counts, cells$condition, cells$donor), "raw counts")
})

test_that("every storage of counts gives the same ranking", {
  values <- as.matrix(counts(cells))
  sparse <- Matrix::Matrix(values, sparse = TRUE)
  forms <- list(
    `storage.mode<-`(values, "integer"), as(sparse, "TsparseMatrix"), as(sparse, "RsparseMatrix"),
    DelayedArray::DelayedArray(sparse), DelayedArray::DelayedArray(values)
  )
  for (form in forms) {
    counts(cells) <- form
    expect_identical(ranked(rewired(cells)), expected)
  }
})

test_that("unsorted indices and small integers reach R as the same matrix", {
  made <- reticulate::py_run_string(local = TRUE, "
import numpy as np, scipy.sparse
from genewire._from_r.values import pack
packed = pack(scipy.sparse.csc_array((np.int8([7, 100, 100, 3]), [2, 0, 1, 0], [0, 2, 4]), (3, 2)))
")
  found <- genewire:::.unpack(made$packed)
  expect_true(methods::validObject(found))
  expect_identical(as.matrix(found), cbind(c(100, 0, 7), c(3, 100, 0)))
})

test_that("a named mask is aligned by name", {
  mask <- stats::setNames(1:60 <= 20, rownames(cells))
  x <- coexpression(cells, power = 1, maskVar = rev(mask))
  expect_identical(rownames(getNetwork(x)), rownames(cells)[1:20])
  refused(coexpression(cells, maskVar = replace(mask, 1, NA)), "maskVar holds NA")
})

test_that("errors are R conditions, in R's words", {
  expect_error(ranked(cells), "Run rewiring\\(\\) first", class = "genewireMissingError")
  refused(rewiring(cells, "cell_type", "donor"), "no column 'cell_type' in colData")
  refused(rewiring(cells, "condition"), "sampleKey must be given")
  refused(rewiring(cells, "condition", "donor", nPermutations = 1), "^nPermutations must")
  refused(coexpression(cells, layer = "counts"), "logNormCounts")
  refused(coexpression(cells, layer = "spliced"), "holds: 'counts', 'logcounts'")
  refused(coexpression(cells[c(1, 1:9), ]), "duplicates.*make.unique")
  refused(coexpression(t(dense), cells$condition), "genes x samples")
  refused(fromNetworks(list(a = diag(3), a = diag(3))), "repeat 'a'")
  metadata(cells)$network <- "the user's own"
  refused(coexpression(cells, power = 1), "keyAdded")
})

test_that("advice on a list of networks names a function that takes it", {
  arrows <- matrix(c(0, 1, 2, 3, 0, 4, 5, 6, 0), 3)
  both <- list(a = arrows, b = t(arrows))
  refused(edgeDifference(both), "Pass fromNetworks\\(list\\(...\\), directed=TRUE\\) as x")
  expect_equal(unname(getNetwork(fromNetworks(both, directed = TRUE), "a")), arrows)
})

test_that("seeds repeat, and R's random state is left alone", {
  withr::local_seed(1)
  state <- .Random.seed
  expect_identical(ranked(rewired(cells, rng = 0)), expected)
  expect_false(identical(ranked(rewired(cells, rng = 1)), expected))
  expect_identical(.Random.seed, state)
})
