"""Let a long experiment say how far it has got, without knowing who is listening."""

from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")

listener: ContextVar[Callable[[float], object]] = ContextVar(
    "listener", default=lambda _share: None
)


def counted(items: Sequence[Item]) -> Iterator[Item]:
    for done, item in enumerate(items):
        listener.get()(done / len(items))
        yield item
