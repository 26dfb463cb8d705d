"""What separates a text file's cells, and the padding around them."""

import io
import re
from collections import Counter
from itertools import islice, pairwise, permutations

import clevercsv
import pandas as pd

from lab.data.table import MARGIN, MAX_ROWS, check_size

SEPARATORS = [",", ";", "\t", "|", " "]
QUOTED = r'("[^"]*")'
WHOLE_LINE = r'"((?:[^"]|"")*+)"'
ALIGNED = r"(^|\t)[-+.\deE?]+( {2,}[-+.\deE?]+| [-+.\deE?]+ [-+.\deE?]*\.\d*)[-+.\deE? ]*(\t|$)"


def tidied(text: str, asked: str | None) -> tuple[str, str]:
    """The text without its padding, and its separator."""
    if declared := re.match(r'"?sep=([,;\t| ])"?.*\n', text):  # Excel's own first line
        text, asked = text[declared.end() - 1 :], asked or declared[1]
    if (padding := _padding(_sample(text))) and padding != asked:
        text = re.sub(rf"(?m)(?<!{padding}){padding}+$", "", text)
    if not asked and _all_in_one_cell(_sample(text)):
        text = re.sub(rf"(?m)^{WHOLE_LINE}$", lambda line: line[1].replace('""', '"'), text)
    separator = asked or _separator(_sample(text))
    if separator == " " and not asked and (cut := _by_position(text)):
        return cut, "\t"
    if separator == " ":
        text = (
            re.sub(rf"{QUOTED}|\t", lambda found: found[1] or " ", text) if "\t" in text else text
        )
        return re.sub(rf"(?m){QUOTED}|^ +|( ) +(?! |$)|(?<! ) +$", r"\1\2", text), separator
    if f'{separator} "' in text[:30_000]:  # a space would hide the opening quotation mark
        text = re.sub(rf"{QUOTED}|(?<! ) +{QUOTED}", r"\1\2", text)
    return text, separator


def _sample(text: str) -> list[str]:
    return list(islice(filter(str.strip, text[:30_000].split("\n")), 60))


def _all_in_one_cell(lines: list[str]) -> bool:
    """A spreadsheet that did not split the lines saves each one whole, in quotes."""
    whole = len(lines) > 1 and all(re.fullmatch(WHOLE_LINE, line) for line in lines)
    return whole and any(all(each in line for line in lines) for each in ",;\t")


def _by_position(text: str) -> str | None:
    """With tabs, if the columns are aligned but blanks or spaces in cells would shift them."""
    lines = _sample(text)
    counts = {len(line.split()) for line in lines[1:]}
    if len(counts) < 2 or "  " not in lines[0] + lines[1] or {'"', "\t"} & set(text[:30_000]):
        return None
    check_size(max(text.count("\n") - MARGIN, 0), min(counts))
    cells = pd.read_fwf(
        io.StringIO(text), header=None, dtype="str", na_filter=False, infer_nrows=MAX_ROWS
    )
    for left, right in pairwise(cells.columns):  # a space inside a long cell is no border
        joined = (cells[left] + " " + cells[right]).str.strip()
        spare = (cells[[left, right]].iloc[0] == "") & (cells[[left, right]].iloc[1:] == "").any()
        both = joined[cells[left].ne("") & cells[right].ne("")].head(len(lines))
        if spare.any() and all(cell in text for cell in both) and not both.str.match(r"\d+ ").any():
            cells = cells.drop(columns=left)
            cells[right] = joined
    fits = cells.shape[1] >= max(min(counts), 2) and cells.iloc[0, -1]  # a title bridges columns
    return cells.to_csv(sep="\t", header=False, index=False, lineterminator="\n") if fits else None


def _padding(lines: list[str]) -> str | None:
    """A spreadsheet that expects another separator pads each line with its own, as it saves."""
    lines = [re.sub(QUOTED, "x", line) for line in lines]
    for true, false in permutations(",;\t", 2):
        if not any(line.endswith(false) for line in lines):
            continue
        bare = [line.rstrip(false) for line in lines]
        count, alike = Counter(line.count(true) for line in bare).most_common(1)[0]
        first = next(n for n, line in enumerate(bare) if line.count(true) == count)
        # Commas may also be decimal marks or punctuation, but hardly in the header.
        inside = bare[first : first + 1] if false == "," else bare
        if (
            count
            and alike >= 0.8 * len(lines)
            and lines[first].endswith(false)
            and not any(false in line for line in inside)
        ):
            return false
    return None


def _separator(lines: list[str]) -> str:
    if (
        sum(bool(re.search(ALIGNED, line.strip())) for line in lines if "\t" in line)
        > len(lines) / 2
    ):
        return " "  # numbers aligned with spaces, and a tab among them
    sample = "\n".join(" ".join(filter(None, line.split(" "))) for line in lines).replace("\\", "")
    # Most files are settled by one separator that cuts every line alike.
    even = [
        each
        for each in SEPARATORS
        if each in sample and len({line.count(each) for line in sample.split("\n")}) == 1
    ]
    if len(even) == 1 and even != [" "] and not set(sample) & {'"', *SEPARATORS[:4]} - {*even}:
        return even[0]
    if ";" in even and "," in sample and not re.search(r'["\t|]|(?<!\d),|,(?!\d)', sample):
        return ";"  # every comma is a decimal mark
    dialect = clevercsv.Detector().detect(sample, delimiters=SEPARATORS, method="consistency")
    return str((dialect and dialect.delimiter) or ",")
