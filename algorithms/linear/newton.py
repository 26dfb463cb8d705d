"""The exact minimum of a linear model's cost: the reference that descent is measured against."""

import numpy as np

from ..arrays import Floats
from .cost import LinearCost

MAX_STEPS = 100


def minimum(cost: LinearCost) -> Floats:
    """Newton's method, θ ← θ − H⁻¹∇. On the MSE its first step is the normal equation."""
    theta = cost.zeros()
    for _ in range(MAX_STEPS):
        gradient, value = cost.gradient(theta), cost.value(theta)
        move = _solve(cost.hessian(theta), gradient.ravel()).reshape(theta.shape)
        if np.vdot(move, gradient) <= 1e-13 * value:  # the fall to come is lost in rounding
            return theta - move
        while cost.value(theta - move) > value:
            move = move / 2
        theta = theta - move
    return theta


def _solve(hessian: Floats, gradient: Floats) -> Floats:
    # A unit diagonal stops columns of very different sizes from looking singular.
    size = np.sqrt(np.diag(hessian))
    size[size == 0] = 1
    return np.asarray(np.linalg.lstsq(hessian / np.outer(size, size), gradient / size)[0] / size)
