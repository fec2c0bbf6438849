"""Modules of co-expressed genes, as in WGCNA (Langfelder and Horvath 2008)."""
