"""Encode columns that say nothing, and see which statistics seem to predict the target anyway."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.boosting import target_statistics
from algorithms.boosting.target_statistics import Prior
from algorithms.metrics import auc
from algorithms.trees import exact
from algorithms.trees.gain import TINY, Rule
from lab.data.dataset import Dataset, UnsuitableError, held_out, sampled
from lab.scenes.catboost import categories
from lab.stage.marks import CLASS_COLOURS, CLASS_SHAPES, ByStep, Points
from lab.stage.marks import Rule as Cut
from lab.stage.scene import Axis, Panel, Plot, Quiz, Scene, Sheet, Step
from lab.text import _, number, percent, shorten

ROWS, DOTS, ROWS_A_CATEGORY = 2_000, 200, 4
EMPTY = 3  # columns that carry no information; the user's own comes after them


@dataclass(frozen=True, eq=False)
class Trial:
    values: Floats
    trained: Bools
    threshold: float
    train_auc: float
    test_auc: float

    @property
    def gap(self) -> float:
        return self.train_auc - self.test_auc


def trials(codes: Floats, y: Floats, held: Bools, seed: int) -> list[Trial]:
    """One for each of the four ways."""
    random, train = np.random.default_rng(seed), np.flatnonzero(~held)
    order = random.permutation(len(train))
    aside = order % 2 == 0
    found = []
    for way, known in zip(
        categories.WAYS,
        categories.encode(codes[train], y[train], Prior(), order, aside),
        strict=True,
    ):
        summed, fitted = (train[aside], train[~aside]) if way == "holdout" else (train, train)
        values = target_statistics.lookup(codes[summed], y[summed], Prior())(codes)
        values[train] = known
        tree, ends = exact.grow(
            exact.sort(values[fitted, None]),
            exact.SortedSearch(y[fitted], None, Rule(min_gain=1e-9)),
            1,
        )
        means = tree.totals(ends, y[fitted]) / np.maximum(
            tree.totals(ends, np.ones(len(ends))), TINY
        )
        scores = tree.with_values(means).predict(values[:, None])
        train_auc, test_auc = (
            np.nan_to_num(auc(y[rows] > 0, scores[rows]), nan=0.5) for rows in (fitted, held)
        )
        found.append(
            Trial(
                values, np.isin(np.arange(len(y)), fitted), tree.threshold[0], train_auc, test_auc
            )
        )
    return found


def split(data: Dataset, seed: int) -> Bools:
    held = held_out(data, 0.4, seed)
    if len(data.y) < 8 or min(data.y[part].var() for part in (held, ~held)) == 0:
        raise UnsuitableError(
            _("The experiment needs more rows of each class, to train on some and hold others out.")
        )
    return held


def experiment(data: Dataset, seed: int) -> tuple[Bools, list[list[Trial]]]:
    held, rows = split(data, seed), len(data.y)
    noise = np.random.default_rng(seed).integers(max(rows // ROWS_A_CATEGORY, 2), size=rows)
    columns = np.arange(rows), np.zeros(rows), noise, data.X[:, 0]
    return held, [trials(codes.astype(float), data.y, held, seed) for codes in columns]


def chance_gap(y: Floats, held: Bools) -> float:
    """Three standard errors of the difference of two AUCs, and at least 0.1."""
    sizes = [np.bincount(y[part].astype(int)) * share for part, share in ((held, 1), (~held, 0.5))]
    return float(np.clip(3 * np.sqrt(np.sum(1 / np.concatenate(sizes)) / 12), 0.1, 0.45))


def build(data: Dataset, column: int, seed: int) -> Scene:
    data = categories.as_category(sampled(data, ROWS), column, thirds=False)
    held, found = experiment(data, seed)
    names = [_("unique IDs"), _("a constant"), _("random categories"), data.features[0].name]
    frames = [*product(range(EMPTY), range(4)), (EMPTY - 1, 4), *product([EMPTY], range(4))]
    at, limit = np.array(frames)[:, 0], chance_gap(data.y, held)
    panels: dict[str, Panel] = {
        f"way{way}": strip(name, data, held, [own[way] for own in found], at, names)
        for way, name in enumerate(categories.names())
    }
    note = _(
        "AUC is that of one unbinned stump: 0.5 is chance and 1 is perfect. A gap above {limit} "
        "counts as a shift."
    )
    return Scene(
        panels | {"table": _table(found, frames, held, limit, names)},
        [_step(found, column, way, names[column], limit) for column, way in frames],
        layout=["way0 way1 way2 way3", "table table table table"],
        heights=(1, 0),
        opening=frames.index((1, 2)),
        seconds=2.2,
        notes=[note.format(limit=number(limit, 2)), shapes(data), *data.notes],
        quiz=_quiz(found[EMPTY - 1], limit),
    )


def shapes(data: Dataset) -> str:
    no, yes = data.classes
    return _("Circles are “{no}”, and triangles “{yes}”.").format(no=no, yes=yes)


def _quiz(on_noise: list[Trial], limit: float) -> Quiz:
    greedy, _holdout, left_out, _ordered = (trial.gap for trial in on_noise)
    question = _(
        "Next come random categories of about {rows} rows each. Will greedy or leave-one-out show "
        "a leak there?"
    )
    because = _(
        "Training AUC less held-out AUC is {greedy} for greedy and {left_out} for leave-one-out, "
        "and above {limit} counts as a leak. See the table's column for random categories."
    )
    return Quiz(
        question.format(rows=ROWS_A_CATEGORY),
        [_("Neither of them"), _("Only greedy"), _("Only leave-one-out"), _("Both of them")],
        int(greedy > limit) + 2 * int(left_out > limit),
        because.format(
            greedy=number(round(greedy, 2)),
            left_out=number(round(left_out, 2)),
            limit=number(limit, 2),
        ),
    )


def strip(
    name: str, data: Dataset, held: Bools, own: list[Trial], at: Ints, columns: list[str]
) -> Plot:
    shown = np.random.default_rng(0).permutation(np.flatnonzero(own[0].trained | held))[:DOTS]
    lanes = (
        2.4 * ~held[shown]
        + data.y[shown]
        + np.random.default_rng(0).uniform(-0.35, 0.35, len(shown))
    )
    # Each column has its own scale: on a constant, the classes differ in the fourth digit.
    spans = [(trial.values[shown].min(), np.ptp(trial.values[shown])) for trial in own]
    x, cuts = (
        np.array(
            [
                (pick(trial) - low) / span if span > 1e-12 else 0.5 + 0 * pick(trial)
                for trial, (low, span) in zip(own, spans, strict=True)
            ]
        )
        for pick in (lambda trial: trial.values[shown], lambda trial: np.asarray(trial.threshold))
    )
    values = ByStep([trial.values[shown] for trial in own], at)
    marks = [
        Points(
            ByStep(x, at),
            lanes,
            size=2.4,
            opacity=0.7,
            colour=CLASS_COLOURS,
            shape=CLASS_SHAPES,
            tone=data.y[shown],
            hover={_("Row"): data.rows[shown], _("Encoded as"): values},
        ),
        Cut(x=ByStep(cuts, at, smooth=False), colour="muted", label=_("stump")),
    ]
    across = Axis(_("encoded value, lowest to highest"), -0.08, 1.08, ticks={})
    return Plot(
        ByStep([f"{name}: {shorten(column)}" for column in columns], at),
        across,
        Axis("", -0.6, 4, ticks={0.5: _("held out"), 2.9: _("training")}),
        marks,
        height=150,
    )


def worst_gap(found: list[list[Trial]], way: int) -> float:
    return max(own[way].gap for own in found[:EMPTY])


def _table(
    found: list[list[Trial]],
    frames: list[tuple[int, int]],
    held: Bools,
    limit: float,
    names: list[str],
) -> Sheet:
    cells, lit = [], np.zeros((len(frames), 5, 7), dtype=int)
    for frame, (column, way) in enumerate(frames):
        rows = [[_("AUC, training / held out"), *names, _("Free of shift"), _("Uses all rows")]]
        for own, name in enumerate(categories.names()):
            scores = [
                f"{each[own].train_auc:.2f} / {each[own].test_auc:.2f}"
                if (n, own) <= (column, way)
                else ""
                for n, each in enumerate(found)
            ]
            share = found[0][own].trained.sum() / (~held).sum()
            verdicts = [
                _("no") if worst_gap(found, own) > limit else _("yes"),
                _("yes") if share == 1 else _("no, {share}").format(share=percent(round(share, 2))),
            ]
            rows.append(
                [name, *scores, *(verdicts if (column, way) >= (EMPTY - 1, 4) else ["", ""])]
            )
            lit[frame, own + 1, 1:5] = [
                2 * bool(text and each[own].gap > limit)
                for text, each in zip(scores, found, strict=True)
            ]
        if way < 4:
            lit[frame, way + 1, column + 1] = lit[frame, way + 1, column + 1] or 1
        cells.append(rows)
    return Sheet("", None, ByStep(cells), ByStep(lit), width=7)


def _step(found: list[list[Trial]], column: int, way: int, name: str, limit: float) -> Step:
    if way == 4:
        clean = [each for n, each in enumerate(categories.names()) if worst_gap(found, n) <= limit]
        gaps = "      ".join(
            f"{each}: {number(round(worst_gap(found, n), 2))}"
            for n, each in enumerate(categories.names())
        )
        caption = _(
            "Judged by their worst empty column, these show no shift: {clean}; holdout pays with "
            "half its rows."
        )
        return Step(
            _("The verdict"),
            caption.format(clean=", ".join(clean) or "–"),
            _("largest gap in AUC: {gaps}").format(gaps=gaps),
        )
    trial = found[column][way]
    if trial.gap > limit:
        words = _(
            "{way} on {column}: it tells the classes apart far better in training than in new "
            "rows, so the target has leaked."
        )
    else:
        words = _(
            "{way} on {column}: training rows look like held-out ones, so what a tree learns from "
            "them holds."
        )
    sums = _("AUC {train} in training − {test} held out = {gap}").format(
        train=f"{trial.train_auc:.2f}",
        test=f"{trial.test_auc:.2f}",
        gap=number(round(trial.gap, 2)),
    )
    return Step(name, words.format(way=categories.names()[way], column=name), sums)
