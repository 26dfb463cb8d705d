"""Boosters. Each module is one algorithm, whole."""
