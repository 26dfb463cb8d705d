"""An error's message can quote a visitor's cells, so only its type and its place are logged."""

import logging
import traceback
from typing import Any


def described(error: BaseException) -> str:
    place = "".join(traceback.format_tb(error.__traceback__))
    place += getattr(error, "place", "")  # in a worker
    cause = f"from {described(error.__cause__)}" if error.__cause__ else ""
    return f"{type(error).__name__} at:\n{place}{cause}"


class Record(logging.LogRecord):
    """For the errors that Streamlit logs itself: those of callbacks, fragments and downloads."""

    def __init__(self, *given: Any, **named: Any) -> None:
        super().__init__(*given, **named)
        if self.exc_info and (error := self.exc_info[1]):
            self.exc_info, self.exc_text = None, described(error)
