"""How the scores were made, and when not to trust them."""

from dataclasses import replace

import numpy as np

from lab.compare import badges, contenders, folds, verify
from lab.compare.fitted import Mean
from lab.compare.folds import Split
from lab.compare.scores import Entry
from lab.compare.training import WATCHED
from lab.data.dataset import Dataset
from lab.scenes.compare.asking import Standing
from lab.text import _


def of(data: Dataset, standing: Standing, entries: list[Entry]) -> list[str]:
    split = standing.split
    stopping = (
        _("Each booster's rounds are chosen on earlier rows. The baseline ignores the columns.")
        if split.by_time
        else _(
            "Each booster's rounds are chosen on the other folds. The baseline ignores the columns."
        )
    )
    ring = _(
        "Rounds and the ring are the final model's, chosen on all folds, so the ring flatters."
    )
    watched = _("Training loss is measured on {rows} of each fold's training rows.")
    trained = [
        replace(job.final.contender, trials=job.contender.trials) if job.final else job.contender
        for job in standing.jobs
    ]
    named = {id(entry.final.fitted): entry.name for entry in entries}
    means = [
        _("The final mean is of: {names}.").format(
            names=" · ".join(named[id(each.fitted)] for each in model.members)
        )
        for entry in entries
        if isinstance(model := entry.final.fitted.model, Mean)
    ]
    return [
        *_cautions(data),
        split.note,
        stopping,
        *[ring] * any(job.contender.boosts for job in standing.jobs),
        *[watched.format(rows=WATCHED)] * any(len(fold.train) > WATCHED for fold in split.folds),
        *_untrained(entries),
        *_about_weights(split),
        *contenders.described(trained, bool(data.classes)),
        *means,
        *data.notes,
    ]


def about_ticks() -> str:
    words = _(
        "Verify ran each real library on up to {rows:,} rows, and a booster for {rounds} rounds on "
        "the same bins as ours."
    )
    return words.format(rounds=verify.ROUNDS, rows=badges.ROWS)


def _untrained(entries: list[Entry]) -> list[str]:
    boosted = (each for each in entries if each.final.contender.boosts and each.final.rounds)
    names = [each.name for each in boosted if not all(own.rounds for own in each.results)]
    note = _("Scored as the baseline in a fold, for which round 0 was chosen: {names}.")
    return [note.format(names=" · ".join(names))] * bool(names)


def _about_weights(split: Split) -> list[str]:
    least, most = split.weights.min(), split.weights.max()
    note = _("Folds score from {least:,.0f} to {most:,.0f} rows, and count accordingly.")
    return [note.format(least=least, most=most)] * bool(most > 1.2 * least + 1)


def _cautions(data: Dataset) -> list[str]:
    counts = np.bincount(data.y.astype(int)) if data.classes else ()
    rare = [name for name, count in zip(data.classes, counts, strict=True) if count < folds.FOLDS]
    cautions = [
        _("With only {rows} rows, these scores are mostly luck.").format(rows=len(data.y))
    ] * (len(data.y) < 50)
    words = _("Too rare to be in every fold, and scored only where present: {classes}.")
    return cautions + [words.format(classes=", ".join(rare[:5]))] * bool(rare)
