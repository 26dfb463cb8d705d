"""Models with names, and each column's share in their answers: a number, or a chance."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from algorithms import explain
from algorithms.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Member:
    """One model. Its categories and classes are the table's codes."""

    model: explain.Model | None  # None gives every row the same answer
    link: Callable[[Floats], Floats]  # from raw scores to numbers, or to a chance for each class
    name: str = ""  # if it is one of several that are averaged

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Member) and (self.model is other.model and self.link == other.link)

    def __hash__(self) -> int:
        return id(self.model)


Members = tuple[Member, ...]  # whose answers are averaged; most often there is one


@dataclass(frozen=True, eq=False)
class Named:
    """A model may come in `versions`, such as one a fold, which each answer for some rows."""

    name: str
    colour: str
    answers: Floats  # for every row of the table
    versions: tuple[Members, ...]
    version_of: Ints | None = None  # by row
    code: str = "0"  # in the address

    def members(self, row: int) -> Members:
        return self.versions[0 if self.version_of is None else self.version_of[row]]


class Reasons(NamedTuple):
    """A chance is in percentage points."""

    base: Floats  # by row
    shares: Floats  # by row and column

    @property
    def answers(self) -> Floats:
        return self.base + self.shares.sum(axis=1)


def pick(answers: Floats, output: int | Ints) -> Floats:
    """The numbers, or the chance of a class in percent. Each row may have a class of its own."""
    return answers if answers.ndim == 1 else 100 * answers[np.arange(len(answers)), output]


def answers(members: Members, X: Floats, output: int) -> Floats:
    scores = (each.model.scores(X) if each.model else np.zeros(len(X)) for each in members)
    found = [pick(each.link(own), output) for each, own in zip(members, scores, strict=True)]
    return np.asarray(np.mean(found, axis=0))


def raw(member: Member, X: Floats, output: int | Ints) -> tuple[Floats, Floats]:
    """The Shapley values of the raw scores, and what a unit of each score is worth."""
    if member.model is None:
        return np.zeros((len(X), X.shape[1] + 1)), np.ones((len(X), 1))
    shares = explain.contributions(member.model, X)
    if np.array_equal(member.link(base := shares[..., -1]), base) and base.ndim == 1:
        return shares, np.ones((len(X), 1))
    return shares, explain.slopes(shares, lambda scores: pick(member.link(scores), output))


def reasons(members: Members, X: Floats, output: int | Ints) -> Reasons:
    """The reasons of a mean are the mean of its members' reasons."""
    base, total = np.zeros(len(X)), np.zeros(X.shape)
    for member in members:
        shares, slopes = raw(member, X, output)
        base += pick(member.link(shares[..., -1]), output)
        total += np.einsum("rs,rsc->rc", slopes, shares.reshape(*slopes.shape, -1)[..., :-1])
    return Reasons(base / len(members), total / len(members))


def effort(members: Members, crowded: bool = False) -> int:
    return 1 + sum(explain.effort(each.model, crowded) for each in members if each.model)


def is_exact(members: Members) -> bool:
    return all(explain.is_exact(each.model) for each in members if each.model)


def by_code(models: Sequence[Named], code: str) -> Named:
    """The first, if none has that code."""
    return next((each for each in models if each.code == code), models[0])
