plain <- SummarizedExperiment(assays(cells), colData = colData(cells))

asSeurat <- function(x) {
  skip_if_not_installed("SeuratObject")
  sparse <- function(values) Matrix::Matrix(values, sparse = TRUE)
  seurat <- SeuratObject::CreateSeuratObject(
    sparse(counts(x)), meta.data = as.data.frame(colData(x))
  )
  SeuratObject::SetAssayData(seurat, "data", sparse(logcounts(x)))
}

test_that("a network is that of the formula, with results in the usual places", {
  expect_equal(getNetwork(built, "stim"), adjacency(dense[, cells$condition == "stim"]),
               tolerance = 1e-6)
  x <- rewired(transformNetworks(built, top = 10, keyAdded = "top"))
  expect_identical(assays(x), assays(cells))
  expect_identical(rowData(x)[rownames(expected), "rewiring_pval"], expected$pval)
  expect_identical(rowPairNames(x), c("top_ctrl", "top_stim"))
  expect_s4_class(getNetwork(x, "stim", key = "top"), "dgCMatrix")
  expect_identical(metadata(x)$rewiring$params$sample_key, "donor")
  expect_length(rowPairNames(coexpression(x, power = 1, keyAdded = "top")), 0)
})

test_that("what is written directly is what SingleCellExperiment's own functions write", {
  weights <- Matrix::sparseMatrix(c(3, 1, 1, 2), c(1, 3, 2, 2), x = c(5, -1, 2, 0), dims = c(3, 3))
  points <- cbind(a = 1:3 / 2)
  names <- list(c("A", "B", "C"), c("x", "y", "z"))
  layers <- list(counts = matrix(1:9, 3, dimnames = names))
  x <- genewire:::.newExperiment(layers, names)
  wanted <- SingleCellExperiment(layers)
  changes <- list(varp = list(w = weights), obsp = list(w = as.matrix(weights)),
                  obsm = list(X_pca = points), var = list(m = points, n = 3:1, absent = NULL))
  x <- genewire:::.writeExperiment(x, changes)
  rowPair(wanted, "w") <- colPair(wanted, "w") <- weights
  reducedDims(wanted) <- list(PCA = points)
  rowData(wanted)$m <- points
  rowData(wanted)$n <- 3:1
  expect_true(methods::validObject(x))
  for (part in c(rowPairs, colPairs, reducedDims, altExps, rowData, colData, objectVersion)) {
    expect_equal(part(x[3:2, -1]), part(wanted[3:2, -1]))
  }
  view <- genewire:::.view(wanted, NULL)
  expect_identical(view$fetch("varp", "w"), Matrix::drop0(weights))
  expect_identical(view$obsm$X_pca, points)
})

test_that("a result that a call does not read stays in R", {
  x <- rewired(built)
  # Neither of these can cross.
  metadata(x)$network$matrices[[1]][] <- "text"
  metadata(x)$network$tables$groups <- matrix("text")
  expect_identical(ranked(x), expected)
  expect_identical(getNetwork(coexpression(x, "condition", power = 2), "ctrl"),
                   getNetwork(built, "ctrl"))
  expect_error(getNetwork(x, "ctrl"), "must hold numbers")
})

test_that("a result's matrix can be named by itself", {
  x <- transformNetworks(coexpression(plain, "condition", power = 2), top = 10, keyAdded = "top")
  expect_identical(getNetwork(x, key = "top_stim"), getNetwork(x, "stim", key = "top"))
})

test_that("every kind of input gives the same ranking", {
  expect_identical(ranked(rewired(plain)), expected)
  donors <- rev(stats::setNames(cells$donor, colnames(cells)))
  bare <- rewiring(as.matrix(counts(cells)), cells$condition, donors, nPermutations = 31)
  expect_identical(ranked(bare), expected)
  parent <- SingleCellExperiment(list(counts = counts(cells)[1:2, ]), colData = colData(cells))
  altExp(parent, "rna") <- SummarizedExperiment(list(counts = counts(cells)))
  expect_identical(ranked(rewired(parent, mod = "rna"), mod = "rna"), expected)
  halves <- list(ctrl = dense[, cells$condition == "ctrl"],
                 stim = dense[60:1, cells$condition == "stim"])
  expect_equal(getNetwork(coexpression(halves, power = 2), "stim"), getNetwork(built, "stim"))
})

test_that("results follow a subset and a reordering of the genes", {
  kept <- c(40:11, 55)
  for (x in list(built, coexpression(plain, "condition", power = 2))) {
    x <- transformNetworks(x, top = 30, keyAdded = "top")
    for (key in c("network", "top")) {
      expect_equal(getNetwork(x[kept, ], "ctrl", key = key),
                   getNetwork(x, "ctrl", key = key)[kept, kept])
    }
  }
  rownames(x)[1] <- "renamed"
  refused(getNetwork(x, "ctrl"), "Run the tool again")
})

test_that("after cbind(), differing results are refused until they are replaced", {
  first <- seq_len(ncol(cells)) %% 2 == 0
  build <- function(x) coexpression(x, "condition", power = 2)
  join <- SummarizedExperiment::cbind
  x <- join(build(cells[, first]), coexpression(cells[, !first], "condition", power = 3))
  refused(degreeDifference(x), "several different results called 'network'.*coexpression\\(\\)")
  x <- build(x)
  expect_identical(sum(names(metadata(x)) == "network"), 1L)
  wanted <- adjacency(dense[, cells$condition == "stim"])
  for (joined in list(x, join(built[, first], built[, !first]))) {
    expect_equal(getNetwork(joined, "stim"), wanted, tolerance = 1e-6)
  }
})

