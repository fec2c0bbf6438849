"""The calibrated test of rewiring, from counts to p-values."""
