"""Every contender on the same folds, and a verdict that admits when it is too close to call."""

from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Floats
from lab.compare import contenders, folds, scores
from lab.compare.folds import Split
from lab.compare.jobs import Status
from lab.compare.scores import Entry
from lab.data.dataset import Dataset
from lab.learners.learner import Pace
from lab.scenes.compare.asking import Standing
from lab.stage import quizzes
from lab.stage.marks import ByStep, Mark, Points, Segments
from lab.stage.scene import Axis, Panel, Plot, Quiz, Scene, Sheet, Step
from lab.text import _, number


def build(data: Dataset, standing: Standing) -> Scene:
    split, jobs = standing.split, standing.jobs
    entries, measures = scores.entries(split, jobs), scores.measures(data)
    names = contenders.names([job.contender for job in jobs], bool(data.classes))
    colours, count = contenders.colours([job.contender for job in jobs]), len(split.folds)
    panels: dict[str, Panel] = {}
    for n, metric in enumerate(measures):
        better = _("lower is better") if metric.lower_is_better else _("higher is better")
        panels[f"metric{n}"] = _dots(
            metric.name,
            better,
            {entry.place: (entry.scores[n], entry.overall[n]) for entry in entries},
            names,
            colours,
            count,
        )
    layout = [" ".join(panels), " ".join(["table"] * len(panels))]
    steps = [_fold(entries, split, n, measures[0].name) for n in range(count)]
    stopping = (
        _("Each booster's rounds are chosen on earlier rows. The baseline ignores the columns.")
        if split.by_time
        else _(
            "Each booster's rounds are chosen on the other folds. The baseline ignores the columns."
        )
    )
    return Scene(
        panels
        | {"table": _table(jobs, entries, names, colours, [metric.name for metric in measures])},
        [*steps, _verdict(jobs, entries, split, measures[0].name)],
        layout,
        heights=(1, 0),
        opening=count,
        seconds=1.6,
        notes=[
            *_cautions(data),
            split.note,
            stopping,
            *_about_weights(split),
            *contenders.described([job.contender for job in jobs], bool(data.classes)),
            *data.notes,
        ],
        quiz=_quiz(entries, measures[0].name) if all(job.done for job in jobs) else None,
    )


def _quiz(entries: list[Entry], metric: str) -> Quiz | None:
    if len(entries) < 2:
        return None
    best, *others = sorted(entries, key=lambda entry: entry.loss)
    wins = best.scores[0] < np.min([entry.scores[0] for entry in others], axis=0)
    question = _("{name} has the lowest mean {metric}. How many of the folds does it win outright?")
    because = _(
        "{name} beats all the others in {wins} of the {count} folds. Step through the folds to see "
        "each one's scores."
    )
    return quizzes.how_many(
        question.format(name=best.name, metric=metric),
        int(wins.sum()),
        len(wins),
        because.format(name=best.name, wins=wins.sum(), count=len(wins)),
    )


def _about_weights(split: Split) -> list[str]:
    least, most = split.weights.min(), split.weights.max()
    note = _("Folds score from {least:,.0f} to {most:,.0f} rows, and count accordingly.")
    return [note.format(least=least, most=most)] * bool(most > 1.2 * least + 1)


def _cautions(data: Dataset) -> list[str]:
    counts = np.bincount(data.y.astype(int)) if data.classes else ()
    rare = [name for name, count in zip(data.classes, counts, strict=True) if count < folds.FOLDS]
    cautions = [
        _("With only {rows} rows, these scores are mostly luck.").format(rows=len(data.y))
    ] * (len(data.y) < 50)
    words = _("Too rare to be in every fold, and scored only where present: {classes}.")
    return cautions + [words.format(classes=", ".join(rare[:5]))] * bool(rare)


