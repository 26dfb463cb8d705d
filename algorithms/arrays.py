"""Names for the kinds of array that the learners pass around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]
Labels = NDArray[Any]
Pairs = NDArray[np.complex128]


def paired(g: Floats, h: Floats | float) -> Pairs:
    """A row's g and h as one complex number, g + ih, so that one pass adds up both."""
    pairs = np.empty(g.shape, dtype=np.complex128)
    pairs.real, pairs.imag = g, h
    return pairs
