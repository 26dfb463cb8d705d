"""Redo one tree's sums from the table, and set them beside what the model has stored."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from algorithms import losses
from algorithms.arrays import Bools, Floats, Ints
from algorithms.boosting.ensemble import Ensemble, by_output
from algorithms.trees.gain import TINY, Rule
from algorithms.trees.tree import LEAF, Tree
from lab.data.dataset import Dataset
from lab.models import replay
from lab.models.inside import Inside
from lab.models.replay import Replay

# LightGBM writes six digits, and XGBoost works in float32. A recovered setting has four.
SAME, AGREE = 1e-4, 2e-3


class Habits(NamedTuple):
    """A library's names for its settings, and how it departs from the textbook."""

    reg_lambda: str = ""
    reg_alpha: str = ""
    caution: str = ""  # Hessians of K classes are "double", or "friedman": times K / (K − 1)
    splits_by_rows: bool = False  # a gain takes h = 1, though a leaf does not


HABITS = {
    "xgboost": Habits("reg_lambda", "reg_alpha", "double"),
    "lightgbm": Habits("lambda_l2", "lambda_l1", "friedman"),
    "catboost": Habits("l2_leaf_reg"),
    "gbm": Habits(caution="friedman", splits_by_rows=True),
}


@dataclass(frozen=True, eq=False)
class Audit:
    """Arrays are by row or by node, as their names say."""

    inside: Inside
    tree: Tree
    X: Floats  # as the trees see it
    ends: Ints
    g: Floats
    h: Floats  # for the leaves
    h_split: Floats  # for the gains
    rule: Rule
    rate: float | None  # None if the file does not tell it, nor λ
    offset: float  # the first score, where it is folded into these leaves
    stored: Floats  # each node's Hessian sum or number of rows
    redone: Floats

    @cached_property
    def G(self) -> Floats:
        return self.tree.totals(self.ends, self.g)

    @cached_property
    def H(self) -> Floats:
        return self.tree.totals(self.ends, self.h)

    @cached_property
    def H_split(self) -> Floats:
        return self.tree.totals(self.ends, self.h_split)

    @cached_property
    def rules(self) -> dict[int, Rule]:
        """By child. LightGBM adds `cat_l2` to λ below a split that groups several categories."""
        extra = replace(self.rule, reg_lambda=self.rule.reg_lambda + knob(self.inside, "cat_l2"))
        found: dict[int, Rule] = {}
        for node in self.tree.members if extra != self.rule else ():
            misses = [
                abs(self.gain(node, own) - self.tree.gain[node]) for own in (self.rule, extra)
            ]
            if self.tree.feature[node] != LEAF and misses[1] < misses[0]:
                found |= dict.fromkeys(self.tree.children(node), extra)
        return found

    def gain(self, node: int | Ints, below: Rule) -> Floats:
        G, H, left = self.G, self.H_split.clip(TINY), self.tree.left[node]
        sides = below.score(G[left], H[left]) + below.score(G[left + 1], H[left + 1])
        return sides - self.rule.score(G[node], H[node])

    @cached_property
    def gains(self) -> Floats:
        found, splits = np.zeros(len(self.G)), np.flatnonzero(self.tree.feature != LEAF)
        found[splits] = self.gain(splits, self.rule)
        for node in self.tree.members:
            if rule := self.rules.get(int(self.tree.left[node])):
                found[node] = self.gain(node, rule)
        return found

    @cached_property
    def values(self) -> Floats:
        found = self.rule.leaf(self.G, self.H)
        for node, rule in self.rules.items():
            found[node] = rule.leaf(self.G[node], self.H[node])
        return self.offset + (self.rate or 0) * found

    @cached_property
    def sums_agree(self) -> Bools:
        return np.isclose(self.redone, self.stored, rtol=SAME, atol=1e-7 * self.stored[0])

    @cached_property
    def results_agree(self) -> Bools:
        """A split's gain, or a leaf's value. Each is held to the size of what it is made from."""
        asks, tree = self.tree.feature != LEAF, self.tree
        whole = self.rule.score(self.G, self.H_split.clip(TINY))
        gains = np.abs(self.gains - tree.gain) <= AGREE * np.abs(tree.gain) + 1e-5 * whole + 1e-9
        steps = np.abs(tree.value - self.offset)
        slack = AGREE * (steps + 0.05 * steps[~asks].max()) + 1e-6 * abs(self.offset)
        values = np.abs(self.values - tree.value) <= slack
        return np.where(asks, gains | (not self.inside.has_gains), values) | (self.rate is None)

    @cached_property
    def nodes(self) -> list[int]:
        return [*self.tree.splits(), *self.tree.leaves()]


