"""Let a long experiment say how far it has got, without knowing who is listening.

A listener that no longer wants the experiment raises an exception, which ends it.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
Listener = Callable[[float], object]

BEAT = 0.1  # seconds between reports

listener: ContextVar[Listener] = ContextVar("listener", default=lambda _share: None)


def counted(items: Sequence[Item]) -> Iterator[Item]:
    for done, item in enumerate(items):
        listener.get()(done / len(items))
        yield item


def paced(hear: Listener) -> Listener:
    """For a listener to whom each report costs a message. A quick run sends none."""
    last = time.monotonic()

    def pass_on(share: float) -> None:
        nonlocal last
        if time.monotonic() - last >= BEAT:
            hear(share)
            last = time.monotonic()

    return pass_on
