"""Buckets proposed once for the tree, against buckets proposed afresh in every node."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from algorithms import encoding
from algorithms.arrays import Bools, Floats, Ints
from algorithms.boosting import xgboost
from algorithms.trees.tree import Tree
from lab.compare.contenders import Contender
from lab.data.axes import narrowed
from lab.data.dataset import Dataset, held_out, sampled
from lab.memory import remembered
from lab.progress import counted
from lab.scenes.xgboost import column, runs
from lab.stage import picks, scoring
from lab.stage.form import Form
from lab.stage.marks import RUN_COLOURS, Boxes, ByStep, Line, Mark, Numbers, Rule, Segments, Words
from lab.stage.reel import Reel
from lab.stage.scene import Axis, Plot, Quiz, Scene, Step
from lab.stage.scoring import cost_name
from lab.stage.topic import Script, Topic
from lab.stage.trees import diagram
from lab.text import _, number, shorten

BUCKETS = (2, 4, 8, 16, 32, 64)
DEPTH, ROWS, WIDTH = 4, 1_000, 8
NEAR = 1.03  # of exact search's loss
SETTINGS = xgboost.Settings(rounds=6, learning_rate=0.5, max_depth=DEPTH, tree_method="approx")
COLOURS = {"global": RUN_COLOURS[1], "local": RUN_COLOURS[2]}


@dataclass(frozen=True)
class Options:
    column: int
    buckets: int


def controls(form: Form) -> Options:
    return Options(
        picks.column(form, ROWS), form.ladder("buckets", _("Buckets (1 ÷ ε)"), BUCKETS, 8)
    )


def contenders(data: Dataset, options: Options) -> list[Contender]:
    return runs.sent(data, *(_settings(kind, options.buckets) for kind in COLOURS))


def topic() -> Topic:
    return Topic(
        _("Proposals"),
        _("Deep in a tree, few of the root's boundaries are left. Proposing new ones costs time."),
        "wave",
        Script(
            controls, build, (xgboost.search_for, xgboost.local_proposal), contenders=contenders
        ),
        rows=ROWS,
    )


def _settings(kind: str, buckets: int, base: xgboost.Settings = SETTINGS) -> xgboost.Settings:
    return replace(base, proposal=kind, max_bin=buckets)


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


class Losses(NamedTuple):
    """On held-out rows."""

    by_kind: dict[str, list[float]]  # at each number of buckets
    exact: float
    columns: list[str]  # that were trained on


@remembered
def losses(data: Dataset) -> Losses:
    data = sampled(narrowed(data, WIDTH), ROWS)
    held = held_out(data)
    train, test = data.take(~held), data.take(held)
    base = replace(SETTINGS, loss=data.loss)
    # Only a global proposal could group categories, so all three get the same indicators.
    encode = encoding.learn(train.X, data.categorical, baseline=False, fill=False).apply
    X, held_X = encode(train.X), encode(test.X)
    every = [_settings(kind, buckets, base) for kind in COLOURS for buckets in BUCKETS]
    *found, exact = (
        scoring.loss(test, xgboost.fit(X, train.y, each).scores(held_X))
        for each in counted([*every, replace(base, tree_method="exact")])
    )
    by_kind = {"global": found[: len(BUCKETS)], "local": found[len(BUCKETS) :]}
    return Losses(by_kind, exact, [shorten(feature.name) for feature in data.features])


def _propose(data: Dataset, settings: xgboost.Settings) -> Proposed:
    state = runs.start(data, settings)
    (drawn,), (tree,) = xgboost.derivatives(state), xgboost.step(state)[1].trees
    nodes = [rows for _node, rows in sorted(tree.route(state.X).items())]
    spans = [(rows[0], rows[-1] + 1) for rows in nodes]
    levels = diagram.levels(tree)
    offers = [
        list(column.by_left(state, drawn, rows)) if level < DEPTH else []
        for rows, level in zip(nodes, levels, strict=True)
    ]
    return Proposed(tree, levels, spans, offers)


def build(data: Dataset, options: Options) -> Scene:
    measured, data = losses(data), column.in_order(data, options.column, ROWS)
    both = {kind: _propose(data, _settings(kind, options.buckets)) for kind in COLOURS}
    reel = Reel()
    for level in range(DEPTH):
        reel.set(depth=level)
        reel.add(_step(both, level))
        if level == 2:
            reel.open_here()
    reel.add(verdict(measured, options.buckets))

    titles = {
        "global": _("Global: proposed once, at the root"),
        "local": _("Local: proposed again in each node"),
    }
    panels = {
        kind: _levels(titles[kind], data, both[kind], COLOURS[kind], reel) for kind in COLOURS
    }
    note = _("The losses are of separate models: {rounds} rounds on {columns}.").format(
        rounds=SETTINGS.rounds, columns=", ".join(measured.columns)
    )
    return Scene(
        panels | {"losses": _losses(measured, options.buckets, cost_name(data))},
        reel.steps,
        layout=["global losses", "local losses"],
        widths=(1.7, 1),
        opening=reel.opening,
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
        shown=level,
    )


def _levels(title: str, data: Dataset, proposed: Proposed, colour: str, reel: Reel) -> Plot:
    tree, spans, offers = proposed.tree, proposed.spans, proposed.offers
    nodes, reached = np.flatnonzero(proposed.levels < DEPTH), reel.each("depth")[:, None]

    def ticks(places: list[tuple[int, int]], below: float, above: float) -> Segments:
        node, x = np.array(places, dtype=int).reshape(-1, 2).T
        level = proposed.levels[node]
        return Segments(x, -level - below, x, -level + above, opacity=ByStep(level <= reached))

    tried = ticks([(node, x) for node in nodes.tolist() for x in offers[node]], 0.24, 0.24)
    taken = ticks([(node, spans[tree.children(node)[0]][1]) for node in tree.splits()], 0.5, 0.36)
    first, last = np.array(spans)[nodes].T
    level, gap = proposed.levels[nodes], len(data.y) / 500
    marks = [
        Boxes(
            first + gap,
            -level - 0.36,
            last - gap,
            -level + 0.36,
            colour=colour,
            fill=0.1,
            outline=0.6,
            opacity=ByStep(level <= reached),
            hover={_("Rows"): last - first, _("Candidates"): [len(offers[node]) for node in nodes]},
        ),
        replace(tried, colour=colour, width=1.5, key=_("candidate")),
        replace(taken, width=3, key=_("split made")),
    ]
    down = Axis(_("depth"), 0.45 - DEPTH, 0.45, ticks={-n: str(n) for n in range(DEPTH)})
    return Plot(title, column.axis(data, 0, len(data.y)), down, marks, height=180)


def _losses(measured: Losses, buckets: int, name: str) -> Plot:
    epsilon: Floats = 1 / np.array(BUCKETS)
    marks: list[Mark] = [
        Rule(y=measured.exact, key=_("exact")),
        Rule(x=1 / buckets, colour="muted", opacity=0.5),
    ]
    labels = {"global": _("global"), "local": _("local")}
    for kind, own in measured.by_kind.items():
        hover: dict[str, Numbers | Words] = {_("Buckets"): BUCKETS, name: own}
        marks.append(
            Line(epsilon, own, dots=True, colour=COLOURS[kind], key=labels[kind], hover=hover)
        )
    ticks = {1 / n: f"1/{n}" for n in BUCKETS}
    across = replace(Axis.around(_("ε = 1 ÷ buckets"), epsilon, log=True), ticks=ticks)
    up = Axis.around(name, *measured.by_kind.values(), measured.exact, pad=0.1)
    return Plot(_("Held-out loss"), across, up, marks)


def _step(both: dict[str, Proposed], level: int) -> Step:
    counts = {kind: each.counts(level) for kind, each in both.items()}
    if level == 0:
        caption = _("At the root the two agree: both cut all the rows into the same buckets.")
    elif not any(map(sum, counts.values())):
        caption = _("At this depth no node has anything left to split on in this column.")
    else:
        words = _(
            "At depth {depth}, the nodes have {few} global candidates left between them, while "
            "local proposals make {many} new ones."
        )
        caption = words.format(depth=level, few=sum(counts["global"]), many=sum(counts["local"]))
    sums = {kind: " + ".join(map(str, own)) or "0" for kind, own in counts.items()}
    arithmetic = _("candidates by node, global: {few}      local: {many}").format(
        few=sums["global"], many=sums["local"]
    )
    return Step(_("Depth {number}").format(number=level), caption, arithmetic)


def verdict(measured: Losses, buckets: int) -> Step:
    curves = np.array(list(measured.by_kind.values()))
    near = curves <= NEAR * measured.exact
    stays = np.logical_and.accumulate(near[:, ::-1], axis=1)[:, ::-1]  # with any more buckets too

    def fewest(enough: Bools) -> str:
        beyond = _("more than {most}").format(most=BUCKETS[-1])
        return str(BUCKETS[enough.argmax()]) if enough.any() else beyond

    if curves[:, 0].max() <= measured.exact:
        caption = _(
            "On this table even 2 buckets do no worse than exact search on the held-out rows."
        )
    else:
        caption = _(
            "Global proposals first lose no more than 3% to exact search at {few} buckets, and "
            "local ones at {many}."
        ).format(few=fewest(near[0]), many=fewest(near[1]))
    if (near != stays).any():
        caption += " " + _(
            "But the curves are noisy: to keep that up, global proposals need {few} buckets and "
            "local ones {many}."
        ).format(few=fewest(stays[0]), many=fewest(stays[1]))
    few, many = map(number, curves[:, BUCKETS.index(buckets)])
    sums = _("with {buckets} buckets: global {few}, local {many}, exact {exact}").format(
        buckets=buckets, few=few, many=many, exact=number(measured.exact)
    )
    return Step(_("The losses"), caption, sums)
