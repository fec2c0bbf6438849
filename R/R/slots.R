# Results and inputs, between an R object and the slots of an AnnData.
#
# A *view* shows any class in AnnData's terms: `cells` and `genes`; the lists `obs`, `var`, `obsm`,
# `varm` and `uns`; the names in `layers`, `obsp` and `varp`, which `fetch(slot, name)` reads only
# when they are needed; `defaults`, its names for counts and normalised values; `singleCell`,
# whether it has pairs and reduced dimensions to write to; `tag`, which marks its records; and
# `write(changes)`, which returns the object with values set, or removed where they are NULL.

.view <- function(x, mod) {
  if (inherits(x, "Seurat")) .seuratView(x, mod) else .experimentView(x, mod)
}

.chooseLayer <- function(view, verb, arguments) {
  counts <- verb %in% c("pp.metacells", "tl.deseq2", "tl.rewiring") &&
    !isFALSE(arguments[["counts"]])
  layer <- arguments[["layer"]] %||% view$defaults[[if (counts) "counts" else "normalised"]]
  if (!is.null(layer) && !isTRUE(layer %in% view$layers)) {
    split <- any(startsWith(view$layers, paste0(layer[1], ".")))
    .refuse(
      "There is no assay or layer ", .listed(layer), ". x holds: ", .listed(view$layers), ". ",
      if (split) "Join the parts with JoinLayers()." else "Name one with layer=."
    )
  }
  layer
}

.records <- function(view) {
  Filter(function(record) {
    is.list(record) && all(c("format_version", "tool", "dtypes") %in% names(record)) &&
      identical(record[["assay"]], view$tag)
  }, view$uns)
}

# cbind() joins the objects' metadata(), so a key can stand there several times.
.copies <- function(records) {
  keys <- as.character(names(records))
  lapply(split(unname(records), factor(keys, unique(keys))), function(copies) {
    c(copies[1], Filter(function(copy) !identical(copy, copies[[1]]), copies[-1]))
  })
}

# Where each of a record's values is kept.
.entries <- function(record) {
  fields <- matrix(as.character(record[["slots"]]), nrow = 6)
  entry <- function(slot, name) list(slot = slot, name = name, id = paste(slot, name))
  Map(entry, fields[4, ], fields[5, ])
}

.axisNames <- function(view, slot) if (startsWith(slot, "obs")) view$cells else view$genes

.isColumn <- function(entry) entry$slot %in% c("obs", "var")

# Annotations always cross. A result's matrices and tables wait until Python reads that result.
.packSlots <- function(view, verb, arguments) {
  records <- .records(view)
  named <- unlist(arguments[c("network", "key", "features", "useRep")])
  slots <- c(view[c("obs", "var", "obsm", "varm")], list(obsp = list(), varp = list()))
  for (slot in c("obsp", "varp")) {
    for (name in intersect(view[[slot]], named)) slots[[slot]][[name]] <- view$fetch(slot, name)
  }
  crossesNow <- function(entry) {
    .isColumn(entry) || entry$name %in% named || (verb == "get.gene_adata" && entry$slot == "varm")
  }
  for (record in records) slots <- .addStored(slots, view, record, crossesNow)
  layers <- .layersNeeded(view, verb, arguments, records)
  # Python refuses to write over the user's own entries, for which it needs only their names.
  uns <- lapply(view$uns[!duplicated(names(view$uns))], function(entry) list())
  packed <- c(lapply(slots[c("obsm", "varm", "obsp", "varp")], .packDict), list(
    obs = .packFrame(slots$obs, view$cells),
    var = .packFrame(slots$var, .requireNames(view$genes, "The rownames of x", unique = FALSE)),
    uns = .packDict(uns[nzchar(names(uns))]),
    records = .packDict(.copies(records), function(copies) {
      .outline(view, copies, Negate(crossesNow))
    }),
    layers = .packDict(sapply(layers, view$fetch, slot = "layers", simplify = FALSE)),
    X = if (verb == "get.gene_adata" && length(layers)) layers
  ))
  .packDict(packed, identity)
}

# What Python asks of every record, and the functions by which it reads the rest.
.outline <- function(view, copies, waiting) {
  force(waiting)
  record <- copies[[1]]
  list(
    kind = "record",
    repeated = length(copies) > 1,
    fields = .packTexts(setdiff(names(record), c("matrices", "columns", "dtypes", "assay"))),
    known = list(tool = record$tool, slots = .packTexts(record$slots)),
    field = function(name) .pack(record[[name]]),
    matrices = function() {
      empty <- list(obsm = list(), varm = list(), obsp = list(), varp = list())
      .pack(.addStored(empty, view, record, waiting))
    }
  )
}

.addStored <- function(slots, view, record, wanted) {
  if (!is.null(record[["columns"]])) {
    record$columns <- as.list(.follow(record$columns, view$genes, square = FALSE))
  }
  for (entry in Filter(wanted, .entries(record))) {
    slots[[entry$slot]][[entry$name]] <- .storedValue(view, record, entry)
  }
  slots
}

