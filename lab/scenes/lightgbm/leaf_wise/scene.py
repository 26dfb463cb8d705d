"""Best-first growth beside level-by-level growth, to the same number of leaves."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.boosting import lightgbm
from algorithms.stepping import before_round
from algorithms.trees import histograms, leafwise
from algorithms.trees.categories import Groupings
from algorithms.trees.leafwise import BinnedSearch
from algorithms.trees.tree import LEAF, Split, Tree
from lab.compare.contenders import Contender, running
from lab.data.dataset import Dataset
from lab.learners.lightgbm import LEARNER, for_table
from lab.stage import picks
from lab.stage.controls import Changes
from lab.stage.form import Form
from lab.stage.marks import ByStep
from lab.stage.scene import Quiz, Scene, Sheet
from lab.stage.topic import Event, Script, Topic
from lab.stage.trees import cuts, diagram, drill
from lab.stage.trees.questions import Subject, ask, subjects
from lab.text import _, number, operand, shorten

QUEUE = 4
FEWEST, MOST = 3, 10  # leaves


@dataclass(frozen=True)
class Options:
    leaves: int
    choices: drill.Choices


def controls(form: Form) -> Options:
    return Options(form.whole("leaves", _("Leaves"), FEWEST, MOST, 6), picks.tree(form))


def clicked(options: Options, event: Event) -> Changes:
    return picks.candidate(options.choices, event)


def contenders(data: Dataset, options: Options) -> list[Contender]:
    return [running(LEARNER, _settings(drill.affordable(data), options.leaves))]


def topic() -> Topic:
    return Topic(
        _("Leaf-wise growth"),
        _("With only so many leaves to spend, spend each where it gains most."),
        "moons",
        Script(controls, build, (leafwise.grow,), clicked, contenders),
    )


def _settings(data: Dataset, leaves: int) -> lightgbm.Settings:
    own = lightgbm.Settings(num_leaves=leaves, min_gain_to_split=1e-9, categorical=data.categorical)
    return for_table(own, data)


def _members(search: BinnedSearch, groupings: Groupings, column: int, slot: int) -> Floats:
    return search.levels[int(groupings.table.features[column])][groupings.bins(0, column, slot)]


def inspect(data: Dataset, state: lightgbm.State, tree: Tree, output: int) -> drill.Inspection:
    task, rate = lightgbm.sampled_derivatives(state)[output], state.settings.learning_rate
    search, pairs = task.search, histograms.paired(task.g, task.h)
    routes, extra = tree.route(state.X), lightgbm.extra_penalty(tree, search)

    def offered(rows: Ints) -> list[cuts.Cut]:
        sums, size = histograms.running(lightgbm.histogram(state, pairs, rows)), [len(rows)]
        table = search.candidates(sums, size)
        gains = table.gains(search.number_rule)
        gains[:, list(search.levels)] = -np.inf  # categories are grouped, not cut
        found = list(cuts.read(table, search.rule, gains))
        for each in search.groupings(sums, size):
            gains = each.table.scores(each.rule) - each.table.unsplit(search.rule)
            found += cuts.read(each.table, each.rule, gains, partial(_members, search, each))
        return found

    def leaf_sum(rows: Ints) -> str:
        if not tree.splits():
            return _("a tree with no split adds nothing, so its value")
        node = next(leaf for leaf in tree.leaves() if np.array_equal(routes[leaf], rows))
        words = _("−rate × G ÷ (H + λ) = −{rate} × {G} ÷ ({H} + {penalty})")
        return words.format(
            rate=number(rate),
            G=operand(task.g[rows].sum()),
            H=number(task.h[rows].sum()),
            penalty=number(search.rule.reg_lambda + extra[node]),
        )

    return drill.Inspection(
        data, state.X, subjects(data), tree, task.g, task.h, search.rule, offered, leaf_sum
    )


def _both_ways(state: lightgbm.State, leaves: int) -> list[lightgbm.Round]:
    """The next round grown leaf-wise, and then level-wise."""
    ways = (replace(state.settings, num_leaves=leaves, level_wise=way) for way in (False, True))
    return [lightgbm.step(replace(state, settings=each))[1] for each in ways]


def build(data: Dataset, options: Options) -> Scene:
    data, choices = drill.affordable(data), options.choices
    settings = _settings(data, options.leaves)
    state = before_round(lightgbm.start(data.X, data.y, settings), lightgbm.step, choices.round)
    rounds, about = _both_ways(state, options.leaves), subjects(data)
    tree, by_level = (each.trees[choices.output] for each in rounds)
    data = data.noting(
        _("A leaf needs at least {rows} rows.").format(rows=settings.min_data_in_leaf)
    )
    panels, steps, notes = drill.parts(inspect(data, state, tree, choices.output), choices)
    made = np.arange(len(steps)) + 1
    depth = max(diagram.layout(each)[2].max() for each in (tree, by_level))
    questions = [
        "" if by_level.feature[n] == LEAF else ask(about, by_level.split(n))
        for n in range(len(by_level.feature))
    ]
    asking = diagram.growing(by_level, made)
    gains = ByStep(
        np.where(asking, [_("gain {gain}").format(gain=number(gain)) for gain in by_level.gain], "")
    )
    level = diagram.draw(
        _totals(_("Level-wise: total gain {gain}"), by_level, made),
        diagram.Diagram(by_level, asking, questions, _("leaf"), gains, depth=depth),
    )
    for n, node in enumerate(tree.splits()):
        if n and not (choices.pick and choices.pick[0] == n):
            words = _(
                "Of all the waiting leaves, the one that asks “{question}” gains most, so it is "
                "split next, however deep it is."
            )
            steps[n] = replace(
                steps[n], caption=words.format(question=ask(about, tree.split(node)))
            )
    return Scene(
        {
            "tree": replace(
                panels["tree"], title=_totals(_("Leaf-wise: total gain {gain}"), tree, made)
            ),
            "level": level,
            "queue": _queue(tree, rounds[0].offers[choices.output], about, len(steps)),
            "gains": panels["gains"],
        },
        steps,
        layout=["tree level queue", "tree level gains"],
        widths=(1.45, 1.25, 0.9),
        heights=(0, 1),
        opening=max(len(tree.splits()) - 2, 0),
        seconds=1.8,
        notes=notes,
        quiz=_quiz(state, rounds, choices.output),
    )


def _quiz(state: lightgbm.State, rounds: list[lightgbm.Round], output: int) -> Quiz:
    leaves = state.settings.num_leaves
    other = MOST if leaves < MOST else FEWEST
    (a, b), (c, d) = (
        [each.trees[output].gain[each.trees[output].splits()].sum() for each in both]
        for both in (_both_ways(state, other), rounds)
    )
    tie = 1e-9 * max(a, c)
    question = _(
        "If this round's trees could have {other} leaves in place of {leaves}, would the leaf-wise "
        "one lead in total gain?"
    )
    because = _(
        "With {other} leaves, leaf-wise gains {a} and level-wise {b}. With {leaves}, the titles at "
        "the last step show {c} and {d}."
    )
    totals = dict(zip("abcd", (number(each, 4) for each in (a, b, c, d)), strict=True))
    return Quiz(
        question.format(other=other, leaves=leaves),
        [_("Yes, by more than now"), _("Yes, but by no more than now"), _("It would not lead")],
        2 if a - b <= tie else int(a - b <= c - d + tie),
        because.format(other=other, leaves=leaves, **totals),
    )


def _totals(title: str, tree: Tree, made: Ints) -> ByStep:
    return ByStep([title.format(gain=number(tree.gain[tree.splits()[:n]].sum())) for n in made])


def _queue(tree: Tree, offers: dict[int, Split], about: list[Subject], steps: int) -> Sheet:
    splits, cells = tree.splits(), []
    for step in range(steps):
        done = splits[:step]
        waiting = sorted(
            (node for node in offers if node <= 2 * len(done) and node not in done),
            key=lambda node: -offers[node].gain,
        )
        rows = [
            [shorten(ask(about, offers[node]), 26), number(offers[node].gain)]
            for node in waiting[:QUEUE]
        ]
        cells.append(rows + [["·", ""]] * (QUEUE - len(rows)))
    lit = np.zeros((steps, QUEUE, 2), dtype=int)
    lit[: len(splits), 0] = 1
    return Sheet(_("Waiting leaves"), [_("Best question"), _("Gain")], ByStep(cells), ByStep(lit))
