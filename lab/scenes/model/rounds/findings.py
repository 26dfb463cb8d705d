"""What a replay shows, in plain words, each with its evidence."""

from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats
from lab.models import audit
from lab.models.inside import Inside
from lab.models.replay import FEW, Replay
from lab.scenes.model import shares
from lab.text import _, apart, number, percent, shorten

WORSE = 0.01  # of the lowest held-out loss: a smaller rise is not called overfitting
NEARLY_ALL = 0.8


class Finding(NamedTuple):
    what: str
    evidence: str


def of(inside: Inside, run: Replay, held: Replay | None) -> list[Finding]:
    found = [fit(inside, run.errors, held.errors if held else None), leaves(run), column(inside)]
    return [each for each in (*found, training_table(inside, run)) if each]


def overfits(training: Floats, held: Floats) -> bool:
    best = int(held.argmin())
    return bool(held[-1] > held[best] * (1 + WORSE) and training[-1] < training[best])


def fit(inside: Inside, training: Floats, held: Floats | None) -> Finding:
    if held is None:
        where = _("See Compare.") if inside.trained_here else _("Add a held-out table.")
        return Finding(
            _("Whether it overfits is not known"),
            _("That takes rows that it was not trained on.") + f" {where}",
        )
    best, last = int(held.argmin()), len(held) - 1
    lowest, end = apart(held[best], held[-1])
    facts = {
        "measure": inside.measure.name,
        "best": best,
        "last": last,
        "lowest": lowest,
        "end": end,
    }
    evidence = _("Held-out {measure}: {lowest} at round {best:,}, and {end} at round {last:,}.")
    if overfits(training, held):
        what = (
            _("It overfits from round {best:,}") if best else _("No round helps on held-out rows")
        )
        trained = _("Training falls from {before} to {after}.")
        before, after = apart(training[best], training[-1])
        evidence += " " + trained.format(before=before, after=after)
    elif held[-1] > held[best] * (1 + WORSE):
        what = _("It gets worse on both tables after round {best:,}")
    elif best >= 0.95 * last and held[int(0.9 * last)] > held[-1] * (1 + WORSE / 10):
        what = _("It is still improving at its last round")
        facts["best"] = int(0.9 * last)
        facts["lowest"], facts["end"] = apart(held[int(0.9 * last)], held[-1])
    else:
        what = _("It levels off, and does not overfit")
        facts["best"] = level = int(np.argmax(held <= held[best] * (1 + WORSE)))
        facts["lowest"], facts["end"] = number(held[level], 4), number(held[-1], 4)
    return Finding(what.format(**facts), evidence.format(**facts))


def leaves(run: Replay) -> Finding | None:
    if not run.small or run.sampled:  # a sample would thin every leaf
        return None
    evidence = _("{small:,} of {leaves:,} leaves, counted on the {rows:,} rows of this table.")
    return Finding(
        _("{share} of its leaves hold under {few} rows").format(
            share=percent(run.small / run.leaves), few=FEW
        ),
        evidence.format(small=run.small, leaves=run.leaves, rows=len(run.data.y)),
    )


def column(inside: Inside) -> Finding | None:
    ranked = shares.of(inside)
    if len(ranked.names) < 2:
        return None
    first, second = (shorten(name, 30) for name in ranked.names[:2])
    if ranked.shares[0] >= NEARLY_ALL:
        what = _("“{column}” carries nearly all the {gain}")
    else:
        what = _("“{column}” carries more {gain} than any other column")
    evidence = _("{share} of the total. The next, “{second}”, has {next}.").format(
        share=percent(ranked.shares[0]), second=second, next=percent(ranked.shares[1])
    )
    return Finding(what.format(column=first, gain=shares.measure(inside)), evidence)


def training_table(inside: Inside, run: Replay) -> Finding | None:
    """Only a file raises the question. CatBoost's statistics were not the same in training."""
    if inside.trained_here or inside.statistics:
        return None
    if run.sampled or not audit.possible(inside, run.data):
        return None
    own = audit.of(inside, run, last := len(inside.rounds), 0)
    agree = int(own.sums_agree[own.nodes].sum())
    evidence = _(
        "In round {last:,}, its rows give the stored cover at {agree:,} of {nodes:,} nodes."
    )
    if agree == len(own.nodes):
        what = _("This table fits as the training table")
    else:
        what = _("Its trees saw other rows, or a draw of these")
    return Finding(what, evidence.format(last=last, agree=agree, nodes=len(own.nodes)))
