"""One row's loss with its tangent and its parabola; then a leaf's rows added up, and λ."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Floats
from algorithms.boosting import xgboost
from algorithms.trees import gain as formulas
from lab.arithmetic import denoised, worked
from lab.data.dataset import Dataset
from lab.scenes.xgboost import penalties, runs
from lab.scenes.xgboost.column import SETTINGS
from lab.scenes.xgboost.curvature import leaf as leaves
from lab.scenes.xgboost.curvature.leaf import Leaf
from lab.stage import picks
from lab.stage.form import Form
from lab.stage.marks import ByStep, Line, Mark, Points, Rule, Segments
from lab.stage.reel import Reel
from lab.stage.scene import Axis, Plot, Quiz, Scene
from lab.stage.topic import Script, Topic
from lab.text import _, number, percent


@dataclass(frozen=True)
class Options:
    column: int
    round: int
    settings: xgboost.Settings


def controls(form: Form) -> Options:
    column, reg_lambda = picks.column(form, leaves.ROWS), penalties.reg_lambda(form)
    which = form.whole("round", _("Round"), 1, 6, 1)
    return Options(column, which, replace(SETTINGS, max_depth=1, reg_lambda=reg_lambda))


def topic() -> Topic:
    code = xgboost.derivatives, formulas.Rule.leaf
    return Topic(
        _("Curvature"),
        _("The slope says which way to move a prediction. How fast it flattens says how far."),
        "ten",
        Script(controls, build, code, contenders=lambda data, own: runs.sent(data, own.settings)),
    )


def build(data: Dataset, options: Options) -> Scene:
    leaf = leaves.of(data, options.column, options.round, options.settings)
    reel = Reel(row=0, tangent=False, parabola=False, step=False, added=0, penalty=0.0)
    _one_row(reel, leaf)
    _add_up(reel, leaf)
    before = len(reel.steps) - 1
    _penalise(reel, leaf, options.settings)

    steps = np.abs(leaf.g / leaf.h)
    reach = 1.6 * max(steps[0], abs(leaf.step()), np.median(steps)) or 1.0
    title = _("change to the log-odds") if data.classes else _("change to the prediction")
    across = Axis(title, -reach, reach)
    note = _("These are the {rows} rows in the fuller leaf of a stump.").format(rows=len(leaf.g))
    return Scene(
        {"row": _row(leaf, across, reel), "leaf": _leaf(leaf, across, reel)},
        reel.steps,
        layout=["row leaf"],
        opening=reel.opening,
        seconds=2.2,
        notes=[*leaf.data.notes, note],
        quiz=_quiz(leaf, options.settings.reg_lambda, before),
    )


def _one_row(reel: Reel, leaf: Leaf) -> None:
    y, g, h, score = leaf.data.y[0], leaf.g[0], leaf.h[0], leaf.scores[0]
    now = leaf.losses(np.zeros(1))[0, 0]
    if leaf.data.classes:
        p = g + y
        loss = worked("−ln({})", p if y else 1 - p, gives=now)
        slope = _("g = chance − label = {sum}").format(sum=worked("{} − {}", p, y, gives=g))
        curve = _("h = chance × (1 − chance) = {sum}").format(
            sum=worked("{} × (1 − {})", p, p, gives=h)
        )
        fit = _("A parabola with that slope and that curvature hugs the loss nearby.")
    else:
        loss = worked("({} − {})² ÷ 2", score, y, gives=now)
        slope = _("g = prediction − actual = {sum}").format(
            sum=worked("{} − {}", score, y, gives=g)
        )
        curve = f"h = {number(h)}"
        fit = _("Squared error is itself a parabola, so g and h describe it exactly.")
    words = _("The red curve is what row {row} would cost if its prediction moved left or right.")
    reel.say(
        _("The loss"), words.format(row=leaf.data.rows[0]), _("loss now: {sum}").format(sum=loss)
    )
    reel.set(tangent=True)
    words = _(
        "The slope here is the gradient, g. It says which way is downhill, but a straight line "
        "never says where to stop."
    )
    reel.say(_("The slope"), words, slope)
    reel.set(parabola=True)
    words = _("How fast the slope changes is the curvature, or Hessian, h.")
    reel.say(_("The parabola"), f"{words} {fit}", curve)
    reel.set(step=True)
    words = _("A parabola has a bottom, at −g ÷ h. That is the step which this row would like.")
    reel.say(_("The step"), words, "−g ÷ h = " + worked("−{} ÷ {}", g, h, gives=-g / h))
    reel.open_here()


def _add_up(reel: Reel, leaf: Leaf) -> None:
    count = len(leaf.g)
    for n in range(count):
        (G, H), (G0, H0) = leaf.sums(n + 1), leaf.sums(n)
        if n == 0:
            words = _("All the rows of a leaf must take one step, so their parabolas are added up.")
        else:
            words = _("Row {row} would like a step of {own}. The sum's bottom is now at {step}.")
        own, step = -leaf.g[n] / leaf.h[n], leaf.step(rows=n + 1)
        reel.set(row=n, added=n + 1)
        reel.say(
            _("Row {number} of {count}").format(number=n + 1, count=count),
            words.format(row=leaf.data.rows[n], own=number(own), step=number(step)),
            "G = {}      H = {}".format(
                worked("{} + {}", G0, leaf.g[n], gives=G), worked("{} + {}", H0, leaf.h[n], gives=H)
            ),
        )
    words = _("The sum is a parabola too, with slope G and curvature H. Its bottom is at −G ÷ H.")
    sums = worked("−{} ÷ {}", *leaf.sums(), gives=leaf.step())
    reel.say(_("The sum"), words, f"−G ÷ H = {sums}")


def _penalise(reel: Reel, leaf: Leaf, settings: xgboost.Settings) -> None:
    (G, H), penalty = leaf.sums(), settings.reg_lambda
    free, held = leaf.step(), leaf.step(penalty)
    if not penalty:
        words = _("With λ = 0 nothing holds the step back. Raise λ in the settings, and watch.")
    elif not G:
        words = _("These rows' slopes cancel, so the step is 0 whatever the penalty λ.")
    else:
        words = _(
            "The penalty λ adds curvature and no slope. The parabola narrows, and the step shrinks "
            "from {free} to {held}."
        )
    reel.set(penalty=penalty)
    reel.say(
        _("The penalty"),
        words.format(free=number(free), held=number(held)),
        "−G ÷ (H + λ) = " + worked("−{} ÷ ({} + {})", G, H, penalty, gives=held),
    )
    value = float(denoised(leaf.value, 1e4 * np.abs(leaf.g).max()))  # it has single precision
    words = _("The tree takes a share of that step, the learning rate. This leaf holds {value}.")
    reel.say(
        _("The leaf"),
        words.format(value=number(value)),
        worked("{} × {}", settings.learning_rate, held, gives=value),
    )


def _bottom(step: Floats, height: Floats, level: Floats | float, shown: ByStep) -> list[Mark]:
    """An arrow as long as the step, and a dot where it lands."""
    x, y, start = ByStep(step), ByStep(height), ByStep(np.broadcast_to(level, step.shape))
    labels = ByStep([_("step {size}").format(size=number(each)) for each in step])
    return [
        Segments(x, start, x, y, dashed=True, opacity=shown, colour="model"),
        Segments(0, start, x, start, arrow=True, width=2.5, opacity=shown, colour="model"),
        Points(x, y, size=5, label=labels, opacity=shown, colour="model"),
    ]


def _row(leaf: Leaf, across: Axis, reel: Reel) -> Plot:
    moves, row = across.spread(81), reel.each("row")
    true, now = leaf.losses(moves), leaf.losses(np.zeros(1))
    step, bottom = -leaf.g / leaf.h, now[:, 0] - leaf.g**2 / leaf.h / 2
    tangent, parabola = now + leaf.g[:, None] * moves, now + leaf.parabolas(moves)
    marks = [
        Line(moves, ByStep(true, row), colour="error", width=4, key=_("loss")),
        Line(moves, ByStep(tangent, row), opacity=reel.tangent, width=1.2, key=_("slope g")),
        Line(
            moves,
            ByStep(parabola, row),
            opacity=reel.parabola,
            colour="model",
            dashed=True,
            key=_("parabola"),
        ),
        *_bottom(step[row], bottom[row], now[row, 0], reel.step),
        Points(0, ByStep(now, row), size=5, label=_("now")),
    ]
    titles = [_("Row {row} alone").format(row=each) for each in leaf.data.rows]
    top = min(true.max(), 3.5 * now.max()) or 1.0
    up = Axis.around(_("loss"), bottom, 0, top, -0.15 * top)
    return Plot(ByStep(titles, row), across, up, marks, height=280)


def _leaf(leaf: Leaf, across: Axis, reel: Reel) -> Plot:
    moves, added, penalty = across.spread(81), reel.each("added"), reel.each("penalty")
    each, shown = leaf.parabolas(moves), ByStep(added > 0)
    G, H = np.array([leaf.sums(max(rows, 1)) for rows in added]).T
    step = -G / (H + penalty) + 0.0
    total = G[:, None] * moves + (H + penalty)[:, None] * moves**2 / 2
    marks: list[Mark] = [
        Line(
            moves,
            own,
            colour="rows-of-data",
            width=1,
            opacity=ByStep(np.where(added == n + 1, 1, 0.45)),
            key="" if n else _("each row's parabola"),
        )
        for n, own in enumerate(each)
    ]
    marks += [
        Rule(x=0, colour="muted", opacity=0.5),
        Line(moves, each.sum(axis=0), colour="model", opacity=ByStep(0.3 * (penalty > 0))),
        Line(moves, ByStep(total), colour="model", width=3, opacity=shown, key=_("their sum")),
        *_bottom(step, G * step / 2, 0, shown),
    ]
    depth = max(-(G * step / 2).min(), -each.min()) or 1.0
    up = Axis(_("change in loss"), -1.2 * depth, depth)
    return Plot(_("All the rows of its leaf"), across, up, marks, height=280)


def _quiz(leaf: Leaf, penalty: float, before: int) -> Quiz | None:
    G, H = leaf.sums()
    if not G or not penalty:
        return None
    kept = leaf.step(penalty) / leaf.step()
    because = _("It keeps H ÷ (H + λ) of it, which with H = {H} is {kept}.")
    return Quiz(
        _("How much of the leaf's step will a penalty of λ = {penalty} leave?").format(
            penalty=number(penalty)
        ),
        [_("Less than half"), _("Half to four fifths"), _("More than four fifths")],
        int(kept > 0.5 - 1e-9) + int(kept > 0.8 + 1e-9),
        because.format(H=number(H), kept=percent(kept)),
        before,
        before + 1,
    )
