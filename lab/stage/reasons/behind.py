"""What is behind one bar of a waterfall: trees and splits, a linear model's terms, or members."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from algorithms import explain
from algorithms.arrays import Floats
from algorithms.boosting.ensemble import Ensemble
from algorithms.boosting.vote import Vote
from algorithms.linear.model import LinearModel
from algorithms.trees import grove, shapley
from algorithms.trees.tree import Tree
from lab.arithmetic import denoised, terms, worked
from lab.data.dataset import Dataset
from lab.stage.marks import Points, Rule, Segments
from lab.stage.reasons import finding, models, row, waterfall, words
from lab.stage.reasons.models import Member, Members, Named
from lab.stage.reasons.paths import Paths
from lab.stage.reasons.row import Row
from lab.stage.scene import Axis, Panel, Plot, Scene, Sheet, Step
from lab.stage.trees import diagram
from lab.text import _, number, percent, shorten

SPLITS, BARS = 14, 8
LAYOUTS = {
    1: ["fall parts parts"],
    2: ["fall splits tree"],
    3: ["fall shares tree", "fall splits tree"],
}


class Told(NamedTuple):
    panels: dict[str, Panel]
    step: Step
    notes: tuple[str, ...] = ()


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
        told = _members(bar, members)
    elif isinstance(members[0].model, LinearModel):
        told = _terms(bar, members[0], members[0].model)
    else:
        told = _trees(bar, members[0], own.tree)
    shown = waterfall.columns([fall], BARS, [column, *dict(own.changes)])
    across = waterfall.axis(data, [fall], shown, own.output)
    picture = waterfall.draw(data, bar.values, fall, shown, across, picked=column)
    title = f"{finding.title(data, own.place)} · {model.name}"
    return Scene(
        {"fall": replace(picture, title=title)} | told.panels,
        [told.step],
        LAYOUTS[len(told.panels)],
        widths=[3, 4, 6],
        notes=[
            *told.notes,
            _("Click the lit bar again to go back."),
            *words.cautions(data, [model.name] * (not models.is_exact(members))),
        ],
        quiz=row.quiz(data, fall, own),
        timeline=False,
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
    return Told({"parts": Sheet(bar.cell, [_("Model"), _("Effect")], cells)}, step)


def _terms(bar: Bar, member: Member, model: LinearModel) -> Told:
    slopes = models.raw(member, bar.values[None], bar.output)[1][0]
    worth = model.coefficients.reshape(len(model.coefficients), -1) @ slopes
    encoding, cells, sums = model.encoding, list[str](), list[float]()
    encoded = encoding.apply(bar.values[None])[0]
    for term, value, usual, each in zip(
        encoding.terms, encoded, encoding.means, worth, strict=True
    ):
        if term.column == bar.column:
            effect = words.signed(bar.data, (value - usual) * each)
            cells += bar.data.term_name(term), number(value, 6), number(usual, 6)
            cells += number(each), effect
            sums += value, usual, each
    header = [_("Term"), _("This row"), _("Typical"), _("Worth of one unit"), _("Effect")]
    caption = _(
        "A linear model has no trees: the effect of {cell} is its distance from the typical value, "
        "times what one unit is worth here."
    )
    formula = terms("({} − {}) × {}", len(sums) // 3)
    if len(sums) > 9:  # the table has each level's product
        sums = [(value - usual) * each for value, usual, each in np.reshape(sums, (-1, 3))]
        formula = terms("{}", len(sums))
    sum_ = worked(formula, *sums, gives=bar.size) if sums else "0"
    step = Step(bar.cell, caption.format(cell=bar.cell), sum_)
    return Told({"parts": Sheet(bar.cell, header, cells)}, step)


class Share(NamedTuple):
    """One tree's part in a bar."""

    number: int  # in its run, from 1
    name: str
    tree: Tree
    amount: float  # NaN, if the model is no sum


def shares(bar: Bar, member: Member) -> list[Share]:
    model = member.model
    assert isinstance(model, Ensemble | Vote)
    slopes = models.raw(member, bar.values[None], bar.output)[1][0]
    built, runs, found = model.prepare(bar.values[None])[0], explain.summands(model), []
    for scores, run in runs:
        trees = [grove.plain(tree) for tree in run]
        amounts = np.full(len(trees), np.nan)
        if explain.is_exact(model):
            by_score = shapley.by_tree(trees, built, model.prepare.sources, bar.column)
            amounts = denoised(by_score @ slopes[scores], bar.size)
        whose = ""
        if len(runs) > 1 and model.classes is not None:
            whose = f" · {shorten(bar.data.classes[int(model.classes[scores.start])])}"
        own = model.trees if isinstance(model, Vote) else trees  # before their say is applied
        found += [
            Share(n, _("Tree {number}").format(number=n) + whose, tree, float(amount))
            for n, (tree, amount) in enumerate(zip(own, amounts, strict=True), 1)
        ]
    return found


