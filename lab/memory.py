"""Keep results, so that a rerun computes only what has changed.

Streamlit's own caches cannot show progress from inside, and are not bounded in bytes.
"""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import cloudpickle
from cachetools import LRUCache

from lab import progress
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


@dataclass
class _Run:
    """A result in the making."""

    end: Future[Any] = field(default_factory=Future)
    share: float = 0
    waiting: int = 0  # those who asked for it after its maker


class Memory:
    def __init__(self, megabytes: int) -> None:
        self.lock, self.most = threading.Lock(), megabytes * 2**20
        self.results = LRUCache[Hashable, tuple[Any, int]](self.most, lambda kept: kept[1])
        self.runs: dict[Hashable, _Run] = {}

    def get(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """Whoever asks first computes, and the others wait for that result or error."""
        while True:
            with self.lock:
                if kept := self.results.get(key):
                    return kept[0]
                if not (run := self.runs.get(key)):
                    run = self.runs[key] = _Run()
                    break
                run.waiting += 1
            try:
                while not wait([run.end], progress.BEAT).done:
                    progress.listener.get()(run.share)
            finally:
                with self.lock:
                    run.waiting -= 1
            if made := run.end.result():  # or else it was dropped just as we came
                return made[0]
        return self._make(key, compute, run)

    def _make(self, key: Hashable, compute: Callable[[], Result], run: _Run) -> Result:
        maker, left = progress.listener.get(), list[BaseException]()

        def hear(share: float) -> None:
            """A maker who has left goes on for as long as anyone is waiting."""
            run.share = share
            try:
                if not left:
                    maker(share)
            except BaseException as leaving:
                left.append(leaving)
            if left and not run.waiting:
                raise left[0]

        token, kept, error = progress.listener.set(hear), None, None
        try:
            (scales := _Scales()).dump((key, result := compute()))
            kept = result, min(scales.size, self.most // 3)  # or a large one would never be kept
        except Exception as raised:
            error = None if raised in left else raised
            raise
        finally:
            progress.listener.reset(token)
            with self.lock:
                del self.runs[key]
                if kept:
                    self.results[key] = kept
            if error:
                run.end.set_exception(error)
            else:
                run.end.set_result(kept)
        if left:
            raise left[0]
        return result


SHARED = Memory(200)
own: ContextVar[Memory | None] = ContextVar("own", default=None)  # the visitor's


def remembered(
    compute: Callable[Concatenate[Dataset, Rest], Result],
) -> Callable[Concatenate[Dataset, Rest], Result]:
    """For a pure function of a table and hashable values.

    Results on samples and served files are shared. Results on uploads stay with their owner.
    """
    name = object()  # keys are weighed, and a function would bring its globals to the scales

    @wraps(compute)
    def recall(data: Dataset, /, *rest: Rest.args, **named: Rest.kwargs) -> Result:
        if not (memory := own.get() if data.private else SHARED):
            return compute(data, *rest, **named)
        key = name, data.digest, rest, tuple(named.items()), language.get()
        return memory.get(key, lambda: compute(data, *rest, **named))

    return recall
