"""Network Skeleton Extraction (Duvall and Braun): sparse graphs that keep a spectrum."""