# Expression crosses only for the verbs that read it.
.layersNeeded <- function(view, verb, arguments, records) {
  layers <- switch(verb,
    tl.modules = ,
    tl.compare_skeletons = unlist(lapply(records, function(record) record$params[["layer"]])),
    get.gene_adata = view$defaults[["normalised"]],
    arguments[["layer"]]
  )
  intersect(layers, view$layers)
}

# NULL if the value is gone or does not cover the object's rows, which Python then reports.
.storedValue <- function(view, record, entry) {
  value <- record$matrices[[entry$name]]
  if (entry$slot == "var" && !is.null(record[["columns"]])) {
    value <- record$columns[[entry$name]]
  } else if (.isColumn(entry)) {
    value <- view[[entry$slot]][[entry$name]]
  } else if (!is.null(value)) {
    value <- .follow(value, .axisNames(view, entry$slot), square = endsWith(entry$slot, "p"))
  } else if (endsWith(entry$slot, "p") && entry$name %in% view[[entry$slot]]) {
    value <- view$fetch(entry$slot, entry$name)
  } else if (entry$slot == "obsm") {
    value <- view$obsm[[entry$name]]
  }
  dtype <- record$dtypes[[entry$id]]
  if (is.null(value)) {
    NULL
  } else if (.isColumn(entry)) {
    `attr<-`(value, "dtype", dtype)
  } else {
    structure(.packMatrix(value, dtype), class = "packed") # to set an attribute would copy it
  }
}

# metadata() does not follow a subset or reordering, so its matrices are aligned by name.
.follow <- function(value, names, square) {
  if (identical(rownames(value), names)) {
    return(value)
  }
  at <- match(names, rownames(value))
  if (anyNA(at)) {
    return(NULL)
  }
  others <- if (square) list(at) else lapply(dim(value)[-1], seq_len)
  do.call(`[`, c(list(value, at), others, drop = FALSE))
}

# Whether the object has a place of its own for a value. All others stay in the record.
.hasPlace <- function(view, entry, value) {
  isPairs <- endsWith(entry$slot, "p") && isS4(value)
  isPoints <- entry$slot == "obsm" && is.matrix(value)
  .isColumn(entry) || (view$singleCell && (isPairs || isPoints))
}

# Further `changes` go into the same write, which is slow on an S4 object.
.storeResults <- function(view, results, changes = list()) {
  copies <- .copies(.records(view))
  set <- function(slot, name, value) changes[[slot]][name] <<- list(value)
  for (key in names(results)) {
    for (entry in unlist(lapply(copies[[key]], .entries), recursive = FALSE)) {
      inRecord <- entry$slot == "varm" || (entry$slot == "obsm" && !view$singleCell)
      if (!inRecord) set(entry$slot, entry$name, NULL)
    }
    record <- c(results[[key]]$record, list(matrices = list(), dtypes = results[[key]]$dtypes))
    record$assay <- view$tag
    for (entry in .entries(record)) {
      value <- results[[key]]$values[[entry$slot]][[entry$name]]
      square <- endsWith(entry$slot, "p")
      if (.hasPlace(view, entry, value)) {
        set(entry$slot, entry$name, value)
      } else {
        if (is.null(dim(value))) value <- as.matrix(value)
        rows <- .axisNames(view, entry$slot)
        # Called as a function, `dimnames<-` shares the values, which an assignment would copy.
        record$matrices[[entry$name]] <- `dimnames<-`(value, list(rows, if (square) rows))
      }
    }
    # subset() of SeuratObject 5.0 gives genes the feature metadata of others, so keep a named copy.
    if (!is.null(view$tag)) {
      record$columns <- .frame(as.list(results[[key]]$values[["var"]]), view$genes)
    }
    set("uns", key, record)
    changes$axes <- c(changes[["axes"]], record$axis)
  }
  view$write(changes)
}

# Make an object that Python built, of the same family as `like`.
.newObject <- function(slots, like, mod) {
  names <- list(slots$genes, slots$cells)
  layers <- lapply(slots$layers, `dimnames<-`, names)
  x <- if (inherits(like, "Seurat")) {
    .newSeurat(layers, mod %||% SeuratObject::DefaultAssay(like))
  } else {
    .newExperiment(layers, names)
  }
  slots$var <- c(slots$var, slots$varm)
  changes <- lapply(slots[c("obs", "var", "obsm", "obsp", "varp", "uns")], as.list)
  .storeResults(.view(x, NULL), slots$results, changes)
}

.assign <- function(container, values) {
  for (name in names(values)) container[[name]] <- values[[name]]
  container
}

.vectors <- function(frame) {
  columns <- lapply(as.list(frame), function(x) if (inherits(x, "Rle")) S4Vectors::decode(x) else x)
  Filter(function(x) is.atomic(x) && length(dim(x)) < 2, columns[!duplicated(names(columns))])
}

# Python looks for principal components under scanpy's name.
.withPca <- function(coordinates, name) {
  coordinates[["X_pca"]] <- coordinates[["X_pca"]] %||% coordinates[[name]]
  coordinates
}
