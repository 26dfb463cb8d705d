"""What is behind one bar of a waterfall: trees and splits, a linear model's terms, or members."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from algorithms import explain
from algorithms.arrays import Floats
from algorithms.linear.model import LinearModel
from algorithms.trees import grove, shapley
from algorithms.trees.tree import Tree
from lab.arithmetic import terms, worked
from lab.data.dataset import Dataset
from lab.stage.marks import ByStep, Points, Rule, Segments
from lab.stage.reasons import finding, models, row, waterfall, words
from lab.stage.reasons.models import Member, Members, Named
from lab.stage.reasons.paths import Paths
from lab.stage.reasons.row import Row
from lab.stage.scene import Axis, Panel, Plot, Scene, Sheet, Step
from lab.text import _, number, percent

TREES, SPLITS, BARS = 20, 30, 8

Told = tuple[dict[str, Panel], list[Step]]


class Bar(NamedTuple):
    data: Dataset
    values: Floats
    column: int
    output: int
    size: float

    @property
    def cell(self) -> str:
        return words.cell(self.data.features[self.column], self.values[self.column])


def build(data: Dataset, field: Sequence[Named], own: Row) -> Scene:
    assert own.bar
    model, column = models.by_code(field, own.bar[0]), own.bar[1]
    fall, members = row.fall(data, model, own), model.members(own.place)
    bar = Bar(data, own.values(data), column, own.output, float(fall.shares[column]))
    if len(members) > 1 or members[0].model is None:
        panels, steps = _members(bar, members)
    elif isinstance(members[0].model, LinearModel):
        panels, steps = _terms(bar, members[0], members[0].model)
    else:
        panels, steps = _trees(bar, members[0])
    shown = waterfall.columns([fall], BARS, [column, *dict(own.changes)])
    across = waterfall.axis(data, [fall], shown, own.output)
    picture = waterfall.draw(data, bar.values, fall, shown, across, picked=column)
    title = f"{finding.title(data, own.place)} · {model.name}"
    layouts = {3: ["fall rounds rounds", "fall splits path"], 2: ["fall splits path"]}
    return Scene(
        {"fall": replace(picture, title=title)} | panels,
        steps,
        layouts.get(len(panels), ["fall parts parts"]),
        widths=[4, 5, 5],
        heights=[2, 3] if len(panels) == 3 else [],
        notes=[
            _("Click the lit bar again to go back."),
            *words.cautions(data, [model.name] * (not models.is_exact(members))),
        ],
        quiz=row.quiz(data, fall, own),
        timeline=len(steps) > 1,
        seconds=2.5,
    )


def _members(bar: Bar, members: Members) -> Told:
    shares = [
        models.reasons((each,), bar.values[None], bar.output).shares[0, bar.column]
        for each in members
    ]
    cells = [
        cell
        for each, share in zip(members, shares, strict=True)
        for cell in (each.name or "–", words.signed(bar.data, share))
    ]
    caption = (
        _("This bar is the mean of its members' bars for {cell}.")
        if len(members) > 1
        else _("This model gives every row the same answer, so {cell} has no effect.")
    )
    formula = f"({terms('{}', len(shares))}) ÷ {len(shares)}"
    step = Step(bar.cell, caption.format(cell=bar.cell), worked(formula, *shares, gives=bar.size))
    return {"parts": Sheet(bar.cell, [_("Model"), _("Effect")], cells)}, [step]


def _terms(bar: Bar, member: Member, model: LinearModel) -> Told:
    slopes = models.raw(member, bar.values[None], bar.output)[1][0]
    worth = model.coefficients.reshape(len(model.coefficients), -1) @ slopes
    encoding, cells, sums = model.encoding, list[str](), list[float]()
    encoded = encoding.apply(bar.values[None])[0]
    for term, value, each in zip(encoding.terms, encoded, worth, strict=True):
        if term.column == bar.column:
            usual = encoding.fills[term.column] if term.level is None else 0
            effect = words.signed(bar.data, (value - usual) * each)
            cells += bar.data.term_name(term), number(value, 6), number(usual, 6)
            cells += number(each), effect
            sums += (value, usual, each) if term.level is None or value else ()
    header = [_("Term"), _("This row"), _("Typical"), _("Worth of one unit"), _("Effect")]
    caption = _(
        "A linear model has no trees: the effect of {cell} is its distance from the typical value, "
        "times what one unit is worth here."
    )
    sum_ = worked("({} − {}) × {}", *sums, gives=bar.size) if sums else "0"
    step = Step(bar.cell, caption.format(cell=bar.cell), sum_)
    return {"parts": Sheet(bar.cell, header, cells)}, [step]


class Share(NamedTuple):
    """One tree's part in a bar."""

    round: int
    name: str
    tree: Tree
    amount: float  # NaN, if the model is no sum


