"""LightGBM's settings, by the library's names and with its defaults."""

from collections.abc import Sequence
from dataclasses import dataclass

from .. import checks


@dataclass(frozen=True)
class Settings:
    rounds: int = 100
    learning_rate: float = 0.1
    loss: str = "squared_error"
    num_leaves: int = 31
    max_depth: int = -1  # no limit, as is 0
    min_data_in_leaf: int = 20
    min_sum_hessian_in_leaf: float = 1e-3
    min_gain_to_split: float = 0.0
    lambda_l1: float = 0.0
    lambda_l2: float = 0.0
    max_bin: int = 255
    min_data_in_bin: int = 3
    feature_fraction: float = 1.0
    bagging_fraction: float = 1.0
    bagging_freq: int = 0  # rounds between draws of the rows; with 0, none are drawn
    scale_pos_weight: float = 1.0  # for two classes
    is_unbalance: bool = False  # for two classes: weigh the rarer up to the other
    data_sample_strategy: str = "bagging"  # or "goss"
    top_rate: float = 0.2
    other_rate: float = 0.1
    enable_bundle: bool = True
    max_conflict_rate: float = 0.0  # a bundle's budget of conflicts, as a share of the rows
    max_cat_to_onehot: int = 4
    max_cat_threshold: int = 32
    min_data_per_group: int = 100
    cat_smooth: float = 10.0
    cat_l2: float = 10.0
    level_wise: bool = False  # not the library's: for comparing the two orders of growth
    categorical: Sequence[int] = ()
    seed: int = 0

    def __post_init__(self) -> None:
        checks.whole(2, num_leaves=self.num_leaves, max_bin=self.max_bin)
        checks.whole(
            1,
            rounds=self.rounds,
            min_data_in_bin=self.min_data_in_bin,
            max_cat_threshold=self.max_cat_threshold,
        )
        checks.whole(
            0,
            seed=self.seed,
            bagging_freq=self.bagging_freq,
            min_data_in_leaf=self.min_data_in_leaf,
            min_data_per_group=self.min_data_per_group,
        )
        checks.whole(-1, max_depth=self.max_depth)
        checks.setting(self.max_depth is not None, "max_depth", None, "-1 for no limit")
        checks.positive(scale_pos_weight=self.scale_pos_weight)
        checks.share(feature_fraction=self.feature_fraction, bagging_fraction=self.bagging_fraction)
        checks.positive(learning_rate=self.learning_rate, max_cat_to_onehot=self.max_cat_to_onehot)
        checks.not_negative(
            min_sum_hessian_in_leaf=self.min_sum_hessian_in_leaf,
            min_gain_to_split=self.min_gain_to_split,
            lambda_l1=self.lambda_l1,
            lambda_l2=self.lambda_l2,
            max_conflict_rate=self.max_conflict_rate,
            cat_smooth=self.cat_smooth,
            cat_l2=self.cat_l2,
        )
        checks.share(top_rate=self.top_rate, other_rate=self.other_rate)
        checks.setting(
            self.top_rate + self.other_rate <= 1,
            "other_rate",
            self.other_rate,
            "at most 1 − top_rate",
        )
        checks.one_of(("squared_error", "log_loss"), loss=self.loss)
        checks.one_of(("bagging", "goss"), data_sample_strategy=self.data_sample_strategy)
        alone = not self.is_unbalance or self.scale_pos_weight == 1
        checks.setting(alone, "scale_pos_weight", self.scale_pos_weight, "1 with is_unbalance")
        alone = not self.bags or self.data_sample_strategy == "bagging"
        checks.setting(alone, "bagging_freq", self.bagging_freq, "0 with GOSS")

    @property
    def bags(self) -> bool:
        return self.bagging_freq > 0 and self.bagging_fraction < 1
