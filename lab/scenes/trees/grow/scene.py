"""Click a region to split it, beside the greedy tree with as many leaves."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Floats
from algorithms.trees import best_first, cart
from algorithms.trees.tree import Tree
from lab.data.dataset import Dataset
from lab.scenes.trees import judging, pictures
from lab.scenes.trees.grow import hand
from lab.scenes.trees.grow.hand import BETTER, LEVEL, UPRIGHT, Click
from lab.stage import picks
from lab.stage.canvas import Canvas
from lab.stage.controls import Button, Changes, at
from lab.stage.form import Form
from lab.stage.marks import ByStep
from lab.stage.scene import Panel, Quiz, Scene, Step
from lab.stage.topic import Event, Script, Topic
from lab.stage.trees import diagram
from lab.text import _

MOST = 23  # splits
FIRST = Click.read(Click(UPRIGHT, 0.5, 0.5).code)  # as the address will hold it
REVEALED = (False, False, True)  # by step: whether the held-out rows show


@dataclass(frozen=True)
class Options:
    columns: tuple[int, ...]
    way: int
    clicks: tuple[Click, ...]  # those that made a split
    missed: bool  # the last click made none


def controls(form: Form) -> Options:
    columns, way = picks.canvas(form, judging.ROWS), UPRIGHT
    if len(columns) > 1:
        ways = {BETTER: _("Whichever gains more"), UPRIGHT: _("Upright"), LEVEL: _("Level")}
        way = int(form.choice("way", _("The next cut"), {str(n): ways[n] for n in ways}))
    codes = form.items("cuts", MOST)
    clicks = [FIRST] if codes is None else [Click.read(code) for code in codes]
    made = hand.grow(judging.canvas(form.data, columns), clicks)[1]
    form.actions += [
        Button(_("Undo"), _written(made[:-1]), "undo", disabled=not made),
        Button(_("Start again"), _written([]), "restart_alt", disabled=not made),
    ]
    missed = bool(codes) and made[-1:] != clicks[-1:]
    return Options(columns, way, tuple(made), missed)


def _written(clicks: list[Click]) -> Changes:
    return at("cuts", [click.code for click in clicks] or [-1])


def clicked(options: Options, click: Event) -> Changes:
    if len(options.clicks) == MOST:
        return {}
    return _written([*options.clicks, Click(options.way, *click.shares)])


def topic() -> Topic:
    return Topic(
        _("Grow a tree"),
        _("Split a side again, and again: that is a tree. Can yours beat the algorithm's?"),
        "moons",
        Script(controls, build, (best_first.grow, cart.answering), clicked),
        rows=120,
    )


def build(data: Dataset, options: Options) -> Scene:
    canvas = judging.canvas(data, options.columns)
    train, mine = canvas.train, hand.grow(canvas, options.clicks)[0]
    greedy = best_first.grow(train.X, train.y, len(train.classes), len(options.clicks) + 1)
    errors = np.array([judging.errors(canvas, tree) for tree in (mine, greedy)])
    notes = list(train.notes)
    if len(greedy.leaves()) < len(mine.leaves()):
        note = _("The greedy tree stops at {leaves} leaves, with nothing left to split.")
        notes.append(note.format(leaves=len(greedy.leaves())))
    return Scene(
        _panels("mine", canvas, mine, _("Yours: click to cut"), _("Your tree"), "cut")
        | _panels("greedy", canvas, greedy, _("The algorithm's"), _("The greedy tree"), None),
        _steps(train, options, errors),
        layout=["mine mine-tree greedy-tree", "greedy mine-tree greedy-tree"],
        widths=(1.35, 1, 1),
        heights=(1.25, 1),
        seconds=3,
        notes=notes,
        quiz=_quiz(train, errors[:, 1]),
    )


def _panels(
    name: str, canvas: Canvas, tree: Tree, title: str, called: str, event: str | None
) -> dict[str, Panel]:
    marks = [
        canvas.model([tree.predict(canvas.grid)]),
        *([canvas.cuts(tree, opacity=0.6)] if tree.splits() else []),
        canvas.rows(opacity=ByStep(np.where(REVEALED, 0.15, 0.85))),
        judging.held_rows(canvas, ByStep(REVEALED)),
    ]
    return {
        name: replace(canvas.plot(title, marks), event=event, height=280 if event else 200),
        f"{name}-tree": diagram.draw(called, pictures.cards(canvas, tree)),
    }


def _leader(data: Dataset, errors: Floats) -> int:
    """0 if the reader's error reads lower, 1 if the greedy tree's does, and 2 for a tie."""
    mine, greedy = (judging.written(data, each) for each in errors)
    return 2 if mine == greedy else int(errors.argmin())


def _against(data: Dataset, errors: Floats) -> str:
    mine, greedy = (judging.written(data, each) for each in errors)
    words = (
        _("yours gets {mine} wrong, and the greedy tree {greedy}")
        if data.classes
        else _("yours has an MSE of {mine}, and the greedy tree {greedy}")
    )
    return words.format(mine=mine, greedy=greedy)


def _steps(data: Dataset, options: Options, errors: Floats) -> list[Step]:
    if options.missed:
        invitation = _("That cut would leave one side with no rows. Click between rows.")
    elif len(options.clicks) == MOST:
        invitation = _("That is as many splits as this scene takes. Step forward to be judged.")
    else:
        invitation = _(
            "Each region is a leaf of the tree, with one answer for all its rows. Click in one to "
            "split it there, and step forward when you are done."
        )
    greedy = _(
        "The algorithm is greedy: it always makes the split that gains most now, and never looks "
        "ahead. Both trees have seen only these training rows."
    )
    verdict = (
        _("Yours does better on them."),
        _("The greedy tree does better on them."),
        _("The two do equally well on them."),
    )[_leader(data, errors[:, 1])]
    held = _("The hollow rows were held out: hidden from both trees, to test them fairly.")
    training = _("on training rows, {errors}").format(errors=_against(data, errors[:, 0]))
    tested = _("on held-out rows, {errors}").format(errors=_against(data, errors[:, 1]))
    return [
        Step(_("Your turn"), invitation, training),
        Step(_("The greedy tree"), greedy, training),
        Step(_("The verdict"), f"{held} {verdict}", f"{training}\n{tested}"),
    ]


def _quiz(data: Dataset, held: Floats) -> Quiz:
    return Quiz(
        _("Which tree will have the lower error on rows that neither has seen?"),
        [_("Your tree"), _("The greedy tree"), _("They tie")],
        _leader(data, held),
        f"{_against(data, held)}.",
    )
