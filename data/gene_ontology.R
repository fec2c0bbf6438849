# Write the human biological processes of 50 to 500 genes. Run from the project's root.
library(GO.db)
library(org.Hs.eg.db)

# A term holds the genes of all terms below it. Electronic annotations (IEA) are left out.
links <- toTable(org.Hs.egGO2ALLEGS)
links <- links[links$Ontology == "BP" & links$Evidence != "IEA", ]
symbols <- unlist(as.list(org.Hs.egSYMBOL))[links$gene_id]
sets <- lapply(split(symbols, links$go_id), function(x) sort(unique(x), method = "radix"))
sets <- sets[lengths(sets) >= 50 & lengths(sets) <= 500]
sets <- sets[!duplicated(sets)]

table <- data.frame(
  term = sprintf("%s (%s)", Term(names(sets)), names(sets)),
  genes = vapply(sets, paste, "", collapse = " ")
)
write.csv(table, xzfile("src/genewire/datasets/files/gene_ontology.csv.xz"), row.names = FALSE)
