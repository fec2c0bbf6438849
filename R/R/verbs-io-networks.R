# Generated from genewire.io._networks by tools/write_verbs.py: do not edit.

#' Read one network file for each group, and align them by node name
#'
#' @param paths By group, in order: a labelled matrix, an edge list, SIF, extended SIF or GraphML,
#'   each plain or gzipped. A rectangular matrix is sources x targets.
#' @param nodes The nodes to use. The default follows `join`.
#' @param directed As in `fromNetworks()`.
#' @param join As in `fromNetworks()`.
#' @return An object with the nodes as `rowData`, no observations, and the network set "network".
#' @examples
#' \donttest{
#' path <- tempfile(fileext = ".csv")
#' write.csv(data.frame(source = c("A", "B"), target = c("B", "C")), path, row.names = FALSE)
#' getNetwork(readNetworks(c(ctrl = path)))
#' }
#' @export
readNetworks <- function(paths, nodes = NULL, directed = FALSE, join = NULL) {
  .cross("read_networks")
}
