# Generated from genewire.datasets._block_model by tools/write_verbs.py: do not edit.

#' Simulate the pair of stochastic block models of Mandros et al. 2024 (their Fig. 2)
#'
#' Community "0" changes its edge probabilities, and half of the others get a little noise. The
#' second graph is the first with as few edges added or removed as these changes need.
#'
#' @param nNodes The size. Each node joins a community at random.
#' @param nCommunities The size. Each node joins a community at random.
#' @param regime "degree_naive" reverses the community's probabilities to the others, which keeps
#'   its degree but for chance differences in their sizes. "random" draws its probabilities anew.
#' @param rng The seed. R's own random state is neither used nor changed.
#' @return An object with the networks "before" and "after" under the key "network". In `rowData`:
#'   each node's `community`, and whether that is the one that `changed`.
#' @examples
#' \donttest{
#' sce <- iherd(blockModel(nNodes = 80, nCommunities = 3), nRuns = 1, dim = 8)
#' ranking <- getRanking(sce, "iherd")
#' head(ranking)
#' plotIherdAlignment(sce)
#' plotIherdDistances(sce)
#' plotIherdLevels(sce)
#' plotEdgeCircle(sce, rownames(ranking)[1])
#' }
#' @export
blockModel <- function(nNodes = 500, nCommunities = 6, regime = "degree_naive", rng = 0) {
  .cross("datasets.block_model")
}
