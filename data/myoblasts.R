# Cut the HSMMSingleCell time course down to 1,000 genes. Run from the project's root.
library(HSMMSingleCell)
data(HSMM_expr_matrix, HSMM_gene_annotation, HSMM_sample_sheet)
fpkm <- HSMM_expr_matrix
genes <- HSMM_gene_annotation
cells <- HSMM_sample_sheet
stopifnot(identical(rownames(fpkm), rownames(genes)), identical(colnames(fpkm), rownames(cells)))

symbols <- genes$gene_short_name
detected <- rowsum(t(fpkm >= 1) + 0, cells$Hours)
usable <- genes$biotype == "protein_coding" &
  !symbols %in% symbols[duplicated(symbols)] &
  apply(detected, 2, min) >= 3 &
  colSums(detected) >= 50
# The genes by which the authors ordered the cells come first, then the most variable.
priority <- order(!genes$use_for_ordering, -apply(log1p(fpkm), 1, var))
kept <- sort(head(priority[usable[priority]], 1000))

table <- data.frame(
  cell = rownames(cells),
  hours = cells$Hours,
  medium = cells$Media,
  state = cells$State,
  pseudotime = round(cells$Pseudotime, 3),
  structure(t(signif(fpkm[kept, ], 4)), dimnames = list(NULL, symbols[kept])),
  check.names = FALSE
)
write.csv(table, xzfile("src/genewire/datasets/files/myoblasts.csv.xz"), row.names = FALSE)
