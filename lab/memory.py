"""Keep results, so that a rerun computes only what has changed.

Streamlit's own caches cannot show progress from inside, and are not bounded in bytes.
"""

import threading
from collections.abc import Callable, Hashable
from contextvars import ContextVar
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import cloudpickle
from cachetools import LRUCache

from lab.data.dataset import Dataset
from lab.data.table import Table
from lab.text import language

Result = TypeVar("Result")
Rest = ParamSpec("Rest")


class _Scales(cloudpickle.Pickler):  # type: ignore[misc]
    """Weighs a value by pickling it to nowhere. A table is kept anyway, so it weighs nothing."""

    def __init__(self) -> None:
        self.size = 0
        super().__init__(self, 5, buffer_callback=self.write)

    def write(self, piece: Any) -> None:
        self.size += memoryview(piece).nbytes

    def reducer_override(self, value: object) -> Any:
        return (tuple, ()) if isinstance(value, Table) else super().reducer_override(value)


class Memory:
    def __init__(self, megabytes: int) -> None:
        self.lock, self.most = threading.Lock(), megabytes * 2**20
        self.results = LRUCache[Hashable, tuple[Any, int]](self.most, lambda kept: kept[1])

    def get(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        with self.lock:
            kept = self.results.get(key)
        if kept is None:
            (scales := _Scales()).dump((key, result := compute()))
            kept = result, min(scales.size, self.most // 3)  # or a large one would never be kept
            with self.lock:
                self.results[key] = kept
        return kept[0]


SHARED = Memory(200)
own: ContextVar[Memory | None] = ContextVar("own", default=None)  # the visitor's


def remembered(
    compute: Callable[Concatenate[Dataset, Rest], Result],
) -> Callable[Concatenate[Dataset, Rest], Result]:
    """For a pure function of a table and hashable values.

    Results on samples are shared between visitors. Results on uploads stay with their owner.
    """

    @wraps(compute)
    def recall(data: Dataset, /, *rest: Rest.args, **named: Rest.kwargs) -> Result:
        if not (memory := own.get() if data.private else SHARED):
            return compute(data, *rest, **named)
        key = compute, data.digest, rest, tuple(named.items()), language.get()
        return memory.get(key, lambda: compute(data, *rest, **named))

    return recall
