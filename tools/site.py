"""Build the short path for a static host, a page in each language: `make site`."""

import sys
from pathlib import Path

from lab import text
from lab.deck import document, pinning
from lab.visit import Visit
from pages import catalogue


def build(folder: Path) -> None:
    files = {code: "index.html" if code == "en" else f"{code}.html" for code in text.LANGUAGES}
    folder.mkdir(parents=True, exist_ok=True)
    for code, name in files.items():
        before = text.language.set(code)
        others = {file: text.LANGUAGES[other] for other, file in files.items() if other != code}
        page = document.html(pinning.short_path(), Visit(), catalogue.headings(), others)
        text.language.reset(before)
        size = (folder / name).write_bytes(page.encode())
        print(f"{folder / name}: {size / 1e6:.1f} MB")


if __name__ == "__main__":
    build(Path(sys.argv[1] if sys.argv[1:] else "build/site"))
