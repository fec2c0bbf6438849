a <- getNetwork(randomGraph("sf", nNodes = 60, density = 0.1))
b <- getNetwork(randomGraph("sf", nNodes = 60, density = 0.1, rng = 1))
sce <- fromNetworks(list(ctrl = a, stim = b))
sce <- addNetworks(sce, list(ctrl = a %*% a, stim = b %*% b), keyAdded = "walks")
sce <- transformNetworks(sce, network = "walks", top = 10)
sce <- sce |>
  degreeDifference() |>
  edgeDifference() |>
  clusteringDifference() |>
  pagerankDifference() |>
  contrastiveDifference(dim = 4)
head(getRanking(sce, "edge_difference"))
