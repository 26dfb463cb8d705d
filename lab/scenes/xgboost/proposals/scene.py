"""Buckets proposed once for the tree, against buckets proposed afresh in every node."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.boosting import xgboost
from algorithms.trees.tree import Tree
from lab.data.axes import as_axes, narrowed
from lab.data.dataset import Dataset, held_out, sampled
from lab.progress import counted
from lab.stage import scoring
from lab.stage.marks import RUN_COLOURS, Boxes, ByStep, Line, Mark, Rule, Segments
from lab.stage.scene import Axis, Plot, Quiz, Scene, Step
from lab.stage.scoring import cost_name
from lab.stage.trees import cuts, diagram
from lab.text import _, number

BUCKETS = (2, 4, 8, 16, 32, 64)
DEPTH, ROWS = 4, 1_000
SETTINGS = xgboost.Settings(rounds=12, max_depth=DEPTH, tree_method="approx")
COLOURS = {"global": RUN_COLOURS[1], "local": RUN_COLOURS[2]}


@dataclass(frozen=True, eq=False)
class Proposed:
    """One tree on a sorted column. Places are numbers of rows from the left."""

    tree: Tree
    levels: Ints
    spans: list[tuple[int, int]]
    offers: list[list[int]]

    def counts(self, level: int) -> list[int]:
        """The number of candidates in each node of this level."""
        return [len(self.offers[node]) for node in np.flatnonzero(self.levels == level)]


def losses(data: Dataset) -> tuple[tuple[float, ...], ...]:
    """Held-out loss for global and local proposals at each number of buckets, then for exact."""
    data = sampled(narrowed(data, 8), ROWS)
    held = held_out(data)
    train, test = data.take(~held), data.take(held)
    base = replace(SETTINGS, loss=data.loss, categorical=data.categorical)
    runs = [
        replace(base, proposal=kind, max_bin=buckets) for kind in COLOURS for buckets in BUCKETS
    ]
    runs.append(replace(base, tree_method="exact"))
    found = [
        scoring.loss(test, xgboost.fit(train.X, train.y, each).scores(test.X))
        for each in counted(runs)
    ]
    return tuple(found[: len(BUCKETS)]), tuple(found[len(BUCKETS) : -1]), (found[-1],)


def propose(data: Dataset, kind: str, buckets: int) -> Proposed:
    state = xgboost.start(
        data.X, data.y, replace(SETTINGS, loss=data.loss, proposal=kind, max_bin=buckets)
    )
    (task,), (tree,) = xgboost.derivatives(state), xgboost.step(state)[1].trees
    rows = tree.route(state.X)
    offers = [
        sorted(
            {
                int(each.split.sends_left(state.X[:, 0]).sum())
                for each in cuts.read(
                    xgboost.candidates(state, task, rows[node]), state.settings.rule
                )
            }
        )
        if len(rows[node]) > 1
        else []
        for node in sorted(rows)
    ]
    return Proposed(
        tree, diagram.layout(tree)[2], [(rows[n][0], rows[n][-1] + 1) for n in sorted(rows)], offers
    )


def build(data: Dataset, column: int, buckets: int, measured: Sequence[Sequence[float]]) -> Scene:
    data = as_axes(sampled(data, ROWS), [column])
    data = data.take(data.X[:, 0].argsort(kind="stable"))
    both = {kind: propose(data, kind, buckets) for kind in COLOURS}
    titles = {
        "global": _("Global: proposed once, at the root"),
        "local": _("Local: proposed again in each node"),
    }
    panels = {kind: _levels(titles[kind], data, both[kind], COLOURS[kind]) for kind in COLOURS}
    note = _("The losses are of {rounds} rounds on the most informative columns.").format(
        rounds=SETTINGS.rounds
    )
    return Scene(
        panels | {"losses": _losses(measured, buckets, cost_name(data))},
        [*(_step(both, level) for level in range(DEPTH)), _verdict(measured, buckets)],
        layout=["global losses", "local losses"],
        widths=(1.7, 1),
        opening=2,
        seconds=2.2,
        notes=[*data.notes, note],
        quiz=_quiz(both),
    )


def _quiz(both: dict[str, Proposed]) -> Quiz:
    level = DEPTH - 1
    few, many = (sum(both[kind].counts(level)) for kind in COLOURS)
    question = _("At depth {depth}, how many candidates will local proposals offer?")
    because = _("Count the ticks at depth {depth}: {few} global, and {many} local.")
    return Quiz(
        question.format(depth=level),
        [_("No more than global"), _("More, up to ten times as many"), _("Over ten times as many")],
        int(many > few) + int(many > 10 * few),
        because.format(depth=level, few=few, many=many),
    )


def _levels(title: str, data: Dataset, proposed: Proposed, colour: str) -> Plot:
    nodes, frames = np.flatnonzero(proposed.levels < DEPTH), np.arange(DEPTH + 1)[:, None]
    first, last = np.array(proposed.spans)[nodes].T
    level = proposed.levels[nodes]
    ticks = np.array(
        [(place, proposed.levels[node]) for node in nodes for place in proposed.offers[node]]
    ).reshape(-1, 2)
    taken = np.array(
        [
            (proposed.spans[proposed.tree.children(node)[0]][1], proposed.levels[node])
            for node in proposed.tree.splits()
        ]
    ).reshape(-1, 2)
    gap = len(data.y) / 500
    marks = [
        Boxes(
            first + gap,
            -level - 0.36,
            last - gap,
            -level + 0.36,
            colour=colour,
            fill=0.1,
            outline=0.6,
            opacity=ByStep(level <= frames),
            hover={
                _("Rows"): last - first,
                _("Candidates"): [len(proposed.offers[node]) for node in nodes],
            },
        ),
        Segments(
            ticks[:, 0],
            -ticks[:, 1] - 0.24,
            ticks[:, 0],
            -ticks[:, 1] + 0.24,
            colour=colour,
            width=1.5,
            opacity=ByStep(ticks[:, 1] <= frames),
            key=_("candidate"),
        ),
        Segments(
            taken[:, 0],
            -taken[:, 1] - 0.5,
            taken[:, 0],
            -taken[:, 1] + 0.36,
            width=3,
            opacity=ByStep(taken[:, 1] <= frames),
            key=_("split made"),
        ),
    ]
    across = Axis(
        _("rows in order of {column}").format(column=data.features[0].name),
        0,
        len(data.y),
        ticks={},
    )
    return Plot(
        title,
        across,
        Axis(_("depth"), 0.45 - DEPTH, 0.45, ticks={-n: str(n) for n in range(DEPTH)}),
        marks,
        height=180,
    )


def _losses(measured: Sequence[Sequence[float]], buckets: int, name: str) -> Plot:
    epsilon: Floats = 1 / np.array(BUCKETS)
    marks: list[Mark] = [
        Rule(y=measured[2][0], key=_("exact")),
        Rule(x=1 / buckets, colour="muted", opacity=0.5),
    ]
    for own, colour, label in zip(
        measured, COLOURS.values(), (_("global"), _("local")), strict=False
    ):
        marks.append(
            Line(
                epsilon,
                own,
                dots=True,
                colour=colour,
                key=label,
                hover={_("Buckets"): BUCKETS, name: own},
            )
        )
    across = replace(
        Axis.around(_("ε = 1 ÷ buckets"), epsilon, log=True),
        ticks={1 / n: f"1/{n}" for n in BUCKETS},
    )
    return Plot(_("Held-out loss"), across, Axis.around(name, *measured, pad=0.1), marks)


def _step(both: dict[str, Proposed], level: int) -> Step:
    counts = {kind: each.counts(level) for kind, each in both.items()}
    if level == 0:
        caption = _("At the root the two agree: both cut all the rows into the same buckets.")
    elif not any(map(sum, counts.values())):
        caption = _("At this depth no node has anything left to split on in this column.")
    else:
        words = _(
            "At depth {depth}, the nodes share the {few} global candidates that are left, while "
            "local proposals make {many} new ones."
        )
        caption = words.format(depth=level, few=sum(counts["global"]), many=sum(counts["local"]))
    sums = {kind: " + ".join(map(str, own)) or "0" for kind, own in counts.items()}
    arithmetic = _("candidates by node, global: {few}      local: {many}").format(
        few=sums["global"], many=sums["local"]
    )
    return Step(_("Depth {number}").format(number=level), caption, arithmetic)


def _verdict(measured: Sequence[Sequence[float]], buckets: int) -> Step:
    (exact,), place = measured[2], BUCKETS.index(buckets)

    def needs(own: Sequence[float]) -> str:
        enough = [n for n, loss in zip(BUCKETS, own, strict=True) if loss <= 1.03 * exact]
        return str(enough[0]) if enough else _("more than {most}").format(most=BUCKETS[-1])

    caption = _(
        "To come within 3% of exact search here, global proposals need {few} buckets and local "
        "ones {many}."
    )
    if min(measured[0][0], measured[1][0]) < exact:
        caption = _(
            "On this table even 2 buckets do no worse than exact search, whose finer splits only "
            "fit noise."
        )
    sums = _("with {buckets} buckets: global {few}, local {many}, exact {exact}")
    return Step(
        _("The losses"),
        caption.format(few=needs(measured[0]), many=needs(measured[1])),
        sums.format(
            buckets=buckets,
            few=number(measured[0][place]),
            many=number(measured[1][place]),
            exact=number(exact),
        ),
    )
