"""Best-first growth beside level-by-level growth, to the same number of leaves."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from algorithms.arrays import Floats, Ints, paired
from algorithms.boosting import lightgbm
from algorithms.trees import histograms, leafwise
from algorithms.trees.categories import Groupings
from algorithms.trees.counting import BinnedSearch
from algorithms.trees.given import Splits
from algorithms.trees.tree import Split, Tree
from lab.arithmetic import denoised
from lab.compare.contenders import Contender, running
from lab.data.dataset import Dataset
from lab.learners.lightgbm import LEARNER, for_table
from lab.learners.rescaled import in_units
from lab.stage import picks
from lab.stage.controls import Changes
from lab.stage.form import Form
from lab.stage.marks import ByStep
from lab.stage.scene import Quiz, Scene, Sheet
from lab.stage.topic import Event, Script, Topic
from lab.stage.trees import cuts, diagram, drill, offers, overrules
from lab.stage.trees.inspection import Choices, Inspection, Limits
from lab.stage.trees.questions import Subject, ask, asked, subjects
from lab.text import _, number

QUEUE = 3
FEWEST, MORE, MOST = 3, 10, 255  # leaves
LEAVES = (*range(FEWEST, 17), 20, 24, 31, 48, 63, 96, 127, 192, MOST)


@dataclass(frozen=True)
class Options:
    leaves: int
    choices: Choices
    least: int  # rows in a leaf


def controls(form: Form) -> Options:
    leaves = form.ladder("leaves", _("Leaves"), LEAVES, 6)
    choices = picks.tree(form, leaves)
    usual = for_table(lightgbm.Settings(), drill.affordable(form.data)).min_data_in_leaf
    fewer = [rows for rows in (1, 2, 5, 10) if rows < usual]
    least = form.ladder("least", _("Least rows in a leaf"), [*fewer, usual], usual)
    return Options(leaves, choices, least)


def clicked(options: Options, event: Event) -> Changes:
    return picks.candidate(options.choices, event)


def contenders(data: Dataset, options: Options) -> list[Contender]:
    return [running(LEARNER, in_units(_settings(drill.affordable(data), options), data.unit))]


def topic() -> Topic:
    return Topic(
        _("Leaf-wise growth"),
        _("With only so many leaves to spend, spend each where it gains most."),
        "moons",
        Script(controls, build, (leafwise.grow,), clicked, contenders),
    )


def _settings(data: Dataset, options: Options) -> lightgbm.Settings:
    own = lightgbm.Settings(min_gain_to_split=1e-9, categorical=data.categorical)
    return replace(for_table(own, data), num_leaves=options.leaves, min_data_in_leaf=options.least)


def _members(search: BinnedSearch, groupings: Groupings, column: int, slot: int) -> Floats:
    return search.levels[int(groupings.table.features[column])][groupings.bins(0, column, slot)]


def _search(state: lightgbm.State, output: int) -> offers.Search:
    task, width = lightgbm.sampled_derivatives(state)[output], state.X.shape[1]
    search, pairs = task.search, paired(task.g, task.h)

    def offered(rows: Ints) -> offers.Offers:
        sums, size = histograms.running(lightgbm.histogram(state, pairs, rows)), len(rows)
        found = [offers.read(search.candidates(sums, size), search.rule, width)]
        for each in search.groupings(sums, size) if search.levels else ():
            gains = each.table.scores(each.rule) - each.table.unsplit(search.rule)
            members = partial(_members, search, each)
            found.append(offers.read(each.table, each.rule, width, gains, members))
        return offers.joined(found)

    return offered


def _start(data: Dataset, settings: lightgbm.Settings) -> lightgbm.State:
    return lightgbm.start(data.X, data.y, settings)


BOOSTER = overrules.node_by_node(_start, lightgbm.step, _search)


def _inspection(data: Dataset, turn: overrules.Turn, tree: Tree, output: int) -> Inspection:
    state, settings = turn.state, turn.state.settings
    task = lightgbm.sampled_derivatives(state)[output]
    extra = lightgbm.extra_penalty(tree, state.search)
    rule = task.search.rule

    def leaf_sum(node: int, rows: Ints) -> str:
        if len(tree.value) == 1:
            return _("a tree with no split adds 0")
        G, H = denoised(task.g[rows].sum(), np.abs(task.g[rows]).sum()), task.h[rows].sum()
        penalty = rule.reg_lambda + extra[node]
        return cuts.leaf_arithmetic(settings.learning_rate, G, H, penalty, tree.value[node])

    limits = Limits(leaves=settings.num_leaves, rows=settings.min_data_in_leaf)
    search, about = _search(state, output), subjects(data)
    return Inspection(
        data, state.X, about, tree, task.g, task.h, rule, search, leaf_sum, limits, turn.taken
    )


def _both_ways(
    state: lightgbm.State, leaves: int, given: Sequence[Splits] = ()
) -> list[lightgbm.Round]:
    """The next round grown leaf-wise, with the reader's splits, and then level-wise."""
    best_first, by_level = (
        replace(state, settings=replace(state.settings, num_leaves=leaves, level_wise=way))
        for way in (False, True)
    )
    return [lightgbm.step(best_first, given)[1], lightgbm.step(by_level)[1]]


