"""Three searches of a sorted column: every gap, the buckets' boundaries, and their insides."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.boosting import xgboost
from algorithms.trees import binning
from lab.arithmetic import worked
from lab.compare.contenders import Contender
from lab.data.dataset import Dataset
from lab.scenes.xgboost import column as columns
from lab.scenes.xgboost import runs
from lab.scenes.xgboost.buckets import race
from lab.scenes.xgboost.buckets.race import Timetable
from lab.scenes.xgboost.column import Column
from lab.stage import picks
from lab.stage.form import Form
from lab.stage.reel import Reel
from lab.stage.scene import Quiz, Scene
from lab.stage.topic import Script, Topic
from lab.stage.trees import cuts
from lab.text import _, number, percent

ROWS = 40
SETTINGS = replace(columns.SETTINGS, learning_rate=1.0, reg_lambda=0.1)
OPENING = 12  # the turn that the scene opens on


@dataclass(frozen=True)
class Options:
    column: int
    buckets: int
    round: int


def controls(form: Form) -> Options:
    later = _("Under log loss, the Hessians differ from the second round on.")
    return Options(
        picks.column(form, ROWS),
        form.whole("buckets", _("Buckets"), 2, 20, 10),
        form.whole("round", _("Round"), 1, 6, 1, later),
    )


def contenders(data: Dataset, options: Options) -> list[Contender]:
    return runs.sent(data, SETTINGS, _approximate(options.buckets))


def topic() -> Topic:
    code = binning.bucket_ends, binning.quantile_edges, xgboost.search_for
    return Topic(
        _("Buckets"),
        _("Trying every threshold is slow. Cut the sorted rows into buckets, and try far fewer."),
        "moons",
        Script(controls, build, code, contenders=contenders),
        rows=ROWS,
    )


def _approximate(buckets: int) -> xgboost.Settings:
    return replace(SETTINGS, tree_method="approx", max_bin=buckets)


def boundaries(seen: Column, weights: Floats, buckets: int) -> Ints:
    """What approximate search tries with these Hessians, as numbers of rows on the left."""
    state = runs.start(seen.data, _approximate(buckets))
    drawn = replace(xgboost.derivatives(state)[0], g=seen.g, h=weights)
    return np.array(list(columns.by_left(state, drawn, np.arange(len(weights)))), dtype=int)


def searches(seen: Column, edges: Ints) -> list[Timetable]:
    inside = np.setdiff1d(list(seen.cuts), edges)
    bucket = edges.searchsorted(inside)
    turns = np.arange(len(inside)) - bucket.searchsorted(bucket) + 1
    return [
        Timetable(_("Exact greedy"), {left: n for n, left in enumerate(seen.cuts, 1)}),
        Timetable(_("Boundaries (XGBoost)"), {left: n for n, left in enumerate(edges.tolist(), 1)}),
        Timetable(_("Inside the buckets"), dict(zip(inside.tolist(), turns.tolist(), strict=True))),
    ]


def build(data: Dataset, options: Options) -> Scene:
    seen = columns.of(data, options.column, ROWS, options.round, SETTINGS)
    edges = boundaries(seen, seen.h, options.buckets)
    even = boundaries(seen, np.ones(len(seen.h)), options.buckets)
    three = searches(seen, edges)
    reel = Reel(divided=False, turn=0)
    _divide(reel, seen, edges, even)
    _race(reel, seen, three)

    note = _(
        "A row's Hessian is its weight, and gain is the loss that a split removes (λ = {penalty}; "
        "see “The gain”). The third search is often taught, but is not XGBoost's."
    )
    return Scene(
        {
            "lanes": race.lanes(seen, three, edges, even, reel),
            "table": race.table(seen, three, reel.each("turn")),
        },
        reel.steps,
        layout=["lanes", "table"],
        heights=(1, 0),
        opening=reel.opening,
        seconds=0.5,
        notes=[note.format(penalty=SETTINGS.reg_lambda), *seen.data.notes],
        quiz=_quiz(seen, three[1]),
    )


def _divide(reel: Reel, seen: Column, edges: Ints, even: Ints) -> None:
    gaps, buckets, total = len(seen.cuts), len(edges) + 1, seen.h.sum()
    caption = _("Sorted, these {rows} rows have {gaps} gaps in which a threshold could go.")
    reel.say(
        _("The rows"),
        caption.format(rows=len(seen.x), gaps=gaps),
        _("{values} distinct values − 1 = {gaps}").format(values=gaps + 1, gaps=gaps),
    )
    sizes = np.diff([0, *edges, len(seen.x)])
    if len(edges) == gaps:
        caption = _("This column has so few values that each gets a bucket of its own.")
    elif np.ptp(sizes) > 1 and gaps + 1 < len(seen.x):
        caption = _(
            "Buckets aim at equal Hessian, but rows with the same value must share one: they hold "
            "from {least} to {most} rows."
        )
    elif not np.array_equal(edges, even):
        caption = _(
            "Buckets aim at equal Hessian, not equal rows, so they are narrow where the model is "
            "still unsure."
        )
    elif np.ptp(sizes) > 1:
        caption = _("Buckets aim at equal Hessian, and here they hold from {least} to {most} rows.")
    elif seen.data.classes and np.ptp(seen.h) < 1e-12:
        caption = _(
            "In the first round every Hessian is the same, so buckets hold about equal rows; try a "
            "later round."
        )
    else:
        caption = _(
            "The rows are cut into buckets of equal Hessian, which here means about equal rows."
        )
    caption = caption.format(least=sizes.min(), most=sizes.max())
    sums = _("Σh ÷ buckets = {sum} on average").format(
        sum=worked("{} ÷ {}", total, buckets, gives=total / buckets)
    )
    reel.set(divided=True)
    reel.say(_("The buckets"), caption, sums)


def _race(reel: Reel, seen: Column, three: list[Timetable]) -> None:
    exact, bounds, inside = three
    chosen = bounds.best(seen, bounds.steps)
    lost = percent(race.lost(seen, chosen))
    for left, turn in exact.turns.items():
        sums = f"{seen.question(left)}: {cuts.arithmetic(seen.cuts[left])}"
        if turn == exact.steps and not inside.turns:
            words = _(
                "Every gap is a boundary here, so the buckets save no work and give up no gain."
            )
        elif turn == exact.steps and chosen:
            words = _(
                "The boundaries scored {few} candidates in place of {all}, and gave up {lost} of "
                "the best gain."
            )
            if seen.gain(seen.best) > 0:
                gains, share = (seen.gain(chosen), seen.gain(seen.best)), race.lost(seen, chosen)
                sums = worked("1 − {} ÷ {}", *gains, gives=share, as_percent=True)
        elif turn <= inside.steps:
            words = _(
                "The third search looks inside every bucket at once, so it needs only {parallel} "
                "steps, but never tries a boundary."
            )
        elif turn <= bounds.steps:
            words = _(
                "XGBoost's approximate search tries only the {few} boundaries between buckets."
            )
        else:
            words = _(
                "Both bucket searches have finished, while exact greedy is still trying every gap."
            )
        reel.set(turn=turn)
        reel.say(
            _("Step {number} of {count}").format(number=turn, count=exact.steps),
            words.format(few=bounds.steps, all=exact.steps, parallel=inside.steps, lost=lost),
            sums,
        )
        if turn <= OPENING:
            reel.open_here()


def _quiz(seen: Column, bounds: Timetable) -> Quiz | None:
    if bounds.steps == len(seen.cuts):
        return None
    chosen = bounds.best(seen, bounds.steps)
    found, lost = seen.gain(chosen) if chosen else 0.0, race.lost(seen, chosen)
    because = _(
        "The best boundary gains {found}, and the best of all the gaps gains {best}, so {lost} is "
        "given up. Compare the stars in the last step."
    )
    return Quiz(
        _("How much of the best gain will be given up by trying only the boundaries?"),
        [_("None of it"), _("Some, up to a tenth"), _("More than a tenth")],
        int(lost > 0) + int(lost > 0.1),
        because.format(found=number(found), best=number(seen.gain(seen.best)), lost=percent(lost)),
        before=1,  # the buckets, with no gain yet
    )
