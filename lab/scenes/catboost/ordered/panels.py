"""The pictures of ordered boosting. `current` is the row at work in each frame, or 0."""

import numpy as np

from algorithms.arrays import Ints
from lab.scenes.catboost.ordered.run import Working
from lab.stage.marks import Boxes, ByStep, Rule, Text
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
    return Plot(
        _("Prefix models"),
        Axis(
            _("place in the permutation"),
            0.4,
            count + 0.6,
            ticks={n + 1: str(n + 1) for n in range(count)},
        ),
        models,
        marks,
    )


def table(seen: Working, frames: list[tuple[int, int, int, int]], current: Ints) -> Sheet:
    count, cells = len(seen.known), []
    lit = np.zeros((len(frames), count, 6), dtype=int)
    for frame, (graded, estimated, k, _scored) in enumerate(frames):
        sides = [_("right") if side else _("left") for side in seen.right[k]]
        cells.append(
            [
                [
                    str(n + 1),
                    number(seen.data.y[n]),
                    *(
                        (number(seen.predictions[n]), number(seen.residuals[n], 2))
                        if 0 < n <= graded
                        else ("", "")
                    ),
                    sides[n] if estimated else "",
                    number(seen.estimates[k, n], 2) if 0 < n <= estimated else "",
                ]
                for n in range(count)
            ]
        )
        if row := current[frame]:
            known = np.arange(count) < seen.known[row]
            for n, residual in enumerate(seen.in_hindsight[row] if estimated else ()):
                cells[-1][n][2:4] = number(seen.data.y[n] - residual), number(residual, 2)
            lit[
                frame,
                known & (seen.right[k] == seen.right[k, row]) if estimated else known,
                4 if estimated else 1,
            ] = 1
            lit[frame, row, 5 if estimated else 3] = 2
    title = ByStep(
        [
            _("Candidate: {question}").format(question=seen.questions[k])
            if estimated
            else _("Rows, shuffled")
            for _graded, estimated, k, _scored in frames
        ]
    )
    return Sheet(
        title,
        [_("Place"), "y", _("Predicted"), _("Residual"), _("Leaf"), _("Estimate")],
        ByStep(cells),
        ByStep(lit),
        roomy=True,
    )


def vectors(seen: Working, graded: Ints, estimated: Ints, candidate: Ints) -> Plot:
    rows = np.arange(len(seen.known))
    marks = [
        Boxes(
            rows + 0.62,
            0,
            rows + 1,
            ByStep(seen.residuals * (rows <= graded[:, None])),
            colour="error",
            key=_("residuals"),
        ),
        Boxes(
            rows + 1,
            0,
            rows + 1.38,
            ByStep(seen.estimates[candidate] * (rows <= estimated[:, None])),
            colour="model",
            key=_("estimates"),
        ),
    ]
    across = Axis("", 1.4, len(rows) + 0.6, ticks={n + 1: str(n + 1) for n in rows[1:]})
    return Plot(
        _("Two vectors"),
        across,
        Axis.around("", seen.residuals, seen.estimates, 0),
        marks,
        height=170,
    )


def cosines(seen: Working, candidate: Ints, scored: Ints) -> Plot:
    k = np.arange(len(seen.questions))
    shown = k < scored[:, None]
    marks = [
        Boxes(
            0,
            -k - 0.38,
            ByStep(seen.cosines * shown),
            -k + 0.38,
            colour="model",
            fill=ByStep(np.where(k == candidate[:, None], 0.85, 0.3)),
        ),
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
