"""Scripts that measure every figure in the docs. Run one as `python -m benchmarks.<name>`."""
