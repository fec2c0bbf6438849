# Expression is observations x genes. Networks come and go with a zero diagonal.

wgcna_correlation <- function(expression, method, min_shared) {
  loadNamespace("WGCNA")
  use <- if (anyNA(expression)) "pairwise.complete.obs" else "all.obs"
  r <- switch(method,
    pearson = WGCNA::cor(expression, use = use),
    bicor = WGCNA::bicor(expression, use = use),
    spearman = stats::cor(expression, use = use, method = "spearman")
  )
  if (anyNA(expression)) r[crossprod(!is.na(expression)) < min_shared] <- 0
  r[is.na(r)] <- 0
  diag(r) <- 0
  list(correlation = pmin(pmax((r + t(r)) / 2, -1), 1))
}

wgcna_adjacency <- function(correlation, kind, power) {
  type <- if (kind == "correlation") "unsigned" else chartr("_", " ", kind)
  weights <- WGCNA::adjacency.fromSimilarity(correlation, type = type, power = power)
  if (kind == "correlation") weights <- weights * sign(correlation)
  diag(weights) <- 0
  list(weights = weights)
}

wgcna_overlap <- function(weights, denominator) {
  diag(weights) <- 1
  type <- if (min(weights) < 0) "signed" else "unsigned"
  overlap <- WGCNA::TOMsimilarity(weights, TOMType = type, TOMDenom = denominator, verbose = 0)
  diag(overlap) <- 0
  list(overlap = overlap)
}

# The table of pickSoftThreshold, which itself opens R's debugger if all degrees vanish.
wgcna_scan <- function(correlation, kind, powers) {
  base <- wgcna_adjacency(correlation, kind, 1)$weights
  rows <- lapply(powers, function(power) {
    k <- colSums(base^power)
    fit <- if (diff(range(k)) > 1e-6 * max(k)) unlist(WGCNA::scaleFreeFitIndex(k)) else c(0, 0, 0)
    c(replace(fit, is.na(fit), 0), mean(k), stats::median(k), max(k))
  })
  list(table = do.call(rbind, rows))
}

wgcna_cut <- function(overlap, min_size, deep_split, cut_height, pam, ...) {
  loadNamespace("WGCNA") # so that a user who lacks it is told of it, not of its imports
  distances <- 1 - overlap
  diag(distances) <- 0
  tree <- fastcluster::hclust(stats::as.dist(distances), "average")
  list(labels = dynamicTreeCut::cutreeDynamic(
    tree,
    distM = distances, cutHeight = cut_height, minClusterSize = min_size,
    deepSplit = deep_split, pamStage = pam, verbose = 0
  ))
}

wgcna_modules <- function(overlap, expression, method, min_size, deep_split, cut_height, pam,
                          min_kme, merge_height, signed) {
  if (method == "spearman") expression <- apply(expression, 2, rank, na.last = "keep")
  # WGCNA looks up "cor" by name in its caller, where it could find another package's.
  cor <- WGCNA::cor # nolint: object_usage_linter.
  bicor <- WGCNA::bicor # nolint: object_usage_linter.
  # It takes a ready overlap only from a file.
  stem <- tempfile()
  file <- paste0(stem, "-block.1.RData")
  on.exit(unlink(file))
  save("TOM", envir = list2env(list(TOM = stats::as.dist(overlap))), file = file, compress = FALSE)
  found <- withCallingHandlers(
    WGCNA::blockwiseModules(
      expression,
      checkMissingData = FALSE, blocks = rep(1, ncol(overlap)), loadTOM = TRUE,
      saveTOMFileBase = stem, networkType = if (signed) "signed" else "unsigned",
      deepSplit = deep_split, detectCutHeight = cut_height, minModuleSize = min_size,
      pamStage = pam, minKMEtoStay = min_kme, mergeCutHeight = merge_height,
      corType = if (method == "bicor") "bicor" else "pearson", numericLabels = TRUE, verbose = 0
    ),
    warning = function(condition) {
      # No module at all is a valid result, not a failure to merge.
      if (grepl("Color levels are empty", conditionMessage(condition))) {
        invokeRestart("muffleWarning")
      }
    }
  )
  list(labels = found$colors)
}
