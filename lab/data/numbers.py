"""Read numbers as people write them: 1,234.5 or 1.234,5, with currency, percent or a true minus."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

PLAIN = r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?"
SHAPES = {
    ".": rf"{PLAIN}|[+-]?[1-9]\d{{0,2}}(,\d\d)*(,\d{{3}})+(\.\d*)?|(?i:[+-]?inf(inity)?)",
    ",": r"[+-]?(\d+,?\d*|,\d+)([eE][+-]?\d+)?|[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?|(?i:[+-]?inf)",
}
CURRENCY = r"R\$|US\$|USD|EUR|GBP|KRW|CHF|\p{Sc}|원$"
EXACT = 2**53  # from here on, floats skip some whole numbers


def spelt(value: object) -> str:
    """A typed cell as text. A true number must not read like 1.234, which could be thousands."""
    if not isinstance(value, float):
        return str(value)
    text = str(value).removesuffix(".0")
    return f"{text}0" if text[-4:-3] == "." and "e" not in text else text


def plain(cells: pd.Series) -> pd.Series | None:
    """The quick way, for a column of nothing but blanks and numbers as a program writes them."""
    text = pa.array(cells)
    try:
        for part in (text[:50], text):  # a cast that fails has still read every cell
            if pc.min(pc.binary_length(part)).as_py() == 0:
                part = pc.if_else(pc.equal(part, ""), None, part)
            values = pc.cast(part, pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None
    shown = any(
        re.fullmatch(SHAPES["."], cell) and not re.fullmatch(SHAPES[","], cell)
        for cell in text[:50].drop_null().to_pylist()
    )
    unsure = not shown and pc.any(pc.match_substring(text, ".")).as_py()  # 1.234
    return None if unsure or np.isinf(values).any() else pd.Series(values, cells.index, copy=False)


def bare(cells: pd.Series) -> pd.Series:
    """Digits, marks and a sign, without what was written around them."""
    if cells.str.isascii().all() and cells.str.fullmatch(PLAIN).all():
        return cells
    return (
        cells.str.normalize("NFKC")
        .str.replace(r" ?%$", "", regex=True)
        .str.replace(r"^[−–-] ?", "-", regex=True)
        .str.replace(r"^\( ?(.+?) ?\)$", r"-\1", regex=True)
        .str.replace(r"[ '’](\d{3})\b", r"\1", regex=True)
        .str.strip()
    )


def fits(digits: pd.Series) -> dict[str, pd.Series]:
    """For each decimal mark, which cells are numbers if it is the one in use."""
    return {mark: digits.str.fullmatch(shape) for mark, shape in SHAPES.items()}


def parse(cells: pd.Series, digits: pd.Series, decimal: str) -> pd.Series:
    """Floats, with NaN for whatever is not a finite number."""
    thousands = "," if decimal == "." else "."
    valid = digits.where(digits.str.fullmatch(SHAPES[decimal]) & digits.str.isascii())
    written = valid.str.replace(thousands, "", regex=False).str.replace(",", ".", regex=False)
    values = written.astype("float64[pyarrow]").astype("float64")
    return values.mask(cells.str.endswith("%"), values / 100).where(np.isfinite(values))
