"""Metacells: sums of neighbouring cells."""
