"""What the pages share: data, scenes, the player and controls."""

import os

# Visitors and folds already fill the cores, and numpy's own threads would spin against them.
# numpy reads this once, as it loads.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
