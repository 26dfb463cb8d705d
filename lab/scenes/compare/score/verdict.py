"""The recommendation in a sentence, which admits when it is too close to call."""

from lab.compare import scores
from lab.compare.scores import Entry
from lab.scenes.compare.asking import Standing
from lab.stage.scene import Step
from lab.text import _, number, percent, rounded


def waiting(standing: Standing, leader: str | None, ranked: int) -> Step:
    jobs = standing.jobs[:-1]
    caption = _("The verdict waits for the contenders to finish.")
    if leader:
        caption = _("{name} leads so far.").format(name=leader) + " " + caption
    count = _("ranked: {ranked} of {count}; finished: {done} of {count}")
    return Step(
        _("The verdict"),
        caption,
        count.format(ranked=ranked, done=sum(bool(job.results) for job in jobs), count=len(jobs)),
    )


def given(standing: Standing, entries: list[Entry]) -> Step:
    """The last entry is the baseline."""
    split, deciding, (*field, baseline) = standing.split, standing.deciding, entries
    metric = scores.measures(split.data)[deciding]
    found = scores.verdict(field, baseline, split, deciding)
    gaps = {
        each.name: scores.gap(each, found.best, baseline, split, deciding) for each in found.level
    }
    close = [name for name, own in gaps.items() if not own.wide]
    if (chosen := scores.recommended(entries, split, deciding)) is baseline:
        words = _("No contender does better than the baseline, which ignores the columns.")
    elif not found.beats_baseline:
        words = _(
            "{best} has the best mean, but even against the baseline it is too close to call."
        )
    elif chosen is not found.best:
        words = _(
            "Use {chosen}: against {best} it is too close to call, and a mean of several usually "
            "does better on new rows."
        )
    elif found.level:
        level = _(
            "Use {best}: it has the best {metric}, though against {others} it is too close to call."
        )
        words = level if close else _("Use {best}: it is the best here.")
        if len(close) < len(gaps):
            words += " " + _(
                "Behind in every fold, but too unevenly for the test to be sure: {trailing}."
            )
    else:
        words = _("Use {best}: it is the best here, by more than the folds' noise can explain.")
    caption = words.format(
        best=found.best.name,
        chosen=chosen.name,
        metric=metric.noun,
        others=" · ".join(close),
        trailing=" · ".join(name for name in gaps if name not in close),
    )
    if len(entries) < len(standing.jobs):
        caption = _("Of those that finished: {verdict}").format(verdict=caption)
    if leaks := split.data.leaks:
        caption = _(
            "Do not trust these scores: columns that give the target away were switched back on "
            "({columns}). {verdict}"
        ).format(columns=", ".join(leaks[:4]), verdict=caption)
    ahead, behind = (baseline, found.best) if chosen is baseline else (found.best, found.rival)
    gap = scores.gap(behind, ahead, baseline, split, deciding)
    shown = percent if metric.lower_is_better else number
    sums = _(
        "{best} leads {rival} by fold: {gaps}; t-test p = {p} (a clear lead needs p < {level})"
    )
    return Step(
        _("The verdict"),
        caption,
        sums.format(
            best=ahead.name,
            rival=behind.name,
            gaps=", ".join(shown(rounded(each, 2)) for each in gap.by_fold),
            p=number(gap.p, 2),
            level=scores.LEVEL,
        ),
    )
