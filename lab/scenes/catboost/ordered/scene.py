"""One round of ordered boosting on ten rows, from the permutation to the cosines."""

from dataclasses import dataclass

import numpy as np

from algorithms.boosting import catboost, ordered
from algorithms.trees import tally
from lab.arithmetic import terms, worked
from lab.compare.contenders import Contender, running
from lab.data.axes import as_axes
from lab.data.dataset import Dataset, sampled
from lab.learners.catboost import LEARNER
from lab.scenes.catboost import asking
from lab.scenes.catboost.ordered.panels import cosines, stairs, table, vectors
from lab.scenes.catboost.ordered.run import ROWS, Working, settings, work
from lab.stage import picks, scoring
from lab.stage.form import Form
from lab.stage.reel import Reel
from lab.stage.scene import Quiz, Scene, Step
from lab.stage.topic import Code, Script, Topic
from lab.text import _, number, subscript


@dataclass(frozen=True)
class Options:
    columns: tuple[int, ...]
    round: int
    doubling: bool
    seed: int


def controls(form: Form) -> Options:
    picks.two_classes(form)
    kinds = {
        "every": _("Every length (the paper)"),
        "doubling": _("Doubling lengths (the library)"),
    }
    return Options(
        picks.columns(form, 2, edit=ROWS),
        form.whole("round", _("Round"), 1, 5, 2),
        form.choice("prefixes", _("Prefix models"), kinds) == "doubling",
        asking.shuffle(form),
    )


def code(_data: Dataset, options: Options) -> Code:
    prefixes = ordered.prefixes if options.doubling else ordered.every_prefix
    earlier_rounds = [catboost.step] if options.round > 1 else []
    return prefixes, ordered.sample, tally.terms, *earlier_rounds


def contenders(data: Dataset, options: Options) -> list[Contender]:
    return [running(LEARNER, settings(data, options.seed))]


def topic() -> Topic:
    return Topic(
        _("Ordered boosting"),
        _("The cure: take each row's residual from a model that has seen only the rows before it."),
        "flats",
        Script(controls, build, code, contenders=contenders),
    )


def build(data: Dataset, options: Options) -> Scene:
    data = as_axes(sampled(data, ROWS), options.columns)
    seen = work(data, options.round, options.doubling, options.seed)
    best = int(seen.cosines.argmax())
    reel = _timeline(seen, best)
    return Scene(
        {
            "stairs": stairs(seen, reel.each("current")),
            "table": table(seen, reel),
            "vectors": vectors(seen, reel),
            "cosines": cosines(seen, reel),
        },
        reel.steps,
        layout=["stairs table vectors", "stairs table cosines"],
        widths=(0.8, 1.25, 1.05),
        heights=(1.3, 1),
        opening=reel.opening,
        seconds=1.7,
        notes=[*data.notes, _("λ is 0 here, so a leaf's estimate is a plain mean.")],
        quiz=_quiz(seen, best),
    )


def _timeline(seen: Working, best: int) -> Reel:
    count, candidates = len(seen.known), np.arange(len(seen.questions))
    reel = Reel(current=0, graded=0, estimated=0, candidate=0, cosines=0)
    reel.say(
        _("The permutation"),
        _("The rows are shuffled into an order, and each may learn only from the rows before it."),
        _("rows of the table, in order: {rows}").format(rows=", ".join(map(str, seen.data.rows))),
    )
    for n in range(1, count):
        reel.set(current=n, graded=n)
        reel.add(_residual(seen, n))
    for n in range(1, count):
        reel.set(current=n, estimated=n)
        reel.add(_estimate(seen, n))
        if n == 2 * count // 3:
            reel.open_here()
    for k in range(len(candidates)):
        reel.set(current=0, candidate=k, cosines=seen.cosines * (candidates <= k))
        reel.add(_cosine(seen, k, wins=False))
    reel.set(candidate=best)
    reel.add(_cosine(seen, best, wins=True))
    return reel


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


def _residual(seen: Working, n: int) -> Step:
    caption = _(
        "Place {place} gets its residual from M{known}, whose leaves were fitted on places up to "
        "{last} only."
    )
    sums = _("residual = y − predicted = {sum}").format(
        sum=worked("{} − {}", seen.data.y[n], seen.predictions[n], gives=seen.residuals[n])
    )
    return Step(
        _("Residuals"),
        caption.format(place=n + 1, known=subscript(seen.known[n]), last=seen.known[n]),
        sums,
    )


def _estimate(seen: Working, n: int) -> Step:
    earlier, known = seen.earlier[0][n], seen.known[n]
    if not len(earlier):
        caption = _("No place up to {last} shares place {place}'s leaf, so its estimate is 0.")
        return Step(_("Estimates"), caption.format(place=n + 1, last=known), "0")
    caption = _(
        "Place {place}'s estimate is the mean residual of the places up to {last} in its leaf, all "
        "now predicted by its model, M{known}."
    ).format(place=n + 1, last=known, known=subscript(known))
    mean = f"({terms('{}', len(earlier))}) ÷ {len(earlier)}"
    return Step(_("Estimates"), caption, worked(mean, *earlier, gives=seen.estimates[0, n]))


def _cosine(seen: Working, k: int, wins: bool) -> Step:
    if wins:
        words = _("“{question}” has the largest cosine, so it becomes the tree's question.")
    else:
        words = _(
            "For “{question}”, the cosine says how nearly the estimates point the way of the "
            "residuals."
        )
    own, cosine = seen.estimates[k], seen.cosines[k]
    lengths = np.linalg.norm([seen.residuals, own], axis=1)
    ratio = worked("{} ÷ ({} × {})", own @ seen.residuals, *lengths, gives=cosine)
    sums = _("cosine = dot product ÷ lengths = {sum}").format(sum=ratio if own.any() else 0)
    return Step(
        _("The winner") if wins else _("Cosines"), words.format(question=seen.questions[k]), sums
    )
