"""Decision trees: one split, a tree by hand, depth, and forests."""
