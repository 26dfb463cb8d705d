"""The five parts of a round, in playing order. Each has a caption and its arithmetic."""

import numpy as np

from lab.arithmetic import added, worked
from lab.scenes.adaboost.run import Boosting, exactly, fraction
from lab.stage.reel import Reel
from lab.text import _, number, percent


def timeline(run: Boosting) -> Reel:
    """`weighed` and `voted` count the rounds whose weights and votes are on show."""
    reel, label = Reel(weighed=0, voted=0), _("Round {number} of {count} · {part}/5")
    for n, misses in enumerate(run.misses):
        labels = (label.format(number=n + 1, count=len(run.rounds), part=k) for k in range(1, 6))
        reel.set(round=n, fitted=False, missed=0 * misses)
        reel.say(next(labels), *_weights(run, n))
        reel.set(fitted=True)
        reel.say(next(labels), *_tree(run, n))
        reel.set(missed=misses)
        reel.say(next(labels), *_misses(run, n))
        if n == 0:
            reel.open_here()
        reel.set(voted=n + 1)
        if not run.ending(n):
            _pose_say(reel, run, n)
        reel.say(next(labels), *_say(run, n))
        if not run.ending(n):
            reel.set(weighed=n + 1)
            _pose_weight(reel, run, n)
            reel.say(next(labels), *_new_weights(run, n))
    return reel


def _weights(run: Boosting, n: int) -> tuple[str, str]:
    weights = run.weights[n]
    if n == 0:
        caption = _("A row's weight is how much it counts. Every row starts with the same weight.")
        return caption, f"w = 1/{len(weights)}"
    caption = _("The next tree will care most about the heavy rows, which earlier trees missed.")
    sums = _("weights run from {least} to {most}, and add up to 1")
    return caption, sums.format(least=fraction(weights.min()), most=fraction(weights.max()))


def _tree(run: Boosting, n: int) -> tuple[str, str]:
    caption = _("Under these weights, the best fit is {tree}.").format(tree=run.name(n))
    if run.canvas.train.classes:
        sums = _("its first split lowers the weighted Gini impurity by {gain}")
    else:
        sums = _("its first split lowers the weighted MSE by {gain}")
    return caption, sums.format(gain=number(max(run.rounds[n].tree.gain[0], 0)))


def _misses(run: Boosting, n: int) -> tuple[str, str]:
    error, missed = run.rounds[n].error, run.weights[n, run.misses[n] > 0]
    if not run.canvas.train.classes:
        caption = _(
            "Each miss is measured against the largest, and their weighted mean is the error, "
            "{error}."
        )
        sums = _("e = Σ weight × miss ÷ largest miss = {error}")
        return caption.format(error=number(error)), sums.format(error=number(error))
    caption = _("This tree misses {count:,} of {rows:,} rows, which hold {share} of the weight.")
    return (
        caption.format(count=len(missed), rows=len(run.weights[n]), share=percent(error)),
        "e = " + added([exactly(weight) for weight in missed], exactly(error), most=6),
    )


def _say(run: Boosting, n: int) -> tuple[str, str]:
    caption = _(
        "The lower its error, the more say a tree earns: this one joins the vote with α = {say}."
    )
    return run.ending(n) or caption.format(say=number(run.rounds[n].say)), run.say_arithmetic(n)


def _outcome(run: Boosting) -> str:
    """The whole vote against the first tree alone."""
    data = run.canvas.train
    first, last = run.errors(data)[0, [1, -1]]
    if not data.classes:
        words = _("The vote has a training MSE of {last}; the first tree alone had {first}.")
        return words.format(first=number(first), last=number(last))
    words = _("The vote gets {last:,} of {rows:,} rows wrong; the first tree alone got {first:,}.")
    rows = len(data.y)
    return words.format(first=round(first * rows / 100), last=round(last * rows / 100), rows=rows)


def _pose_say(reel: Reel, run: Boosting, n: int) -> None:
    formula = run.say_formula("{e}")
    reel.pose(
        _("This tree's weighted error e is {e}. What say α does it earn?"),
        f"α = {formula.format(e='e')}",
        formula,
        run.rounds[n].say,
        e=exactly(run.rounds[n].error),
    )


def _growth(run: Boosting, n: int) -> tuple[int, float]:
    """The heaviest of the worst misses, and the total of the grown weights."""
    weights, misses = run.weights[n], run.misses[n]
    grown = weights * np.exp(np.minimum(run.rounds[n].say * misses, 600))
    return int(np.lexsort((-weights, -misses))[0]), grown.sum()


def _pose_weight(reel: Reel, run: Boosting, n: int) -> None:
    row, total = _growth(run, n)
    question = _(
        "Row {row} weighs {old} and is missed in full, α is {say}, and the weights add up to "
        "{total} once they have grown. What is its new weight?"
    )
    reel.pose(
        question.replace("{row}", str(run.canvas.train.rows[row])),
        _("weight × exp(α) ÷ total"),
        "{old} × exp({say}) ÷ {total}",
        run.weights[n + 1, row],
        old=exactly(run.weights[n, row]),
        say=run.rounds[n].say,
        total=total,
    )


def _new_weights(run: Boosting, n: int) -> tuple[str, str]:
    say, weights, misses = run.rounds[n].say, run.weights[n], run.misses[n]
    worst, total = _growth(run, n)
    caption = _("The missed rows' weights grow, and then all are scaled to add up to 1 again.")
    after = _("On the new weights, this tree's error would be {error}.")
    after = after.format(error=fraction(run.weights[n + 1] @ misses))
    if 0 < n == len(run.rounds) - 1:
        after = _outcome(run)

    def change(row: int) -> str:
        old, new = exactly(weights[row]), exactly(run.weights[n + 1, row])
        if misses[row]:
            sums = worked("{} × exp({}) ÷ {}", old, say * misses[row], total, gives=new)
        else:
            sums = worked("{} × 1 ÷ {}", old, total, gives=new)
        return _("row {row}: {sum}").format(row=run.canvas.train.rows[row], sum=sums)

    return (
        f"{caption} {after}",
        "      ".join(change(int(row)) for row in (worst, misses.argmin())),
    )
