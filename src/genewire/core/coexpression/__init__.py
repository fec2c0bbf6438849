"""Co-expression networks as in WGCNA (Langfelder and Horvath 2008)."""
