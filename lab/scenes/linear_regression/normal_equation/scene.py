"""The normal equation worked cell by cell on a few rows, then solved on the whole table."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from algorithms.arrays import Floats
from algorithms.linear import least_squares, normal_equation
from algorithms.linear.model import LinearModel
from algorithms.linear.normal_equation import Working
from algorithms.linear.scaling import with_ones
from lab.arithmetic import denoised, terms, worked
from lab.data.axes import as_axes, narrowed
from lab.data.dataset import Dataset, Feature, as_number
from lab.scenes.linear_regression.normal_equation import few_rows
from lab.scenes.linear_regression.normal_equation.board import BLANK, DIGITS, EVERY, Board
from lab.stage import picks
from lab.stage.form import Form
from lab.stage.scene import Quiz, Scene, Sheet
from lab.stage.topic import Broken, Script, Topic
from lab.text import _, number, shorten, subscript, vector

WIDTH = 100


@dataclass(frozen=True)
class Options:
    columns: tuple[int, ...]
    repeat: bool


def controls(form: Form) -> Options:
    picks.two_classes(form)
    shapes = {"one": _("One column"), "two": _("Two columns"), "copy": _("One column, duplicated")}
    shape = form.choice("matrix", _("Put in X"), shapes)
    return Options(picks.columns(form, 2 if shape == "two" else 1), shape == "copy")


def topic() -> Topic:
    script = Script(controls, build, (normal_equation.work, least_squares.solve))
    return Topic(
        _("The normal equation"),
        _("The best line needs no search: a few matrix products give it exactly."),
        "tips",
        script,
        broken=Broken(
            _("a duplicated column"),
            _("X holds the same column twice, so XᵀX has no inverse."),
            replace(script, controls=lambda form: Options((picks.column(form),), repeat=True)),
        ),
    )


def build(data: Dataset, options: Options) -> Scene:
    rows, data = few_rows.chosen(data, options.columns[0]), as_number(data)
    few, whole = as_axes(data, options.columns).take(rows), narrowed(data, WIDTH)
    if options.repeat:
        few, whole = _with_copy(few, few, 0), _with_copy(whole, data, options.columns[0])
    X, y = with_ones(few.X), few.y
    working = normal_equation.work(X, y)
    inverse, theta = working.inverse, working.theta
    if inverse is None or theta is None:
        fallback = least_squares.fit(few.X, y)
        inverse = np.full_like(working.gram, np.nan)
        theta = np.append(fallback.intercept, fallback.coefficients)
    spreads = np.sqrt(np.abs(inverse.diagonal()))
    inverse = denoised(inverse, np.outer(spreads, spreads))
    theta = denoised(theta, np.abs(y).max() / np.abs(X).max(axis=0).clip(1e-300))
    board = Board(
        {"xt": X.T, "x": X, "y": y[:, None]},
        {"gram": working.gram, "inverse": inverse}
        | {"moment": working.moment[:, None], "theta": theta[:, None]},
    )
    model = least_squares.fit(
        whole.X, whole.y, least_squares.Settings(categorical=whole.categorical)
    )
    listed = [
        shorten(term, 60) for term in (_("intercept"), *map(whole.term_name, model.encoding.terms))
    ]

    board.reel.set(whole=[(term, BLANK) for term in listed])
    _multiply(board, X, y, working)
    if working.inverse is None:
        _do_without_inverse(board, theta)
    else:
        _invert(board, working, inverse, theta)
    _whole_table(board, whole, model, listed)

    names = [_("ones"), *(shorten(feature.name, 10) for feature in few.features)]
    panels = {
        "xt": board.sheet("xt", _("Xᵀ: the columns of X as rows")),
        "x": board.sheet("x", "X", names),
        "y": board.sheet("y", "y", [shorten(few.target, 10)]),
        "gram": board.sheet("gram", "XᵀX"),
        "inverse": board.sheet("inverse", "(XᵀX)⁻¹"),
        "moment": board.sheet("moment", "Xᵀy"),
        "theta": board.sheet("theta", "θ"),
        "whole": Sheet(
            _("The whole table: {rows:,} rows").format(rows=len(whole.y)),
            [_("Column"), _("Coefficient")],
            board.reel.whole,
            long_names=True,
        ),
    }
    used = _("The matrices use rows {rows}.").format(rows=", ".join(map(str, few.rows)))
    adapted = [note for note in few.notes if note not in whole.notes]
    if len(options.columns) < len(data.features):
        adapted = adapted[1:]  # "trained on these only" is untrue of the whole table
    return Scene(
        panels,
        board.steps(),
        layout=["xt xt xt x x y whole", "gram gram inverse inverse moment theta whole"],
        widths=(1, 1.1, 1.2, 1.2, 1.05, 1.05, 2.2),
        heights=(1.5, 1),
        opening=board.reel.opening,
        seconds=1.8,
        notes=[used, *whole.notes, *adapted],
        quiz=_quiz(few),
        gives_way="whole",
        ringed=few.rows.tolist(),
    )


def _quiz(few: Dataset) -> Quiz:
    alone, twice = (
        least_squares.fit(few.X[:, columns], few.y).coefficients[0] for columns in ([0], [0, 0])
    )
    if abs(alone) * few.X[:, 0].std() < 1e-9 * few.y.std():  # no slope, but for rounding
        alone = twice = 0.0
    because = _(
        "Alone its slope is {alone}; twice over, each copy gets {twice}. With the column "
        "duplicated, θ shows this after the inverse fails."
    )
    return Quiz(
        _(
            "Fit these rows on {column} alone, then on two copies of it. What slope does least "
            "squares give each copy?"
        ).format(column=few.features[0].name),
        [_("Zero"), _("Half the slope it had alone"), _("The whole slope it had alone")],
        int(np.abs(alone * np.array([0, 0.5, 1]) - twice).argmin()),
        because.format(alone=number(alone, DIGITS), twice=number(twice, DIGITS)),
        shown=-2,
    )


def _with_copy(data: Dataset, source: Dataset, column: int) -> Dataset:
    feature = source.features[column]
    copy = Feature(_("copy of {column}").format(column=feature.name), feature.levels)
    return replace(
        data, X=np.column_stack([data.X, source.X[:, column]]), features=(*data.features, copy)
    )


def _products(a: Floats, b: Floats, total: float) -> str:
    factors = np.column_stack([a, b]).ravel()
    return worked(terms("{} × {}", len(a)), *factors, gives=total, digits=DIGITS)


def _multiply(board: Board, X: Floats, y: Floats, working: Working) -> None:
    caption = _(
        "X holds {rows} rows of the table, after a column of ones that gives the line its height."
    )
    board.say(caption.format(rows=len(X)), "θ = (XᵀX)⁻¹ Xᵀy", {}, {})
    for i, j in product(range(X.shape[1]), repeat=2):
        caption = _("Row {row} of Xᵀ times column {column} of X gives one cell of XᵀX.")
        board.say(
            caption.format(row=i + 1, column=j + 1),
            _products(X[:, i], X[:, j], working.gram[i, j]),
            {"xt": i, "x": (EVERY, j)},
            {"gram": (i, j)},
        )
        if (i, j) == (0, 1):
            board.reel.open_here()
    for i, cell in enumerate(working.moment):
        caption = _("Row {row} of Xᵀ times y gives one cell of Xᵀy.").format(row=i + 1)
        board.say(caption, _products(X[:, i], y, cell), {"xt": i, "y": EVERY}, {"moment": i})


def _do_without_inverse(board: Board, theta: Floats) -> None:
    caption = _(
        "One column of X can be made from the others, so XᵀX has no inverse: many θ fit "
        "equally well."
    )
    reason = _("determinant of XᵀX = 0, and an inverse divides by it")
    board.say(caption, reason, {"gram": EVERY}, {"inverse": EVERY})
    board.reel.open_here()
    caption = _(
        "Least squares still answers: it takes the smallest weights that fit best, so "
        "copies share theirs equally."
    )
    board.say(caption, f"θ = {vector(theta, DIGITS)}", {"x": EVERY, "y": EVERY}, {"theta": EVERY})


def _invert(board: Board, working: Working, inverse: Floats, theta: Floats) -> None:
    caption = _(
        "The inverse is the matrix that undoes XᵀX: their product has ones on its diagonal and "
        "zeros elsewhere."
    )
    board.say(caption, _inversion(working.gram, inverse), {"gram": EVERY}, {"inverse": EVERY})
    for i, weight in enumerate(theta):
        words = (
            _("Row {row} of the inverse times Xᵀy gives θ{index}, a slope.")
            if i
            else _("Row {row} of the inverse times Xᵀy gives θ{index}, the line's height at zero.")
        )
        board.say(
            words.format(row=i + 1, index=subscript(i)),
            _products(inverse[i], working.moment, weight),
            {"inverse": i, "moment": EVERY},
            {"theta": i},
        )


def _inversion(gram: Floats, inverse: Floats) -> str:
    if len(gram) > 2:
        return _products(inverse[0], gram[:, 0], inverse[0] @ gram[:, 0])
    (a, b), (_b, d) = gram
    return _("determinant = {determinant}; first cell = {cell}").format(
        determinant=worked("{} × {} − {}²", a, d, b, gives=a * d - b * b, digits=DIGITS),
        cell=worked("{} ÷ {}", d, a * d - b * b, gives=inverse[0, 0], digits=DIGITS),
    )


def _whole_table(board: Board, data: Dataset, model: LinearModel, names: list[str]) -> None:
    scale = data.y.std() / np.nanmax(np.abs(data.X), initial=1)
    found = denoised([model.intercept, *model.coefficients], scale)
    weights = [number(value, DIGITS) for value in found]
    board.reel.set(whole=np.column_stack([names, weights]))
    caption = _(
        "The same equation on the whole table gives these numbers: each is the change in "
        "{target} for one more unit of its column, the others held still."
    )
    cost = denoised(np.mean((model.predict(data.X) - data.y) ** 2), data.y.var())
    if len(weights) >= len(data.y):
        caption = _(
            "The whole table has no more rows than weights, so many θ may fit it exactly: these "
            "numbers say little about any column."
        )
    score = _("MSE = {cost}, against {variance} for always guessing the mean").format(
        cost=number(cost), variance=number(data.y.var())
    )
    first = ", ".join([each.replace(",", "") for each in weights[:4]] + ["…"] * (len(weights) > 4))
    board.say(caption.format(target=data.target), f"θ = ({first})      {score}", {}, {})
