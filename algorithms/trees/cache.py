"""A simulation of a processor's cache, for the scattered reads of a split search."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class Machine:
    lines: int = 4  # that the cache can hold
    rows_a_line: int = 4  # memory is fetched a line at a time
    latency: int = 10  # ticks for a fetch; adding a row's g and h takes one


class Read(NamedTuple):
    row: int
    hit: bool
    cached: tuple[int, ...]  # the lines held afterwards
    waited: int
    done: int  # the tick at which the row has been added


def simulate(rows: Sequence[int], machine: Machine, buffer: int = 1) -> list[Read]:
    """Ask for `buffer` rows at once, then add them up. The line unused for longest is dropped.

    Fetches that were asked for together overlap, so a buffer hides waiting but removes no miss.
    """
    arrivals: dict[int, int] = {}
    reads, clock, asked = [], 0, 0
    for place, row in enumerate(rows):
        asked = clock if place % buffer == 0 else asked + 1
        line = row // machine.rows_a_line
        hit = line in arrivals
        arrivals[line] = arrivals.pop(line) if hit else asked + machine.latency
        if len(arrivals) > machine.lines:
            del arrivals[next(iter(arrivals))]
        waited = max(arrivals[line] - clock, 0)
        clock += waited + 1
        reads.append(Read(row, hit, tuple(arrivals), waited, clock))
    return reads
