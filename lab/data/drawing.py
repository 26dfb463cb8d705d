"""A table drawn by hand, and its code, which links and saved work hold and so must not change.

`classes~0a0b1rsrs0` is two points. A point is its x and its y in hundredths, two digits each in
base 36, and then its class, if it has one: here (0.10, 0.11) of class B, and (10, 10) of class A.
"""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lab.data import edits
from lab.data.edits import Scale
from lab.data.reading import from_frame
from lab.data.roles import Roles, Task
from lab.data.table import Table
from lab.text import _

MOST, LEAST = 350, 4  # points
CLASSES = ("A", "B", "C", "D")
SIDE = Scale(-2, 0, 1_000)
COLUMNS = {
    "classes": {"x₁": SIDE, "x₂": SIDE, "class": Scale(0, 0, len(CLASSES) - 1)},
    "curve": {"x": SIDE, "y": SIDE},
}
POINT = {"classes": "(..)(..)(.)", "curve": "(..)(..)"}


@dataclass(frozen=True)
class Drawing:
    kind: str
    points: tuple[tuple[int, ...], ...] = ()

    @property
    def scales(self) -> tuple[Scale, ...]:
        return tuple(COLUMNS[self.kind].values())

    @property
    def code(self) -> str:
        digits = (
            np.base_repr(value, 36).lower().zfill(width)
            for point in self.points
            for value, width in zip(point, (2, 2, 1), strict=False)
        )
        return f"{self.kind}~{''.join(digits)}"

    @property
    def values(self) -> np.ndarray:
        """A row for each column."""
        return np.array(self.points, int).reshape(-1, len(self.scales)).T

    @property
    def lack(self) -> str:
        """What it needs before it is a table, if anything."""
        *columns, target = (len(set(each)) for each in self.values)
        if len(self.points) < LEAST:
            return _("Draw at least {count} points.").format(count=LEAST)
        if self.kind == "classes" and target < 2:
            return _("Choose another class, and paint some of that too.")
        return _("Spread the points out, across and up.") if min(*columns, target) < 2 else ""

    def redrawn(self, code: str) -> "Drawing":
        """From the editor, to which every point of a drawing is an added one."""
        added = [
            values for row, values in edits.read(code, self.scales, MOST) if row == edits.ADDED
        ]
        return Drawing(self.kind, tuple(tuple(each or 0 for each in point) for point in added))

    def load(self) -> tuple[Table, Roles]:
        x, y, *classes = self.values
        cells = [x / 100, y / 100, *(np.array(CLASSES)[each] for each in classes)]
        frame = pd.DataFrame(dict(zip(COLUMNS[self.kind], cells, strict=True)))
        target, task = frame.columns[-1], Task.NUMBER
        if classes:
            task = Task.MULTICLASS if frame[target].nunique() > 2 else Task.BINARY
        return from_frame(frame, _("Drawing")), Roles(target, task)


def read(code: str) -> Drawing | None:
    """None if it is damaged: a part of a drawing would pass for the whole."""
    kind, _mark, digits = code.partition("~")
    if kind not in POINT or not re.fullmatch(f"(?:{POINT[kind]}){{0,{MOST}}}", digits):
        return None
    if re.search("[^0-9a-z]", digits):
        return None
    points = (tuple(int(each, 36) for each in point) for point in re.findall(POINT[kind], digits))
    drawing = Drawing(kind, tuple(points))
    ends = [[scale.high] for scale in drawing.scales]
    return drawing if (drawing.values <= ends).all() else None
