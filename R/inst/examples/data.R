pbmc()
length(geneOntology())
