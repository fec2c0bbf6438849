# The one entry from Python. Every function that it reaches takes matrices, vectors and lists of
# them, and returns a named list of numeric arrays or single strings.

# Never signals: conditions come back as text, so that any evaluator can carry them.
evaluate <- function(name, arguments) {
  restore <- session_restorer()
  on.exit(restore())
  reply <- list(warnings = list(), messages = list())
  keep <- function(kind, restart) {
    function(condition) {
      reply[[kind]] <<- c(reply[[kind]], one_line(condition))
      tryInvokeRestart(restart)
    }
  }
  outcome <- tryCatch(
    withCallingHandlers(
      {
        utils::capture.output(value <- do.call(name, lapply(arguments, received)))
        list(value = lapply(value, sendable))
      },
      warning = keep("warnings", "muffleWarning"),
      message = keep("messages", "muffleMessage")
    ),
    packageNotFoundError = function(condition) list(missing = condition$package),
    error = function(condition) list(error = one_line(condition))
  )
  c(reply, outcome)
}

# Options that a package adds as it loads are left in place, since it needs them.
session_restorer <- function() {
  settings <- options()
  seed <- globalenv()$.Random.seed
  kinds <- RNGkind()
  function() {
    options(settings[!mapply(identical, settings, options()[names(settings)])])
    if (is.null(seed)) {
      suppressWarnings(do.call(RNGkind, as.list(kinds)))
      rm(".Random.seed", envir = globalenv())
    } else {
      assign(".Random.seed", seed, envir = globalenv())
    }
  }
}

one_line <- function(condition) {
  enc2utf8(trimws(gsub("\\s+", " ", conditionMessage(condition))))
}

received <- function(value) {
  if (length(dim(value)) == 1) as.vector(value) else value
}

# R's NA is a signalling NaN, on which NumPy would warn.
sendable <- function(value) {
  if (is.character(value)) {
    return(value)
  }
  value <- unname(as.array(value))
  storage.mode(value) <- "double"
  if (anyNA(value)) value[is.na(value)] <- NaN
  value
}

package_version_text <- function(package) {
  loadNamespace(package)
  list(version = format(utils::packageVersion(package)))
}
