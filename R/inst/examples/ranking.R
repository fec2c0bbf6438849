sce <- coexpression(myoblasts()[1:100, ], groupby = "medium", power = 2)
sce <- node2vec2rank(sce)
best <- rownames(getRanking(sce, "node2vec2rank"))[1:2]
head(getDifferentialNetwork(sce, best))
getJointEmbedding(sce, "GM")[best, 1:3]
plotJointEmbedding(sce)
plotScree(sce)
plotDifferentialNetwork(sce, best)
plotPseudotime(sce, "pseudotime", nGenes = 5)