def _trees(bar: Bar, member: Member, picked: int | None) -> Told:
    """It opens on the tree with the largest share."""
    model = member.model
    assert isinstance(model, Ensemble | Vote)
    every, paths = shares(bar, member), Paths(bar.data, model.prepare, bar.values)
    asking = [n for n, each in enumerate(every) if len(paths.asking(each.tree, bar.column))]
    if not asking:
        caption = _("No tree asks about this column, so {cell} has no effect.")
        sheet = Sheet(bar.cell, [_("Trees"), _("Effect")], ["0", "0"])
        return Told({"parts": sheet}, Step(bar.cell, caption.format(cell=bar.cell), "0"))
    asking.sort(key=lambda n: -abs(np.nan_to_num(every[n].amount)))
    place = picked if picked is not None and picked < len(every) else asking[0]
    shown, exact = every[place], explain.is_exact(model)
    caption = (
        _("The trees' shares add up to {size} for {cell}; {tree} gives {amount} of it.")
        if exact
        else _("The effect of {cell} is about {size}; a median gives no tree a share of it.")
    )
    size, amount = words.signed(bar.data, bar.size), words.signed(bar.data, shown.amount)
    counted = _("Trees that ask about this column: {count:,} of {total:,}.")
    step = Step(
        shown.name,
        caption.format(size=size, amount=amount, tree=shown.name, cell=bar.cell),
        counted.format(count=len(asking), total=len(every)),
    )
    panels: dict[str, Panel] = {"shares": _shares(every, shown)} if exact else {}
    panels["splits"] = _splits(bar, every, asking, place, paths)
    panels["tree"] = _tree(bar, model, shown, paths)
    note = (
        _(
            "In the tree, questions about this column stand out, and a leaf is that tree's own "
            "answer."
        )
        if isinstance(model, Vote)
        else _(
            "In the tree, questions about this column stand out, and a leaf is what it adds to the "
            "raw score."
        )
    )
    if isinstance(model, Ensemble) and model.classes is not None and not model.first.ndim:
        favoured = shorten(bar.data.classes[int(model.classes[-1])])
        note += " " + _("A higher score favours “{name}”.").format(name=favoured)
    return Told(panels, step, (note,))


def _shares(every: Sequence[Share], shown: Share) -> Plot:
    x, y = np.array([(each.number, each.amount) for each in every]).T
    ways, hover = ("low", "high"), {_("tree"): x, _("Effect"): y}
    dots = Points(x, y, size=2.5 if len(x) < 200 else 1.5, hover=hover, event="tree")
    marks = [
        Rule(y=0, colour="muted"),
        Segments(x, 0, x, y, colour=ways, tone=y > 0, opacity=0.6),
        replace(dots, colour=(*ways, "muted"), tone=np.where(y == 0, 2, y > 0)),
        Points(shown.number, shown.amount, size=7, hollow=True),
    ]
    across, up = Axis.counting(_("tree"), x), Axis.around("", y, 0, pad=0.15)
    return Plot(_("Each tree's share: click a dot"), across, up, marks, height=160)


def _splits(
    bar: Bar, every: Sequence[Share], asking: Sequence[int], place: int, paths: Paths
) -> Sheet:
    """Each tree counts once, under the last question about the column that it asks this row.

    A click on a line leads to the first of its trees, whose places are in the event's name.
    """
    groups = defaultdict[tuple[str, str], list[int]](list)
    for n in asking:
        said = paths.last_word(every[n].tree, bar.column)
        groups[said or (_("only on other branches"), "")].append(n)

    def total(places: Sequence[int]) -> float:
        return sum(every[n].amount for n in places)

    ranked = sorted(
        groups.items(), key=lambda own: (-abs(np.nan_to_num(total(own[1]))), -len(own[1]))
    )
    if rest := [n for _key, own in ranked[SPLITS:] for n in own]:
        ranked[SPLITS:] = [((_("other splits"), ""), rest)]
    lines = [(*key, str(len(own)), words.signed(bar.data, total(own))) for key, own in ranked]
    return Sheet(
        _("The splits: click one"),
        [_("Question"), _("Answer"), _("Trees"), _("Effect")],
        [cell for line in lines for cell in line],
        np.repeat([place in own for _key, own in ranked], 4),
        event="tree" + "".join(f"-{own[0]}" for _key, own in ranked),
    )


def _tree(bar: Bar, model: Ensemble | Vote, shown: Share, paths: Paths) -> Panel:
    tree, data, leaves = shown.tree, bar.data, list[str]()
    if model.classes is not None and tree.value.ndim == 2:  # only the class that is followed
        tree = tree.with_values(tree.value @ (model.classes.astype(int) == bar.output))
        if isinstance(model, Vote):
            name = shorten(data.classes[bar.output], 12)
            leaves = [f"{percent(value)} {name}" for value in tree.value]
    elif isinstance(model, Vote):
        leaves = [
            shorten(data.classes[int(model.classes[int(value)])], 12)
            if model.classes is not None
            else number(value)
            for value in tree.value
        ]
    picture = replace(
        diagram.whole(tree, paths.questions(tree), leaves),
        path=diagram.path_of(tree, paths.built),
        marked=paths.asking(tree, bar.column).tolist(),
    )
    return diagram.draw(_("{tree}: this row's path").format(tree=shown.name), picture)
