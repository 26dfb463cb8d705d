"""The pictures of ordered boosting. `current` is the row at work at each step, or 0."""

from functools import partial

import numpy as np

from algorithms.arrays import Ints
from lab.scenes.catboost.ordered.run import Working
from lab.stage.marks import Boxes, ByStep, Rule, Text
from lab.stage.reel import Reel
from lab.stage.scene import Axis, Plot, Sheet
from lab.text import _, number, subscript


def stairs(seen: Working, current: Ints) -> Plot:
    count = len(seen.known)
    served, fitted = np.nonzero(np.arange(count) < seen.known[:, None])
    rows = np.arange(1, count)
    strong = [
        np.where((own == current[:, None]) | (current[:, None] == 0), 0.75, 0.15)
        for own in (served, rows)
    ]
    marks = [
        Boxes(
            fitted + 0.55,
            -served - 0.45,
            fitted + 1.45,
            -served + 0.45,
            colour="model",
            fill=ByStep(strong[0]),
            key=_("trained on"),
        ),
        Boxes(
            rows + 0.55,
            -rows - 0.45,
            rows + 1.45,
            -rows + 0.45,
            colour="error",
            fill=ByStep(strong[1]),
            key=_("serves"),
        ),
    ]
    models = Axis(
        "", -count + 0.4, -0.4, ticks={-float(n): f"M{subscript(seen.known[n])}" for n in rows}
    )
    places = {float(n): str(n) for n in range(1, count + 1)}
    across = Axis(_("place in the permutation"), 0.4, count + 0.6, ticks=places)
    return Plot(_("Prefix models"), across, models, marks)


def table(seen: Working, reel: Reel) -> Sheet:
    moments = (reel.each(name) for name in ("graded", "estimated", "candidate", "current"))
    titles, cells, lit = zip(*map(partial(_page, seen), *moments), strict=True)
    header = [_("Place"), "y", _("Predicted"), _("Residual"), _("Leaf"), _("Estimate")]
    return Sheet(ByStep(titles), header, ByStep(cells), ByStep(lit), roomy=True)


def _page(
    seen: Working, graded: int, estimated: int, k: int, row: int
) -> tuple[str, list[list[str]], Ints]:
    """The table at one step, for candidate `k`: its title, its cells and their lights."""
    y, right = seen.data.y, seen.right[k]
    cells = [[str(n + 1), number(y[n]), "", "", "", ""] for n in range(len(y))]
    lit, known = np.zeros((len(y), 6), dtype=int), np.arange(len(y)) < seen.known[row]
    for n in range(1, graded + 1):
        cells[n][2:4] = number(seen.predictions[n]), number(seen.residuals[n])
    if not estimated:
        lit[known, 1], lit[row, 3] = 1, 2 if row else 0
        return _("Rows, shuffled"), cells, lit
    for n, residual in enumerate(seen.in_hindsight[row]):
        cells[n][2:4] = number(y[n] - residual), number(residual)
    for n, own in enumerate(cells):
        own[4] = _("right") if right[n] else _("left")
        own[5] = number(seen.estimates[k, n]) if 0 < n <= estimated else ""
    lit[known & (right == right[row]), 4], lit[row, 5] = 1, 2 if row else 0
    return _("Candidate: {question}").format(question=seen.questions[k]), cells, lit


def vectors(seen: Working, reel: Reel) -> Plot:
    rows = np.arange(len(seen.known))
    residuals = seen.residuals * (rows <= reel.each("graded")[:, None])
    estimates = seen.estimates[reel.each("candidate")] * (rows <= reel.each("estimated")[:, None])
    marks = [
        Boxes(rows + 0.62, 0, rows + 1, ByStep(residuals), colour="error", key=_("residuals")),
        Boxes(rows + 1, 0, rows + 1.38, ByStep(estimates), colour="model", key=_("estimates")),
    ]
    across = Axis("", 1.4, len(rows) + 0.6, ticks={n + 1: str(n + 1) for n in rows[1:]})
    height = Axis.around("", seen.residuals, seen.estimates, 0)
    return Plot(_("Two vectors"), across, height, marks, height=170)


def cosines(seen: Working, reel: Reel) -> Plot:
    k = np.arange(len(seen.questions))
    fill = ByStep(np.where(k == reel.each("candidate")[:, None], 0.85, 0.3))
    marks = [
        Boxes(0, -k - 0.38, reel.cosines, -k + 0.38, colour="model", fill=fill),
        Text(-2.5, -k, seen.questions, align="left", size=12, bold=False, room=1.45),
        Rule(x=0, colour="muted"),
    ]
    return Plot(
        _("Each candidate's cosine"),
        Axis("", -2.55, 1.05, ticks={-1: "−1", 0: "0", 1: "1"}),
        Axis.hidden(0.5 - len(k), 0.5),
        marks,
        height=130,
    )
