"""GOSS as an estimate of one column's gains: against uniform sampling, and with a fault."""

from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Floats
from algorithms.boosting import goss
from algorithms.boosting.goss import Sample
from lab.arithmetic import worked
from lab.compare.contenders import Contender, running
from lab.data.dataset import Dataset
from lab.learners.lightgbm import LEARNER
from lab.scenes.lightgbm.goss import run
from lab.scenes.lightgbm.goss.panels import curves, gain_axis, loss_map, rows_taken
from lab.scenes.lightgbm.goss.run import DRAWS, OTHERS, TOPS, WARM_UP, Shares, Truth
from lab.stage import picks, scoring
from lab.stage.controls import Changes, at
from lab.stage.form import Form
from lab.stage.marks import RUN_COLOURS
from lab.stage.reel import Reel
from lab.stage.scene import Quiz, Scene
from lab.stage.scoring import cost_name
from lab.stage.topic import Broken, Event, Script, Topic
from lab.text import _, number, percent

OPENING = 10  # draws
CLOSE = 0.1  # two errors within this share of the larger count as equal


def controls(form: Form) -> Shares:
    picks.two_classes(form)
    return Shares(
        form.ladder("a", _("a: the share of rows kept"), TOPS, 0.2),
        form.ladder("b", _("b: the share of rows drawn"), OTHERS, 0.1),
    )


def clicked(_shares: Shares, event: Event) -> Changes:
    a, b = run.GRID[event.item]
    return {**at("a", [a]), **at("b", [b])}


def contenders(data: Dataset, shares: Shares) -> list[Contender]:
    data = run.affordable(data)
    return [running(LEARNER, run.settings(data, each)) for each in (shares, None)]


def topic() -> Topic:
    return Topic(
        _("GOSS"),
        _(
            "Keep the rows with most to learn, and sample the rest. That pays when a few rows "
            "carry the gradient."
        ),
        "fraud",
        Script(controls, build, (goss.sizes, goss.draw, Sample.weights), clicked, contenders),
        rows=run.ROWS,
        broken=Broken(
            _("no multiplier"),
            _("the drawn rows are not multiplied up, so the small gradients count too little."),
            Script(controls, unmultiplied, (run.without_multiplier,)),
        ),
    )


def build(data: Dataset, shares: Shares) -> Scene:
    truth = run.truth(data, shares)
    samples = truth.samples(*shares)
    by_goss, by_uniform = truth.by_goss(samples), truth.by_uniform(len(samples[0].rows))
    height = gain_axis(truth, by_goss, by_uniform)
    first = _("Each drawn row stands in for those left out, so its g and h are multiplied up.")
    later = _(
        "Over {draws} draws, GOSS's gains are typically off by {goss} of the best, and uniform "
        "sampling's by {uniform}."
    )
    captions = [first] + [
        later.format(draws=n, goss=_miss(truth, by_goss[:n]), uniform=_miss(truth, by_uniform[:n]))
        for n in range(2, DRAWS + 1)
    ]
    reel = _timeline(truth, samples, shares, captions, _multiplier(*shares))
    return Scene(
        {
            "rows": rows_taken(truth, reel),
            "goss": curves(_("GOSS"), truth, by_goss, height, RUN_COLOURS[1], reel),
            "uniform": curves(
                _("Uniform sampling"), truth, by_uniform, height, RUN_COLOURS[2], reel
            ),
            "map": loss_map(run.losses(data), shares, cost_name(data)),
        },
        reel.steps,
        layout=["rows rows map", "goss uniform map"],
        widths=(1, 1, 0.85),
        heights=(1, 1.25),
        opening=reel.opening,
        seconds=0.9,
        notes=[
            _warm_up_note(),
            _("The library applies GOSS only if asked to, and only after 1 ÷ rate rounds."),
            _(
                "It helps when a few rows carry the gradient; otherwise it can do worse than "
                "uniform sampling."
            ),
            *truth.data.notes,
        ],
        quiz=_quiz(truth, *shares),
    )


def unmultiplied(data: Dataset, shares: Shares) -> Scene:
    """The very same draws, without the multiplier and with it."""
    truth = run.truth(data, shares)
    samples = truth.samples(*shares)
    faulty = run.without_multiplier(samples)
    broken, sound = truth.by_goss(faulty), truth.by_goss(samples)
    height = gain_axis(truth, broken, sound)
    words = _(
        "Without the multiplier, the gains so far are typically off by {broken} of the best; with "
        "it, by {sound}."
    )
    captions = [
        words.format(broken=_miss(truth, broken[:n]), sound=_miss(truth, sound[:n]))
        for n in range(1, DRAWS + 1)
    ]
    sums = _("left out: × {sums}").format(sums=_multiplier(*shares))
    reel = _timeline(truth, faulty, shares, captions, sums)
    return Scene(
        {
            "rows": rows_taken(truth, reel),
            "broken": curves(
                _("GOSS, broken: no multiplier"), truth, broken, height, "error", reel
            ),
            "goss": curves(_("GOSS"), truth, sound, height, RUN_COLOURS[1], reel),
        },
        reel.steps,
        layout=["rows rows", "broken goss"],
        heights=(1, 1.4),
        opening=reel.opening,
        seconds=0.9,
        notes=[_warm_up_note(), *truth.data.notes],
        quiz=_unmultiplied_quiz(truth, broken, *shares),
    )


