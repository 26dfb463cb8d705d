"""Rows among the data that are no data: descriptions, repeated headers, totals and notes."""

import re

import numpy as np
import pandas as pd

from lab.data.look import HEAD, Look
from lab.data.table import TableError
from lab.text import _, ngettext

TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt|합계|총계):?", re.IGNORECASE)
SUBTOTAL = r"(?i)(.* )?(sub-?)?total( .*)?|.*(소계|합계)"
MOST_DESCRIPTIONS, MOST_TITLES, MOST_BREAKS = 10, 6, 20


def without(
    below: pd.DataFrame, above: pd.DataFrame, has_header: bool
) -> tuple[pd.DataFrame, list[str]]:
    """The rows of data, and notes on the others. `above` holds the titles and the header."""
    head = Look(below.head(HEAD))
    figures, described = head.figure_columns(), _descriptions(head) if has_header else 0
    body, notes = below.iloc[described:], []
    if has_header:
        top = [*above.tail(MOST_TITLES).to_numpy(), *head.text[:described]]
        body = _without_repeats(body, set(map(tuple, top)), above.iloc[-1].tolist())
    if (other := _another_table(body, figures)) is not None:
        note = _("Left out everything from line {line} on, where another table begins.")
        notes.append(note.format(line=body.index[other] + 1))
        below, body = below[below.index < body.index[other]], body.iloc[:other]
    body = _without_subtotals(body.iloc[: len(body) - _footers(body.tail(HEAD), figures)], figures)
    count = len(below) - len(body)
    left_out = ngettext(
        "Left out {count} row that is not data (units, a total or a note).",
        "Left out {count} rows that are not data (units, totals or notes).",
        count,
    )
    return body, [left_out.format(count=count)] * bool(count) + notes


def _descriptions(head: Look) -> int:
    """How many rows under the header give units, questions or types."""
    figures = head.figure_columns()
    for row in range(min(MOST_DESCRIPTIONS, len(head.text))):
        if head.figure[row, figures].any():
            return row
        if set(head.text[row]) <= {"", "-"} or all(
            re.fullmatch(r"[-=_: ]+", cell) for cell in head.text[row]
        ):
            continue
        later = head.text[row + MOST_DESCRIPTIONS // 2 :]
        steady = ~figures & np.array([3 * len(set(each)) <= len(each) > 0 for each in later.T])
        recurs = (later == head.text[row]).any(axis=0) & head.filled[row]
        words, new = head.word[row, figures].sum(), (steady & head.word[row]).sum()
        unlike = (words and figures.sum() + new > 1) or new > 2
        if recurs[steady].any() or not unlike:
            return row
    return 0


def _without_repeats(
    body: pd.DataFrame, top: set[tuple[str, ...]], header: list[str]
) -> pd.DataFrame:
    """Where files were joined, or pages printed, the header comes again with its titles."""
    place = max(range(len(header)), key=lambda n: bool(header[n]))
    name = header[place]
    swapped = body[body.iloc[:, place - 1].isin(header) & body.iloc[:, place].isin(header)]
    for line, again in swapped.head(HEAD).iterrows() if len(set(header)) > 2 else ():
        if again.tolist() != header and sorted(again) == sorted(header):
            message = _(
                "On line {line} the names come again in another order. Save the parts alike."
            )
            raise TableError(message.format(line=int(str(line)) + 1))
    suspects = body[
        body.iloc[:, place].isin([name, name.lower(), name.upper(), name.title(), f"\ufeff{name}"])
    ]
    if suspects.empty:
        return body
    same = (
        suspects.apply(lambda column: column.str.lower().str.lstrip("\ufeff"))
        == [each.lower() for each in header]
    ).all(axis=1)
    rows = body.index.get_indexer(suspects.index[same]).tolist()
    dropped = set(rows)
    for row in rows:
        for step in (-1, 1):
            for near in range(row + step, min(max(row + step * MOST_TITLES, -1), len(body)), step):
                cells = body.iloc[near].tolist()
                if not (tuple(cells) in top or (step < 0 and _is_title(cells))):
                    break
                dropped.add(near)
    return body.drop(body.index[sorted(dropped)])


def _without_subtotals(body: pd.DataFrame, figures: np.ndarray) -> pd.DataFrame:
    """A row such as "North Total", if it does add up the rows since the last."""
    for place in map(int, np.flatnonzero(~figures[:2])) if figures.any() else ():
        if not body.iloc[:HEAD, place].str.fullmatch(SUBTOTAL).any():
            continue
        marked = body.iloc[:, place].str.fullmatch(SUBTOTAL)
        values = body.loc[:, figures].apply(
            lambda own: pd.to_numeric(own.str.replace(r"[^\d.-]", "", regex=True), errors="coerce")
        )
        group = marked.shift(fill_value=False).cumsum()
        sums = values.mask(marked, 0, axis=0).groupby(group).transform("sum")
        adds_up = np.isclose(values, sums, rtol=1e-3) & marked.to_numpy()[:, None]
        # In a column of flags or small counts, a row here and there adds up by chance.
        summed = 2 * (adds_up & (sums.to_numpy() != 0)).sum(axis=0) >= marked.sum()
        body = body[~adds_up[:, summed].any(axis=1)]
    return body


def _is_title(cells: list[str]) -> bool:
    said = [cell for cell in cells if cell]
    return bool(
        TOTAL.fullmatch(said[0]) or (len(said) == 1 < len(cells) and re.search(r"[^\W\d]", said[0]))
    )


def _another_table(body: pd.DataFrame, figures: np.ndarray) -> int | None:
    """Where, after a blank line, other names stand over the columns of numbers."""
    breaks = np.flatnonzero(np.diff(body.index) > 1) + 1
    for start in breaks if len(breaks) <= MOST_BREAKS else ():
        near = Look(body.iloc[start : start + MOST_TITLES])
        for row, cells in enumerate(near.text[:-1]):
            if near.figure[row, figures].any():
                break
            if len(set(cells[figures & near.word[row]])) > 1 and near.figure[row + 1].any():
                return int(start)
    return None


def _footers(tail: pd.DataFrame, figures: np.ndarray) -> int:
    """How many of the last rows are totals, or lone remarks."""
    if tail.shape[1] == 1 or len(tail) < 2:
        return 0
    look = Look(tail)
    for count, row in enumerate(range(len(tail) - 1, 0, -1)):
        label = look.text[row, place := int(look.filled[row].argmax())]
        alone, set_apart = look.filled[row].sum() == 1, tail.index[row] - tail.index[row - 1] > 1
        remark = figures[place] or set_apart or re.search(r"^[#*`(]|:|(\S+ ){4}", label)
        new = look.word[row, place] and label not in look.text[:row, place]
        if not (new and (TOTAL.fullmatch(label) or (alone and remark))):
            return count
    return len(tail) - 1
