"""The residuals that boosting trains on, against those that new rows would give."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from algorithms.arrays import Floats
from algorithms.boosting import catboost
from algorithms.stepping import walk
from lab.data.axes import as_axes, ranked
from lab.data.dataset import Dataset, UnsuitableError
from lab.progress import counted
from lab.stage import scoring
from lab.stage.marks import RUN_COLOURS, Boxes, ByStep, Line, Mark, Points
from lab.stage.scene import Axis, Plot, Quiz, Scene, Step
from lab.text import _, number, percent

SIZES, SEEDS, NEW_ROWS, BARS = (16, 32, 64, 128, 256), 8, 400, 17
SETTINGS = catboost.Settings(
    rounds=20, learning_rate=0.4, depth=4, l2_leaf_reg=1, border_count=12, has_time=True
)
MODES = ("Plain", "Ordered")
OPENING = 12


@dataclass(frozen=True, eq=False)
class Residuals:
    """By round. Ordered boosting has several models, so new rows go through each, in its share."""

    trained_on: Floats
    new: Floats
    weights: Floats

    @property
    def sizes(self) -> Floats:
        """Root mean squares: of the residuals trained on, then of new rows'."""
        return np.sqrt(
            [
                np.mean(self.trained_on**2, axis=1),
                np.average(self.new**2, axis=1, weights=self.weights),
            ]
        )

    @property
    def gap(self) -> Floats:
        trained_on, new = self.sizes
        return np.asarray(1 - trained_on / new.clip(1e-300)) * (new > 0)


