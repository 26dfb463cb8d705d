"""Words and numbers as the reader sees them."""

import gettext
import io
import math
import re
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from functools import cache, wraps
from pathlib import Path
from typing import ParamSpec, SupportsFloat, TypeVar

from babel.messages import mofile, pofile

Given = ParamSpec("Given")
Words = TypeVar("Words")

LANGUAGES = {"en": "English", "ko": "한국어"}
CATALOGUES = Path(__file__).with_name("locale")
SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
SUBSCRIPT = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")

language = ContextVar("language", default="en")

IRREGULAR = {
    "leaves": "leaf",
    "misses": "miss",
    "classes": "class",
    "entries": "entry",
    "categories": "category",
    "boundaries": "boundary",
}
REGULAR = (
    "addition bin block bucket bundle byte candidate cell column comparison draw feature fold gap "
    "level line node one question round row run seed spin split square step tick tree trial value"
)
SINGULAR = IRREGULAR | {f"{noun}s": noun for noun in REGULAR.split()}
ADJECTIVES = "broken|commonest|distinct|global|heaviest|lost|more|new|scored"
COUNT = re.compile(rf"(\{{(\w+)(?::,)?\}} (?:(?:{ADJECTIVES}) )?)({'|'.join(SINGULAR)})\b(?! out)")

# Only what Markdown could misread, since a screen reader is given a label with its backslashes.
MARKUP = re.compile(
    r"[\\`*\[\]~$@]|[:<&](?! |$)|^[#>+-]|(?<![^\W_])_|_(?![^\W_])|(?<=www)\.", re.IGNORECASE
)


class Counting(str):
    """An English message in which "{count} rows" becomes "1 row". For a verb, use `ngettext`."""

    def format(self, *places: object, **named: object) -> str:
        def agreed(found: re.Match[str]) -> str:
            before, name, noun = found.groups()
            return before + (SINGULAR[noun] if str(named[name]) == "1" else noun)

        return COUNT.sub(agreed, str(self)).format(*places, **named)


@cache
def _translations(code: str) -> gettext.NullTranslations:
    """Compiled in memory, so that no binary catalogue can fall behind its source."""
    if code == "en":
        return gettext.NullTranslations()
    compiled = io.BytesIO()
    with (CATALOGUES / f"{code}.po").open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))


def _(message: str) -> str:
    """Every visible string passes through here as it is shown, never at import."""
    words = _translations(language.get()).gettext(message)
    return Counting(words) if COUNT.search(words) else words


def once_a_language(write: Callable[Given, Words]) -> Callable[Given, Words]:
    """Keeps what is made of the app's own words. Never for a user's, which must be forgotten."""
    kept = cache(lambda _code, *given, **named: write(*given, **named))
    return wraps(write)(lambda *given, **named: kept(language.get(), *given, **named))


def ngettext(one: str, many: str, count: int) -> str:
    return _translations(language.get()).ngettext(one, many, count)


def number(value: SupportsFloat, digits: int = 3) -> str:
    """At least `digits` significant digits, with a true minus sign: −0.0421, 1,536, 2.1×10⁻⁷."""
    x = float(value)
    if not math.isfinite(x):
        return "–" if math.isnan(x) else ("∞" if x > 0 else "−∞")
    mantissa, exponent = f"{x:.{digits - 1}e}".split("e")
    power = int(exponent)
    if -4 <= power < 9:
        text = _trim(f"{x + 0.0:,.{max(digits - 1 - power, 0)}f}")
    else:
        text = f"{_trim(mantissa)}×10{superscript(power)}"
    return text.replace("-", "−")


def _trim(digits: str) -> str:
    return digits.rstrip("0").rstrip(".") if "." in digits else digits


def rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits - 1}e}")


def operand(value: SupportsFloat, digits: int = 3) -> str:
    """A number to stand after an operator, in brackets if it is negative."""
    text = number(value, digits)
    return f"({text})" if text.startswith("−") else text


def vector(values: Iterable[SupportsFloat], digits: int = 3) -> str:
    return "(" + ", ".join(number(value, digits).replace(",", "") for value in values) + ")"


def apart(a: SupportsFloat, b: SupportsFloat) -> tuple[str, str]:
    """Two numbers, with digits enough to show that they differ."""
    digits = next((n for n in range(3, 8) if number(a, n) != number(b, n)), 8)
    return number(a, digits), number(b, digits)


def percent(share: SupportsFloat) -> str:
    return f"{number(100 * float(share))}%"


def superscript(whole: int) -> str:
    return str(whole).translate(SUPERSCRIPT)


def subscript(whole: int) -> str:
    return str(whole).translate(SUBSCRIPT)


def shorten(text: str, length: int = 24) -> str:
    """Given the room, its end stays too, since names often differ only there."""
    if len(text) <= length:
        return text
    tail = length // 4 if length >= 16 else 0
    return f"{text[: length - 1 - tail]}…{text[len(text) - tail :]}"


def literal(text: str) -> str:
    """Markdown that shows as this very text. Widget labels and messages are all Markdown."""
    escaped = MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
    escaped = re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", escaped)  # or it would start a list
    # Streamlit finds links, emoji and icons after it has undone the escapes; a joiner stops it.
    return re.sub(r"(\\[:@]|(?<=www)\\\.)", "\u2060\\1\u2060", escaped, flags=re.IGNORECASE)
