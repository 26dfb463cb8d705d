"""The normal equation worked cell by cell on a few rows, then solved on the whole table."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.linear import least_squares, normal_equation
from algorithms.linear.normal_equation import Working
from algorithms.linear.scaling import with_ones
from lab.data.axes import as_axes, narrowed
from lab.data.dataset import Dataset, Feature, as_number
from lab.stage.marks import ByStep
from lab.stage.scene import Quiz, Scene, Sheet, Step
from lab.text import _, number, operand, shorten, subscript, vector

ROWS = 5
DIGITS = 4
WIDTH = 100
EVERY = slice(None)


@dataclass(frozen=True)
class Beat:
    """One step: which cells it reads, and which it writes."""

    caption: str
    arithmetic: str
    reads: Mapping[str, Any] = field(default_factory=dict)
    writes: Mapping[str, Any] = field(default_factory=dict)


def build(data: Dataset, columns: tuple[int, ...], repeat: bool) -> Scene:
    data = as_number(data)
    few = as_axes(data, columns)
    few = few.take(_spread(few))
    whole = narrowed(data, WIDTH)
    if repeat:
        few, whole = _with_copy(few, few, 0), _with_copy(whole, data, columns[0])
    X, y = with_ones(few.X), few.y
    working, fallback = normal_equation.work(X, y), least_squares.fit(few.X, y)
    theta = (
        np.append(fallback.intercept, fallback.coefficients)
        if working.theta is None
        else working.theta
    )
    terms, coefficients, summary = _whole_table(whole)
    beats = [*_beats(X, y, working, theta), summary]
    names = [_("ones"), *(shorten(feature.name, 10) for feature in few.features)]
    inverse = np.full_like(working.gram, np.nan) if working.inverse is None else working.inverse
    panels = {
        "xt": _sheet("xt", _("Xᵀ: the columns of X as rows"), X.T, beats),
        "x": replace(_sheet("x", "X", X, beats), header=names),
        "y": replace(_sheet("y", "y", y[:, None], beats), header=[shorten(few.target, 10)]),
        "gram": _sheet("gram", "XᵀX", working.gram, beats),
        "inverse": _sheet("inverse", "(XᵀX)⁻¹", inverse, beats),
        "moment": _sheet("moment", "Xᵀy", working.moment[:, None], beats),
        "theta": _sheet("theta", "θ", theta[:, None], beats),
        "whole": Sheet(
            _("The whole table: {rows:,} rows, every column").format(rows=len(whole.y)),
            [_("Column"), _("Coefficient")],
            ByStep(
                [np.column_stack([terms, shown]) for shown in (["·"] * len(terms), coefficients)],
                at=[0] * (len(beats) - 1) + [1],
            ),
        ),
    }
    label = _("Step {number} of {count}")
    rows = _("The matrices use rows {rows}.").format(rows=", ".join(map(str, few.rows)))
    adapted = [note for note in few.notes if note not in whole.notes][
        len(columns) < len(data.features) :
    ]
    return Scene(
        panels,
        [
            Step(label.format(number=n, count=len(beats) - 1), beat.caption, beat.arithmetic)
            for n, beat in enumerate(beats)
        ],
        layout=["xt xt xt x x y whole", "gram gram inverse inverse moment theta whole"],
        widths=(1, 1.1, 1.2, 1.2, 1.05, 1.05, 2.2),
        heights=(1.5, 1),
        opening=2 if working.inverse is not None else len(beats) - 3,  # where the inverse fails
        seconds=1.8,
        notes=[rows, *whole.notes, *adapted],
        quiz=_quiz(few),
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
    )


def _spread(data: Dataset) -> Ints:
    """A few rows from end to end of the first column, whose targets are not all alike."""
    order = np.argsort(data.X[:, 0], kind="stable")
    rows = order[np.linspace(0, len(order) - 1, min(ROWS, len(order))).astype(int)]
    if np.ptp(data.y[rows]) == 0:
        rows[-2] = order[data.y[order] != data.y[rows[0]]][-1]
    return rows


def _with_copy(data: Dataset, source: Dataset, column: int) -> Dataset:
    feature = source.features[column]
    copy = Feature(_("copy of {column}").format(column=feature.name), feature.levels)
    return replace(
        data, X=np.column_stack([data.X, source.X[:, column]]), features=(*data.features, copy)
    )


def _products(a: Floats, b: Floats, total: float) -> str:
    terms = (f"{operand(p, DIGITS)} × {operand(q, DIGITS)}" for p, q in zip(a, b, strict=True))
    return f"{' + '.join(terms)} = {number(total, DIGITS)}"


def _beats(X: Floats, y: Floats, working: Working, theta: Floats) -> Iterator[Beat]:
    size = range(X.shape[1])
    yield Beat(
        _(
            "X holds {rows} rows of the table, after a column of ones that gives the line its "
            "height."
        ).format(rows=len(X)),
        "θ = (XᵀX)⁻¹ Xᵀy",
        writes={"x": EVERY, "y": EVERY, "xt": EVERY},
    )
    for i, j in product(size, size):
        caption = _("Row {row} of Xᵀ times column {column} of X gives one cell of XᵀX.").format(
            row=i + 1, column=j + 1
        )
        yield Beat(
            caption,
            _products(X[:, i], X[:, j], working.gram[i, j]),
            {"xt": i, "x": (EVERY, j)},
            {"gram": (i, j)},
        )
    for i in size:
        caption = _("Row {row} of Xᵀ times y gives one cell of Xᵀy.").format(row=i + 1)
        yield Beat(
            caption, _products(X[:, i], y, working.moment[i]), {"xt": i, "y": EVERY}, {"moment": i}
        )
    if working.inverse is None:
        yield Beat(
            _(
                "One column of X can be made from the others, so XᵀX has no inverse: many θ fit "
                "equally well."
            ),
            _("determinant of XᵀX = 0, and an inverse divides by it"),
            {"gram": EVERY},
            {"inverse": EVERY},
        )
        yield Beat(
            _(
                "Least squares still answers: it takes the smallest weights that fit best, so "
                "copies share theirs equally."
            ),
            f"θ = {vector(theta, DIGITS)}",
            {"x": EVERY, "y": EVERY},
            {"theta": EVERY},
        )
        return
    yield Beat(
        _(
            "The inverse is the matrix that undoes XᵀX: their product has ones on its diagonal and "
            "zeros elsewhere."
        ),
        _inversion(working.gram, working.inverse),
        {"gram": EVERY},
        {"inverse": EVERY},
    )
    for i in size:
        words = (
            _("Row {row} of the inverse times Xᵀy gives θ{index}, a slope.")
            if i
            else _("Row {row} of the inverse times Xᵀy gives θ{index}, the line's height at zero.")
        )
        yield Beat(
            words.format(row=i + 1, index=subscript(i)),
            _products(working.inverse[i], working.moment, theta[i]),
            {"inverse": i, "moment": EVERY},
            {"theta": i},
        )


def _inversion(gram: Floats, inverse: Floats) -> str:
    if len(gram) > 2:
        return _products(inverse[0], gram[:, 0], inverse[0] @ gram[:, 0])
    (a, b), (_b, d) = gram
    words = _(
        "determinant = {a} × {d} − {b}² = {determinant}; first cell = {d} ÷ {determinant} = {cell}"
    )
    figures = {"a": a, "b": b, "d": d, "determinant": a * d - b * b, "cell": inverse[0, 0]}
    return words.format(**{name: operand(value, DIGITS) for name, value in figures.items()})


def _sheet(name: str, title: str, matrix: Floats, beats: list[Beat]) -> Sheet:
    text = np.array([[number(value, DIGITS) for value in row] for row in matrix])
    lit = np.zeros((len(beats), *matrix.shape), dtype=int)
    for frame, beat in zip(lit, beats, strict=True):
        for cells, light in ((beat.reads, 1), (beat.writes, 2)):
            if name in cells:
                frame[cells[name]] = light
    written = np.maximum.accumulate(lit == 2)
    lit[0] = 0
    return Sheet(
        title,
        [""] * matrix.shape[1],
        ByStep(np.where(written, text, "·")),
        ByStep(lit),
        matrix=True,
    )


def _whole_table(data: Dataset) -> tuple[list[str], list[str], Beat]:
    model = least_squares.fit(data.X, data.y, least_squares.Settings(categorical=data.categorical))
    terms = [_("intercept"), *map(data.term_name, model.encoding.terms)]
    cost = np.mean((model.predict(data.X) - data.y) ** 2)
    beat = Beat(
        _(
            "The same equation on every row and column gives other numbers: each is the change in "
            "{target} for one more unit of its column, the others held still."
        ).format(target=data.target),
        _("MSE = {cost}, against {variance} for always guessing the mean").format(
            cost=number(cost), variance=number(data.y.var())
        ),
    )
    return (
        [shorten(term, 20) for term in terms],
        [number(value, DIGITS) for value in (model.intercept, *model.coefficients)],
        beat,
    )
