"""A visit's table and choices, into the saved file and out of it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from lab.compare import contenders, decisions
from lab.compare.contenders import KINDS, Contender
from lab.compare.decisions import EVEN, Policy
from lab.data import recipes, roles
from lab.data.loaded import Loaded, Upload
from lab.data.reading import read_table
from lab.data.roles import Roles
from lab.data.table import Reading, Table, TableError
from lab.deck.slide import MOST, Slide
from lab.keeping import archive
from lab.keeping.archive import Archive
from lab.models.brought import Brought, bring
from lab.models.reading import ModelError
from lab.stage import topic
from lab.text import _
from lab.visit import Answer, Visit

GUESSES = ("encoding", "separator", "sheet", "header", "decimal", "date_order")


@dataclass(frozen=True, repr=False)
class Work:
    table: Loaded | None = None
    split: Answer | None = None
    line_up: str = ""
    tuned: dict[str, str] = field(default_factory=dict)
    deciding: str = ""
    second: Upload | None = None
    model: Brought | None = None
    deck: tuple[Slide, ...] = ()
    policy: Policy = EVEN


def of(visit: Visit, table: Loaded | None) -> Work:
    split = visit.splits.get(table.key) if table else None
    choices = split, visit.line_up, dict(visit.tuned), visit.deciding
    policy = visit.policies.get((table.key, table.roles.target), EVEN) if table else EVEN
    return Work(table, *choices, visit.second, visit.model, visit.deck, policy)


def restore(visit: Visit, work: Work) -> None:
    """What the work does not hold stays as it is."""
    if work.table:
        visit.load(work.table)
    if work.model and work.model is not visit.model:
        visit.open(None)
        visit.open(replace(work.model))  # a served one is everyone's, and must not learn a table
    visit.second, visit.deck = work.second or visit.second, work.deck or visit.deck
    choose(visit, work)


def choose(visit: Visit, work: Work) -> None:
    """Take its choices for Compare, and none of its files."""
    if work.table and work.split:
        visit.splits[work.table.key] = work.split
    if work.table and work.policy != EVEN:
        visit.policies[work.table.key, work.table.roles.target] = work.policy
    visit.line_up, visit.deciding = work.line_up or visit.line_up, work.deciding or visit.deciding
    visit.tuned |= work.tuned


def pack(work: Work) -> Archive:
    files = {}

    def put(
        folder: str, file: Upload | None, decided: Reading | None = None
    ) -> archive.File | None:
        if not file:
            return None
        files[path := archive.path(folder, file.name)] = file.content
        return archive.File(file.name, path, file.asked, decided or Reading())

    table: archive.File | str | None = None
    if own := work.table:
        table = put("table", own.upload, own.table.reading) if own.upload else own.code
    contents = archive.Contents(
        1,
        table,
        _packed_roles(own) if own else None,
        archive.Split(work.split.column, sorted(work.split.suspects)) if work.split else None,
        _packed(contenders.named(work.line_up)),
        _packed(contenders.named(",".join(work.tuned.values()))),
        work.deciding,
        put("second", work.second),
        put("model", work.model.file if work.model else None),
        put("held", work.model.held if work.model else None),
        dict(work.model.chosen) if work.model else {},
        list(work.deck),
        decisions.write(work.policy),
    )
    return Archive(contents, files)


def _packed_roles(own: Loaded) -> archive.Roles:
    now, columns = own.roles, list(map(str, own.table.frame))
    return archive.Roles(
        columns, now.target, now.task, sorted(now.left_out), now.positive, now.guessed
    )


def _packed(line_up: Iterable[Contender]) -> list[archive.Contender]:
    return [archive.Contender(each.kind, each.knobs, each.trials) for each in line_up]


def read(file: Upload) -> Work:
    """Saved work, or else a table with the roles that we suggest. Raises `TableError`."""
    if saved := archive.read(file.content):
        return _unpack(saved)
    table = read_table(file.content, file.name, file.asked)
    if table.frame.shape[1] == 1:
        reason = _("It has only one column, so there is nothing to predict from.")
        raise TableError(reason, sheets=table.sheets)
    return Work(Loaded(table, roles.suggest(table), upload=file))


def _unpack(saved: Archive) -> Work:
    def upload(file: archive.File) -> Upload:
        return Upload(file.name, saved.files[file.path], file.asked)

    own, loaded, names = saved.contents, None, {}
    if isinstance(own.table, str):
        if not (loaded := recipes.read(own.table)):
            raise archive.damaged()
    elif own.table and own.roles:
        file, table = _read_as_before(upload(own.table), own.table.decided)
        names = _names(own.roles.columns, table)
        loaded = Loaded(table, _roles(own.roles, names, table), upload=file)
    elif own.table:
        raise archive.damaged()
    held = upload(own.held) if own.held else None
    return Work(
        loaded,
        _answer(own.split, names) if own.split else None,
        contenders.write(_unpacked(own.line_up)),
        {each.kind: each.code for each in _unpacked(own.tuned)},
        own.deciding,
        upload(own.second) if own.second else None,
        _model(upload(own.model), held, own.matched) if own.model else None,
        _deck(own.deck),
        decisions.read(own.decision),
    )


def _answer(split: archive.Split, names: dict[str, str]) -> Answer:
    column = split.column and names.get(split.column, split.column)
    return Answer(column, frozenset(names.get(each, each) for each in split.suspects))


def _deck(slides: list[Slide]) -> tuple[Slide, ...]:
    if len(slides) > MOST:
        raise archive.damaged()
    if not all(topic.exists(*each.stop) for each in slides):
        message = _("This work holds a scene that this Gradient Lens lacks. Update the app.")
        raise TableError(message)
    return tuple(slides)


def _model(file: Upload, held: Upload | None, matched: dict[str, str]) -> Brought:
    try:
        return replace(bring(file.content, file.name), held=held, chosen=matched)
    except ModelError as error:
        raise TableError(str(error)) from None


def _read_as_before(file: Upload, decided: Reading) -> tuple[Upload, Table]:
    """A later release may guess otherwise. It is then told what was guessed at the time."""
    then = {each: value for each in GUESSES if (value := getattr(decided, each)) is not None}
    try:
        table = read_table(file.content, file.name, file.asked)
        then = {
            each: value for each, value in then.items() if value != getattr(table.reading, each)
        }
        if not then:
            return file, table
    except TableError:
        pass
    file = replace(file, asked=replace(file.asked, **then))
    try:
        return file, read_table(file.content, file.name, file.asked)
    except TableError as error:
        raise TableError(str(error)) from None  # its questions cannot be put to the zip


def _names(then: list[str], table: Table) -> dict[str, str]:
    """Columns with no header are named in the reader's language, so they are found by place."""
    now = list(map(str, table.frame))
    if len(then) == len(now):
        return dict(zip(then, now, strict=True))
    return {name: name for name in then if name in now}


def _roles(then: archive.Roles, names: dict[str, str], table: Table) -> Roles:
    if (target := names.get(then.target)) is None:
        raise archive.damaged()
    column, left_out = table.frame[target], {names[each] for each in then.left_out if each in names}
    if then.positive is not None and not column.eq(then.positive).any():
        raise archive.damaged()
    task = then.task if then.task in roles.tasks(column) else roles.suggest_task(table, target)
    return Roles(target, task, frozenset(left_out - {target}), then.positive, then.guessed)


def _unpacked(line_up: list[archive.Contender]) -> list[Contender]:
    if any(each.learner not in KINDS for each in line_up):
        message = _("This work holds a learner that this Gradient Lens lacks. Update the app.")
        raise TableError(message)
    return [
        contenders.contender(each.learner, each.settings | {"trials": each.trials})
        for each in line_up[: contenders.MOST * 3]
    ]
