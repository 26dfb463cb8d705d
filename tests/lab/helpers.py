"""A table from its columns, another language, and waiting for other threads."""

import time
from contextlib import contextmanager

import pandas as pd

from lab.data.reading import from_frame
from lab.text import language

LONG = 120  # seconds, after which a test has hung


def table(**columns):
    return from_frame(pd.DataFrame(columns), "t")


@contextmanager
def speaking(code):
    token = language.set(code)
    try:
        yield
    finally:
        language.reset(token)


def until(holds):
    deadline = time.monotonic() + LONG
    while not holds():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
