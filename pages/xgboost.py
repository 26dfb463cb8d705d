"""XGBoost: its gain, its buckets, missing values, and the system behind them."""

from dataclasses import replace

import numpy as np
import streamlit as st

from algorithms.boosting import xgboost
from algorithms.trees import binning, blocks, exact
from algorithms.trees import cache as simulated
from algorithms.trees.gain import Rule
from lab.compare.contenders import contender
from lab.data.dataset import Dataset
from lab.scenes.xgboost.blocks import cache, sorting
from lab.scenes.xgboost.buckets import scene as buckets
from lab.scenes.xgboost.gain import scene as gain
from lab.scenes.xgboost.missing import scene as missing
from lab.scenes.xgboost.missing import sparsity
from lab.scenes.xgboost.out_of_core import scene as out_of_core
from lab.scenes.xgboost.proposals import scene as proposals
from lab.scenes.xgboost.tree import scene as tree
from lab.scenes.xgboost.tree import unpenalised
from lab.text import _, number, rounded
from lab.widgets import controls
from lab.widgets.drill import pick_choices
from lab.widgets.lesson import Broken, Run, Topic
from lab.widgets.memory import remember
from lab.widgets.source import pick_class, pick_columns
from pages import catalogue

PENALTIES = (0.0, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0)


def _pick_gamma(scale: float, shares: tuple[float, ...], default: float) -> float:
    """Gains are in the target's units, so the choices are shares of a gain on this table."""
    values = {f"{share:g}": rounded(share * (scale if scale > 1e-6 else 1), 2) for share in shares}
    labels = {code: number(value) for code, value in values.items()}
    return values[
        controls.steps("gamma", _("γ: the least gain to keep a split"), labels, f"{default:g}")
    ]


def _pick_lambda() -> float:
    return controls.ladder("lambda", _("λ: the penalty on leaf values"), PENALTIES, 1.0)


def _buckets(data: Dataset) -> Run:
    data = pick_class(data)
    (column,) = pick_columns(data, 1)
    count = controls.whole("buckets", _("Buckets"), 2, 20, 10)
    later = _("Under log loss, the Hessians differ from the second round on.")
    return Run(
        buckets.build,
        data,
        (column, count, controls.whole("round", _("Round"), 1, 6, 1, later)),
        contenders=[contender("xgboost", {"tree_method": "approx", "max_bin": count})],
    )


def _gain(data: Dataset) -> Run:
    data = pick_class(data)
    (column,) = pick_columns(data, 1)
    penalty, number_of_round = _pick_lambda(), controls.whole("round", _("Round"), 1, 6, 1)
    gamma = _pick_gamma(
        remember(gain.top_gain, data, column, number_of_round), (0, 0.3, 0.6, 0.9, 1.2), 0
    )
    return Run(
        gain.build,
        data,
        (column, number_of_round, penalty, gamma),
        contenders=[contender("xgboost", {"reg_lambda": penalty, "gamma": gamma})],
    )


def _proposals(data: Dataset) -> Run:
    data = pick_class(data)
    (column,) = pick_columns(data, 1)
    count = controls.ladder("buckets", _("Buckets (1 ÷ ε)"), proposals.BUCKETS, 8)
    return Run(
        proposals.build,
        data,
        (column, count, remember(proposals.losses, data)),
        contenders=[contender("xgboost", {"tree_method": "approx", "max_bin": count})],
    )


def _missing(data: Dataset) -> Run:
    data = pick_class(data)
    gaps = np.isnan(data.X).mean(axis=0)
    (column,) = pick_columns(data, 1, prefer=np.flatnonzero((gaps > 0.05) & (gaps < 0.9)).tolist())
    share = controls.ladder(
        "blank",
        _("Share of its cells to blank"),
        (0.0, 0.1, 0.25, 0.5, 0.75),
        0.0 if gaps[column] > 0.05 else 0.25,
    )
    return Run(missing.build, data, (column, share))


