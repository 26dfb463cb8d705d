"""A stopwatch, and Markdown tables that print as their lines are measured."""

import time
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")


def timed(
    job: Callable[[], Result], clock: Callable[[], float] = time.process_time
) -> tuple[Result, float]:
    began, result = clock(), job()
    return result, clock() - began


def seconds(job: Callable[[], object]) -> float:
    """Of processor time."""
    return timed(job)[1]


def line(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def head(*cells: str, title: str = "") -> None:
    if title:
        print(f"\n{title}\n")
    line(*cells)
    line(*["---"] * len(cells))
