sce <- randomGraph("pso", nNodes = 60, density = 0.1)
sce <- latentGeometry(sce, dims = 2, nRewired = 1)
getTable(sce, "latent_geometry")
sce <- springs(radialClusters(sce))
plotStress(sce)
plotPoincare(sce)
plotRadialElbow(sce)
plotStiffness(sce)
embedDistances(eurodist, geometry = "spherical")$relativeStress