def build(data: Dataset, options: Options) -> Scene:
    data, choices = drill.affordable(data), options.choices
    settings = _settings(data, options)
    run = data, BOOSTER, settings, choices.overrules, choices.round
    turn, (losses, notes) = overrules.turn(*run), overrules.losses(*run)
    rounds, about = _both_ways(turn.state, options.leaves, turn.given), subjects(data)
    tree, by_level = (each.trees[choices.output] for each in rounds)
    data = data.noting(
        _("A leaf needs at least {rows} rows.").format(rows=settings.min_data_in_leaf)
    )
    in_turn = _(
        "Of all the waiting leaves, the one that asks “{question}” gains most, so it is "
        "split next, however deep it is."
    )
    seen = _inspection(data, turn, tree, choices.output)
    # The last leaves are kept for the reader's splits, whatever else is waiting.
    own = drill.parts(seen, choices, "" if turn.given else in_turn)
    waited = _last_leaves(seen) | rounds[0].offers[choices.output]()
    made = np.arange(len(own.steps)) + 1
    return Scene(
        {
            "tree": diagram.draw(
                _totals(_("Leaf-wise: total gain {gain}"), tree, made), own.picture
            ),
            "gains": own.gains,
            "level": diagram.draw(
                _totals(_("Level-wise: total gain {gain}"), by_level, made),
                _beside(by_level, seen, made),
            ),
            "queue": _queue(tree, waited, about, len(made)),
            **losses,
        },
        own.steps,
        layout=["tree tree level gains", f"{'losses gap' if losses else 'tree tree'} queue gains"],
        widths=(0.78, 0.78, 1.1, 0.9),
        heights=(1.75, 1) if losses else (1, 0),
        opening=max(min(len(tree.splits()) - 2, MORE), 0),
        seconds=1.8,
        notes=[*own.notes, *notes],
        quiz=_quiz(turn.state, rounds, choices.output),
        rows=own.rows,
    )


def _beside(tree: Tree, other: Inspection, made: Ints) -> diagram.Diagram:
    """Its levels are spaced as the other tree's are, if those are few."""
    splits = tree.splits()
    return replace(
        diagram.whole(tree, asked(other.subjects, tree), rows=tree.cover),
        asking=diagram.growing(tree, made),
        details=[_("gain {gain}").format(gain=number(gain)) for gain in tree.gain],
        focus=[splits[n] if n < len(splits) else -1 for n in range(len(made))],
        waiting="?",
        depth=min(int(diagram.levels(other.tree).max()), 4),
        gappy=other.gappy,
    )


def _quiz(state: lightgbm.State, rounds: list[lightgbm.Round], output: int) -> Quiz:
    leaves = state.settings.num_leaves
    other = MORE if leaves < MORE else FEWEST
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
    sums = np.append(0, tree.gain[tree.splits()].cumsum())
    return ByStep([title.format(gain=number(own)) for own in sums], made.clip(max=len(sums) - 1))


def _last_leaves(seen: Inspection) -> dict[int, Split]:
    """The best splits of the two leaves that fill a tree, which the learner does not search."""
    if len(seen.leaves) < seen.limits.leaves:
        return {}
    last = {node: seen.why_a_leaf(node)[1] for node in seen.tree.children(seen.tree.splits()[-1])}
    return {node: own.split(*best) for node, own in last.items() if own and (best := own.best())}


def _queue(tree: Tree, waited: dict[int, Split], about: list[Subject], steps: int) -> Sheet:
    turns, cells = {node: step for step, node in enumerate(tree.splits())}, []
    ranked = sorted(waited, key=lambda node: (-waited[node].gain, turns.get(node, steps)))
    words = {node: [ask(about, waited[node]), number(waited[node].gain)] for node in ranked}
    lit = np.zeros((len(turns) + 1, QUEUE, 2), dtype=int)
    for step in range(len(turns) + 1):
        waiting = [n for n in ranked if n <= 2 * step and turns.get(n, steps) >= step][:QUEUE]
        cells.append([words[node] for node in waiting] + [["·", ""]] * (QUEUE - len(waiting)))
        lit[step, [turns.get(node) == step for node in [*waiting, *[-1] * QUEUE][:QUEUE]]] = 1
    at, header = np.arange(steps).clip(max=len(turns)), [_("Best question"), _("Gain")]
    return Sheet(_("Waiting leaves"), header, ByStep(cells, at), ByStep(lit, at))
