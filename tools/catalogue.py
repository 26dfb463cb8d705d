"""Bring each language's catalogue in step with the code: add new messages, drop the unused."""

from pathlib import Path

from babel.messages import extract, pofile
from babel.messages.catalog import Catalog

from lab.text import CATALOGUES, LANGUAGES

ROOT = Path(__file__).parent.parent


def in_the_code() -> Catalog:
    found = Catalog()
    for folder in ("pages", "lab"):
        for file, _line, message, *_rest in extract.extract_from_dir(ROOT / folder):
            found.add(message, locations=[(f"{folder}/{Path(file).as_posix()}", 0)])
    return found


def read(code: str) -> Catalog:
    with (CATALOGUES / f"{code}.po").open("rb") as file:
        return pofile.read_po(file, locale=code)


def write(code: str, catalogue: Catalog) -> None:
    with (CATALOGUES / f"{code}.po").open("wb") as file:
        pofile.write_po(file, catalogue, width=100, ignore_obsolete=True, include_lineno=False)


def main() -> None:
    for code in LANGUAGES.keys() - {"en"}:
        catalogue = read(code)
        catalogue.update(in_the_code(), no_fuzzy_matching=True, update_creation_date=False)
        for message in catalogue:
            message.flags.discard("python-format")  # Babel's guess at any "%", as in "% of rows"
        write(code, catalogue)
        missing = sum(not each.string or not all(each.string) for each in catalogue)
        print(f"{code}: {missing} messages to translate")


if __name__ == "__main__":
    main()
