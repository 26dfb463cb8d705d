"""L-BFGS (Liu and Nocedal, 1989): Newton's method, with the Hessian guessed from recent steps."""

from collections import deque
from collections.abc import Iterable

import numpy as np

from ..arrays import Floats
from ..stepping import Stop
from .cost import LinearCost

MEMORY, MAX_STEPS = 20, 1_000
TOLERANCE = 1e-13  # on the fall still to come, as a share of the first cost


def minimum(cost: LinearCost) -> tuple[Floats, Stop]:
    """For a cost whose first column is ones. It never forms the Hessian, however many classes."""
    theta = cost.zeros()
    theta[0] = cost.loss.best_constant(cost.y)
    (value, gradient), diagonal = cost.value_and_gradient(theta), cost.diagonal(theta)
    history: deque[tuple[Floats, Floats]] = deque(maxlen=MEMORY)
    close = TOLERANCE * value
    for _ in range(MAX_STEPS):
        move = -newton_guess(gradient, history, diagonal)
        while (fall := -np.vdot(move, gradient)) > close:
            new_value, new_gradient = cost.value_and_gradient(theta + move)
            if new_value <= value - 1e-4 * fall:
                break
            move = move / 2
        else:
            return theta, Stop.CONVERGED
        if np.vdot(move, change := new_gradient - gradient) > 0:
            history.append((move, change))
        theta, value, gradient = theta + move, new_value, new_gradient
    return theta, Stop.CAP


def newton_guess(
    gradient: Floats, history: Iterable[tuple[Floats, Floats]], diagonal: Floats
) -> Floats:
    """About H⁻¹∇, for an H that takes each remembered move to its change of gradient."""
    newest_first, shares = list(history)[::-1], []
    for move, change in newest_first:
        shares.append(np.vdot(move, gradient) / np.vdot(move, change))
        gradient = gradient - shares[-1] * change
    guess = gradient / diagonal
    for move, change in newest_first[:1]:
        guess *= np.vdot(move, change) / np.vdot(change, change / diagonal)
    for (move, change), share in zip(newest_first[::-1], shares[::-1], strict=True):
        guess += (share - np.vdot(change, guess) / np.vdot(move, change)) * move
    return guess