def knob(inside: Inside, name: str, default: float = 0.0) -> float:
    with suppress(KeyError, TypeError, ValueError):
        if 0 <= (value := float(inside.knobs[name])) < 1e30:
            return value
    return default


def possible(inside: Inside, data: Dataset) -> bool:
    """For gradient boosting on squared error or log loss, with the truth at hand."""
    plain = inside.objective.loss in ("squared_error", "log_loss") and inside.objective.scale == 1
    return plain and inside.contender.kind in HABITS and bool(np.isfinite(data.y).any())


def of(inside: Inside, run: Replay, number: int, output: int) -> Audit:
    assert isinstance(inside.model, Ensemble)
    habits, tree = HABITS[inside.contender.kind], inside.tree(number, output)
    loss, y = _loss(inside, run.data.y)
    before = (number - 1) // inside.parallel * inside.parallel
    scores, offset = replay.after(run, inside, before), 0.0
    if inside.folded and number == 1 and knob(inside, "boost_from_average", 1):
        first = np.log(y.mean(axis=0).clip(1e-15)) if y.ndim == 2 else loss.best_constant(y)
        scores, offset = scores + first, float(first.reshape(-1)[output])
    weights = _weights(inside, y)
    g, h = (by_output(own(y, scores))[output] * weights for own in (loss.gradient, loss.hessian))
    if y.ndim == 2:
        h = h * {"double": 2, "friedman": y.shape[1] / (y.shape[1] - 1)}.get(habits.caution, 1)
    ends = tree.apply(X := inside.model.prepare(run.data.X))
    assert tree.cover is not None
    stored = (
        inside.hessians[(number - 1) * len(inside.rounds[0]) + output]
        if inside.hessians
        else tree.cover
    )
    weighed = not inside.counts_rows or bool(inside.hessians)
    rate = knob(inside, "learning_rate") / inside.parallel or None
    reg_lambda = knob(inside, habits.reg_lambda, 0 if rate else 1)
    return Audit(
        inside,
        tree,
        X,
        ends,
        g,
        h,
        weights if habits.splits_by_rows else h,
        Rule(reg_lambda, knob(inside, habits.reg_alpha)),
        rate,
        offset,
        stored,
        tree.totals(ends, h if weighed else None if inside.has_gains else weights),
    )


def _loss(inside: Inside, y: Floats) -> tuple[losses.Loss, Floats]:
    if inside.objective.link == "softmax":
        return losses.SoftmaxLoss(), np.eye(len(inside.classes))[y.astype(np.intp)]
    return losses.LogLoss() if inside.objective.classifies else losses.SquaredError(), y


def _weights(inside: Inside, y: Floats) -> Floats:
    if inside.objective.link != "logit":
        return np.ones(len(y))
    yes, no = knob(inside, "scale_pos_weight", 1), 1.0
    if knob(inside, "is_unbalance") or inside.knobs.get("auto_class_weights") == "Balanced":
        counts = np.array([(y == 0).sum(), (y == 1).sum()]).clip(1)
        no, yes = counts.max() / counts
    return np.where(y == 1, yes, no)
