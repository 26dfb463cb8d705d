"""The tables and saved works that were named at start-up, which every visitor may open."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from lab.data import recipes, samples, unpacking
from lab.data.loaded import Loaded, Upload
from lab.data.roles import Roles
from lab.data.table import AmbiguityError, Table, TableError, check_bytes
from lab.deck.slide import Slide
from lab.keeping import work
from lab.keeping.work import Work
from lab.text import language

SERVED: dict[str, "Served"] = {}  # by file name. They are read once, so no address reaches a disk.
DECKS: dict[str, "Served"] = {}  # those with a deck, which need no table


@dataclass(frozen=True, eq=False, repr=False)
class Served:
    file: Upload

    @property
    def work(self) -> Work:
        """Without its deck, which must not oust a visitor's own."""
        return replace(_read(self, language.get()), deck=())

    @property
    def deck(self) -> tuple[Slide, ...]:
        return _read(self, language.get()).deck

    @property
    def loaded(self) -> Loaded:
        assert self.work.table
        return self.work.table

    def load(self) -> tuple[Table, Roles]:
        return self.loaded.table, self.loaded.roles

    def write(self, table: Table, roles: Roles) -> str:
        usual = roles == self.loaded.roles
        return self.file.name if usual else f"{self.file.name}~{recipes.write_roles(table, roles)}"


@cache
def _read(served: Served, _language: str) -> Work:
    found = work.read(served.file)
    if not (found.table or found.deck):
        raise TableError("This saved work holds no table.")
    model = found.model and replace(found.model, served=True)
    return replace(found, table=found.table and replace(found.table, origin=served), model=model)


def read(code: str) -> Loaded | None:
    """From a file's name, with other roles after it if they were changed."""
    if code in SERVED:
        return SERVED[code].loaded
    name, *parts = code.rsplit("~", recipes.ROLES)
    if name not in SERVED or not (roles := recipes.read_roles(SERVED[name].loaded.table, parts)):
        return None
    return replace(SERVED[name].loaded, roles=roles)


def serve(paths: Iterable[str]) -> str:
    """Returns what to tell whoever started the server, or stops with the reason."""
    for path in dict.fromkeys(each.absolute() for each in _files(map(Path, paths))):
        if path.name in (*SERVED, *DECKS, *samples.titles(), "mine"):
            raise SystemExit(f"Cannot serve {path}: another table has that name. Rename the file.")
        try:
            check_bytes(path.stat().st_size)
            table = (own := Served(Upload(path.name, path.read_bytes()))).work.table
        except OSError as error:
            raise SystemExit(f"Cannot serve {path}: {error.strerror}.") from None
        except TableError as error:
            advice = " Answer that on the data page, save your work, and serve the saved file."
            advice *= isinstance(error, AmbiguityError)
            raise SystemExit(f"Cannot serve {path}: {error}{advice}") from None
        if table:
            SERVED[path.name] = own
        if own.deck:
            DECKS[path.name] = own
    heading = "Every visitor can see and download these files, with all that they hold:"
    decks = [f"  {name}: a deck, on the Deck page" for name in DECKS]
    lines = [*map(_described, SERVED.values()), *decks]
    return "\n".join([heading, *lines]) if lines else ""


def _files(paths: Iterable[Path]) -> Iterator[Path]:
    """A folder gives the tables that lie directly in it, without hidden files and Excel's locks."""
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        found = [
            each
            for each in sorted(path.iterdir())
            if each.is_file()
            and re.fullmatch(rf"{unpacking.TABLES}|.*\.(gz|zip)", each.name)
            and not re.fullmatch(rf"{unpacking.ASIDES}|~\$.*", each.name)
        ]
        if not found:
            raise SystemExit(f"Cannot serve {path}: the folder holds no table and no saved work.")
        yield from found


def _described(own: Served) -> str:
    table, roles = own.load()
    rows, columns = table.frame.shape
    guess = " (a guess: to choose, serve saved work)" * roles.guessed
    return (
        f"  {own.file.name}: {rows:,} rows, {columns:,} columns, predicting {roles.target!r}{guess}"
    )
