"""Every contender on the same folds: the ranking, the curves and the table of scores."""

from dataclasses import dataclass, field

import numpy as np

from lab.compare import contenders, scores, verify
from lab.compare.contenders import MEAN
from lab.compare.curves import Curve
from lab.compare.outcome import Pulse
from lab.compare.scores import Entry, Gap
from lab.data.dataset import Dataset
from lab.learners.learner import Pace
from lab.scenes.compare import asking
from lab.scenes.compare.asking import Standing
from lab.scenes.compare.score import learning, notes, ranking, verdict
from lab.stage import quizzes
from lab.stage.form import Form
from lab.stage.scene import Panel, Quiz, Scene, Sheet
from lab.text import _, number


@dataclass(frozen=True)
class Progress:
    """What is known of a job besides its results."""

    began: bool = True
    curve: Curve | None = field(default=None, compare=False)
    end: tuple[int, float] | None = None  # of the curve, which tells it from an earlier one
    badge: str = ""


@dataclass(frozen=True)
class Board:
    standing: Standing
    progress: tuple[Progress, ...]  # one for each job

    @property
    def badged(self) -> bool:
        return any(each.badge for each in self.progress)


def ask(form: Form) -> Board:
    by = asking.deciding(form)
    past = form.switch("past", _("Run on past the chosen round"))
    line_up, split, cap = setup = asking.setup(form)
    desk = form.visit.desk
    jobs = [desk.job(each, split, cap) for each in line_up]
    # These wait for the verdict, so as not to delay it.
    ended = all(job.done for job in jobs) or not form.tab
    finals = {
        n: job.final.contender if job.final else job.contender
        for n, job in enumerate(jobs)
        if ended and job.contender != MEAN and not job.problem
    }
    probes = {n: desk.probe(each, split, cap) for n, each in finals.items() if past and each.boosts}
    badges = {
        n: desk.badge(each, split)
        for n, each in finals.items()
        if form.tab and verify.installed(each)
    }
    standing = asking.start(form, setup, by, [*probes.values(), *badges.values()], live=True)
    if form.comparison and not ended and all(job.done for job in standing.jobs):
        # They ended just now, so look again for the badges.
        form.comparison.seen[0] = Pulse(done=False, can_rank=False, share=-1)
    progress = []
    for n, job in enumerate(jobs):
        curves = filter(None, [job.curve, probes[n].curve if n in probes else None])
        curve = max(curves, key=lambda each: each.rounds[-1], default=None)
        end = (int(curve.rounds[-1]), float(curve.held[-1])) if curve else None
        progress.append(Progress(job.began, curve, end, badges[n].words if n in badges else ""))
    return Board(standing, (*progress, Progress()))


def build(data: Dataset, board: Board) -> Scene:
    standing, split, jobs = board.standing, board.standing.split, board.standing.jobs
    entries, measures = scores.entries(split, jobs), scores.measures(data)
    line_up = [job.contender for job in jobs]
    names, colours = contenders.names(line_up, bool(data.classes)), contenders.colours(line_up)
    settled = all(job.done for job in jobs) and len(entries) > 1 and bool(jobs[-1].results)
    gaps = _gaps(standing, entries) if settled else _so_far(board, entries)
    order = [*gaps, *(n for n in range(len(jobs)) if n not in gaps)]
    lanes = [ranking.Lane(names[n], colours[n], gaps.get(n)) for n in order]
    leader = names[order[0]] if len(gaps) > 2 else None
    title = _("The best first") if settled else _("Provisional ranking")
    runs = [
        learning.Run(
            names[n], colours[n], curve, final.rounds if (final := jobs[n].final) else None
        )
        for n in reversed(order)
        if (curve := board.progress[n].curve)
    ]
    panels: dict[str, Panel] = {
        "ranking": ranking.plot(title, lanes, measures[standing.deciding * settled], settled),
        "table": _table(data, board, entries, dict(zip(order, lanes, strict=True))),
    }
    if boosts := any(each.boosts for each in line_up):
        panels |= learning.plots(runs, measures[0].name)
    ranked = sum(n < len(jobs) - 1 for n in gaps)
    said = (
        verdict.given(standing, entries) if settled else verdict.waiting(standing, leader, ranked)
    )
    return Scene(
        panels,
        [said],
        ["ranking held", "table trained"] if boosts else ["ranking", "table"],
        widths=(1.9, 1) if boosts else (),
        heights=(1, 0 if len(jobs) > 5 else 0.8),
        notes=notes.of(data, standing, entries) + [notes.about_ticks()] * board.badged,
        quiz=_quiz(entries, measures[0].noun) if settled else None,
    )


def _gaps(standing: Standing, entries: list[Entry]) -> dict[int, Gap]:
    """By place in the line-up, the best first."""
    split, by, (*others, baseline) = standing.split, standing.deciding, entries
    order = scores.ranked([baseline, *others], split.data, by)
    return {each.place: scores.gap(each, order[0], baseline, split, by) for each in order}


def _so_far(board: Board, entries: list[Entry]) -> dict[int, Gap]:
    """By the loss, and for those still at work by the lowest point of their curves."""
    losses = {n: own.curve.held.min() for n, own in enumerate(board.progress) if own.curve}
    losses |= {entry.place: entry.loss for entry in entries}
    floor = scores.NEGLIGIBLE * max(losses.values(), default=0) or 1
    sizes = {n: max(own, floor) / max(min(losses.values()), floor) - 1 for n, own in losses.items()}
    order = sorted(losses, key=losses.__getitem__)
    return {n: Gap(sizes[n], np.nan, np.nan, np.empty(0), np.nan, False) for n in order}


def _quiz(entries: list[Entry], metric: str) -> Quiz:
    best, *others = sorted(entries, key=lambda entry: entry.loss)
    wins = best.scores[0] < np.min([entry.scores[0] for entry in others], axis=0)
    question = _("{name} has the lowest mean {metric}. How many of the folds does it win outright?")
    because = _("{name} beats all the others in {wins} of the {count} folds.")
    return quizzes.how_many(
        question.format(name=best.name, metric=metric),
        int(wins.sum()),
        len(wins),
        because.format(name=best.name, wins=wins.sum(), count=len(wins)),
    )


def _table(
    data: Dataset, board: Board, entries: list[Entry], lanes: dict[int, ranking.Lane]
) -> Sheet:
    done, cells = {entry.place: entry for entry in entries}, []
    measures, badged = scores.measures(data), board.badged
    for place, lane in lanes.items():
        job, own = board.standing.jobs[place], board.progress[place]
        if entry := done.get(place):
            seconds = number(np.mean([result.seconds for result in entry.results]), 2)
            rounds = _rounds(entry) * (job.contender.learner.pace is not Pace.AT_ONCE)
            shown = (  # a share, such as R², needs no more than four decimals
                number(value if metric.lower_is_better else round(value, 4), 4)
                for value, metric in zip(entry.overall, measures, strict=True)
            )
            cells += [lane.name, *shown, seconds, rounds]
        else:
            state = _("running…") if own.began else _("waiting…")
            cells += [lane.name, *[""] * (len(measures) + 1), job.problem or state]
        cells += [own.badge] * badged
    header = ["", *(each.name for each in measures), _("Seconds"), _("Rounds")]
    return Sheet(
        "", header + [_("Verify")] * badged, cells, colours=[each.colour for each in lanes.values()]
    )


def _rounds(entry: Entry) -> str:
    words = _("{rounds}, near the cap") if entry.final.capped else "{rounds}"
    return words.format(rounds=number(entry.final.rounds))
