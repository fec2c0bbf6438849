sce <- myoblasts()[1:150, ]
sce <- softThreshold(sce, groupby = "medium")
sce <- coexpression(sce, groupby = "medium", power = 4)
sce <- modules(sce, minSize = 10)
head(getModules(sce))
head(getEigengenes(sce))
getGeneAdata(sce)
plotSoftThreshold(sce)
plotDendrogram(sce)
