"""From bytes to text, unless they are plainly no table."""

import re

import chardet

from lab.data.table import TableError
from lab.text import _, shorten

UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
# What Excel writes around the world. With every encoding allowed, short files are misjudged more.
WINDOWS = {
    "cp1252": "Windows-1252",
    "cp1250": "Windows-1250",
    "cp1251": "Windows-1251",
    "cp1253": "Windows-1253",
    "cp1254": "Windows-1254",
    "cp1255": "Windows-1255",
    "cp1256": "Windows-1256",
    "cp874": "Windows-874",
    "cp949": "CP949",
    "cp932": "Shift JIS",
    "gb18030": "GB 18030",
    "big5hkscs": "Big5",
}
NAMES = {"utf-8": "UTF-8", "utf-16": "UTF-16"} | WINDOWS
ASCII, SIGNS = bytes(range(128)), "£€°²µ±‘’“”–—…\xa0".encode("cp1252")
NO_FIGURES = bytes.maketrans(ASCII[33:64] + b"\t\r\n", b" " * 34)
WEB_PAGE = (
    r"(?is)\s*(<\?xml[^>]*>\s*)?(?><!--.*?-->\s*)*"
    r"<(!doctype html|(html|head|body|meta|table|div|script)\b[^<>]*>\s*(<|$))"
)


def decode(content: bytes, asked: str | None, before: str | None) -> tuple[str, str]:
    """The text, with plain line ends, and its encoding. `before` is that of a first table."""
    encoding = asked or _likeliest(content, before)
    if encoding is None or content[257:262] == b"ustar":
        raise TableError(_("This is not text that we can read. Save it as CSV in UTF-8."))
    text = content.decode(encoding, errors="replace").removeprefix("\ufeff").replace("\0", "")
    _refuse_documents(text[:5_000])
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text, encoding


def _likeliest(content: bytes, before: str | None) -> str | None:
    """chardet judges by language, so figures would drown a header, and a lone £ would be Polish."""
    letters = b"" if content.isascii() else content.translate(None, ASCII + SIGNS)
    pages = [before] if before in WINDOWS else list(WINDOWS) if letters else ["cp1252"]
    return chardet.detect(
        content.translate(NO_FIGURES) if letters else content,
        max_bytes=len(content) + 1,
        include_encodings=[*UNICODE, *filter(None, pages)],
        compat_names=False,
    )["encoding"]


def _refuse_documents(start: str) -> None:
    if re.match(WEB_PAGE, start):
        raise TableError(
            _(
                "This is a web page, not a table. The link may have led to a sign-in or a preview: "
                "download the file itself."
            )
        )
    if re.match(r"\s*(<\?xml|<svg|\{\\rtf|%!PS|%PDF-|#!/)", start):
        raise TableError(_("This is a document or a program, not a table. Save the table as CSV."))
    if start.startswith("version https://git-lfs"):
        raise TableError(_("This is a Git LFS pointer, not a table. Download the file itself."))


def doubt(text: str, encoding: str) -> tuple[str, ...]:
    """A few letters can fit several encodings, and only a reader can tell."""
    if encoding not in WINDOWS or not (odd := re.search(r"[^\x00-\x7f][^\s,;|\"]*", text)):
        return ()
    before = re.split(r"[^a-zA-Z]", text[max(odd.start() - 12, 0) : odd.start()])[-1]
    note = _(
        "Letters were read as {encoding}. If “{example}” looks wrong, choose another encoding."
    )
    return (note.format(encoding=WINDOWS[encoding], example=shorten(before + odd[0])),)
