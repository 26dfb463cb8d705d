"""Encode columns that say nothing, and see which statistics seem to predict the target anyway."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Bools
from algorithms.boosting import target_statistics
from algorithms.metrics import auc
from lab.arithmetic import worked
from lab.data.dataset import Dataset, sampled
from lab.scenes.catboost import asking, categories
from lab.scenes.catboost.leakage import ids, run
from lab.scenes.catboost.leakage.panels import shapes, strip
from lab.scenes.catboost.leakage.run import EMPTY, ROWS, ROWS_A_CATEGORY, Trial
from lab.stage.form import Form
from lab.stage.reel import Reel
from lab.stage.scene import Panel, Quiz, Scene, Sheet, Step
from lab.stage.topic import Broken, Script, Topic
from lab.text import _, number, percent


@dataclass(frozen=True)
class Options:
    column: int
    seed: int


def controls(form: Form) -> Options:
    return Options(asking.category(form, _("Real column, tried last")), form.seed())


def topic() -> Topic:
    return Topic(
        _("Leakage"),
        _(
            "A column that says nothing should predict nothing. If it seems to, the target has "
            "leaked into it."
        ),
        "gapminder",
        Script(controls, build, (run.trials, auc)),
        broken=Broken(
            _("leaking statistic"),
            _(
                "a column of IDs is encoded greedily, so each training row gives away its own "
                "target."
            ),
            Script(ids.controls, ids.build, (target_statistics.greedy, ids.boost)),
        ),
    )


def build(data: Dataset, options: Options) -> Scene:
    data = categories.as_category(sampled(data, ROWS), options.column, thirds=False)
    held, found = run.experiment(data, options.seed)
    names = [_("unique IDs"), _("a constant"), _("random categories"), data.features[0].name]
    limit = run.chance_gap(data.y, held)
    reel = _timeline(found, held, limit, names)
    at = reel.each("column")
    panels: dict[str, Panel] = {
        f"way{way}": strip(name, data, held, [own[way] for own in found], at, names)
        for way, name in enumerate(categories.names())
    }
    note = _(
        "AUC is that of one unbinned stump: 0.5 is chance and 1 is perfect. A gap above {limit} "
        "counts as a shift."
    )
    return Scene(
        panels | {"table": Sheet("", None, reel.cells, reel.lit, width=7)},
        reel.steps,
        layout=["way0 way1 way2 way3", "table table table table"],
        heights=(1, 0),
        opening=reel.opening,
        seconds=2.2,
        notes=[note.format(limit=number(limit, 2)), shapes(data), *data.notes],
        quiz=_quiz(found[EMPTY - 1], limit),
    )


def _quiz(on_noise: list[Trial], limit: float) -> Quiz | None:
    if limit >= run.WHOLE_LEAK:
        return None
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
        before=(EMPTY - 1) * len(on_noise) - 1,
        shown=EMPTY * len(on_noise) - 1,
    )


def _timeline(found: list[list[Trial]], held: Bools, limit: float, names: list[str]) -> Reel:
    """The table fills cell by cell, and the verdict comes after the last empty column."""
    ways, reel, leaks = categories.names(), Reel(), np.zeros((5, 7), dtype=int)
    header = [_("AUC, training / held out"), *names, _("Free of shift"), _("Uses all rows")]
    rows = [[way, *[""] * 6] for way in ways]
    for column, trials in enumerate(found):
        for way, trial in enumerate(trials):
            rows[way][column + 1] = f"{trial.train_auc:.2f} / {trial.test_auc:.2f}"
            cell, lit = (way + 1, column + 1), leaks.copy()
            leaks[cell], lit[cell] = (2, 2) if trial.gap > limit else (0, 1)
            reel.set(column=column, cells=[header, *rows], lit=lit)
            reel.add(_step(trial, ways[way], names[column], limit))
            if (column, way) == (1, 2):  # leave-one-out on a constant, the surprising leak
                reel.open_here()
        if column == EMPTY - 1:
            gaps = [run.worst_gap(found, way) for way in range(len(ways))]
            for row, gap, trial in zip(rows, gaps, trials, strict=True):
                share = trial.trained.sum() / (~held).sum()
                some = _("no, {share}").format(share=percent(round(share, 2)))
                clean = _("yes") if limit < run.WHOLE_LEAK else _("cannot tell")
                row[-2:] = _("no") if gap > limit else clean, _("yes") if share == 1 else some
            reel.set(cells=[header, *rows], lit=leaks)
            reel.add(_verdict(dict(zip(ways, gaps, strict=True)), limit))
    return reel


def _verdict(gaps: dict[str, float], limit: float) -> Step:
    caption = _(
        "Judged by their worst empty column, these show no shift: {clean}; holdout pays with "
        "half its rows."
    )
    if limit >= run.WHOLE_LEAK:
        caption = _(
            "There is no verdict: with so few rows of a class, even a complete leak could pass for "
            "chance."
        )
    clean = ", ".join(way for way, gap in gaps.items() if gap <= limit)
    figures = "      ".join(f"{way}: {number(round(gap, 2))}" for way, gap in gaps.items())
    sums = _("largest gap in AUC: {gaps}").format(gaps=figures)
    return Step(_("The verdict"), caption.format(clean=clean or "–"), sums)


def _step(trial: Trial, way: str, name: str, limit: float) -> Step:
    if trial.gap > limit:
        words = _(
            "{way} on {column}: it tells the classes apart far better in training than in new "
            "rows, so the target has leaked."
        )
    elif limit >= run.WHOLE_LEAK:
        words = _(
            "{way} on {column}: there are too few rows of a class to tell a leak from chance."
        )
    else:
        words = _(
            "{way} on {column}: the gap between training and new rows is no more than chance "
            "would explain, so no leak shows."
        )
    sums = _("AUC in training − held out = {sum}").format(
        sum=worked("{} − {}", trial.train_auc, trial.test_auc, gives=trial.gap)
    )
    return Step(name, words.format(way=way, column=name), sums)
