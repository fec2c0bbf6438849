"""Permutation tests that respect donors."""
