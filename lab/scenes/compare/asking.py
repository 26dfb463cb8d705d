"""What Compare's scenes ask: who takes part and, for a scored run, how the rows are split."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from lab.compare import contenders, decisions, folds, jobs, outcome, protocol, scores
from lab.compare.contenders import MOST, Contender
from lab.compare.folds import Split
from lab.compare.jobs import Status
from lab.compare.work import Work
from lab.data.dataset import Dataset, Marker
from lab.memory import remembered
from lab.stage.controls import Button, Choice, LineUp, UndecidedError
from lab.stage.form import Form, Tab
from lab.text import _
from lab.visit import Answer

FIRST_WAIT = 1.0  # seconds, for the first contender, so that the page opens with a result
CAPS = (20, 50, 100, 200, 500, 1_000)


@dataclass(frozen=True)
class Standing:
    """A comparison as far as it has got."""

    split: Split
    jobs: tuple[Status, ...]  # the baseline comes last
    deciding: int = 0  # the score, as a place in `scores.measures`


class Setup(NamedTuple):
    line_up: tuple[Contender, ...]
    split: Split
    cap: int  # on rounds


def line_up(form: Form) -> tuple[Contender, ...]:
    """Those that a scene can train by themselves, which the mean of the best is not."""
    return contenders.trained(_whole_line_up(form))


def tunable(chosen: Sequence[Contender]) -> list[Contender]:
    """Those that are made of trees, or with none the usual ones."""
    return [each for each in chosen if each.boosts] or tunable(contenders.USUAL)


def _whole_line_up(form: Form) -> tuple[Contender, ...]:
    """The address's, else the visitor's last."""
    visit, classes = form.visit, bool(form.data.classes)
    chosen = contenders.read(form.address.get("with", visit.line_up))
    if chosen != contenders.USUAL or visit.line_up:
        visit.line_up = contenders.write(chosen)
        form.address.setdefault("with", visit.line_up)
    form.controls.append(LineUp(chosen, classes))
    if left := contenders.named(form.address.get("with", ""))[MOST:]:
        names = ", ".join(
            " ".join(
                [each.learner.title(classes), *(f"{knob}={value}" for knob, value in each.changes)]
            )
            for each in left
        )
        form.notices.append(
            _("Compare takes eight contenders at most, so it left out: {names}.").format(
                names=names
            )
        )
    if form.data.private and visit.table and visit.table.roles.guessed:
        guess = _("Predicting “{target}” is only a guess. Choose the column on the Your data page.")
        form.notices.append(guess.format(target=form.data.target))
    return chosen


def comparison(form: Form) -> Standing:
    """Start it, or look in on it. The scene is then built on the columns that it uses."""
    by = deciding(form)
    return start(form, setup(form), by)


def deciding(form: Form) -> int:
    """The address's score, else the visitor's last."""
    names = {metric.code: metric.name for metric in scores.measures(form.data)}
    known = [code for code in (form.address.get("score"), form.visit.deciding) if code in names]
    code = next(filter(None, [*known, *names]))
    if known:
        form.visit.deciding = form.address["score"] = code
    form.controls.append(Choice("score", _("Deciding score"), names, code, None))
    return list(names).index(code)


def _table(data: Dataset) -> str:
    return "mine" if data.private else data.name


def _keep_policy(form: Form) -> None:
    """The address's threshold and costs, else the visitor's last for this target."""
    about, known = (_table(form.data), form.data.target_column), form.visit.policies
    if form.address.keys() & decisions.KEYS:
        known[about] = decisions.read(form.address)
    elif about in known:
        form.address |= decisions.write(known[about])


def setup(form: Form) -> Setup:
    chosen = _whole_line_up(form)
    if len(form.data.classes) == 2:
        _keep_policy(form)
    try:
        place = _marker(form)
    finally:  # the slider is there while the question is open too
        cap = form.ladder("rounds", _("Most rounds for each booster"), CAPS, protocol.CAP)
    return Setup(chosen, _split(form.data, place), cap)


def start(
    form: Form, asked: Setup, by: int = 0, besides: Sequence[Work] = (), live: bool = False
) -> Standing:
    """`besides` is other work that the scene wants. A `live` one is drawn again as work goes on."""
    tab = form.tab or Tab("", lambda: True)
    own = form.visit.desk, asked.split, asked.line_up, asked.cap
    running = replace(outcome.start(*own, *tab, besides), deciding=by, live=live)
    if not form.tab:
        jobs.progress(running.works, None)
    elif not any(job.results for job in running.jobs[:-1]):
        first = next((job for job in running.jobs[:-1] if job.cost.instant), running.jobs[0])
        jobs.progress([first], FIRST_WAIT)
    running.look()
    form.data, form.comparison = running.data, running
    _retuned(form, asked.line_up, running.standing)
    return Standing(running.split, running.standing, by)


def _retuned(form: Form, chosen: Sequence[Contender], standing: Sequence[Status]) -> None:
    """On another table or other folds, a tuned contender's search finds other settings."""
    found = [
        replace(job.final.contender, trials=each.trials) if each.trials and job.final else each
        for each, job in zip(chosen, standing, strict=False)
    ]
    if found != list(chosen):
        form.visit.line_up = form.address["with"] = contenders.write(found)


@remembered
def _split(data: Dataset, place: int | None) -> Split:
    return folds.make(data, None if place is None else data.markers[place])


def _words(marker: Marker | None) -> str:
    if not marker:
        return _("Shuffled")
    words = _("By time: {column}") if marker.is_time else _("By group: {column}")
    return words.format(column=marker.name)


def _marker(form: Form) -> int | None:
    """The address's answer, else the visitor's last on this file, however it is now read."""
    data, suspects = form.data, [each.name for each in form.data.markers if each.suspect]
    # An answer about one table must not carry over to another, hence the stamp.
    shuffle, table = f"{data.stamp}shuffle", _table(data)
    ways = {shuffle: None} | {f"{data.stamp}{n}": each for n, each in enumerate(data.markers)}
    if (last := form.visit.splits.get(table)) and form.address.get("split") not in (*ways, "ask"):
        unchanged = not last.column and last.suspects >= set(suspects)
        for code, each in ways.items():
            if each.name == last.column if each else unchanged:
                form.address["split"] = code
    options = {"ask": _("Choose…")} if suspects else {}
    options |= {code: _words(each) for code, each in ways.items()}
    code = wanted if (wanted := form.address.get("split", "")) in options else next(iter(options))
    form.controls.append(Choice("split", _("Split the rows"), options, code, None))
    if code == "ask":
        question = _(
            "Rows that are close in {columns} are likely to be alike, so shuffled folds would "
            "flatter every contender. How should the rows be split?"
        )
        answers = [
            Button(options[code], {"split": code}, primary=True)
            for code, each in ways.items()
            if each and each.suspect
        ]
        raise UndecidedError(
            question.format(columns=", ".join(suspects)),
            [*answers, Button(_("Shuffle anyway"), {"split": shuffle})],
        )
    marker = ways[code]
    if code == wanted:
        form.visit.splits[table] = Answer(marker.name if marker else None, frozenset(suspects))
    return data.markers.index(marker) if marker else None
