"""Broken on purpose: log loss with no λ and no least cover, so nothing holds a leaf back."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Floats
from algorithms.boosting import xgboost
from algorithms.trees.gain import Rule
from lab.arithmetic import worked
from lab.data.dataset import Dataset, above_median, sampled
from lab.stage import canvas as canvases
from lab.stage import curves, pad, picks
from lab.stage.canvas import Canvas
from lab.stage.form import Form
from lab.stage.reel import round_label
from lab.stage.scene import Quiz, Scene, Step
from lab.stage.scoring import cost_name
from lab.stage.topic import Broken, Script
from lab.text import _, apart, number

ROWS = 1_000
SOUND = xgboost.Settings(rounds=30, loss="log_loss", tree_method="exact")
BROKEN = replace(SOUND, reg_lambda=0, min_child_weight=0)


def controls(form: Form) -> tuple[int, ...]:
    picks.two_classes(form)
    columns = picks.columns(form, 2, edit=0)
    form.data = above_median(sampled(form.data, ROWS))
    pad.offer(form, columns, ROWS)
    return columns


def preset() -> Broken:
    return Broken(
        _("no penalties"),
        _("λ and the least cover are 0, so a leaf with almost no cover takes a full step."),
        Script(controls, build, (Rule.leaf, Rule.score, xgboost.step, xgboost.add_trees)),
        sample="moons",
    )


@dataclass(frozen=True, eq=False)
class Run:
    pictures: list[ArrayLike]
    losses: Floats  # on the training rows, then the held-out ones, by round
    leaves: Floats  # by round: the value, G and H of the leaf that moves its rows furthest


def train(canvas: Canvas, settings: xgboost.Settings) -> Run:
    state, leaves = xgboost.start(canvas.train.X, canvas.train.y, settings), []
    while state.stop is None:
        (drawn,) = xgboost.derivatives(state)
        state, done = xgboost.step(state)
        (tree,) = done.trees
        leaf = max(tree.leaves(), key=np.abs(tree.value).__getitem__)
        own = tree.apply(state.X) == leaf
        leaves.append((tree.value[leaf], drawn.g[own].sum(), drawn.h[own].sum()))
    return Run(*canvas.replay(state.model), np.array(leaves))


def build(data: Dataset, columns: tuple[int, ...]) -> Scene:
    canvas = canvases.of(data, columns, hold_out=True)
    broken, sound = train(canvas, BROKEN), train(canvas, SOUND)
    maps = {
        name: canvas.plot(title, [canvas.show(run.pictures[1:]), rows])
        for name, title, run, rows in (
            ("broken", _("Broken: both are 0"), broken, canvas.rows(key=())),
            ("sound", _("Sound: both are 1"), sound, canvas.rows()),
        )
    }
    sizes = np.abs([broken.leaves[:, 0], sound.leaves[:, 0]])
    return Scene(
        maps
        | {
            "leaves": curves.against_sound(_("Largest leaf"), _("log-odds"), sizes[0], sizes[1], 1),
            "losses": curves.against_sound(
                _("Held-out loss"), cost_name(data), broken.losses[1, 1:], sound.losses[1, 1:], 1
            ),
        },
        [_step(broken, sound, n) for n in range(1, SOUND.rounds + 1)],
        layout=["broken sound leaves", "broken sound losses"],
        opening=SOUND.rounds - 1,
        seconds=0.6,
        notes=canvas.train.notes,
        quiz=_quiz(broken, sound),
    )


def _quiz(broken: Run, sound: Run) -> Quiz:
    ours, theirs = apart(broken.losses[0, -1], sound.losses[0, -1])
    because = _(
        "The training loss ends at {broken} in the broken run, and at {sound} in the sound one. "
        "The plot shows what each does on held-out rows."
    )
    return Quiz(
        _("Which run ends with the lower loss on its own training rows?"),
        [_("The broken run"), _("The sound run"), _("They tie")],
        2 if ours == theirs else int(sound.losses[0, -1] < broken.losses[0, -1]),
        because.format(broken=ours, sound=theirs),
    )


def _step(broken: Run, sound: Run, n: int) -> Step:
    (value, G, H), ours, theirs = broken.leaves[n - 1], broken.losses[1, n], sound.losses[1, n]
    if ours > theirs:
        caption = _(
            "With nothing to hold its leaves back, the broken run does worse on new rows: its "
            "held-out loss is {broken}, against {sound}."
        )
    else:
        caption = _(
            "The unchecked leaves have done no harm in this round: the held-out loss is {broken}, "
            "against {sound}."
        )
    sums = _("largest leaf: {sum}; with λ = 1 it would be {held}")
    held = SOUND.learning_rate * SOUND.rule.leaf(G, H)
    leaf = worked("−{} × {} ÷ ({} + 0)", BROKEN.learning_rate, G, H, gives=value)
    return Step(
        round_label(n, SOUND.rounds),
        caption.format(broken=number(ours), sound=number(theirs)),
        sums.format(sum=leaf, held=number(held)),
    )
