"""Our learners beside the real libraries, on this table, measured just now."""

from dataclasses import dataclass

import numpy as np

from algorithms.trees.tree import Split
from lab.compare import badges, contenders, verify
from lab.compare.contenders import Contender
from lab.compare.verify import Cause, Check
from lab.data.dataset import Dataset, UnsuitableError
from lab.memory import remembered
from lab.progress import counted
from lab.scenes.compare import asking
from lab.stage import quizzes
from lab.stage.controls import Changes, at, by_place
from lab.stage.form import Form
from lab.stage.marks import ByStep, Line, Points
from lab.stage.scene import Axis, Plot, Quiz, Scene, Sheet, Step
from lab.stage.topic import Event, Script, Topic
from lab.stage.trees.questions import ask
from lab.text import _, number

DOTS = 600


@dataclass(frozen=True)
class Options:
    line_up: tuple[Contender, ...]
    share_bins: bool
    shown: int  # a place in the line-up


def controls(form: Form) -> Options:
    why = _(
        "XGBoost and CatBoost make bins in ways of their own. Those of XGBoost's approx cannot be "
        "shared."
    )
    line_up = asking.line_up(form)
    names = by_place(contenders.names(line_up, bool(form.data.classes)))
    shown = int(form.choice("who", _("Contender"), names))
    return Options(
        line_up, form.switch("bins", _("Give both sides the same bins"), True, why), shown
    )


def clicked(_options: Options, click: Event) -> Changes:
    return at("who", [click.item])


def topic() -> Topic:
    return Topic(
        _("Verify"),
        _("Are these the real algorithms? Train the libraries beside ours, and measure."),
        "tips",
        Script(controls, build, (verify.check,), clicked),
    )


def build(data: Dataset, options: Options) -> Scene:
    line_up = options.line_up
    if not any(map(verify.installed, line_up)):
        raise UnsuitableError(
            _(
                "This check needs the real libraries. Install them beside the app, and restart it: "
                "{command}"
            ).format(command=verify.INSTALL)
        )
    data, names = badges.checked(data), contenders.names(line_up, bool(data.classes))
    checks = [_try(data, each, options.share_bins) for each in counted(line_up)]
    pairs = np.full((2, len(checks), DOTS), np.nan)
    for n, found in enumerate(checks):
        if isinstance(found, Check):
            both = np.array([found.theirs.ravel(), found.ours.ravel()])
            both = both[:, np.linspace(0, both.shape[1] - 1, DOTS).astype(int)]
            pairs[:, n] = (both - both.min()) / (np.ptp(both) or 1)
    marks = [
        Line([0, 1], [0, 1], colour="muted", dashed=True, width=1, key=_("equal")),
        Points(
            *map(ByStep, pairs),
            size=2.6,
            opacity=0.6,
            colour=contenders.colours(line_up),
            tone=ByStep(np.arange(len(checks))),
        ),
    ]
    axes = (
        Axis(title, -0.04, 1.04, ticks={0: _("lowest"), 1: _("highest")})
        for title in (_("the library's"), _("ours"))
    )
    cells = [
        cell
        for name, each, found in zip(names, line_up, checks, strict=True)
        for cell in (name, each.learner.library, *_summary(found))
    ]
    note = _(
        "Both sides train for {rounds} rounds on the same filled and encoded columns, and are "
        "compared on those rows."
    )
    return Scene(
        {
            "table": Sheet(
                "",
                ["", _("Library"), _("Largest difference"), _("Finding")],
                cells,
                ByStep(np.eye(len(checks), dtype=int).repeat(4, axis=1)),
                contenders.colours(line_up),
                roomy=True,
                event="who",
            ),
            "scatter": Plot(_("Predictions, row by row"), next(axes), next(axes), marks),
        },
        [
            _step(name, each, found)
            for name, each, found in zip(names, line_up, checks, strict=True)
        ],
        ["table scatter"],
        widths=(1.3, 1),
        opening=options.shown,
        timeline=False,
        notes=[
            _("Click a row for that contender's picture and finding."),
            note.format(rounds=verify.ROUNDS),
            *contenders.described(line_up, bool(data.classes)),
            *data.notes,
        ],
        quiz=_quiz(names, checks),
    )


