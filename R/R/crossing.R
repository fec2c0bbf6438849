# Every verb is one call of .cross(). genewire/_from_r/call.py is the other half.

# Run the Python function `verb` with the arguments of the R function that calls this.
.cross <- function(verb) {
  formals <- as.character(names(formals(sys.function(sys.parent()))))
  arguments <- Filter(Negate(is.name), mget(formals, parent.frame())) # a name is a missing one
  input <- if ("x" %in% names(arguments)) .asInput(arguments$x, arguments, verb)
  arguments <- input$arguments %||% arguments
  if (length(lacking <- setdiff(formals, names(arguments)))) {
    .refuse(lacking[1], " must be given. The help page says what it takes.")
  }
  output <- .output(verb, arguments)
  slots <- NULL
  if (!is.null(input)) {
    view <- .view(input$x, arguments[["mod"]])
    if (.readsExpression(arguments)) arguments[["layer"]] <- .chooseLayer(view, verb, arguments)
    slots <- .packSlots(view, verb, arguments)
  }
  sent <- .packArguments(arguments[setdiff(names(arguments), c("x", "mod", "file", "as"))])
  reply <- .signal(.python()$call(verb, slots, sent, output))

  if (!is.null(reply[["results"]])) {
    .storeResults(view, .unpack(reply[["results"]]))
  } else if (!is.null(reply[["object"]])) {
    like <- if (verb == "pp.metacells") input$x
    .newObject(.unpack(reply[["object"]]), like, arguments[["mod"]])
  } else if (!is.null(reply[["network"]])) {
    .asNetwork(.unpack(reply[["network"]]), output)
  } else if (startsWith(verb, "pl.")) {
    if (is.null(arguments[["file"]])) .draw(output) else invisible(output)
  } else {
    .unpack(reply[["value"]])
  }
}

# The file for a plot, or the form for a network.
.output <- function(verb, arguments) {
  if (startsWith(verb, "pl.")) {
    path.expand(arguments[["file"]] %||% tempfile(fileext = ".png"))
  } else {
    match.arg(arguments[["as"]], c("matrix", "edges", "igraph", "sources"))
  }
}

.asNetwork <- function(network, as) {
  switch(as,
    edges = network$values,
    igraph = igraph::graph_from_data_frame(
      network$values, network$directed, data.frame(name = network$rows)
    ),
    `dimnames<-`(network$values, list(network$rows, network$columns))
  )
}

.draw <- function(path) {
  on.exit(unlink(path))
  picture <- grid::rasterGrob(png::readPNG(path, native = TRUE))
  grid::grid.newpage()
  grid::grid.draw(picture)
  invisible(picture)
}

.signal <- function(reply) {
  for (text in reply$warnings) warning(warningCondition(text, class = "genewireWarning"))
  if (!is.null(reply[["error"]])) stop(errorCondition(reply$error, class = unique(reply$classes)))
  reply
}

.refuse <- function(...) stop(errorCondition(paste0(...), class = "genewireInputError"))

.listed <- function(names) {
  names <- unique(names)
  if (length(names)) toString(sQuote(names, FALSE), width = 200) else "none"
}
