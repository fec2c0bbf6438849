"""The Python half of the R package. Only scalars, arrays, lists and dicts cross to R."""