def _tree(data: Dataset) -> Run:
    choices, listeners = pick_choices(data)
    gamma = _pick_gamma(remember(tree.root_gain, data), (0, 0.003, 0.01, 0.03, 0.1, 0.3, 1.1), 0.03)
    settings = xgboost.Settings(gamma=gamma, reg_lambda=_pick_lambda(), tree_method="exact")
    with st.expander(_("More")):
        depth = controls.whole("depth", _("Tree depth"), 1, 4, 3)
        cover = controls.ladder("cover", _("Least cover in a child"), PENALTIES, 1.0)
        alpha = controls.ladder("alpha", _("α: the L1 penalty"), PENALTIES, 0.0)
    settings = replace(settings, max_depth=depth, min_child_weight=cover, reg_alpha=alpha)
    return Run(
        tree.build,
        data,
        (settings, choices),
        listeners,
        contenders=[contender("xgboost", vars(settings))],
    )


def _unpenalised(data: Dataset) -> Run:
    data = pick_class(data)
    return Run(unpenalised.build, data, (pick_columns(data, 2),))


def _blocks(data: Dataset) -> Run:
    data = pick_class(data)
    if (
        controls.buttons("part", _("Look at"), {"sorting": _("Sorting"), "cache": _("The cache")})
        == "sorting"
    ):
        return Run(sorting.build, data)
    (column,) = pick_columns(data, 1)
    lines = controls.ladder("lines", _("Lines that the cache holds"), (2, 4, 8, 16), 4)
    return Run(
        cache.build,
        data,
        (column, lines, controls.ladder("buffer", _("Rows to prefetch at once"), (2, 4, 8, 16), 8)),
    )


def _out_of_core(data: Dataset) -> Run:
    budget = controls.ladder("budget", _("Memory for blocks (kB)"), (50, 100, 200, 400), 100)
    shards = controls.whole("shards", _("Disks"), 1, 4, 2)
    speed = controls.ladder(
        "speed", _("Each disk's speed (MB a second)"), (20, 50, 100, 200, 500, 2_000), 100
    )
    return Run(out_of_core.build, data, (shards, 1_000 * budget, speed))


def topics() -> dict[str, Topic]:
    return {
        "buckets": Topic(
            _("Buckets"),
            _(
                "Trying every threshold is slow. Cut the sorted rows into buckets, and try far "
                "fewer."
            ),
            "moons",
            _buckets,
            (binning.bucket_ends, binning.quantile_edges, xgboost.local_proposal),
            rows=buckets.ROWS,
        ),
        "gain": Topic(
            _("The gain"),
            _("Four sums are all that XGBoost needs to score a split and to set its leaves."),
            "four",
            _gain,
            (Rule, xgboost.step),
        ),
        "proposals": Topic(
            _("Proposals"),
            _(
                "Deep in a tree, few of the root's boundaries are left. Proposing new ones costs "
                "time."
            ),
            "wave",
            _proposals,
            (xgboost.bins_for, xgboost.local_proposal),
            rows=proposals.ROWS,
        ),
        "missing": Topic(
            _("Missing values"),
            _("XGBoost fills in nothing. Each split learns which way its missing rows should go."),
            "gappy",
            _missing,
            (exact.both_ways, sparsity.visits),
        ),
        "tree": Topic(
            _("One tree"),
            _(
                "The tree grows to its full depth, and then γ prunes weak splits from the bottom "
                "up."
            ),
            "gappy",
            _tree,
            (xgboost.step, xgboost.prunable, Rule),
            broken=Broken(
                _("no penalties"),
                _("λ and the least cover are 0, so a leaf with almost no cover takes a full step."),
                _unpenalised,
                sample="moons",
            ),
        ),
        "blocks": Topic(
            _("Blocks"),
            _(
                "Sort each column once and never again. The price is that gradients are read out "
                "of order."
            ),
            "flats",
            _blocks,
            (exact.sort, exact.Columns.halves, simulated.simulate),
        ),
        "out-of-core": Topic(
            _("Out of core"),
            _("A table too large for memory can be streamed from disk, and gives the same tree."),
            "baskets",
            _out_of_core,
            (blocks.write, blocks.grow),
            rows=out_of_core.ROWS,
            any_table=False,
        ),
    }


def page() -> None:
    catalogue.teach("xgboost", topics(), "xgboost")
