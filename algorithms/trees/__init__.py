"""Decision trees: one table of candidate splits, several ways to fill it and to grow from it."""

import numpy as np

# Growing a tree makes and drops arrays of a few megabytes at every level. glibc hands such memory
# back to the system each time, until it has once seen a larger block freed.
np.empty(30_000_000, dtype=np.uint8)
