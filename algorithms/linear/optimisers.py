"""Rules that turn a gradient into a direction. The step is then θ ← θ − rate × direction."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Floats

MOMENTUM = 0.9
RMSPROP_DECAY = 0.9
ADAM_DECAY = 0.999
EPSILON = 1e-8


class Memory(NamedTuple):
    """What a rule keeps of earlier gradients, and of their squares."""

    velocity: Floats
    squares: Floats


def plain(gradient: Floats, memory: Memory, t: int) -> tuple[Floats, Memory]:
    return gradient, memory


def momentum(gradient: Floats, memory: Memory, t: int) -> tuple[Floats, Memory]:
    velocity = MOMENTUM * memory.velocity + gradient
    return velocity, Memory(velocity, memory.squares)


def adagrad(gradient: Floats, memory: Memory, t: int) -> tuple[Floats, Memory]:
    squares = memory.squares + gradient**2
    return gradient / (np.sqrt(squares) + EPSILON), Memory(memory.velocity, squares)


def rmsprop(gradient: Floats, memory: Memory, t: int) -> tuple[Floats, Memory]:
    squares = RMSPROP_DECAY * memory.squares + (1 - RMSPROP_DECAY) * gradient**2
    return gradient / (np.sqrt(squares) + EPSILON), Memory(memory.velocity, squares)


def adam(gradient: Floats, memory: Memory, t: int) -> tuple[Floats, Memory]:
    velocity = MOMENTUM * memory.velocity + (1 - MOMENTUM) * gradient
    squares = ADAM_DECAY * memory.squares + (1 - ADAM_DECAY) * gradient**2
    # Both averages start at 0, so their early values are scaled up to make up for it.
    mean, mean_square = velocity / (1 - MOMENTUM**t), squares / (1 - ADAM_DECAY**t)
    return mean / (np.sqrt(mean_square) + EPSILON), Memory(velocity, squares)


RULES: dict[str, Callable[[Floats, Memory, int], tuple[Floats, Memory]]] = {
    rule.__name__: rule for rule in (plain, momentum, adagrad, rmsprop, adam)
}
