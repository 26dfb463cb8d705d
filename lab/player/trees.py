"""A tree and its candidates, as JSON for the browser."""

from typing import Any

import numpy as np

from lab.player.channels import Json, channel
from lab.stage.trees.panels import Branches, Page, Ranking
from lab.text import _

BY_NODE = "left", "questions", "idle", "details", "sizes", "cover", "tones"
IF_ANY = "spreads", "defaults", "goto"


def branches(panel: Branches, only: int | None) -> Json:
    own = {name: getattr(panel, name) for name in (*BY_NODE, *IF_ANY, "focus")}
    own |= {"asksFrom": panel.asks_from, "asksUntil": panel.asks_until}
    return {name: None if each is None else channel(each, only) for name, each in own.items()} | {
        "kind": "tree",
        "hover": [[name, channel(each, only)] for name, each in panel.hover.items()],
        **{name: getattr(panel, name) for name in ("waiting", "path", "event", "levels", "height")},
    }


def ranking(panel: Ranking, only: int | None) -> Json:
    """All the pages' columns lie end to end, and so do all the columns' candidates."""
    columns = [column for page in panel.pages for column in page.columns]
    candidates = [each for column in columns for each in column.candidates]
    ends = np.cumsum([0, *(len(column.candidates) for column in columns)])
    firsts = np.cumsum([0, *(len(page.columns) for page in panel.pages)]).tolist()

    def lists(items: list[Any], **kinds: type) -> Json:
        return {
            name: channel(np.array([getattr(item, name) for item in items], dtype=kind), None)
            for name, kind in kinds.items()
        }

    return {
        "kind": "ranking",
        "page": channel(panel.page, only),
        "pages": [
            _page(page, first, int(ends[first]))
            for page, first in zip(panel.pages, firsts, strict=False)
        ],
        "columns": lists(columns, name=str, low=float, high=float, dated=bool, bars=int)
        | {"end": channel(ends[1:], None)},
        "candidates": lists(candidates, feature=int, slot=int, gain=float, place=float, words=str),
        "measure": panel.measure,
        "byName": _("{measure} of each question about {column}").format(
            measure=panel.measure, column="{column}"
        ),
        "byThreshold": _("{measure} by threshold on {column}; bars count rows").format(
            measure=panel.measure, column="{column}"
        ),
        "event": panel.event,
        "fromZero": panel.from_zero,
    }


def _page(page: Page, first: int, start: int) -> Json:
    places = [each[:2] for column in page.columns for each in column.candidates]
    return {
        "first": first,
        "last": first + len(page.columns),
        "code": page.code,
        "says": page.says,
        "action": page.action and page.action._asdict(),
        "rings": [
            {"item": start + places.index(ring[:2]), "label": ring.label, "colour": ring.colour}
            for ring in page.rings
            if ring[:2] in places
        ],
    }
