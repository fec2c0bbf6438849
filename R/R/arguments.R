# What users pass to a verb, as Python expects it.

# Elsewhere the names of a vector are incidental, as after sapply(), and are dropped.
.mappings <- c("features", "paths")

.packArguments <- function(arguments) {
  packed <- Map(function(value, name) {
    if (name %in% .mappings && is.character(value) && !is.null(names(value))) {
      value <- as.list(value)
    }
    .packArgument(value, name)
  }, arguments, as.character(names(arguments)))
  names(packed) <- gsub("([A-Z])", "_\\L\\1", names(arguments), perl = TRUE)
  .packDict(packed, identity)
}

.packArgument <- function(x, name) {
  if (inherits(x, "dist")) x <- as.matrix(x)
  if (isS4(x) && methods::is(x, "DataFrame")) x <- as.data.frame(x, optional = TRUE)
  if (is.null(x) || is.data.frame(x)) {
    .pack(x)
  } else if (inherits(x, "igraph")) {
    .packGraph(x, name)
  } else if (is.list(x)) {
    .packList(x, name)
  } else if (length(dim(x)) == 2) {
    .packLabelled(x, name)
  } else if (is.atomic(x)) {
    .packVector(x, name)
  } else {
    .refuse(name, " must be a vector, list, matrix or data frame; got ", class(x)[1], ".")
  }
}

.packVector <- function(x, name) {
  if (anyNA(x)) .refuse(name, " holds NA. Remove or replace the missing values.")
  if (is.logical(x) && length(x) > 1 && !is.null(names(x))) {
    return(list(kind = "series", values = .packColumn(x), names = .packTexts(names(x))))
  }
  if (is.numeric(x) && all(x == round(x) & abs(x) <= .Machine$integer.max)) x <- as.integer(x)
  values <- if (is.numeric(x) || is.logical(x)) as.list(as.vector(x)) else .packTexts(x)
  if (length(values) == 1) values[[1]] else list(kind = "list", values = values)
}

.packList <- function(x, name) {
  if (is.null(names(x)) && all(vapply(x, is.atomic, NA) & lengths(x) == 1)) {
    return(.packVector(unlist(x) %||% character(), name))
  }
  .packDict(.named(x, name), function(item) .packArgument(item, name))
}

# An unnamed list is numbered from 1.
.named <- function(x, name) {
  names(x) <- names(x) %||% seq_along(x)
  .requireNames(names(x), paste("The names of", name))
  x
}

.requireNames <- function(names, what, unique = TRUE) {
  if (anyNA(names) || !all(nzchar(names))) .refuse(what, " have gaps. Give each one a name.")
  if (unique && anyDuplicated(names)) {
    .refuse(what, " repeat ", .listed(names[duplicated(names)]), ". Make them unique.")
  }
  names
}

.packLabelled <- function(x, name) {
  rows <- rownames(x)
  columns <- colnames(x)
  if (is.null(rows) && is.null(columns)) {
    return(.packMatrix(x))
  }
  labels <- function(own, other, n) {
    own <- own %||% if (nrow(x) == ncol(x)) other else seq_len(n)
    .packTexts(.requireNames(own, paste("The dimnames of", name)))
  }
  list(
    kind = "labelled", values = .packMatrix(x),
    rows = labels(rows, columns, nrow(x)), columns = labels(columns, rows, ncol(x))
  )
}

.packGraph <- function(graph, name) {
  nodes <- igraph::vertex_attr(graph, "name") %||% seq_len(igraph::vcount(graph))
  ends <- igraph::as_edgelist(graph, names = FALSE) - 1
  list(
    kind = "graph", nodes = .packTexts(.requireNames(nodes, paste("The vertex names of", name))),
    sources = array(ends[, 1]), targets = array(ends[, 2]), directed = igraph::is_directed(graph),
    weights = array(as.double(igraph::edge_attr(graph, "weight") %||% rep(1, nrow(ends))))
  )
}
