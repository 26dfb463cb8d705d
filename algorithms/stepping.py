"""The loop that every learner shares. A learner supplies a pure `step`."""

from collections.abc import Callable, Iterator
from enum import StrEnum
from typing import Protocol, TypeVar

import numpy as np


class Stop(StrEnum):
    """Why a run ended."""

    CAP = "cap"
    CONVERGED = "converged"
    DIVERGED = "diverged"
    PERFECT = "perfect"  # a tree made no mistake
    CHANCE = "chance"  # no tree beat guessing


class Stoppable(Protocol):
    @property
    def stop(self) -> Stop | None: ...


State = TypeVar("State", bound=Stoppable)
Record = TypeVar("Record")


def walk(
    state: State, step: Callable[[State], tuple[State, Record]]
) -> Iterator[tuple[State, Record]]:
    """Each new state, with the record of the step that led to it."""
    while state.stop is None:
        state, record = step(state)
        yield state, record


def finish(state: State, step: Callable[[State], tuple[State, Record]]) -> State:
    while state.stop is None:
        state, _ = step(state)
    return state


def before_round(state: State, step: Callable[[State], tuple[State, Record]], number: int) -> State:
    """The state that this round, counted from 1, starts from."""
    for _ in range(number - 1):
        state, _ = step(state)
    return state


def capped(done: int, rounds: int) -> Stop | None:
    """A run that is stepped past its last round is still finished."""
    return Stop.CAP if done >= rounds else None


def randomness(seed: int, number: int) -> np.random.Generator:
    """A step's own random numbers, so that it can be replayed alone."""
    return np.random.default_rng((seed, number))
