"""The bridge to R packages, through rpy2."""
