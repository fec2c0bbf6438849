# Matrices, graphs and lists of them become a SingleCellExperiment, which can hold results.

# With a bare matrix, these give one value for each column instead of naming a column.
.annotations <- c("groupby", "sampleKey", "within", "condition", "covariates")

.asInput <- function(x, arguments, verb) {
  if (.isObject(x)) {
    return(list(x = x, arguments = arguments))
  }
  if (startsWith(verb, "get.") || !(is.list(x) || length(dim(x)) == 2)) {
    .refuse(
      "x must be a SingleCellExperiment, SummarizedExperiment or Seurat object, or, for a tool, ",
      "a matrix or a list of matrices or graphs; got ", class(x)[1], "."
    )
  }
  several <- is.list(x) && !is.data.frame(x) && !inherits(x, "igraph")
  if (!.readsExpression(arguments) && verb != "pp.add_networks") {
    return(list(x = .fromGraphs(if (several) x else list(all = x)), arguments = arguments))
  }
  if (several) {
    x <- lapply(.named(x, "x"), .asExpression)
    groups <- factor(rep(names(x), vapply(x, ncol, 0L)), names(x))
    arguments[["groupby"]] <- arguments[["groupby"]] %||% groups
    x <- .bindByGene(x)
  }
  .fromExpression(.asExpression(x), arguments)
}

.isObject <- function(x) inherits(x, "Seurat") || methods::is(x, "SummarizedExperiment")

.readsExpression <- function(arguments) {
  "layer" %in% names(arguments) && is.null(arguments[["network"]])
}

# The tools lack the arguments of fromNetworks(), so advice on those has to name that function.
.fromGraphs <- function(networks) {
  reworded <- function(condition) {
    advice <- "fromNetworks(list(...), \\1) as x"
    condition$message <- gsub("(directed=TRUE|join='inner')", advice, condition$message)
    condition
  }
  directed <- vapply(networks, function(n) inherits(n, "igraph") && igraph::is_directed(n), NA)
  withCallingHandlers(
    fromNetworks(networks, directed = any(directed)),
    genewireInputError = function(error) stop(reworded(error)),
    genewireWarning = function(caution) {
      warning(reworded(caution))
      invokeRestart("muffleWarning")
    }
  )
}

.asExpression <- function(x) {
  if (is.data.frame(x)) x <- as.matrix(x)
  if (length(dim(x)) != 2) {
    .refuse("This tool reads expression, as genes x samples; got ", class(x)[1], ".")
  }
  x
}

.bindByGene <- function(matrices) {
  genes <- rownames(matrices[[1]])
  do.call(cbind, unname(lapply(matrices, function(each) {
    if (nrow(each) != nrow(matrices[[1]]) || !setequal(rownames(each), genes)) {
      .refuse("The matrices in x have different genes. Keep the rows that they share.")
    }
    if (is.null(genes)) each else each[.requireNames(genes, "The rownames of x"), , drop = FALSE]
  })))
}

.fromExpression <- function(values, arguments) {
  x <- SingleCellExperiment::SingleCellExperiment(list(X = values))
  for (name in intersect(.annotations, names(Filter(Negate(is.null), arguments)))) {
    given <- arguments[[name]]
    columns <- if (is.list(given)) as.list(given) else list(given)
    names(columns) <- names(columns) %||% make.unique(rep(name, length(columns)))
    for (column in names(columns)) x[[column]] <- .byColumn(columns[[column]], x, name)
    arguments[[name]] <- names(columns)
  }
  list(x = x, arguments = arguments)
}

.byColumn <- function(values, x, name) {
  if (length(values) != ncol(x)) {
    .refuse(
      "With a matrix of genes x samples, ", name, " must have one value for each of its ",
      ncol(x), " columns; got ", length(values), "."
    )
  }
  named <- !is.null(colnames(x)) && !anyDuplicated(colnames(x))
  unname(if (named && setequal(names(values), colnames(x))) values[colnames(x)] else values)
}

#' Transform networks, or anything else
#'
#' The short name of [transformNetworks()]. Data frames and other values go to
#' [base::transform()], so attaching genewire changes nothing for them.
#'
#' @param _data An object with networks, or a value for [base::transform()].
#' @param ... The arguments of either function.
#' @return What either function returns.
#' @examples
#' transform(data.frame(a = 1:2), b = 2 * a)
#' @export
transform <- function(`_data`, ...) { # nolint: object_name_linter.
  isNetwork <- function(x) inherits(x, c("igraph", "matrix", "Matrix"))
  isList <- identical(class(`_data`), "list") && all(vapply(`_data`, isNetwork, NA))
  if (.isObject(`_data`) || inherits(`_data`, "igraph") || isList) {
    return(transformNetworks(`_data`, ...))
  }
  # Its arguments are evaluated where the user wrote them.
  call <- match.call()
  call[[1]] <- quote(base::transform)
  call["_data"] <- list(`_data`)
  eval.parent(call)
}