def _warm_up_note() -> str:
    return _("These are the gradients after {rounds} warm-up rounds.").format(rounds=WARM_UP)


def _miss(truth: Truth, estimates: Floats) -> str:
    return percent(round(truth.error(estimates), 3))


def _multiplier(a: float, b: float) -> str:
    return _("(1 − a) ÷ b = (1 − {a}) ÷ {b} = {factor}").format(
        a=a, b=b, factor=number((1 - a) / b)
    )


def _taken(name: str, share: float, rows: int, count: int) -> str:
    return _("{name} × rows = {sum}, which makes {count:,} rows").format(
        name=name, sum=worked("{} × {}", share, rows, gives=share * rows, digits=6), count=count
    )


def _timeline(
    truth: Truth, samples: Sequence[Sample], shares: Shares, captions: Sequence[str], sums: str
) -> Reel:
    first, rows, shown = samples[0], len(truth.sizes), truth.dots[1]
    kept, draws = np.isin(shown, first.top), [np.isin(shown, each.drawn) for each in samples]
    top, total = truth.sizes[first.top].sum(), truth.sizes.sum()
    reel = Reel(tone=0, opacity=0.6, size=2.2, draw=0, estimating=False)
    reel.say(
        _("Sort"),
        _(
            "Rows with small gradients are already well fitted; the top {a} of rows carry {share} "
            "of the total."
        ).format(a=percent(shares.a), share=percent(top / total)),
        worked("{} ÷ {}", top, total, gives=top / total, as_percent=True),
    )
    reel.set(tone=kept, opacity=np.where(kept, 0.7, 0.6))
    reel.say(
        _("Keep"),
        _("The rows with the largest gradients are all kept."),
        _taken("a", shares.a, rows, len(first.top)),
    )
    reel.set(tone=kept + 2 * draws[0], opacity=np.where(kept | draws[0], 0.7, 0.12))
    reel.say(
        _("Draw"),
        _("From the rest, only a few are drawn at random."),
        _taken("b", shares.b, rows, len(first.drawn)),
    )
    for n, (drawn, caption) in enumerate(zip(draws, captions, strict=True)):
        reel.set(tone=kept + 2 * drawn, opacity=np.where(kept | drawn, 0.7, 0.12))
        reel.set(size=2.2 * np.where(drawn, np.sqrt(first.multiplier), 1), draw=n, estimating=True)
        reel.say(_("Draw {number} of {count}").format(number=n + 1, count=DRAWS), caption, sums)
        if n + 1 == OPENING:
            reel.open_here()
    return reel


def _quiz(truth: Truth, a: float, b: float) -> Quiz:
    other = TOPS[0] if a != TOPS[0] else TOPS[-1]
    samples = truth.samples(other, b)
    by_goss, by_uniform = truth.by_goss(samples), truth.by_uniform(len(samples[0].rows))
    question = _("With a = {other} in place of {a}, whose gains would lie closer to the true ones?")
    because = _(
        "With a = {other}, GOSS is typically off by {goss} of the best gain, and a uniform sample "
        "of as many rows by {uniform}. Set a, and go to the last draw."
    )
    return Quiz(
        question.format(other=other, a=a),
        [_("Those of GOSS"), _("About equally close"), _("Those of uniform sampling")],
        scoring.order(truth.error(by_goss), truth.error(by_uniform), CLOSE),
        because.format(other=other, goss=_miss(truth, by_goss), uniform=_miss(truth, by_uniform)),
    )


def _unmultiplied_quiz(truth: Truth, now: Floats, a: float, b: float) -> Quiz:
    other = OTHERS[-1] if b != OTHERS[-1] else OTHERS[0]
    then = truth.by_goss(run.without_multiplier(truth.samples(a, other)))
    question = _(
        "Still with no multiplier, but with b = {other} in place of {b}, how far off would the "
        "gains be?"
    )
    because = _(
        "They are typically off by {then} of the best gain with b = {other}, and by {now} with "
        "b = {b}. Set b, and go to the last draw."
    )
    return Quiz(
        question.format(other=other, b=b),
        [_("Less far off"), _("About as far off"), _("Further off")],
        scoring.order(truth.error(then), truth.error(now), CLOSE),
        because.format(other=other, b=b, then=_miss(truth, then), now=_miss(truth, now)),
    )