test_that("merged Seurat objects keep no result of their parts", {
  x <- asSeurat(cells)
  first <- seq_len(ncol(x)) %% 2 == 0
  parts <- lapply(list(first, !first), function(kept) coexpression(x[, kept], power = 2))
  refused(getNetwork(merge(parts[[1]], parts[[2]])), "no result 'network'")
})

test_that("matrices of cells are reduced dimensions, which follow a subset and a rerun", {
  x <- cells[, 1:8]
  ring <- Matrix::sparseMatrix(1:8, c(2:8, 1), x = c(0, rep(1, 7)))
  colPair(x, "path") <- Matrix::drop0(ring + Matrix::t(ring))
  x <- graphletDegrees(x, network = "path")
  expect_equal(unname(reducedDim(x, "graphlet_degrees_orbits")[, 1]), c(1, 1, rep(2, 6)))
  expect_equal(getGraphletDegrees(x[, 3:1]), getGraphletDegrees(x)[3:1, ])
  x <- spectralEmbedding(x, network = "path", keyAdded = "graphlet_degrees")
  expect_identical(reducedDimNames(x), "graphlet_degrees_coordinates")
})

test_that("a stored network has a skeleton, without expression being read", {
  weights <- getNetwork(built, "stim")
  skeleton <- function(x) {
    getSkeleton(skeletons(x, network = "network", density = 0.1), "all", "stim")
  }
  expect_equal(skeleton(built), skeleton(list(stim = weights)))
})

test_that("a Seurat object holds results, through a file and a subset", {
  x <- throughFile(rewired(coexpression(asSeurat(cells), "condition", power = 2)))
  expect_true(methods::validObject(x))
  expect_identical(ranked(x), expected)
  expect_identical(x[["RNA"]][[]][rownames(expected), "rewiring_pval"], expected$pval)
  expect_identical(SeuratObject::Misc(x, "rewiring")$tool, "tl.rewiring")
  kept <- rownames(x)[11:40]
  part <- subset(x, features = kept)
  expect_equal(getNetwork(part, "stim"), getNetwork(built, "stim")[kept, kept])
  expect_identical(ranked(part)[kept, "score"], expected[kept, "score"])

  x[["other"]] <- SeuratObject::CreateAssayObject(counts(cells)[1:30, ])
  refused(ranked(x, mod = "other"), "no result 'rewiring'")
  refused(rewired(x, mod = "other"), "keyAdded")
})

test_that("metacells of a Seurat object are one, and chain", {
  chain <- function(x) {
    metacells(x, "condition", k = 10, maxShared = 2) |>
      coexpression("condition", power = 2) |>
      graphletDegrees(network = "connectivities")
  }
  x <- chain(asSeurat(cells))
  same <- chain(cells)
  expect_s4_class(x, "Seurat")
  expect_equal(getNetwork(x, "stim"), getNetwork(same, "stim"))
  expect_equal(getGraphletDegrees(x), getGraphletDegrees(same))
  refused(rewiring(x, "condition", sampleKey = NULL), "share cells.*sampleKey=NULL")
})

test_that("split layers of Seurat 5 are refused, not read in part", {
  x <- asSeurat(cells)
  skip_if_not(inherits(x[["RNA"]], "StdAssay"))
  x[["RNA"]] <- split(x[["RNA"]], x$condition)
  refused(rewired(x), "JoinLayers")
  expect_identical(ranked(rewired(SeuratObject::JoinLayers(x))), expected)
})

test_that("matrices and graphs are aligned by name", {
  skip_if_not_installed("igraph")
  a <- adjacency(dense[, 1:50])
  b <- adjacency(dense[, 51:100])
  change <- abs(rowSums(a) - rowSums(b))
  shuffled <- b[60:1, 60:1]
  graph <- function(weights) igraph::graph_from_adjacency_matrix(weights, "upper", weighted = TRUE)
  for (form in c(identity, function(m) Matrix::Matrix(m, sparse = TRUE), graph)) {
    x <- degreeDifference(list(a = form(a), b = form(shuffled)))
    expect_equal(ranked(x, "degree_difference")[names(change), "score"], unname(change))
  }
  arrows <- igraph::make_graph(c("A", "B", "B", "C"), isolates = "D")
  x <- transform(arrows, binarize = TRUE)
  expect_identical(getNetwork(x, as = "edges")$target, c("B", "C"))
  expect_true(igraph::isomorphic(getNetwork(x, as = "igraph"), arrows))
})

test_that("a large sparse matrix is never made dense", {
  n <- 1e5
  ring <- Matrix::sparseMatrix(1:n, c(2:n, 1), x = as.double(1:n))
  ring <- ring + Matrix::t(ring)
  found <- getNetwork(fromNetworks(list(ring = ring)))
  expect_identical(`dimnames<-`(found, list(NULL, NULL)), ring)
})

test_that("transform still serves data frames", {
  step <- 10
  expect_identical(transform(data.frame(y = 1), x = y + step), data.frame(y = 1, x = 11))
})

test_that("plots are drawn or written", {
  x <- rewired(cells)
  path <- plotRanking(x, file = tempfile(fileext = ".pdf"))
  expect_identical(readChar(path, 4), "%PDF")
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  expect_gt(length(unique(as.vector(plotQq(x)$raster))), 10)
})
