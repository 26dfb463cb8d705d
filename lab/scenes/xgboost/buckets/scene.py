"""Three searches of a sorted column: every gap, the buckets' boundaries, and their insides."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.boosting import xgboost
from lab.data.dataset import Dataset
from lab.scenes.xgboost import column as columns
from lab.scenes.xgboost.column import Column
from lab.stage import rows
from lab.stage.marks import RUN_COLOURS, Boxes, ByStep, Mark, Points, Text
from lab.stage.scene import Axis, Plot, Quiz, Scene, Sheet, Step
from lab.stage.trees import cuts
from lab.text import _, number, percent

ROWS = 40
SETTINGS = xgboost.Settings(
    tree_method="exact", max_depth=2, min_child_weight=0, learning_rate=1.0, reg_lambda=0.1
)
FIRST_SCAN = 2  # steps of the timeline before any search moves


@dataclass(frozen=True)
class Search:
    name: str
    turns: dict[int, int]  # for each candidate, the step at which it is scored

    @property
    def steps(self) -> int:
        return max(self.turns.values(), default=0)

    def done(self, step: int) -> list[int]:
        return [left for left, turn in self.turns.items() if turn <= step]


def boundaries(seen: Column, weights: Floats, buckets: int) -> Ints:
    """As numbers of rows on the left."""
    x = seen.x.astype(np.float32).astype(np.float64)
    return np.flatnonzero(xgboost.local_proposal(x[None], weights[None], buckets)[0]) + 1


def searches(seen: Column, edges: Ints) -> list[Search]:
    inside = np.array([left for left in seen.options if left not in edges], dtype=int)
    bucket = edges.searchsorted(inside)
    turns = np.arange(len(inside)) - bucket.searchsorted(bucket) + 1
    return [
        Search(_("Exact greedy"), {left: n for n, left in enumerate(seen.options, 1)}),
        Search(
            _("Boundaries (XGBoost)"),
            {left: n for n, left in enumerate(edges.tolist(), 1)},
        ),
        Search(_("Inside the buckets"), dict(zip(inside.tolist(), turns.tolist(), strict=True))),
    ]


def build(data: Dataset, column: int, buckets: int, number_of_round: int) -> Scene:
    seen = columns.of(data, column, ROWS, number_of_round, SETTINGS)
    edges, even = (boundaries(seen, weights, buckets) for weights in (seen.h, np.ones(len(seen.h))))
    three = searches(seen, edges)
    clock = np.arange(-FIRST_SCAN + 1, three[0].steps + 1)
    note = _(
        "A row's Hessian is its weight, and gain is the loss that a split removes (λ = {penalty}; "
        "see “The gain”). The third search is often taught, but is not XGBoost's."
    )
    return Scene(
        {"lanes": _lanes(seen, three, edges, even, clock), "table": _table(seen, three, clock)},
        [_step(seen, three, edges, even, int(t)) for t in clock],
        layout=["lanes", "table"],
        heights=(1, 0),
        opening=FIRST_SCAN + 11,
        seconds=0.5,
        notes=[note.format(penalty=SETTINGS.reg_lambda), *seen.data.notes],
        quiz=_quiz(seen, three[1]),
    )


def _quiz(seen: Column, bounds: Search) -> Quiz:
    best, found = (
        max((seen.options[left].split.gain for left in among), default=0.0)
        for among in (seen.options, bounds.turns)
    )
    lost = 1 - found / best if best > 0 else 0.0
    because = _(
        "The best boundary gains {found}, and the best of all the gaps gains {best}, so {lost} is "
        "given up. Compare the stars in the last step."
    )
    return Quiz(
        _("How much of the best gain will be given up by trying only the boundaries?"),
        [_("None of it"), _("Some, up to a tenth"), _("More than a tenth")],
        int(lost > 0) + int(lost > 0.1),
        because.format(found=number(found), best=number(best), lost=percent(lost)),
    )


def _lanes(seen: Column, three: list[Search], edges: Ints, even: Ints, clock: Ints) -> Plot:
    count, top = len(seen.x), max(max(option.split.gain for option in seen.options.values()), 1e-9)
    walls, cut = np.concatenate([[0], edges, [count]]) + 0.5, ByStep(clock >= 0)
    marks: list[Mark] = [
        Boxes(walls[:-1:2], 0, walls[1::2], 3.7, fill=0.1, colour="muted", opacity=cut),
        rows.points(
            seen.data,
            np.arange(1, count + 1),
            3.35,
            size=1.5 + 5 * seen.h / seen.h.max(),
            opacity=0.9,
            hover={**rows.hover(seen.data), "g": seen.g, "h": seen.h},
        ),
    ]
    if not np.array_equal(edges, even):
        marks.append(
            Points(
                even + 0.5,
                3.63,
                shape="wedge",
                size=3,
                colour="muted",
                opacity=cut,
                key=_("equal counts would cut here"),
            )
        )
    for lane, search, colour in zip((2, 1, 0), three, RUN_COLOURS, strict=False):
        places, turns = (
            np.array(list(search.turns), dtype=int),
            np.array(list(search.turns.values())),
        )
        gains = np.array([seen.options[left].split.gain for left in places])
        heights = lane + 0.09 + 0.62 * (gains / top).clip(0)
        best = np.array([places == seen.best(search.done(t)) for t in clock]).reshape(
            len(clock), -1
        )
        marks += [
            Boxes(
                places + 0.25,
                lane + 0.05,
                places + 0.75,
                ByStep(np.where(turns <= clock[:, None], heights, lane + 0.08)),
                colour=colour,
                fill=ByStep(np.where(best, 1, 0.4)),
                hover={_("Question"): [seen.question(left) for left in places], _("Gain"): gains},
            ),
            Points(
                places + 0.5,
                heights + 0.1,
                shape="star",
                size=5,
                colour=colour,
                opacity=ByStep(best, smooth=False),
            ),
            Text(0.7, lane + 0.88, search.name, align="left", colour=colour, size=12),
        ]
    across = Axis(
        _("rows in order of {column}").format(column=seen.data.features[0].name),
        0.3,
        count + 0.7,
        ticks={},
    )
    return Plot(
        _("A row's size is its Hessian, and a bar is a candidate's gain"),
        across,
        Axis.hidden(0, 3.72),
        marks,
        height=340,
    )


def _lost(seen: Column, left: int) -> float:
    best = max(option.split.gain for option in seen.options.values())
    return 1 - seen.options[left].split.gain / best if best > 0 else 0.0


def _table(seen: Column, three: list[Search], clock: Ints) -> Sheet:
    def row(search: Search, t: int) -> list[str]:
        best, done = seen.best(search.done(t)), t == clock[-1]  # only then is the best known
        found = (
            ["", "", ""]
            if best is None
            else [
                seen.question(best),
                number(seen.options[best].split.gain),
                percent(_lost(seen, best)) if done else "",
            ]
        )
        return [
            search.name,
            f"{len(search.done(t))} / {len(search.turns)}",
            f"{np.clip(t, 0, search.steps)} / {search.steps}",
            *found,
        ]

    header = ["", _("Candidates"), _("Steps"), _("Best so far"), _("Its gain"), _("Gain given up")]
    return Sheet(
        "",
        header,
        ByStep([[row(search, t) for search in three] for t in clock]),
        colours=RUN_COLOURS,
    )


def _step(seen: Column, three: list[Search], edges: Ints, even: Ints, t: int) -> Step:
    exact, bounds, inside = three
    if t < 0:
        caption = _(
            "Sorted, these {rows} rows have {gaps} gaps in which a threshold could go."
        ).format(rows=len(seen.x), gaps=exact.steps)
        return Step(
            _("The rows"),
            caption,
            _("{values} distinct values − 1 = {gaps}").format(
                values=exact.steps + 1, gaps=exact.steps
            ),
        )
    if t == 0:
        if not np.array_equal(edges, even):
            caption = _(
                "Buckets hold equal Hessian, not equal rows, so they are narrow where the model is "
                "still unsure."
            )
        elif seen.data.classes and np.ptp(seen.h) < 1e-12:
            caption = _(
                "In the first round every Hessian is the same, so buckets hold equal rows; try a "
                "later round."
            )
        else:
            caption = _(
                "The rows are cut into buckets of equal Hessian, which here means equal numbers of "
                "rows."
            )
        sums = _("Σh = {total}, or about {each} for each of {buckets} buckets").format(
            total=number(seen.h.sum()),
            each=number(seen.h.sum() / (len(edges) + 1)),
            buckets=len(edges) + 1,
        )
        return Step(_("The buckets"), caption, sums)
    left, chosen = list(exact.turns)[t - 1], seen.best(list(bounds.turns))
    if t == exact.steps and chosen:
        words = _(
            "The boundaries scored {few} candidates in place of {all}, and gave up {lost} of the "
            "best gain."
        )
    elif t <= inside.steps:
        words = _(
            "The third search looks inside every bucket at once, so it needs only {parallel} "
            "steps, but never tries a boundary."
        )
    elif t <= bounds.steps:
        words = _("XGBoost's approximate search tries only the {few} boundaries between buckets.")
    else:
        words = _(
            "Both bucket searches have finished, while exact greedy is still trying every gap."
        )
    caption = words.format(
        few=bounds.steps,
        all=exact.steps,
        parallel=inside.steps,
        lost=percent(_lost(seen, chosen or left)),
    )
    sums = f"{seen.question(left)}: {cuts.arithmetic(seen.options[left])}"
    if t == exact.steps and chosen:
        found, best = (
            number(seen.options[each].split.gain) for each in (chosen, seen.best() or chosen)
        )
        sums = f"1 − {found} ÷ {best} = {percent(_lost(seen, chosen))}"
    return Step(_("Step {number} of {count}").format(number=t, count=exact.steps), caption, sums)
