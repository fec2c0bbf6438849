# Seurat objects of versions 4 and 5, as a view. See slots.R.

.seuratView <- function(x, mod) {
  mod <- mod %||% SeuratObject::DefaultAssay(x)
  if (!isTRUE(mod %in% names(x@assays))) {
    .refuse("mod must be one of the assays: ", .listed(names(x@assays)), ".")
  }
  assay <- x[[mod]]
  cells <- colnames(assay)
  genes <- rownames(assay)
  covers <- function(values) all(cells %in% rownames(values))
  reductions <- Filter(covers, lapply(x@reductions, SeuratObject::Embeddings))
  list(
    cells = cells,
    genes = genes,
    obs = .vectors(x[[]][match(cells, colnames(x)), , drop = FALSE]),
    var = .vectors(assay[[]]),
    obsm = .withPca(lapply(reductions, .follow, cells, square = FALSE), "pca"),
    varm = list(),
    uns = as.list(SeuratObject::Misc(x)),
    layers = .seuratLayers(assay),
    obsp = names(Filter(covers, x@graphs)),
    varp = character(),
    defaults = list(counts = "counts", normalised = "data"),
    singleCell = FALSE,
    tag = mod,
    fetch = function(slot, name) {
      if (slot == "obsp") {
        return(.follow(methods::as(x@graphs[[name]], "dgCMatrix"), cells, square = TRUE))
      }
      values <- .seuratLayer(assay, name)
      if (!identical(dim(values), c(length(genes), length(cells)))) {
        .refuse("Layer '", name, "' lacks some genes or cells. Name another, or subset x to them.")
      }
      if (identical(unname(dimnames(values)), list(genes, cells))) values else values[genes, cells]
    },
    write = function(changes) .writeSeurat(x, mod, changes)
  )
}

# Version 5 has layers, where version 4 has three slots.
.seuratLayers <- function(assay) {
  if (inherits(assay, "StdAssay")) {
    return(names(assay@layers))
  }
  Filter(function(name) length(methods::slot(assay, name)) > 0, c("counts", "data", "scale.data"))
}

.seuratLayer <- function(assay, name) {
  if (inherits(assay, "StdAssay")) {
    SeuratObject::GetAssayData(assay, layer = name)
  } else {
    methods::slot(assay, name)
  }
}

.writeSeurat <- function(x, mod, changes) {
  assay <- x[[mod]]
  cells <- colnames(assay)
  features <- if (inherits(assay, "StdAssay")) "meta.data" else "meta.features"
  methods::slot(assay, features) <- .assign(methods::slot(assay, features), changes[["var"]])
  x@assays[[mod]] <- assay
  x@meta.data <- .assign(x@meta.data, lapply(changes[["obs"]], `[`, match(colnames(x), cells)))
  x@misc <- .assign(x@misc, changes$uns)
  for (name in names(Filter(Negate(is.null), changes$obsp))) {
    graph <- SeuratObject::as.Graph(`dimnames<-`(changes$obsp[[name]], list(cells, cells)))
    SeuratObject::DefaultAssay(graph) <- mod
    x[[name]] <- graph
  }
  for (name in names(changes$obsm)) {
    points <- changes$obsm[[name]]
    key <- if (name == "X_pca") "PC_" else paste0(gsub("[^[:alnum:]]", "", name), "_")
    dimnames(points) <- list(cells, paste0(key, seq_len(ncol(points))))
    reduction <- SeuratObject::CreateDimReducObject(points, assay = mod, key = key)
    x[[sub("^X_pca$", "pca", name)]] <- reduction
  }
  x
}

.newSeurat <- function(layers, mod) {
  x <- SeuratObject::CreateSeuratObject(.asColumnSparse(layers$counts), assay = mod)
  SeuratObject::SetAssayData(x, "data", .asColumnSparse(layers$logcounts))
}
