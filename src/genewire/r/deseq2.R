# `counts` is samples x genes, `design` samples x terms and `contrasts` comparisons x terms.
deseq2_wald <- function(counts, design, contrasts, size_factors) {
  counts <- t(counts)
  storage.mode(counts) <- "integer"
  samples <- data.frame(group = factor(design[, ncol(design)]))
  colnames(design) <- c("Intercept", paste0("term", seq_len(ncol(design) - 1)))
  # DESeq2 spares some outliers only if it can see that the design is two plain groups.
  if (ncol(design) == 2) design <- ~group
  model <- DESeq2::DESeqDataSetFromMatrix(counts, samples, design)
  model <- DESeq2::`sizeFactors<-`(model, value = as.vector(size_factors))
  model <- DESeq2::DESeq(model, quiet = TRUE)

  # DESeq2 reports no change in a gene without counts in the groups that a contrast weighs. The
  # first group has no term, so where it takes part, a negligible intercept stands for it.
  contrasts[abs(rowSums(contrasts)) > 1e-9, 1] <- 1e-100
  tables <- lapply(seq_len(nrow(contrasts)), function(at) {
    DESeq2::results(model, contrast = contrasts[at, ], alpha = 0.05)
  })
  fields <- stats::setNames(nm = colnames(tables[[1]]))
  lapply(fields, function(field) do.call(rbind, lapply(tables, `[[`, field)))
}
