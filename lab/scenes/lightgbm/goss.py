"""GOSS against uniform sampling, as estimates of one column's gains."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.boosting import goss, lightgbm
from algorithms.stepping import before_round, finish, randomness
from algorithms.trees import histograms, levelwise
from algorithms.trees.gain import Rule
from lab.data.axes import narrowed
from lab.data.dataset import Dataset, UnsuitableError, held_out, sampled
from lab.progress import counted
from lab.scenes import scoring
from lab.scenes.bowl import cost_name
from lab.scenes.lightgbm.sparse import scaled
from lab.scenes.marks import RUN_COLOURS, Boxes, ByStep, Line, Mark, Points
from lab.scenes.scene import Axis, Plot, Scene, Step
from lab.text import _, number, percent

ROWS, DRAWS, DOTS = 2_000, 40, 250
TOPS, OTHERS = (0.05, 0.1, 0.2, 0.4), (0.05, 0.1, 0.2)
SETTINGS = lightgbm.Settings(rounds=30, learning_rate=0.2, num_leaves=6, max_bin=32, lambda_l2=1.0)
SORT, KEEP, DRAW, GROW = range(4)


@dataclass(frozen=True, eq=False)
class Estimates:
    feature: int
    sizes: Floats
    samples: list[goss.Sample]
    true: Floats  # the gain of each cut
    by_goss: Floats  # and its estimate in each draw
    by_uniform: Floats

    def error(self, estimates: Floats) -> float:
        """The typical miss, as a share of the best true gain."""
        return float(np.sqrt(np.mean((estimates - self.true) ** 2)) / self.true.max())


def _prepared(data: Dataset) -> tuple[Dataset, lightgbm.Settings]:
    data = sampled(narrowed(data, 40), ROWS)
    return data, replace(scaled(SETTINGS, data), categorical=data.categorical)


def losses(data: Dataset) -> tuple[float, ...]:
    """Held-out loss for each a and b, and last with every row."""
    data, settings = _prepared(data)
    held = held_out(data)
    train, test = data.take(~held), data.take(held)
    warm = before_round(
        lightgbm.start(train.X, train.y, settings),
        lightgbm.step,
        goss.warm_up(settings.learning_rate) + 1,
    )
    runs = [
        replace(settings, data_sample_strategy="goss", top_rate=a, other_rate=b)
        for a, b in product(TOPS, OTHERS)
    ]
    models = (
        finish(replace(warm, settings=each), lightgbm.step).model
        for each in counted([*runs, settings])
    )
    return tuple(scoring.loss(test, model.scores(test.X)) for model in models)


def estimate(
    data: Dataset, settings: lightgbm.Settings, a: float, b: float, multiply: bool
) -> Estimates:
    state = before_round(
        lightgbm.start(data.X, data.y, settings),
        lightgbm.step,
        goss.warm_up(settings.learning_rate) + 1,
    )
    (g,), (h,) = gradients, hessians = lightgbm.derivatives(state)
    bins, rows = state.search.bins, len(g)

    def gains(weights: Floats, features: Ints) -> Floats:
        own = bins.select(features)
        table = levelwise.candidates(
            histograms.running(histograms.build(own, histograms.paired(g * weights, h * weights))),
            own,
            features,
        )
        return np.asarray(
            table.gains(Rule(settings.lambda_l2, min_child_weight=0))[0, :, : own.cuts]
        ).clip(0)

    true = gains(np.ones(rows), np.arange(len(bins.codes)))
    cuts = np.isfinite(bins.edges).sum(axis=1)
    feature = int((true.max(axis=1) * np.where(cuts > 3, 1, 1e-3)).argmax())
    if not true[feature].max() > 1e-12:
        raise UnsuitableError(
            _("After the warm-up no split gains anything, so there is nothing to estimate.")
        )
    sizes, only = goss.sizes(gradients, hessians), np.array([feature])
    samples = [goss.draw(sizes, a, b, randomness(0, n)) for n in range(DRAWS)]
    weights = [
        (each if multiply else replace(each, multiplier=1.0)).weights(rows) for each in samples
    ]
    kept = len(samples[0].rows)
    uniform = [(randomness(1, n).permutation(rows) < kept) * rows / kept for n in range(DRAWS)]
    by_goss, by_uniform = (
        np.array([gains(each, only)[0, : cuts[feature]] for each in own])
        for own in (weights, uniform)
    )
    return Estimates(feature, sizes, samples, true[feature, : cuts[feature]], by_goss, by_uniform)


def build(data: Dataset, a: float, b: float, multiply: bool, measured: Sequence[float]) -> Scene:
    data, settings = _prepared(data)
    found = estimate(data, settings, a, b, multiply)
    draws = np.append([0] * GROW, np.arange(DRAWS))
    height = Axis.around(
        _("gain"), 0, found.true, np.quantile([found.by_goss, found.by_uniform], 0.98)
    )
    across = Axis.counting(
        _("bin of {column}").format(column=data.features[found.feature].name),
        np.arange(len(found.true)) + 1,
    )
    notes = [
        _("These are the gradients after {rounds} warm-up rounds.").format(
            rounds=goss.warm_up(settings.learning_rate)
        ),
        _("The library applies GOSS only if asked to, and only after 1 ÷ rate rounds."),
        _(
            "It helps when a few rows carry the gradient; on ordinary regression it is no better "
            "than uniform."
        ),
    ]
    if not multiply:
        notes.insert(0, _("The held-out losses are those of real GOSS, with its multiplier."))
    return Scene(
        {
            "rows": _rows(found, draws, multiply),
            "goss": _curves(
                _("GOSS") if multiply else _("GOSS, broken: no multiplier"),
                found.true,
                found.by_goss,
                draws,
                across,
                height,
                RUN_COLOURS[1],
            ),
            "uniform": _curves(
                _("Uniform sampling"),
                found.true,
                found.by_uniform,
                draws,
                across,
                height,
                RUN_COLOURS[2],
            ),
            "map": _map(measured, a, b, cost_name(data)),
        },
        [_step(found, n, a, b, multiply) for n in range(len(draws))],
        layout=["rows rows map", "goss uniform map"],
        widths=(1, 1, 0.85),
        heights=(1, 1.25),
        opening=GROW + 9,
        seconds=0.9,
        notes=[*notes, *data.notes],
    )


def _rows(found: Estimates, draws: Ints, multiply: bool) -> Plot:
    rows, frames = len(found.sizes), np.arange(len(draws))[:, None]
    ranks = np.unique(np.linspace(0, rows - 1, DOTS).astype(int))
    shown = np.argsort(-found.sizes, kind="stable")[ranks]
    top = np.isin(shown, found.samples[0].top) & (frames >= KEEP)
    drawn = np.array([np.isin(shown, each.drawn) for each in found.samples])[draws] & (
        frames >= DRAW
    )
    grown = np.sqrt(found.samples[0].multiplier) if multiply else 1
    points = Points(
        100 * ranks / rows,
        found.sizes[shown],
        size=ByStep(2.2 * np.where(drawn & (frames >= GROW), grown, 1)),
        opacity=ByStep(np.where(top | drawn, 0.7, np.where(frames >= DRAW, 0.12, 0.6))),
        colour=("rows-of-data", "model", RUN_COLOURS[1]),
        tone=ByStep(top + 2 * drawn),
        key=(_("left out"), _("kept"), _("drawn")),
    )
    return Plot(
        _("Rows by gradient size"),
        Axis(_("% of the rows"), -2, 102),
        Axis.around("|g × h|", found.sizes, 0, pad=0.14),
        [points],
        height=170,
    )


def _curves(
    title: str,
    true: Floats,
    estimates: Floats,
    draws: Ints,
    across: Axis,
    height: Axis,
    colour: str,
) -> Plot:
    x, frames = np.arange(len(true)) + 1, np.arange(len(draws))
    past = [
        Line(x, each, colour=colour, width=1, opacity=ByStep(0.14 * (frames > GROW + n)))
        for n, each in enumerate(estimates)
    ]
    marks: list[Mark] = [
        *past,
        Line(x, true, width=2.2, dots=len(x) < 4, key=_("true")),
        Line(
            x,
            ByStep(estimates, draws),
            colour=colour,
            dots=len(x) < 4,
            opacity=ByStep(frames >= GROW),
            key=_("estimate"),
        ),
    ]
    return Plot(title, across, height, marks, height=190)


def _map(measured: Sequence[float], a: float, b: float, name: str) -> Plot:
    values, (up, across) = (
        np.array(measured[:-1]),
        np.indices((len(TOPS), len(OTHERS))).reshape(2, -1),
    )
    chosen = [(top, other) == (a, b) for top, other in product(TOPS, OTHERS)]
    worse = (values / (measured[-1] or 1) - 1).clip(0)
    cells = Boxes(
        across - 0.47,
        up - 0.47,
        across + 0.47,
        up + 0.47,
        colour="error",
        fill=0.04 + 0.4 * worse / max(worse.max(), 0.2),
        outline=np.where(chosen, 3, 0),
        label=[number(value) for value in values],
        event="rates",
    )
    x, y = (
        Axis(title, -0.5, len(shares) - 0.5, ticks=dict(enumerate(map(percent, shares))))
        for title, shares in ((_("b: drawn"), OTHERS), (_("a: kept"), TOPS))
    )
    return Plot(
        _("Held-out {loss} ({full} with every row)").format(loss=name, full=number(measured[-1])),
        x,
        y,
        [cells],
    )


def _step(found: Estimates, n: int, a: float, b: float, multiply: bool) -> Step:
    first, rows = found.samples[0], len(found.sizes)
    if n == SORT:
        top, total = found.sizes[first.top].sum(), found.sizes.sum()
        share = top / total
        caption = _(
            "Rows with small gradients are already well fitted; the top {a} of rows carry {share} "
            "of the total."
        ).format(a=percent(a), share=percent(share))
        return Step(
            _("Sort"),
            caption,
            f"{number(top)} ÷ {number(total)} = {percent(share)}",
        )
    if n == KEEP:
        return Step(
            _("Keep"),
            _("The rows with the largest gradients are all kept."),
            f"a × {rows:,} = {len(first.top):,}",
        )
    if n == DRAW:
        return Step(
            _("Draw"),
            _("From the rest, only a few are drawn at random."),
            f"b × {rows:,} = {len(first.drawn):,}",
        )
    draws = n - GROW + 1
    label = _("Draw {number} of {count}").format(number=draws, count=DRAWS)
    sums = _("(1 − a) ÷ b = (1 − {a}) ÷ {b} = {factor}").format(
        a=a, b=b, factor=number((1 - a) / b)
    )
    if not multiply:
        words = _(
            "Without the multiplier the small gradients count too little: GOSS's gains are off by "
            "{goss} of the best, always the same way."
        )
    elif draws == 1:
        words = _("Each drawn row stands in for those left out, so its g and h are multiplied up.")
    else:
        words = _(
            "Over {draws} draws, GOSS's gains are typically off by {goss} of the best, and uniform "
            "sampling's by {uniform}."
        )
    errors = (
        percent(round(found.error(each[:draws]), 3)) for each in (found.by_goss, found.by_uniform)
    )
    return Step(
        label,
        words.format(draws=draws, goss=next(errors), uniform=next(errors)),
        sums if multiply else _("left out: × {sums}").format(sums=sums),
    )
