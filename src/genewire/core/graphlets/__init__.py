"""Graphlet counts, the Laplacians built on them, and what is done with a Laplacian."""
