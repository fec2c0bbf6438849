# SingleCellExperiment and SummarizedExperiment, as a view. See slots.R.

.experimentView <- function(x, mod) {
  single <- methods::is(x, "SingleCellExperiment")
  if (!is.null(mod)) {
    return(.alternativeView(x, mod, if (single) SingleCellExperiment::altExpNames(x)))
  }
  assays <- SummarizedExperiment::assays(x, withDimnames = FALSE)
  layers <- names(assays) %||% as.character(seq_along(assays))
  firstOf <- function(name) if (length(layers)) c(intersect(name, layers), layers)[1]
  rowData <- SummarizedExperiment::rowData(x, use.names = FALSE)
  reduced <- if (single) as.list(SingleCellExperiment::reducedDims(x, withDimnames = FALSE))
  list(
    cells = colnames(x) %||% as.character(seq_len(ncol(x))),
    genes = rownames(x) %||% as.character(seq_len(nrow(x))),
    obs = .vectors(SummarizedExperiment::colData(x)),
    var = .vectors(rowData),
    obsm = .withPca(Filter(is.numeric, as.list(reduced)), "PCA"),
    varm = Filter(function(column) is.matrix(column) && is.numeric(column), as.list(rowData)),
    uns = S4Vectors::metadata(x),
    layers = layers,
    obsp = if (single) SingleCellExperiment::colPairNames(x),
    varp = if (single) SingleCellExperiment::rowPairNames(x),
    defaults = list(counts = firstOf("counts"), normalised = firstOf("logcounts")),
    holdsPairs = single,
    fetch = function(slot, name) {
      switch(slot,
        layers = assays[[match(name, layers)]],
        obsp = .pairMatrix(SingleCellExperiment::colPair(x, name)),
        varp = .pairMatrix(SingleCellExperiment::rowPair(x, name))
      )
    },
    write = function(changes) .writeExperiment(x, changes)
  )
}

# An alternative experiment is a modality. It shares the annotations of its parent's cells.
.alternativeView <- function(x, mod, known) {
  if (!isTRUE(mod %in% known)) .refuse("mod must be one of altExpNames(x): ", .listed(known), ".")
  view <- .experimentView(SingleCellExperiment::altExp(x, mod), NULL)
  view$obs <- .assign(.vectors(SummarizedExperiment::colData(x)), view$obs)
  write <- view$write
  view$write <- function(changes) {
    SingleCellExperiment::altExp(x, mod) <- write(changes)
    x
  }
  view
}

# Pairs without a value have weight 1.
.pairMatrix <- function(hits) {
  values <- S4Vectors::mcols(hits)
  Matrix::sparseMatrix(
    S4Vectors::from(hits), S4Vectors::to(hits),
    x = if (length(values)) as.double(values[[1]]) else rep(1, length(hits)),
    dims = rep(S4Vectors::nnode(hits), 2), use.last.ij = TRUE
  )
}

.writeExperiment <- function(x, changes) {
  # Stored matrices find their rows by name, so the numbers that stood for names are kept.
  if ("var" %in% changes$axes && is.null(rownames(x))) rownames(x) <- seq_len(nrow(x))
  if ("obs" %in% changes$axes && is.null(colnames(x))) colnames(x) <- seq_len(ncol(x))
  if (length(changes[["var"]])) {
    SummarizedExperiment::rowData(x) <- .assign(SummarizedExperiment::rowData(x), changes[["var"]])
  }
  if (length(changes[["obs"]])) {
    SummarizedExperiment::colData(x) <- .assign(SummarizedExperiment::colData(x), changes[["obs"]])
  }
  S4Vectors::metadata(x) <- .assign(S4Vectors::metadata(x), changes$uns)
  if (methods::is(x, "SingleCellExperiment")) {
    for (name in names(changes$varp)) SingleCellExperiment::rowPair(x, name) <- changes$varp[[name]]
    for (name in names(changes$obsp)) SingleCellExperiment::colPair(x, name) <- changes$obsp[[name]]
    for (name in names(changes$obsm)) {
      usual <- sub("^X_pca$", "PCA", name)
      SingleCellExperiment::reducedDim(x, usual) <- changes$obsm[[name]]
    }
  }
  x
}

.newExperiment <- function(layers, names) {
  frames <- lapply(names, function(each) S4Vectors::DataFrame(row.names = each))
  SingleCellExperiment::SingleCellExperiment(layers, rowData = frames[[1]], colData = frames[[2]])
}