def _dots(
    title: str,
    better: str,
    by_place: dict[int, tuple[Floats, float]],
    names: list[str],
    colours: list[str],
    count: int,
) -> Plot:
    frames, marks = np.arange(count + 1)[:, None], list[Mark]()
    for place, (values, mean) in by_place.items():
        marks += [
            Points(
                values,
                -place,
                size=ByStep(np.where(frames == np.arange(count), 5.5, 3.2)),
                opacity=ByStep(0.65 * (frames >= np.arange(count))),
                colour=colours[place],
                hover={
                    _("Contender"): names[place],
                    _("Fold"): np.arange(1, count + 1),
                    title: values,
                },
            ),
            Segments(
                mean,
                -place - 0.36,
                mean,
                -place + 0.36,
                width=2.5,
                colour=colours[place],
                opacity=ByStep(frames == count),
            ),
        ]
    lanes = Axis(
        "",
        0.4 - len(names),
        0.6,
        ticks={-float(n): name for n, name in enumerate(names)},
    )
    across = Axis.around(better, [], *(np.append(*own) for own in by_place.values()), pad=0.08)
    return Plot(title, across, lanes, marks, height=170)


def _table(
    jobs: Sequence[Status],
    entries: list[Entry],
    names: list[str],
    colours: list[str],
    measures: list[str],
) -> Sheet:
    done, cells = {entry.place: entry for entry in entries}, []
    for place, (job, name) in enumerate(zip(jobs, names, strict=True)):
        if (entry := done.get(place)) is None:
            cells += [name, *[""] * (len(measures) + 1), job.problem or _("running…")]
            continue
        rounds = number(np.median([result.rounds for result in entry.results]))
        capped = sum(result.capped for result in entry.results)
        if capped:
            rounds = _("{rounds}; {folds} of {count} folds hit the cap").format(
                rounds=rounds, folds=capped, count=len(entry.results)
            )
        stepwise = job.contender.learner.pace is not Pace.AT_ONCE
        seconds = number(np.mean([result.seconds for result in entry.results]), 2)
        cells += [
            name,
            *(number(own, 4) for own in entry.overall),
            seconds,
            rounds * stepwise,
        ]
    return Sheet(
        "",
        [_("Over all folds"), *measures, _("Seconds to fit"), _("Median rounds")],
        cells,
        colours=colours,
    )


def _fold(entries: list[Entry], split: Split, n: int, metric: str) -> Step:
    fold, label = (
        split.folds[n],
        _("Fold {number} of {count}").format(number=n + 1, count=len(split.folds)),
    )
    caption = _(
        "Every contender trains on the same {train:,} rows, and is scored on {test:,} that it has "
        "not seen."
    )
    sums = "      ".join(f"{entry.name} {number(entry.scores[0, n])}" for entry in entries)
    return Step(
        label, caption.format(train=len(fold.train), test=len(fold.test)), f"{metric}:  {sums}"
    )


def _verdict(jobs: Sequence[Status], entries: list[Entry], split: Split, metric: str) -> Step:
    label = _("The verdict")
    if not all(job.done for job in jobs) or len(entries) < 2 or not jobs[-1].results:
        waiting = _("The verdict waits for the contenders to finish.")
        return Step(
            label,
            waiting,
            _("finished: {done} of {count}").format(
                done=sum(bool(job.results) for job in jobs[:-1]), count=len(jobs) - 1
            ),
        )
    found = scores.verdict(entries[:-1], entries[-1], split)
    if found.best.loss >= entries[-1].loss:
        words = _("No contender does better than the baseline, which ignores the columns.")
    elif not found.beats_baseline:
        words = _(
            "{best} has the best mean, but even against the baseline it is too close to call."
        )
    elif found.level:
        words = _("{best} has the best mean, but against {others} it is too close to call.")
    else:
        words = _("{best} is the best here, by more than the folds' noise can explain.")
    caption = words.format(
        best=found.best.name, others=", ".join(entry.name for entry in found.level)
    )
    if len(entries) < len(jobs):
        caption = _("Of those that finished: {verdict}").format(verdict=caption)
    if leaks := split.data.leaks:
        caption = _(
            "Do not trust these scores: columns that give the target away were switched back on "
            "({columns}). {verdict}"
        ).format(columns=", ".join(leaks[:4]), verdict=caption)
    sums = _(
        "{metric} of {a} ÷ {b} by fold: {ratios}; t-test p = {p} (a clear lead needs p < {level})"
    )
    pair = found.best, found.rival, entries[-1]
    return Step(
        label,
        caption,
        sums.format(
            metric=metric,
            a=found.best.name,
            b=found.rival.name,
            ratios=", ".join(map(number, scores.ratios(*pair))),
            p=number(scores.p_value(*pair, split), 2),
            level=scores.LEVEL,
        ),
    )
