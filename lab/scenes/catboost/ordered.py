"""One round of ordered boosting on ten rows, from the permutation to the cosines."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.boosting import catboost, ordered
from algorithms.losses import sigmoid
from algorithms.stepping import before_round
from algorithms.trees.tree import Split
from lab.data.axes import as_axes
from lab.data.dataset import Dataset, UnsuitableError, sampled
from lab.scenes.marks import Boxes, ByStep, Rule, Text
from lab.scenes.scene import Axis, Plot, Scene, Sheet, Step
from lab.scenes.trees.questions import ask, subjects
from lab.text import _, number, operand, subscript

ROWS = 10
SETTINGS = catboost.Settings(
    learning_rate=0.5, depth=1, l2_leaf_reg=0, border_count=2, boosting_type="Ordered"
)


@dataclass(frozen=True, eq=False)
class Working:
    """By row, in the order of the permutation. The first row has no earlier ones, and sits out."""

    data: Dataset
    known: Ints  # how many earlier rows the row's model has seen
    predictions: Floats
    residuals: Floats
    in_hindsight: list[Floats]  # for each row, the earlier rows' residuals under its model
    questions: list[str]
    right: Ints  # by candidate and row
    earlier: list[list[Floats]]  # the residuals of the earlier rows in the same leaf
    estimates: Floats
    cosines: Floats


def work(data: Dataset, number_of_round: int, doubling: bool, seed: int) -> Working:
    state = catboost.start(data.X, data.y, replace(SETTINGS, loss=data.loss, seed=seed))
    state = state if doubling else replace(state, prefixes=ordered.every_prefix(state.scores))
    state, count = before_round(state, catboost.step, number_of_round), len(data.y)
    models = [next(each for each in state.prefixes if each.served > row) for row in range(1, count)]
    seen = [each.residuals(state.loss, state.y) for each in models]
    residuals = np.array([0.0] + [own[row] for row, own in enumerate(seen, 1)])
    scores = np.array([np.nan] + [each.scores[row] for row, each in enumerate(models, 1)])
    features, cuts = np.nonzero(np.isfinite(state.bins.edges))
    if not len(features) or not residuals.any():
        raise UnsuitableError(_("These few rows leave nothing to split. Choose other columns."))
    right = (state.bins.codes[features] > cuts[:, None]).astype(int)
    earlier = [
        [np.zeros(0)]
        + [
            own[: each.length][sides[: each.length] == sides[row]]
            for row, (each, own) in enumerate(zip(models, seen, strict=True), 1)
        ]
        for sides in right
    ]
    estimates = np.array([[own.sum() / max(len(own), 1) for own in by_row] for by_row in earlier])
    cosines = catboost.scorer(state)(np.zeros(count, dtype=np.intp), 0).cosine()[
        features, cuts
    ] / np.linalg.norm(residuals)
    questions = [
        ask(subjects(data), Split(int(f), state.bins.edges[f, cut], 0))
        for f, cut in zip(features, cuts, strict=True)
    ]
    known = np.array([0] + [each.length for each in models])
    return Working(
        data.take(state.order),
        known,
        sigmoid(scores) if data.classes else scores,
        residuals,
        [np.zeros(0), *(own[: each.length] for each, own in zip(models, seen, strict=True))],
        questions,
        right,
        earlier,
        estimates,
        cosines,
    )


def build(
    data: Dataset, columns: tuple[int, ...], number_of_round: int, doubling: bool, seed: int
) -> Scene:
    data = as_axes(sampled(data, ROWS), columns)
    seen = work(data, number_of_round, doubling, seed)
    count, best = len(data.y), int(seen.cosines.argmax())
    last, others = count - 1, range(len(seen.questions))
    # A frame is the rows with residuals, the rows with estimates, the candidate, and those scored.
    frames = [
        (0, 0, 0, 0),
        *((n, 0, 0, 0) for n in range(1, count)),
        *((last, n, 0, 0) for n in range(1, count)),
    ]
    frames += [*((last, last, k, k + 1) for k in others), (last, last, best, len(others))]
    graded, estimated, candidate, scored = np.array(frames).T
    current = np.where(scored > 0, 0, np.where(estimated > 0, estimated, graded))
    steps = [
        _shuffled(seen),
        *(_residual(seen, n) for n in range(1, count)),
        *(_estimate(seen, n) for n in range(1, count)),
    ]
    return Scene(
        {
            "stairs": _stairs(seen, current),
            "table": _table(seen, frames, current),
            "vectors": _vectors(seen, graded, estimated, candidate),
            "cosines": _cosines(seen, candidate, scored),
        },
        [*steps, *(_cosine(seen, k, False) for k in others), _cosine(seen, best, True)],
        layout=["stairs table vectors", "stairs table cosines"],
        widths=(0.8, 1.25, 1.05),
        heights=(1.3, 1),
        opening=last + (count * 2) // 3,
        seconds=1.7,
        notes=[*data.notes, _("λ is 0 here, so a leaf's estimate is a plain mean.")],
    )


def _stairs(seen: Working, current: Ints) -> Plot:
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


def _table(seen: Working, frames: list[tuple[int, int, int, int]], current: Ints) -> Sheet:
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


def _vectors(seen: Working, graded: Ints, estimated: Ints, candidate: Ints) -> Plot:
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


def _cosines(seen: Working, candidate: Ints, scored: Ints) -> Plot:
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


def _shuffled(seen: Working) -> Step:
    caption = _(
        "The rows are shuffled into an order, and each may learn only from the rows before it."
    )
    return Step(
        _("The permutation"),
        caption,
        _("rows of the table, in order: {rows}").format(rows=", ".join(map(str, seen.data.rows))),
    )


def _residual(seen: Working, n: int) -> Step:
    caption = _(
        "Place {place} gets its residual from M{known}, whose leaves were fitted on places up to "
        "{last} only."
    )
    sums = _("residual = y − predicted = {y} − {predicted} = {residual}").format(
        y=number(seen.data.y[n]),
        predicted=operand(seen.predictions[n]),
        residual=number(seen.residuals[n]),
    )
    return Step(
        _("Residuals"),
        caption.format(place=n + 1, known=subscript(seen.known[n]), last=seen.known[n]),
        sums,
    )


def _estimate(seen: Working, n: int) -> Step:
    earlier = seen.earlier[0][n]
    if not len(earlier):
        return Step(
            _("Estimates"),
            _("No earlier row shares place {place}'s leaf, so its estimate is 0.").format(
                place=n + 1
            ),
            "0",
        )
    caption = _(
        "Place {place}'s estimate is the mean residual of the earlier rows in its leaf, all now "
        "predicted by its model, M{known}."
    )
    terms = " + ".join((operand if k else number)(each, 2) for k, each in enumerate(earlier))
    sums = f"({terms}) ÷ {len(earlier)} = {number(seen.estimates[0, n], 2)}"
    return Step(_("Estimates"), caption.format(place=n + 1, known=subscript(seen.known[n])), sums)


def _cosine(seen: Working, k: int, wins: bool) -> Step:
    if wins:
        words = _("“{question}” has the largest cosine, so it becomes the tree's question.")
    else:
        words = _(
            "For “{question}”, the cosine says how nearly the estimates point the way of the "
            "residuals."
        )
    own = seen.estimates[k]
    sums = _("cosine = dot product ÷ lengths = {dot} ÷ ({a} × {b}) = {cosine}").format(
        dot=number(own @ seen.residuals),
        a=number(np.linalg.norm(seen.residuals)),
        b=number(np.linalg.norm(own)),
        cosine=number(seen.cosines[k]),
    )
    return Step(
        _("The winner") if wins else _("Cosines"), words.format(question=seen.questions[k]), sums
    )
