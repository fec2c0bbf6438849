"""Differential expression of summed counts, by DESeq2 (Love, Huber and Anders 2014)."""