def shares(bar: Bar, member: Member) -> list[Share]:
    model = member.model
    assert model is not None
    assert not isinstance(model, LinearModel)
    slopes = models.raw(member, bar.values[None], bar.output)[1][0]
    built, runs, found = model.prepare(bar.values[None])[0], explain.summands(model), []
    for scores, run in runs:
        trees = [grove.plain(tree) for tree in run]
        amounts = np.full(len(trees), np.nan)
        if explain.is_exact(model):
            by_score = shapley.by_tree(trees, built, model.prepare.sources, bar.column)
            amounts = by_score @ slopes[scores]
        whose = ""
        if len(runs) > 1 and model.classes is not None:
            whose = f" · {bar.data.classes[int(model.classes[scores.start])]}"
        found += [
            Share(n, _("Round {number}").format(number=n) + whose, tree, float(amount))
            for n, (tree, amount) in enumerate(zip(trees, amounts, strict=True), 1)
        ]
    return found


def _trees(bar: Bar, member: Member) -> Told:
    assert member.model is not None
    assert not isinstance(member.model, LinearModel)
    every, paths = shares(bar, member), Paths(bar.data, member.model.prepare, bar.values)
    asking = [each for each in every if paths.asks(each.tree, bar.column)]
    if not asking:
        caption = _("No tree asks about this column, so {cell} has no effect.")
        sheet = Sheet(bar.cell, [_("Trees"), _("Effect")], ["0", "0"])
        return {"parts": sheet}, [Step(bar.cell, caption.format(cell=bar.cell), "0")]
    largest = sorted(asking, key=lambda each: -abs(np.nan_to_num(each.amount)))[:TREES]
    exact, steps = explain.is_exact(member.model), []
    facts = {"count": len(asking), "total": len(every), "cell": bar.cell}
    counted = _("Trees that ask about this column: {count:,} of {total:,}.").format(**facts)
    for each in largest:
        caption = (
            _("The trees' shares add up to {size} for {cell}; {tree} gives {amount} of it.")
            if exact
            else _("The effect of {cell} is about {size}; a median gives no tree a share of it.")
        )
        size, amount = words.signed(bar.data, bar.size), words.signed(bar.data, each.amount)
        said = caption.format(size=size, amount=amount, tree=each.name, **facts)
        steps.append(Step(each.name, said, counted))
    panels: dict[str, Panel] = {"rounds": _rounds(bar, every, largest)} if exact else {}
    return panels | {
        "splits": _splits(bar, asking, paths),
        "path": _path(bar, largest, paths),
    }, steps


def _rounds(bar: Bar, every: Sequence[Share], largest: Sequence[Share]) -> Plot:
    rounds, amounts = np.array([(each.round, each.amount) for each in every]).T
    x, y = np.array([(each.round, each.amount) for each in largest]).T
    ways = "low", "high"
    marks = [
        Rule(y=0, colour="muted"),
        Segments(rounds, 0, rounds, amounts, colour=ways, tone=amounts > 0, opacity=0.7),
        Points(x, y, size=3, colour=ways, tone=y > 0, goto=np.arange(len(x))),
        Points(ByStep(x), ByStep(y), size=7, hollow=True),
    ]
    return Plot(
        _("Each tree's share of {cell}: click a dot").format(cell=bar.cell),
        Axis.counting(_("round"), rounds),
        Axis.around("", amounts, 0, pad=0.15),
        marks,
        height=160,
    )


def _splits(bar: Bar, asking: Sequence[Share], paths: Paths) -> Sheet:
    """Each tree counts once, under the last question about the column that it asks this row."""
    groups = defaultdict[tuple[str, str], list[float]](list)
    for each in asking:
        own = [turn for turn in paths.of(each.tree) if turn.column == bar.column]
        key = paths.worded(own[-1]) if own else (_("only on other branches"), "")
        groups[key].append(each.amount)
    ranked = sorted(groups.items(), key=lambda own: (-abs(np.nansum(own[1])), -len(own[1])))
    if rest := [amount for _key, own in ranked[SPLITS:] for amount in own]:
        ranked[SPLITS:] = [((_("other splits"), ""), rest)]
    cells = [
        cell
        for key, own in ranked
        for cell in (*key, str(len(own)), words.signed(bar.data, sum(own)))
    ]
    return Sheet(_("The splits"), [_("Question"), _("Answer"), _("Trees"), _("Effect")], cells)


def _path(bar: Bar, largest: Sequence[Share], paths: Paths) -> Sheet:
    ways = [paths.of(each.tree) for each in largest]
    cells = np.full((len(ways), max(map(len, ways)), 3), "", dtype=object)
    lit = np.zeros(cells.shape, dtype=int)
    for step, way in enumerate(ways):
        for line, turn in enumerate(way):
            cells[step, line] = *paths.worded(turn), percent(turn.followed)
            lit[step, line] = turn.column == bar.column
    return Sheet(
        ByStep([_("{tree}: this row's path").format(tree=each.name) for each in largest]),
        [_("Question"), _("Answer"), _("Training went so")],
        ByStep(cells.astype(str)),
        ByStep(lit),
    )
