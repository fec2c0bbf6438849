analyse <- function() {
  x <- simulateCounts(60, 6, 30, nModules = 3, nRewired = 6, nShifted = 6)
  counts(x) <- Matrix::Matrix(counts(x), sparse = TRUE)
  logcounts(x) <- log1p(as.matrix(counts(x)))
  genes <- rownames(x)
  sets <- list(first = genes[1:15], second = genes[16:30])
  motif <- data.frame(source = paste0("TF", 0:3), target = genes)
  steps <- abs(outer(1:60, 1:60, "-"))

  meta <- metacells(x, "condition", k = 10, maxShared = 2, rng = 3) |>
    coexpression("condition", power = 2) |>
    graphletDegrees(network = "connectivities")
  x <- rewiring(x, "condition", sampleKey = "donor", nPermutations = 31, rng = 1) |>
    enrich(sets) |>
    deseq2("condition", sampleKey = "donor") |>
    softThreshold("condition", powers = 1:3) |>
    panda("condition", motif = motif, keyAdded = "panda") |>
    coexpression("condition", power = 2) |>
    modules(minSize = 5) |>
    node2vec2rank(dims = c(2, 4)) |>
    degreeDifference(network = "panda") |>
    edgeDifference(reference = "stim") |>
    skeletons(sets, groupby = "condition") |>
    throughFile() |>
    compareSkeletons(sampleKey = "donor", nPermutations = 19) |>
    skeletonNetwork("first") |>
    addNetworks(list(near = exp(-steps), far = exp(-steps / 5)), keyAdded = "own") |>
    transformNetworks(top = 20, binarize = TRUE) |>
    iherd(nRuns = 1, dim = 8) |>
    clusteringDifference() |>
    pagerankDifference(damping = 0.5) |>
    contrastiveDifference(dim = 4) |>
    graphletNetwork(2) |>
    graphletDegrees() |>
    graphletDistance() |>
    spectralEmbedding(operator = 1) |>
    spectralClustering(nClusters = 3) |>
    compareClusterings(sets, nPermutations = 20) |>
    diffusion("node2vec2rank") |>
    compareDiffusions(genes[1:10], nTop = 10) |>
    latentGeometry(dims = 2, nRewired = 1) |>
    radialClusters() |>
    springs() |>
    throughFile()

  returned <- list(
    ranking = getRanking(x, "rewiring"),
    comparisons = getComparisons(x, "rewiring"),
    table = getTable(x, "enrich"),
    network = getNetwork(x, "stim", key = "panda"),
    skeleton = getSkeleton(x, "first", "stim"),
    members = getModules(x),
    eigengenes = getEigengenes(x),
    embedding = getJointEmbedding(x, "ctrl"),
    degrees = getGraphletDegrees(x, "ctrl"),
    edges = getDifferentialNetwork(x, genes[1]),
    turned = colPair(getGeneAdata(x), "connectivities", asSparse = TRUE),
    points = embedDistances(sqrt(steps))$coordinates,
    metacells = t(logcounts(meta)),
    metacell_network = getNetwork(meta, "stim"),
    metacell_degrees = getGraphletDegrees(meta)
  )
  c(
    as.list(rowData(x)), as.list(rowPairs(x, asSparse = TRUE)), returned,
    do.call(c, unname(lapply(metadata(x), `[[`, "matrices"))),
    do.call(c, lapply(metadata(x), `[[`, "tables"))
  )
}

test_that("the analysis uses every pp, tl and get verb", {
  verbs <- reticulate::import("genewire._from_r.words")
  wanted <- vapply(grep("^(pp|tl|get)[.]", verbs$verbs(), value = TRUE), verbs$r_name, "")
  expect_equal(setdiff(wanted, all.names(body(analyse))), character())
})

test_that("all that is stored or returned equals Python's", {
  folder <- tempfile()
  dir.create(folder)
  suppressWarnings(found <- analyse())
  reticulate::py_run_file("analysis.py")$analyse(folder)
  expect_setequal(names(found), list.files(folder))
  for (name in names(found)) {
    python <- utils::read.csv(file.path(folder, name), colClasses = "character",
                              na.strings = "<missing>", check.names = FALSE)
    r <- found[[name]]
    r <- as.data.frame(if (isS4(r)) as.matrix(r) else r)
    expect_equal(dim(r), dim(python) - 0:1, label = name)
    if (is.data.frame(found[[name]])) expect_equal(names(r), names(python)[-1], label = name)
    if (name %in% c("ranking", "members")) expect_equal(rownames(r), python[[1]])
    text <- !vapply(r, function(column) is.numeric(column) || is.logical(column), NA)
    flat <- function(columns, as) unlist(lapply(columns, as), use.names = FALSE)
    expect_identical(flat(r[text], as.character), flat(python[-1][text], c), label = name)
    expect_equal(flat(r[!text], as.double), flat(python[-1][!text], as.double), tolerance = 1e-9,
                 label = name)
  }
})
