"""Matrices that fill in as they are worked out, lit where a step reads and writes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.arrays import Floats
from lab.stage.reel import Reel
from lab.stage.scene import Sheet, Step
from lab.stage.traces import label
from lab.text import number

DIGITS = 4
EVERY = slice(None)
BLANK = "·"
Cells = Mapping[str, Any]  # an index into each of some matrices


class Board:
    def __init__(self, given: Mapping[str, Floats], wanted: Mapping[str, Floats]) -> None:
        figures = np.vectorize(lambda value: number(value, DIGITS))
        self.reel = Reel()
        self._text = {name: figures(matrix) for name, matrix in {**given, **wanted}.items()}
        self._known = {
            name: np.full(text.shape, name in given) for name, text in self._text.items()
        }

    def say(self, caption: str, arithmetic: str, reads: Cells, writes: Cells) -> None:
        for name, text in self._text.items():
            lit = np.zeros(text.shape, dtype=int)
            for cells, light in ((reads, 1), (writes, 2)):
                if name in cells:
                    lit[cells[name]] = light
            self._known[name] |= lit == 2
            self.reel.set(**{name: np.where(self._known[name], text, BLANK), f"{name}_lit": lit})
        self.reel.say("", caption, arithmetic)

    def sheet(self, name: str, title: str, header: Sequence[str] = ()) -> Sheet:
        cells, lit = getattr(self.reel, name), getattr(self.reel, f"{name}_lit")
        return Sheet(title, header or [""] * self._text[name].shape[1], cells, lit, matrix=True)

    def steps(self) -> list[Step]:
        last = len(self.reel.steps) - 1
        return [replace(step, label=label(n, last)) for n, step in enumerate(self.reel.steps)]
