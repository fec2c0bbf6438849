# Values in the few forms that reticulate converts faithfully: no data frames, factors, names or
# NA cross as they are. genewire/_from_r/values.py is the other half.

.packTexts <- function(x) as.list(enc2utf8(as.character(x)))

.packDict <- function(x, pack = .pack) {
  list(kind = "dict", names = .packTexts(names(x)), values = unname(lapply(x, pack)))
}

# A vector with the attribute "dtype" was a NumPy array of that type, and becomes one again.
.pack <- function(x) {
  if (is.null(x)) {
    NULL
  } else if (inherits(x, "packed")) {
    unclass(x)
  } else if (is.data.frame(x)) {
    .packFrame(x, if (is.character(attr(x, "row.names"))) rownames(x), nrow(x))
  } else if (is.list(x)) {
    .packDict(x)
  } else if (!is.null(dim(x))) {
    .packMatrix(x)
  } else if (length(x) == 1 && is.null(attributes(x))) {
    if (is.character(x)) enc2utf8(x) else x
  } else {
    .packColumn(x)
  }
}

.packFrame <- function(columns, names, n = length(names)) {
  list(
    kind = "frame", columns = .packDict(columns, .packColumn),
    names = if (!is.null(names)) .packTexts(names), n = n
  )
}

.packColumn <- function(x) {
  if (is.numeric(x) || is.logical(x)) {
    dtype <- attr(x, "dtype") %||% .numberType(x)
    return(list(kind = "array", values = .asArray(as.double(x)), dtype = dtype))
  }
  text <- as.character(x)
  levels <- if (is.factor(x)) levels(x) else unique(text)
  levels <- levels[!is.na(levels)]
  list(
    kind = "text", codes = array(match(text, levels, nomatch = 0L) - 1L),
    levels = .packTexts(levels), factor = is.factor(x), ordered = is.ordered(x)
  )
}

.isWhole <- function(x) is.numeric(x) && all(x == round(x) & abs(x) < 2^53, na.rm = TRUE)

# R prints the double 1 as "1", so a group of that name must not become "1.0".
.numberType <- function(x) {
  if (is.logical(x)) {
    if (anyNA(x)) "boolean" else "bool"
  } else if (.isWhole(x)) {
    if (anyNA(x)) "Int64" else "int64"
  } else {
    "float64"
  }
}

.packMatrix <- function(x, dtype = attr(x, "dtype")) {
  force(dtype)
  if (isS4(x) && (methods::is(x, "sparseMatrix") || .isSparseOnDisk(x))) {
    x <- .asColumnSparse(x)
    return(list(
      kind = "sparse", i = .asColumn(x@i), p = .asColumn(x@p), x = .asColumn(x@x),
      shape = as.list(dim(x)), dtype = dtype %||% "float64"
    ))
  }
  if (!is.array(x)) x <- as.matrix(x)
  if (!is.numeric(x) && !is.logical(x)) .refuse("A matrix must hold numbers; got ", typeof(x), ".")
  if (is.logical(x)) storage.mode(x) <- "double"
  list(kind = "array", values = .asArray(unclass(x)), dtype = dtype)
}

# NumPy reads an integer NA as a number, and warns of a double one.
.withNaN <- function(x) if (anyNA(x)) replace(x, is.na(x), NaN) else x

.asArray <- function(x) {
  x <- .withNaN(x)
  if (is.null(dim(x))) dim(x) <- length(x)
  x
}

# Only as a data frame's column does a long vector cross without a copy on R's heap, where making
# room for one would set off the garbage collector.
.asColumn <- function(x) list2DF(list(values = .withNaN(x)))

.isSparseOnDisk <- function(x) {
  methods::is(x, "IterableMatrix") || (methods::is(x, "DelayedArray") && DelayedArray::is_sparse(x))
}

.asColumnSparse <- function(x) {
  loadNamespace("Matrix")
  if (!methods::is(x, "sparseMatrix")) x <- methods::as(x, "dgCMatrix")
  Reduce(methods::as, c("CsparseMatrix", "generalMatrix", "dMatrix"), x)
}

# With `typed`, arrays remember their NumPy type, so that later calls see what Python stored.
.unpack <- function(packed, typed = FALSE) {
  if (!is.list(packed)) {
    return(packed)
  }
  value <- switch(packed$kind,
    dict = structure(lapply(packed$values, .unpack, typed), names = as.character(packed$names)),
    typed = .unpack(packed$value, typed = TRUE),
    frame = .frame(.unpack(packed$columns, typed), packed$names, packed$n),
    text = .unpackText(packed),
    array = .unpackArray(packed$values, packed$dtype),
    sparse = methods::new(
      methods::getClass("dgCMatrix", where = loadNamespace("Matrix")),
      i = as.integer(packed$i), p = as.integer(packed$p), x = as.double(packed$x),
      Dim = as.integer(packed$shape)
    )
  )
  if (typed && !is.list(value) && !is.factor(value)) attr(value, "dtype") <- packed$dtype %||% "O"
  value
}

.unpackArray <- function(values, dtype) {
  if (length(dim(values)) > 1) {
    return(values)
  }
  values <- as.vector(values)
  if (is.double(values)) values[is.nan(values)] <- NA
  if (dtype == "boolean") as.logical(values) else values
}

.unpackText <- function(packed) {
  levels <- as.character(packed$levels)
  text <- c(NA_character_, levels)[as.integer(packed$codes) + 2L]
  if (packed$factor) factor(text, levels, ordered = packed$ordered) else text
}

.frame <- function(columns, names, n = length(names)) {
  rows <- if (length(names)) as.character(names) else .set_row_names(as.integer(n))
  structure(columns, names = as.character(names(columns)), row.names = rows, class = "data.frame")
}

`%||%` <- function(x, otherwise) if (is.null(x)) otherwise else x
