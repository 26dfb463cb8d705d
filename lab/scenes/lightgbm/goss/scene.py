"""GOSS as an estimate of one column's gains: against uniform sampling, and with a fault."""

from collections.abc import Sequence

from algorithms.arrays import Floats
from algorithms.boosting.goss import Sample
from lab.data.dataset import Dataset
from lab.scenes.lightgbm.goss import run as goss_run
from lab.scenes.lightgbm.goss.panels import GROW, curves, gain_axis, loss_map, rows_taken
from lab.scenes.lightgbm.goss.run import DRAWS, OTHERS, TOPS, WARM_UP, Truth
from lab.stage import scoring
from lab.stage.marks import RUN_COLOURS
from lab.stage.scene import Quiz, Scene, Step
from lab.stage.scoring import cost_name
from lab.text import _, number, percent

OPENING = GROW + 9
CLOSE = 0.1  # two errors within this share of the larger count as equal


def build(data: Dataset, a: float, b: float, measured: Sequence[float]) -> Scene:
    truth = goss_run.truth(data)
    samples = truth.samples(a, b)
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
    return Scene(
        {
            "rows": rows_taken(truth.sizes, samples),
            "goss": curves(_("GOSS"), truth, by_goss, height, RUN_COLOURS[1]),
            "uniform": curves(_("Uniform sampling"), truth, by_uniform, height, RUN_COLOURS[2]),
            "map": loss_map(measured, a, b, cost_name(data)),
        },
        [*_sampling(truth.sizes, samples[0], a), *_draws(captions, _multiplier(a, b))],
        layout=["rows rows map", "goss uniform map"],
        widths=(1, 1, 0.85),
        heights=(1, 1.25),
        opening=OPENING,
        seconds=0.9,
        notes=[
            _warm_up_note(),
            _("The library applies GOSS only if asked to, and only after 1 ÷ rate rounds."),
            _(
                "It helps when a few rows carry the gradient; on ordinary regression it is no "
                "better than uniform."
            ),
            *truth.data.notes,
        ],
        quiz=_quiz(truth, a, b),
    )


def unmultiplied(data: Dataset, a: float, b: float) -> Scene:
    """The very same draws, without the multiplier and with it."""
    truth = goss_run.truth(data)
    samples = truth.samples(a, b)
    faulty = goss_run.without_multiplier(samples)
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
    sums = _("left out: × {sums}").format(sums=_multiplier(a, b))
    return Scene(
        {
            "rows": rows_taken(truth.sizes, faulty),
            "broken": curves(_("GOSS, broken: no multiplier"), truth, broken, height, "error"),
            "goss": curves(_("GOSS"), truth, sound, height, RUN_COLOURS[1]),
        },
        [*_sampling(truth.sizes, faulty[0], a), *_draws(captions, sums)],
        layout=["rows rows", "broken goss"],
        heights=(1, 1.4),
        opening=OPENING,
        seconds=0.9,
        notes=[_warm_up_note(), *truth.data.notes],
        quiz=_unmultiplied_quiz(truth, broken, a, b),
    )


def _warm_up_note() -> str:
    return _("These are the gradients after {rounds} warm-up rounds.").format(rounds=WARM_UP)


def _miss(truth: Truth, estimates: Floats) -> str:
    return percent(round(truth.error(estimates), 3))


def _multiplier(a: float, b: float) -> str:
    return _("(1 − a) ÷ b = (1 − {a}) ÷ {b} = {factor}").format(
        a=a, b=b, factor=number((1 - a) / b)
    )


def _sampling(sizes: Floats, sample: Sample, a: float) -> list[Step]:
    top, total = sizes[sample.top].sum(), sizes.sum()
    caption = _(
        "Rows with small gradients are already well fitted; the top {a} of rows carry {share} "
        "of the total."
    )
    return [
        Step(
            _("Sort"),
            caption.format(a=percent(a), share=percent(top / total)),
            f"{number(top)} ÷ {number(total)} = {percent(top / total)}",
        ),
        Step(
            _("Keep"),
            _("The rows with the largest gradients are all kept."),
            f"a × {len(sizes):,} = {len(sample.top):,}",
        ),
        Step(
            _("Draw"),
            _("From the rest, only a few are drawn at random."),
            f"b × {len(sizes):,} = {len(sample.drawn):,}",
        ),
    ]


def _draws(captions: Sequence[str], sums: str) -> list[Step]:
    return [
        Step(_("Draw {number} of {count}").format(number=n, count=DRAWS), caption, sums)
        for n, caption in enumerate(captions, 1)
    ]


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
    then = truth.by_goss(goss_run.without_multiplier(truth.samples(a, other)))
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