def sizes(data: Dataset) -> list[int]:
    return [size for size in SIZES if 1.5 * size <= len(data.y)] or [len(data.y) // 2]


def _numbers(data: Dataset) -> Dataset:
    return as_axes(data, ranked(data)[:4])


def residuals(data: Dataset, size: int, mode: str, seed: int) -> Residuals:
    order = np.random.default_rng(seed).permutation(len(data.y))
    if data.classes:  # both classes must be among the training rows
        firsts = order[np.unique(data.y[order], return_index=True)[1]]
        order = np.append(firsts, order[~np.isin(order, firsts)])
    train, new = (
        data.take(np.random.default_rng(seed).permutation(order[:size])),
        data.take(order[size:][:NEW_ROWS]),
    )
    first = catboost.start(train.X, train.y, replace(SETTINGS, boosting_type=mode, loss=data.loss))
    columns, served = (
        first.model.prepare(new.X),
        [each.served - each.length for each in first.prefixes] or [size],
    )
    scores = np.tile(first.model.first_scores(len(new.y)), (len(served), 1))

    def both(state: catboost.State) -> tuple[Floats, Floats]:
        tails = [each.residuals(state.loss, state.y)[each.length :] for each in state.prefixes]
        return np.concatenate(
            tails or [-state.loss.gradient(state.y, state.scores)]
        ), -state.loss.gradient(new.y, scores).ravel()

    found = [both(first)]
    for state, done in walk(first, catboost.step):
        scores = (
            scores
            + np.array(done.prefix_values or [done.trees[0].value])[:, done.trees[0].apply(columns)]
        )
        found.append(both(state))
    trained_on, fresh = map(np.array, zip(*found, strict=True))
    return Residuals(trained_on, fresh, np.repeat(served, len(new.y)).astype(float))


def gaps(data: Dataset) -> list[list[list[float]]]:
    """After the last round, by mode, size and seed."""
    if len(data.y) < 8:
        raise UnsuitableError(
            _("This scene needs rows to train on and new rows to compare, and there are too few.")
        )
    numbers, runs = _numbers(data), list(product(MODES, sizes(data), range(SEEDS)))
    found = [residuals(numbers, size, mode, seed).gap[-1] for mode, size, seed in counted(runs)]
    return np.reshape(found, (len(MODES), -1, SEEDS)).round(4).tolist()


def build(
    data: Dataset, size: int, seed: int, measured: Sequence[Sequence[Sequence[float]]]
) -> Scene:
    data = _numbers(data)
    both = [residuals(data, size, mode, seed) for mode in MODES]
    names, rounds = (_("Plain"), _("Ordered")), np.arange(SETTINGS.rounds + 1)
    edges = np.linspace(-1, 1, BARS + 1) * (np.quantile(np.abs(both[0].new[0]), 0.98) * 1.2 or 1)
    lines = [
        Line(
            rounds,
            own,
            upto=ByStep(rounds),
            colour=colour,
            dashed=bool(part),
            label="" if part else name,
        )
        for each, colour, name in zip(both, RUN_COLOURS[2:], names, strict=False)
        for part, own in enumerate(each.sizes)
    ]
    height = Axis.around(_("root mean square"), *(each.sizes for each in both), 0)
    note = _(
        "Trained on {size} rows. Compare each solid line with its dashed one. Ordered boosting's "
        "are higher because they come from its helper models, which see fewer rows; its final "
        "model sees all."
    )
    return Scene(
        {
            "plain": _spread(_("Plain boosting's residuals"), both[0], edges),
            "ordered": _spread(_("Ordered boosting's residuals"), both[1], edges),
            "rounds": Plot(
                _("Their size (dashed: new rows)"), Axis.counting(_("round"), rounds), height, lines
            ),
            "sizes": _by_size(np.array(measured), sizes(data), names),
        },
        [_step(both, int(n)) for n in rounds],
        layout=["plain rounds sizes", "ordered rounds sizes"],
        widths=(1.2, 1, 1),
        opening=OPENING,
        seconds=0.6,
        notes=[note.format(size=size), *data.notes],
        quiz=_quiz(both[0]),
    )


def _quiz(plain: Residuals) -> Quiz:
    (trained, trained_end), (new, new_end) = plain.sizes[:, [OPENING, -1]]
    question = _(
        "From round {first} to round {last} of plain boosting, whose residuals will shrink by the "
        "larger share?"
    )
    because = _(
        "The training rows' residuals go from {a} to {b}, and new rows' from {c} to {d}. Play on, "
        "and follow the two plain lines."
    )
    return Quiz(
        question.format(first=OPENING, last=SETTINGS.rounds),
        [_("Those of the training rows"), _("Both by about as much"), _("Those of new rows")],
        scoring.order(trained_end * new, new_end * trained, 0.02, margin=0),
        because.format(a=number(trained), b=number(trained_end), c=number(new), d=number(new_end)),
    )


def _spread(title: str, found: Residuals, edges: Floats) -> Plot:
    trained_on, new = (
        np.array(
            [
                np.histogram(each.clip(edges[0], edges[-1]), edges, weights=weights)[0]
                / weights.sum()
                for each in own
            ]
        )
        for own, weights in (
            (found.trained_on, np.ones(found.trained_on.shape[1])),
            (found.new, found.weights),
        )
    )
    top = np.maximum(trained_on, new).max(axis=1, keepdims=True)
    marks = [
        Boxes(
            edges[:-1],
            0,
            edges[1:] - 0.08 * np.diff(edges),
            ByStep(trained_on / top),
            colour="model",
            fill=0.55,
            key=_("trained on"),
        ),
        Line(
            edges.repeat(2)[1:-1],
            ByStep((new / top).repeat(2, axis=1)),
            colour="held",
            dashed=True,
            key=_("new rows"),
        ),
    ]
    return Plot(title, Axis.around("", edges), Axis.hidden(0, 1.05), marks, height=150)


def _by_size(measured: Floats, counts: list[int], names: Sequence[str]) -> Plot:
    marks: list[Mark] = []
    for own, colour, name in zip(100 * measured, RUN_COLOURS[2:], names, strict=False):
        marks += [
            Points(np.repeat(counts, SEEDS), own, size=2, opacity=0.4, colour=colour),
            Line(counts, own.mean(axis=1), dots=True, colour=colour, label=name),
        ]
    across = replace(
        Axis.around(_("training rows"), counts, log=True, pad=0.1),
        ticks={n: str(n) for n in counts},
    )
    return Plot(
        _("The last round's gap, over {seeds} seeds").format(seeds=SEEDS),
        across,
        Axis.around(_("% smaller than new rows'"), (100 * measured).clip(-50), 0),
        marks,
    )


def _step(both: list[Residuals], n: int) -> Step:
    if n == 0:
        words = _(
            "Before any tree, the training rows' residuals differ from new rows' only by chance."
        )
    else:
        words = _(
            "The residuals that plain boosting trains on are {plain} of the size of new rows'; "
            "ordered boosting's are {ordered}."
        )
    plain, ordered = (percent(round(1 - each.gap[n], 2)) for each in both)
    ratios = [f"{number(each.sizes[0, n])} ÷ {number(each.sizes[1, n])}" for each in both]
    sums = _("trained on ÷ new, plain: {plain}      ordered: {ordered}").format(
        plain=ratios[0], ordered=ratios[1]
    )
    return Step(
        _("Round {number} of {count}").format(number=n, count=SETTINGS.rounds),
        words.format(plain=plain, ordered=ordered),
        sums,
    )
