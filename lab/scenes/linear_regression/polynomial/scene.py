"""Raise a polynomial's degree, and watch training and held-out error part."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats
from algorithms.linear import least_squares, polynomial
from algorithms.linear.cost import LinearCost
from algorithms.linear.polynomial import Polynomial
from algorithms.linear.problem import pose
from lab.arithmetic import denoised
from lab.compare.contenders import Contender, contender
from lab.data.axes import as_axes
from lab.data.dataset import Dataset, as_number, held_out, sampled
from lab.stage import curves, pad, picks, rows
from lab.stage.form import Form
from lab.stage.marks import ByStep, Line, Mark, Points
from lab.stage.scene import Axis, Plot, Quiz, Scene, Step
from lab.stage.topic import Script, Topic
from lab.text import _, apart, number, superscript

DEGREES = np.arange(1, 16)
ALIKE, APART = 1.15, 1.5  # ratios of two errors


@dataclass(frozen=True)
class Options:
    column: int
    l2: float
    most_rows: int
    seed: int


def controls(form: Form) -> Options:
    options = Options(
        picks.column(form, edit=0),
        form.ladder("ridge", _("Ridge penalty"), (0.0, 1e-6, 1e-4, 0.001, 0.01, 0.1, 1.0), 0.0),
        form.ladder("rows", _("Most rows to use"), (20, 30, 50, 100, 200, 1_000, 5_000), 50),
        form.seed(),
    )
    pad.offer(form, [options.column], options.most_rows)
    return options


def contenders(_data: Dataset, options: Options) -> list[Contender]:
    return [contender("least-squares", {"l2": options.l2})]


def topic() -> Topic:
    code = polynomial.powers, polynomial.fit, least_squares.solve
    return Topic(
        _("Polynomials"),
        _("More powers of x bend the line. Rows held out of training show when it bends too much."),
        "wave",
        Script(controls, build, code, contenders=contenders),
    )


def build(data: Dataset, options: Options) -> Scene:
    data = sampled(as_number(data), options.most_rows)
    held = held_out(data, 0.4, options.seed)
    data = as_axes(data, [options.column], ~held)
    train, test = data.take(~held), data.take(held)
    models = [polynomial.fit(train.X[:, 0], train.y, int(degree), options.l2) for degree in DEGREES]
    errors = np.array([[_mse(model, part) for model in models] for part in (train, test)])
    errors = denoised(errors, data.y.var())
    free = [polynomial.fit(train.X[:, 0], train.y, int(n), 0) for n in DEGREES if options.l2]
    unpenalised = [_mse(model, test) for model in free] or errors[1]
    costs = [pose(model.powers(train.X[:, 0]), train.y, l2=options.l2).cost for model in models]
    x_axis = rows.column_axis(data, 0)
    x = x_axis.spread(240)
    marks = [
        rows.points(train, train.X[:, 0], train.y, key=_("training")),
        rows.points(
            test, test.X[:, 0], test.y, colour="held", hollow=True, opacity=0.9, key=_("held out")
        ),
        Line(x, ByStep([model.predict(x) for model in models]), colour="model", width=2.5),
    ]
    shown = errors.clip(data.y.var() * 1e-3, data.y.var() * 1e3)
    y_axis, steps = Axis.around(data.target, data.y, pad=0.25), np.arange(len(DEGREES))
    note = _("In the formula, u is {column} mapped onto −1 to 1.")
    return Scene(
        {
            "fit": Plot(_("The best curve of this degree"), x_axis, y_axis, marks),
            "errors": curves.learning(
                _("Error by degree"), _("degree"), _("MSE"), DEGREES, errors, steps, shown=shown
            ),
            "bowl": _bowl(costs),
        },
        [_step(n, models[n], errors, costs[n], unpenalised[n]) for n in range(len(DEGREES))],
        layout=["fit errors", "fit bowl"],
        widths=(1.4, 1),
        heights=(1.15, 1),
        opening=2,
        seconds=1.2,
        notes=[*data.notes, note.format(column=data.features[0].name)],
        quiz=_quiz(*errors),
    )


def _mse(model: Polynomial, data: Dataset) -> float:
    return float(np.mean((model.predict(data.X[:, 0]) - data.y) ** 2))


def _quiz(train: Floats, test: Floats) -> Quiz:
    line, curve = apart(test[0], test[-1])
    because = _(
        "From degree 1 to {degree}, the held-out MSE goes from {line} to {curve}, while the "
        "training MSE goes from {first} to {last}."
    )
    return Quiz(
        _("On the held-out rows, how will degree {degree} do against a straight line?").format(
            degree=DEGREES[-1]
        ),
        [_("As well or better"), _("Worse, by up to ten times"), _("More than ten times worse")],
        0 if line == curve else int(test[-1] > test[0]) + int(test[-1] > 10 * test[0]),
        because.format(
            degree=DEGREES[-1],
            line=line,
            curve=curve,
            first=number(train[0]),
            last=number(train[-1]),
        ),
    )


def _bowl(costs: list[LinearCost]) -> Plot:
    """Contours of the cost as the two last weights leave their best values."""
    angles = np.linspace(0, 2 * np.pi, 73)
    directions = np.array([np.cos(angles), np.sin(angles)])
    rings = []
    for cost in costs:
        pair = [min(len(cost.penalty) - 2, 1), -1]
        hessian = cost.hessian(cost.zeros())[np.ix_(pair, pair)]
        rise = (directions * (hessian @ directions)).sum(axis=0) / 2
        rings.append(directions / np.sqrt(rise.clip(1e-4)))
    x, y = np.array(rings).transpose(1, 0, 2)
    marks: list[Mark] = [
        Line(ByStep(x * size), ByStep(y * size), colour="model", width=1, opacity=0.6)
        for size in (0.3, 0.6, 0.9, 1.2)
    ]
    marks.append(Points(0, 0, shape="star", size=6, key=_("minimum")))
    return Plot(
        _("The cost is still a bowl"),
        Axis(_("weight of u"), -4, 4, ticks={}),
        Axis(_("weight of top power"), -2.2, 2.2, ticks={}),
        marks,
    )


def _verdict(n: int, train: Floats, test: Floats, unpenalised: float) -> str:
    """`unpenalised` is the held-out MSE that this degree would have with no ridge penalty."""
    best, simpler = int(test.argmin()), test[: n + 1].min()
    if n == best:
        return _("Degree {degree} predicts the held-out rows best, with an MSE of {test}.")
    if test[n] <= ALIKE * test[best] and unpenalised > APART * test[n]:
        return _("The ridge penalty keeps degree {degree} calm, with a held-out MSE of {test}.")
    if test[n] <= ALIKE * test[best]:
        return _(
            "Degree {degree} does about as well as degree {best}, with a held-out MSE of {test}."
        )
    if test[n] > APART * max(simpler, train[n]):
        return _(
            "Degree {degree} chases noise: its MSE is {train} on training rows but {test} on "
            "held-out ones."
        )
    if n < best and train[n] > ALIKE * train[best]:
        return _(
            "Degree {degree} is too stiff: its held-out MSE is {test}, and degree {best} reaches "
            "{least}."
        )
    return _("Degree {degree} has a held-out MSE of {test}, against {least} at degree {best}.")


def _step(n: int, model: Polynomial, errors: Floats, cost: LinearCost, unpenalised: float) -> Step:
    train, test = errors
    best, words = int(test.argmin()), _verdict(n, train, test, unpenalised)
    scale = np.abs(model.linear.coefficients).max()
    caption = words.format(
        degree=DEGREES[n],
        best=DEGREES[best],
        train=number(train[n]),
        test=number(test[n]),
        least=number(test[best]),
    )
    terms = [
        f"{'−' if weight < 0 else '+'} {number(abs(weight))}u{superscript(power)}"
        for power, weight in enumerate(denoised(model.linear.coefficients, scale), 1)
    ]
    shown = terms if len(terms) < 7 else [*terms[:4], "…", terms[-1]]
    formula = " ".join(["ŷ =", number(denoised(model.linear.intercept, scale)), *shown])
    bends = _("One valley only: the cost curves upwards in every direction, by {least} to {most}.")
    if not denoised(cost.curvature.least, cost.curvature.most):
        bends = _(
            "One valley only, but its floor is all but flat: these rows cannot pin down every "
            "weight."
        )
    bowl = bends.format(least=number(cost.curvature.least), most=number(cost.curvature.most))
    label = _("Degree {number} of {count}").format(number=DEGREES[n], count=DEGREES[-1])
    return Step(label, caption, f"{formula}\n{bowl}")
