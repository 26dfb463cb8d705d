"""Measurements of speed. docs/benchmarks.md holds the current figures."""
