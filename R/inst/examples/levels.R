sce <- simulateCounts(nGenes = 100, nDonors = 4, nCells = 60)
levels <- deseq2(sce, groupby = "condition", sampleKey = "donor")
head(getRanking(levels, "deseq2"))
metacells(sce, groupby = "condition", k = 10, maxShared = 2)
