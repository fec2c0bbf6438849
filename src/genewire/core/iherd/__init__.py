"""iHerd (Duan et al. 2023): hierarchical embeddings of networks, and distances between them."""
