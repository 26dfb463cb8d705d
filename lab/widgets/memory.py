"""Keep results, so that a rerun computes only what has changed."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from lab.data.dataset import Dataset
from lab.text import language

Result = TypeVar("Result")


class Recent:
    """The results last used. Streamlit's own caches cannot show progress from inside."""

    def __init__(self, size: int) -> None:
        self.size, self.lock = size, threading.Lock()
        self.results: OrderedDict[str, Any] = OrderedDict()

    def get(self, key: str, compute: Callable[[], Result]) -> Result:
        with self.lock:
            if key in self.results:
                self.results.move_to_end(key)
                return self.results[key]
        result = compute()
        with self.lock:
            self.results[key] = result
            while len(self.results) > self.size:
                self.results.popitem(last=False)
        return result


SHARED = Recent(160)


def remember(compute: Callable[..., Result], data: Dataset, *settings: object) -> Result:
    """Results on samples are shared between visitors. Results on uploads stay in the session.

    A setting's `repr` must tell it from any other.
    """
    memory: Recent = st.session_state.setdefault("results", Recent(24)) if data.private else SHARED
    return memory.get(
        repr((compute, data, settings, language.get())), lambda: compute(data, *settings)
    )
