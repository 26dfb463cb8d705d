"""Where to look for each booster's settings: first some that often do well, then at random."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from lab.learners.learner import Knob, Value
from lab.text import rounded


class Span(NamedTuple):
    low: float
    high: float
    log: bool = False

    def at(self, share: float) -> float:
        if self.log:
            return rounded(self.low * (self.high / self.low) ** share, 2)
        return rounded(self.low + share * (self.high - self.low), 2)


class Space(NamedTuple):
    size: str  # the setting that most limits a tree
    spans: Mapping[str, Span]
    known: tuple[Mapping[str, Value], ...]


RATE, ROWS, COLUMNS = Span(0.03, 0.15, log=True), Span(0.5, 1), Span(0.2, 1)
# These settings do nothing without those.
NEEDS: dict[str, Mapping[str, Value]] = {
    "bagging_fraction": {"bagging_freq": 1},
    "top_rate": {"data_sample_strategy": "goss"},
    "other_rate": {"data_sample_strategy": "goss"},
    "bagging_temperature": {"bootstrap_type": "Bayesian"},
}

SPACES = {
    "tree": Space(
        "max_depth",
        {"max_depth": Span(2, 12), "min_samples_leaf": Span(1, 60, log=True)},
        ({"min_samples_leaf": 10}, {"max_depth": 4}, {"max_depth": 7, "min_samples_leaf": 25}),
    ),
    "forest": Space(
        "max_depth",
        {"max_depth": Span(4, 20), "min_samples_leaf": Span(1, 20, log=True)},
        ({"max_features": "half"}, {"min_samples_leaf": 4}, {"max_features": "log2"}),
    ),
    "adaboost": Space(
        "max_depth",
        {"learning_rate": Span(0.1, 1.5, log=True), "max_depth": Span(1, 8)},
        ({"max_depth": 5, "learning_rate": 0.5}, {"max_depth": 1}, {"max_depth": 8}),
    ),
    "gbm": Space(
        "max_depth",
        {
            "learning_rate": RATE,
            "max_depth": Span(1, 7),
            "subsample": ROWS,
            "min_samples_leaf": Span(1, 40, log=True),
            "max_features": COLUMNS,
        },
        (
            {"learning_rate": 0.05, "max_depth": 4, "subsample": 0.6, "min_samples_leaf": 10},
            {"max_depth": 2, "subsample": 0.6, "min_samples_leaf": 5},
            {"learning_rate": 0.05, "max_depth": 6, "max_features": 0.3, "min_samples_leaf": 4},
        ),
    ),
    "xgboost": Space(
        "max_depth",
        {
            "learning_rate": RATE,
            "max_depth": Span(2, 9),
            "subsample": ROWS,
            "colsample_bytree": COLUMNS,
            "min_child_weight": Span(0.05, 10, log=True),
            "reg_lambda": Span(0.1, 30, log=True),
        },
        (
            {"learning_rate": 0.05, "max_depth": 4, "subsample": 0.7, "colsample_bytree": 0.6},
            {"max_depth": 2, "subsample": 0.7, "colsample_bytree": 0.5, "min_child_weight": 0.1},
            {
                "learning_rate": 0.04,
                "max_depth": 8,
                "subsample": 0.7,
                "colsample_bytree": 0.5,
                "min_child_weight": 0.3,
                "reg_lambda": 3,
            },
        ),
    ),
    "lightgbm": Space(
        "num_leaves",
        {
            "learning_rate": RATE,
            "num_leaves": Span(3, 64, log=True),
            "min_data_in_leaf": Span(2, 60, log=True),
            "lambda_l2": Span(0.1, 30, log=True),
            "feature_fraction": COLUMNS,
            "bagging_fraction": ROWS,
        },
        (
            {"learning_rate": 0.05, "num_leaves": 10, "feature_fraction": 0.5, "lambda_l2": 1},
            {"num_leaves": 4, "min_data_in_leaf": 8, "feature_fraction": 0.5},
            {"learning_rate": 0.04, "min_data_in_leaf": 5, "feature_fraction": 0.3, "lambda_l2": 3},
        ),
    ),
    "catboost": Space(
        "depth",
        {
            "learning_rate": RATE,
            "depth": Span(3, 8),
            "l2_leaf_reg": Span(0.5, 20, log=True),
            "random_strength": Span(0.3, 5, log=True),
        },
        (
            {"depth": 5, "one_hot_max_size": 16},
            {"learning_rate": 0.06, "depth": 4, "l2_leaf_reg": 1},
            {"learning_rate": 0.05, "depth": 7, "l2_leaf_reg": 1, "random_strength": 2},
        ),
    ),
}


def settings(kind: str, trial: int) -> Mapping[str, Value]:
    """Trial 0 is the usual settings. No trial depends on how the others did."""
    _size, spans, known = SPACES[kind]
    if trial <= len(known):
        return ({}, *known)[trial]
    random = np.random.default_rng(trial)
    return needed(spans) | {name: span.at(random.random()) for name, span in spans.items()}


def needed(names: Iterable[str]) -> dict[str, Value]:
    return {other: value for name in names for other, value in NEEDS.get(name, {}).items()}


def sweep(name: str, knob: Knob, count: int) -> list[Value]:
    """Values for one setting, from very little of it to a great deal."""
    if isinstance(knob.default, bool | str):
        return list(knob.words or (False, True))
    (low, high), whole = knob.ends, isinstance(knob.default, int)
    if name.endswith("depth"):  # 0 or less would mean no limit
        span = Span(1, 8 if high <= 20 else 15)
    elif high <= 1:
        span = Span(max(low, 0.1 * high), high)
    else:
        centre = max(knob.default, 0) or 1
        span = Span(max(low, centre / 30, whole), min(high, centre * 300), log=True)
    values = (knob.read(str(span.at(share))) for share in np.linspace(0, 1, count).tolist())
    return list(dict.fromkeys(values))
