"""XGBoost's settings, by the library's names and with its defaults."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from .. import checks
from ..trees.gain import Rule

LEAST_GAIN = 1e-6


@dataclass(frozen=True)
class Settings:
    rounds: int = 100
    learning_rate: float = 0.3
    loss: str = "squared_error"
    max_depth: int = 6  # 0 for no limit
    reg_lambda: float = 1.0
    reg_alpha: float = 0.0
    gamma: float = 0.0
    min_child_weight: float = 1.0
    subsample: float = 1.0
    colsample_bytree: float = 1.0
    tree_method: str = "hist"
    max_bin: int = 256  # for "approx", the paper's ε is 1 / max_bin
    proposal: str = "global"  # for "approx": new buckets for each tree, or "local" for each node
    colsample_bylevel: float = 1.0
    colsample_bynode: float = 1.0
    scale_pos_weight: float = 1.0  # for two classes
    max_cat_to_onehot: int = 4  # with fewer categories, each is tried against the rest
    max_cat_threshold: int = 64
    categorical: Sequence[int] = ()
    seed: int = 0

    def __post_init__(self) -> None:
        checks.whole(
            1,
            rounds=self.rounds,
            max_cat_to_onehot=self.max_cat_to_onehot,
            max_cat_threshold=self.max_cat_threshold,
        )
        checks.whole(2, max_bin=self.max_bin)
        checks.whole(0, seed=self.seed, max_depth=self.max_depth)
        checks.setting(self.max_depth is not None, "max_depth", None, "0 for no limit")
        checks.positive(learning_rate=self.learning_rate, scale_pos_weight=self.scale_pos_weight)
        checks.not_negative(
            reg_lambda=self.reg_lambda,
            reg_alpha=self.reg_alpha,
            gamma=self.gamma,
            min_child_weight=self.min_child_weight,
        )
        checks.share(
            subsample=self.subsample,
            colsample_bytree=self.colsample_bytree,
            colsample_bylevel=self.colsample_bylevel,
            colsample_bynode=self.colsample_bynode,
        )
        checks.one_of(("squared_error", "log_loss"), loss=self.loss)
        checks.one_of(("exact", "approx", "hist"), tree_method=self.tree_method)
        checks.one_of(("global", "local"), proposal=self.proposal)

    @property
    def sorts(self) -> bool:
        """Whether splits are found on sorted columns, and not on histograms."""
        local = self.tree_method == "approx" and self.proposal == "local"
        return local or self.tree_method == "exact"

    @property
    def draws(self) -> bool:
        """Whether any rows or columns are drawn at random."""
        shares = self.colsample_bytree, self.colsample_bylevel, self.colsample_bynode
        return min(self.subsample, *shares) < 1

    @property
    def rule(self) -> Rule:
        """Exact search grows first and prunes by γ later. The others refuse a split at once."""
        least = (
            LEAST_GAIN
            if self.tree_method == "exact"
            else max(LEAST_GAIN, math.nextafter(self.gamma, 0))
        )
        # Subtraction rounds: an empty side is not quite 0, nor four Hessians of ¼ quite 1.
        cover = max(self.min_child_weight * (1 - 1e-9), 1e-10)
        return Rule(self.reg_lambda, self.reg_alpha, cover, least, single=True)
