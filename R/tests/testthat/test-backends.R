test_that("WGCNA and DESeq2 run in this session, without rpy2", {
  skip_if_not_installed("WGCNA")
  skip_if_not_installed("DESeq2")
  withr::local_seed(1)
  state <- .Random.seed
  change <- function(backend) {
    x <- suppressWarnings(deseq2(cells, "condition", "donor", backend = backend))
    ranked(x, "deseq2")[rownames(x), "log2_fold_change"]
  }
  expect_gt(stats::cor(change("r"), change("native")), 0.999)
  x <- coexpression(cells, "condition", power = 2, backend = "r")
  expect_equal(getNetwork(x, "stim"), getNetwork(built, "stim"), tolerance = 1e-6)
  expect_true(all(c("WGCNA", "DESeq2") %in% loadedNamespaces()))
  expect_false(reticulate::py_eval("'rpy2' in __import__('sys').modules"))
  expect_identical(.Random.seed, state)
})