def _quiz(names: list[str], checks: list[Check | str]) -> Quiz | None:
    made = {name: each for name, each in zip(names, checks, strict=True) if isinstance(each, Check)}
    if not made:
        return None
    name = max(made, key=lambda each: made[each].largest)
    gaps = np.abs(made[name].ours - made[name].theirs)
    same = int((gaps == 0).sum())
    question = _(
        "No contender is further from its library than {name}. How many of its predictions equal "
        "the library's to the very last digit?"
    )
    because = _(
        "{same:,} of {count:,} are identical; the median gap is {median} and the largest "
        "{largest}. Click {name} to see how near the diagonal they lie."
    )
    facts = {"median": number(np.median(gaps), 2), "largest": number(gaps.max(), 2)}
    return quizzes.how_many(
        question.format(name=name),
        same,
        gaps.size,
        because.format(name=name, same=same, count=gaps.size, **facts),
    )


@remembered
def _try(data: Dataset, contender: Contender, share_bins: bool) -> Check | str:
    if not verify.installed(contender):
        return _("not installed")
    try:
        return verify.check(contender, data, share_bins)
    except Exception:  # each library has errors of its own, and one must not stop the others
        return _("could not be trained on this table")


def _causes() -> dict[Cause, tuple[str, str]]:
    return {
        Cause.TIE: (_("a tie"), _("the two gain the same, so either is right")),
        Cause.BINS: (_("other bins"), _("each side cut the column into bins of its own")),
        Cause.DRAWS: (_("random draws"), _("each side drew its own random rows or columns")),
        Cause.OWN_LABELS: (
            _("own labels"),
            _("with three or more classes, the library's ordered scores see each row's own label"),
        ),
        Cause.UNKNOWN: (_("unexplained"), _("we cannot tell why")),
    }


def _summary(found: Check | str) -> tuple[str, str]:
    if isinstance(found, str):
        return "", found
    parted = (
        _("differs: {cause}").format(cause=_causes()[found.parting.cause][0])
        if found.parting
        else _("differs")
    )
    return number(found.largest, 2), _("matches") if found.matches else parted


def _step(name: str, contender: Contender, found: Check | str) -> Step:
    if isinstance(found, str):
        sums = _("nothing was measured") if verify.installed(contender) else verify.INSTALL
        return Step(
            name, _("{name} was not checked: {reason}.").format(name=name, reason=found), sums
        )
    sums = _("largest difference {gap}, in predictions of size up to {size}").format(
        gap=number(found.largest, 2), size=number(np.abs(found.theirs).max())
    )
    if found.matches:
        return Step(
            name,
            _("Our {name} and the library's agree on every row, to within rounding.").format(
                name=name
            ),
            sums,
        )
    if (parting := found.parting) is None:
        words = (
            _("Our {name} makes the library's splits, but its values differ by more than rounding.")
            if contender.boosts
            else _(
                "Our {name} stops at its tolerance or its cap, a little short of the library's "
                "exact fit."
            )
        )
        return Step(name, words.format(name=name), sums)

    def asked(split: Split | None) -> str:
        if split is None:
            return _("no split")
        if np.isnan(split.gain):
            return f"“{ask(parting.subjects, split)}”"
        return _("“{question}”, gain {gain}").format(
            question=ask(parting.subjects, split), gain=number(split.gain, 6)
        )

    caption = _(
        "The trees first part in round {round}, at a node of {rows:,} rows: {cause}."
    ).format(round=parting.round, rows=parting.rows, cause=_causes()[parting.cause][1])
    return Step(
        name,
        caption,
        _("ours: {ours}; theirs: {theirs}").format(
            ours=asked(parting.ours), theirs=asked(parting.theirs)
        )
        + f"\n{sums}",
    )
