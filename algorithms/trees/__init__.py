"""Decision trees: one table of candidate splits, several ways to fill it and to grow from it."""
