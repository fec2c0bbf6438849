sce <- myoblasts()[1:40, ]
motif <- data.frame(source = paste0("TF", 1:4), target = rownames(sce), weight = 1)
sce <- panda(sce, groupby = "medium", motif = motif)
getNetwork(sce, "GM", as = "sources")[, 1:3]
