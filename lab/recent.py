"""The results last used. Streamlit's own caches cannot show progress from inside."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import Any, TypeVar

Result = TypeVar("Result")


class Recent:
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
