"""Who takes part in a comparison, and how a line-up is written in an address."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from algorithms.boosting import adaboost, catboost, gbm, lightgbm, xgboost
from lab.text import _

LEAST, MOST = 2, 6
Value = int | float | str

BOOSTERS: dict[str, ModuleType] = {
    "adaboost": adaboost,
    "gbm": gbm,
    "xgboost": xgboost,
    "lightgbm": lightgbm,
    "catboost": catboost,
}


@dataclass(frozen=True)
class Knob:
    """A setting that Compare offers: a number between two ends, or one of some words."""

    default: Value
    ends: tuple[float, float] = (0, 0)
    words: tuple[str, ...] = ()

    def read(self, text: str) -> Value:
        if self.words:
            return text if text in self.words else self.default
        try:
            value = min(self.ends[1], max(self.ends[0], float(text)))
        except ValueError:
            return self.default
        return round(value) if isinstance(self.default, int) else float(value)


RATE, SHARE = Knob(0.1, (0.001, 3)), Knob(1.0, (0.05, 1))
# 0 for a rate means that descent works out a safe one.
DESCENT = {
    "learning_rate": Knob(0.0, (0, 100)),
    "optimiser": Knob("plain", words=("plain", "momentum", "adagrad", "rmsprop", "adam")),
}
KNOBS: dict[str, dict[str, Knob]] = {
    "least-squares": {"l2": Knob(0.0, (0, 1e3))},
    "batch": DESCENT,
    "mini-batch": {"batch_size": Knob(32, (2, 4_096)), **DESCENT},
    "sgd": DESCENT,
    "adaboost": {"learning_rate": Knob(1.0, RATE.ends), "max_depth": Knob(2, (1, 8))},
    "gbm": {"learning_rate": RATE, "max_depth": Knob(3, (1, 8)), "subsample": SHARE},
    "xgboost": {
        "learning_rate": RATE,
        "max_depth": Knob(6, (1, 10)),
        "reg_lambda": Knob(1.0, (0, 1e6)),
        "reg_alpha": Knob(0.0, (0, 1e6)),
        "gamma": Knob(0.0, (0, 1e15)),
        "min_child_weight": Knob(1.0, (0, 1e6)),
        "subsample": SHARE,
        "tree_method": Knob("hist", words=("hist", "approx", "exact")),
        "max_bin": Knob(256, (2, 1_024)),
    },
    "lightgbm": {
        "learning_rate": RATE,
        "num_leaves": Knob(31, (2, 255)),
        "max_bin": Knob(255, (2, 1_023)),
        "data_sample_strategy": Knob("bagging", words=("bagging", "goss")),
        "top_rate": Knob(0.2, (0.01, 0.5)),
        "other_rate": Knob(0.1, (0.01, 0.5)),
        "max_conflict_rate": Knob(0.0, (0, 0.5)),
    },
    "catboost": {
        "learning_rate": RATE,
        "depth": Knob(6, (1, 8)),
        "l2_leaf_reg": Knob(3.0, (0, 1e6)),
        "boosting_type": Knob("Plain", words=("Plain", "Ordered")),
    },
}


@dataclass(frozen=True)
class Contender:
    kind: str
    changes: tuple[tuple[str, Value], ...] = ()  # from the knobs' defaults

    @property
    def settings(self) -> dict[str, Any]:
        return {name: knob.default for name, knob in KNOBS.get(self.kind, {}).items()} | dict(
            self.changes
        )

    @property
    def code(self) -> str:
        return "~".join([self.kind, *(f"{name}:{value}" for name, value in self.changes)])


BASELINE = Contender("baseline")
USUAL = tuple(map(Contender, ("least-squares", "gbm", "xgboost", "lightgbm")))


def contender(kind: str, settings: Mapping[str, object] | None = None) -> Contender:
    """Settings that Compare does not offer are dropped, and the others held within their ends."""
    values = {
        name: knob.read(str((settings or {}).get(name, knob.default)))
        for name, knob in KNOBS[kind].items()
    }
    return Contender(
        kind,
        tuple(
            (name, value) for name, value in values.items() if value != KNOBS[kind][name].default
        ),
    )


def named(text: str) -> list[Contender]:
    """From `gbm,xgboost~max_depth:3`, even more than a comparison takes."""
    return [
        contender(kind, dict(change.partition(":")[::2] for change in changes))
        for kind, *changes in (part.split("~") for part in text.split(",")[: 3 * MOST])
        if kind in KNOBS
    ]


def read(text: str) -> tuple[Contender, ...]:
    """Too short a line-up is filled from the usual one."""
    found = named(text)[:MOST]
    spare = [each for each in USUAL if each not in found]
    return (
        (*found, *spare[: LEAST - len(found)]) if 0 < len(found) < LEAST else tuple(found) or USUAL
    )


def write(line_up: Sequence[Contender]) -> str:
    return ",".join(each.code for each in line_up)


def titles(classes: bool = False) -> dict[str, str]:
    return {
        "least-squares": _("Logistic") if classes else _("Least squares"),
        "batch": _("Batch descent"),
        "mini-batch": _("Mini-batch"),
        "sgd": _("SGD"),
        "adaboost": _("AdaBoost"),
        "gbm": _("GBM"),
        "xgboost": _("XGBoost"),
        "lightgbm": _("LightGBM"),
        "catboost": _("CatBoost"),
    }


def names(line_up: Sequence[Contender], classes: bool) -> list[str]:
    """Contenders of one kind are numbered."""
    kinds = [each.kind for each in line_up]
    known = titles(classes) | {"baseline": _("Baseline")}
    return [
        known[kind] + (f" {kinds[: n + 1].count(kind)}" if kinds.count(kind) > 1 else "")
        for n, kind in enumerate(kinds)
    ]


def described(line_up: Sequence[Contender], classes: bool) -> list[str]:
    """A note for each contender whose settings are not the usual ones."""
    return [
        f"{name}: {', '.join(f'{knob} = {value}' for knob, value in each.changes)}."
        for name, each in zip(names(line_up, classes), line_up, strict=True)
        if each.changes
    ]
