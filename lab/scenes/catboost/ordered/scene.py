"""One round of ordered boosting on ten rows, from the permutation to the cosines."""

import numpy as np

from lab.data.axes import as_axes
from lab.data.dataset import Dataset, sampled
from lab.scenes.catboost.ordered.panels import cosines, stairs, table, vectors
from lab.scenes.catboost.ordered.run import ROWS, Working, work
from lab.stage import scoring
from lab.stage.scene import Quiz, Scene, Step
from lab.text import _, number, operand, subscript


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
            "stairs": stairs(seen, current),
            "table": table(seen, frames, current),
            "vectors": vectors(seen, graded, estimated, candidate),
            "cosines": cosines(seen, candidate, scored),
        },
        [*steps, *(_cosine(seen, k, False) for k in others), _cosine(seen, best, True)],
        layout=["stairs table vectors", "stairs table cosines"],
        widths=(0.8, 1.25, 1.05),
        heights=(1.3, 1),
        opening=last + (count * 2) // 3,
        seconds=1.7,
        notes=[*data.notes, _("λ is 0 here, so a leaf's estimate is a plain mean.")],
        quiz=_quiz(seen, best),
    )


def _quiz(seen: Working, best: int) -> Quiz:
    residuals, sides = seen.residuals[1:], seen.right[best, 1:]
    means = np.array([residuals[sides == side].mean() for side in sides])
    # A vector of group means is a projection, so its cosine is a ratio of lengths.
    plain, honest = np.linalg.norm(means) / np.linalg.norm(residuals), seen.cosines[best]
    because = _(
        "“{question}” wins at the last step with a cosine of {honest}. With whole leaves' means as "
        "the estimates, it would score {plain}."
    )
    return Quiz(
        _(
            "Suppose that each estimate were the mean residual of the whole leaf, the row itself "
            "included. What would happen to the winner's cosine?"
        ),
        [_("It would fall"), _("It would move by 0.05 at most"), _("It would rise")],
        scoring.order(float(plain), honest, margin=0.05),
        because.format(question=seen.questions[best], honest=number(honest), plain=number(plain)),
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
