# SingleCellExperiment and SummarizedExperiment, as a view. See slots.R.

.experimentView <- function(x, mod) {
  single <- methods::is(x, "SingleCellExperiment")
  if (!is.null(mod)) {
    return(.alternativeView(x, mod, if (single) SingleCellExperiment::altExpNames(x)))
  }
  # The internal fields below have had their layout since this version.
  if (single && SingleCellExperiment::objectVersion(x) < "1.11.3") x <- S4Vectors::updateObject(x)
  assays <- SummarizedExperiment::assays(x, withDimnames = FALSE)
  layers <- names(assays) %||% as.character(seq_along(assays))
  firstOf <- function(name) if (length(layers)) c(intersect(name, layers), layers)[1]
  rowData <- SummarizedExperiment::rowData(x, use.names = FALSE)
  inner <- if (single) .innerSlots(x)
  list(
    cells = colnames(x) %||% as.character(seq_len(ncol(x))),
    genes = rownames(x) %||% as.character(seq_len(nrow(x))),
    obs = .vectors(SummarizedExperiment::colData(x)),
    var = .vectors(rowData),
    obsm = .withPca(Filter(is.numeric, as.list(inner$obsm)), "PCA"),
    varm = Filter(function(column) is.matrix(column) && is.numeric(column), as.list(rowData)),
    uns = S4Vectors::metadata(x),
    layers = layers,
    obsp = names(inner$obsp),
    varp = names(inner$varp),
    defaults = list(counts = firstOf("counts"), normalised = firstOf("logcounts")),
    singleCell = single,
    fetch = function(slot, name) {
      if (slot == "layers") assays[[match(name, layers)]] else .pairMatrix(inner[[slot]][[name]])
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

# reducedDim(), rowPair() and their like validate every assay and walk all of metadata() at each
# call. The fields behind them are therefore read and written whole, by the developers' accessors.
.innerSlots <- function(x) {
  cells <- SingleCellExperiment::int_colData(x)
  genes <- SingleCellExperiment::int_elementMetadata(x)
  list(obsm = cells[["reducedDims"]], obsp = cells[["colPairs"]], varp = genes[["rowPairs"]])
}

.writeInnerSlots <- function(x, changes) {
  inner <- .innerSlots(x)
  pairs <- function(slot) .setColumns(inner[[slot]], lapply(changes[[slot]], .asPairs))
  if (length(changes$varp)) SingleCellExperiment::int_elementMetadata(x)$rowPairs <- pairs("varp")
  if (length(changes$obsp)) SingleCellExperiment::int_colData(x)$colPairs <- pairs("obsp")
  if (length(points <- changes$obsm)) {
    names(points) <- sub("^X_pca$", "PCA", names(points))
    SingleCellExperiment::int_colData(x)$reducedDims <- .setColumns(inner$obsm, points)
  }
  x
}

.asPairs <- function(weights) {
  if (is.null(weights)) {
    return(NULL)
  }
  byRow <- Matrix::drop0(.asColumnSparse(Matrix::t(weights))) # pairs are kept sorted by row
  from <- rep.int(seq_len(ncol(byRow)), diff(byRow@p))
  hits <- S4Vectors::SelfHits(from, byRow@i + 1L, ncol(byRow), x = byRow@x)
  methods::new(.singleCellClass("DualSubset"), hits = hits)
}

# Pairs without a value have weight 1.
.pairMatrix <- function(pairs) {
  hits <- pairs@hits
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
  if (length(columns <- changes[["var"]])) {
    SummarizedExperiment::rowData(x) <- .setColumns(SummarizedExperiment::rowData(x), columns)
  }
  if (length(columns <- changes[["obs"]])) {
    SummarizedExperiment::colData(x) <- .setColumns(SummarizedExperiment::colData(x), columns)
  }
  held <- S4Vectors::metadata(x)
  again <- duplicated(names(held)) & names(held) %in% names(changes$uns) # as after cbind()
  held[which(again)] <- NULL
  S4Vectors::metadata(x) <- .assign(held, changes$uns)
  if (methods::is(x, "SingleCellExperiment")) .writeInnerSlots(x, changes) else x
}

# All at once, since each assignment to a DataFrame walks all its columns.
.setColumns <- function(frame, columns) {
  gone <- vapply(columns, is.null, NA)
  if (any(dropped <- names(frame) %in% names(columns)[gone])) frame <- frame[!dropped]
  if (!all(gone)) frame[names(columns)[!gone]] <- .dataFrame(columns[!gone], nrow(frame))
  frame
}

.dataFrame <- function(columns, n) {
  methods::initialize(S4Vectors::make_zero_col_DFrame(n), listData = columns)
}

# As SingleCellExperiment() makes it, which takes 0.3 s to call the accessors above.
.newExperiment <- function(layers, names) {
  fields <- function(labels, n) {
    .dataFrame(sapply(labels, function(label) S4Vectors::make_zero_col_DFrame(n)), n)
  }
  frames <- lapply(names, function(each) S4Vectors::DataFrame(row.names = each))
  x <- SummarizedExperiment::SummarizedExperiment(
    layers, rowData = frames[[1]], colData = frames[[2]]
  )
  methods::new(
    .singleCellClass("SingleCellExperiment"), methods::as(x, "RangedSummarizedExperiment"),
    int_elementMetadata = fields("rowPairs", nrow(x)),
    int_colData = fields(c("reducedDims", "altExps", "colPairs"), ncol(x))
  )
}

.singleCellClass <- function(name) {
  methods::getClass(name, where = loadNamespace("SingleCellExperiment"))
}
