"""CatBoost's settings, and what the library chooses for those that are left at None."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .. import checks
from ..arrays import Floats

DEEPEST = 16  # a symmetric tree has all 2^depth leaves, so it cannot do without a limit
TWO_CLASS_STEPS = 10  # in each leaf; other targets, and short runs on narrow tables, take one
BOOTSTRAPS = ("MVS", "Bayesian", "Bernoulli", "No")
SHARES = {"MVS": 0.8, "Bernoulli": 0.66}  # the bootstraps that take a `subsample`, and its default
BALANCES = {"None": 0.0, "Balanced": 1.0, "SqrtBalanced": 0.5}  # powers of a class's rarity
# The library fitted log(rate) = a + b·log(rows) + c·log(rounds / 1000) for each kind of target.
RATES = {0: (-4.287, 0.158, -0.813), 2: (-7.525, 0.427, -0.917), 3: (-2.889, 0.051, -0.845)}


@dataclass(frozen=True)
class Settings:
    rounds: int = 1_000
    learning_rate: float | None = None
    loss: str = "squared_error"
    depth: int = 6
    l2_leaf_reg: float = 3.0
    border_count: int = 254
    boosting_type: str = "Plain"
    score_function: str = "Cosine"
    has_time: bool = False  # take the rows' own order as the permutation
    one_hot_max_size: int = 2
    categorical: Sequence[int] = ()
    seed: int = 0
    random_strength: float = 1.0
    bootstrap_type: str | None = None
    subsample: float | None = None
    bagging_temperature: float = 1.0  # for the Bayesian bootstrap
    rsm: float = 1.0
    leaf_estimation_iterations: int | None = None
    scale_pos_weight: float = 1.0
    auto_class_weights: str | None = None

    def __post_init__(self) -> None:
        limited = self.depth in range(1, DEEPEST + 1)
        rule = f"from 1 to {DEEPEST} (a symmetric tree always has a limit)"
        checks.setting(limited, "depth", self.depth, rule)
        checks.whole(1, rounds=self.rounds, depth=self.depth, border_count=self.border_count)
        checks.whole(1, leaf_estimation_iterations=self.leaf_estimation_iterations)
        checks.whole(0, seed=self.seed, one_hot_max_size=self.one_hot_max_size)
        checks.positive(learning_rate=self.learning_rate, scale_pos_weight=self.scale_pos_weight)
        checks.not_negative(
            l2_leaf_reg=self.l2_leaf_reg,
            random_strength=self.random_strength,
            bagging_temperature=self.bagging_temperature,
        )
        checks.share(rsm=self.rsm, subsample=1 if self.subsample is None else self.subsample)
        checks.one_of(("squared_error", "log_loss"), loss=self.loss)
        checks.one_of(("Plain", "Ordered"), boosting_type=self.boosting_type)
        checks.one_of(("Cosine", "L2"), score_function=self.score_function)
        checks.one_of(BOOTSTRAPS, bootstrap_type=self.bootstrap_type or "MVS")
        checks.one_of(BALANCES, auto_class_weights=str(self.auto_class_weights))
        kind = self.bootstrap_type
        allowed = self.subsample is None or kind is None or kind in SHARES
        rule = f"None unless bootstrap_type is MVS or Bernoulli (it is {kind})"
        checks.setting(allowed, "subsample", self.subsample, rule)

    @property
    def balance(self) -> float:
        return BALANCES[str(self.auto_class_weights)]


def resolved(settings: Settings, rows: int, columns: int, classes: int) -> Settings:
    """With the library's choices for this table. `classes` is 0 for a number."""
    scale, balance = settings.scale_pos_weight, settings.auto_class_weights
    rule = "1 unless there are two classes and no auto_class_weights"
    fits = scale == 1 or (classes == 2 and not settings.balance)
    checks.setting(fits, "scale_pos_weight", scale, rule)
    fits = classes > 0 or not settings.balance
    checks.setting(fits, "auto_class_weights", balance, "None unless the loss is log_loss")
    kind = bootstrap_of(settings, classes)
    share = 1.0 if kind in SHARES and rows < 100 else SHARES.get(kind)
    steps = TWO_CLASS_STEPS if classes == 2 and (settings.rounds >= 200 or columns >= 20) else 1
    return replace(
        settings,
        learning_rate=settings.learning_rate or automatic_rate(settings, rows, classes),
        bootstrap_type=kind,
        subsample=settings.subsample or share,
        leaf_estimation_iterations=settings.leaf_estimation_iterations or steps,
    )


def bootstrap_of(settings: Settings, classes: int) -> str:
    return settings.bootstrap_type or ("Bayesian" if classes > 2 else "MVS")


def automatic_rate(settings: Settings, rows: int, classes: int) -> float:
    """Higher for more rows and fewer rounds. The rule holds only for the usual leaves."""
    if settings.l2_leaf_reg != Settings.l2_leaf_reg or settings.leaf_estimation_iterations:
        return 0.03
    a, b, c = RATES[min(classes, 3)]
    rate = float(np.exp(a) * rows**b * (settings.rounds / 1_000) ** c)
    return max(round(min(rate, 0.5), 6), 1e-6)


def class_weights(settings: Settings, y: Floats, weights: Floats) -> Floats | float:
    """What each row's class multiplies its weight by. Balanced classes weigh as the heaviest."""
    if settings.scale_pos_weight != 1:
        return np.where(y == 1, settings.scale_pos_weight, 1.0)
    if not settings.balance:
        return 1.0
    codes = y.argmax(axis=1) if y.ndim == 2 else y.astype(np.intp)
    totals = np.bincount(codes, weights)
    return np.asarray((totals.max() / np.where(totals > 0, totals, 1)) ** settings.balance)[codes]
