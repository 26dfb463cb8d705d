from dataclasses import replace

import numpy as np

from lab import memory
from lab.data import samples
from lab.memory import Memory, remembered


def test_the_least_recently_used_goes_when_the_bytes_run_out():
    kept, made = Memory(4), []

    def ask(key):
        return kept.get(key, lambda: made.append(key) or np.zeros(2**17))  # a megabyte

    for key in "abcadab":
        ask(key)
    assert made == list("abcdb")


def test_a_result_on_an_upload_is_never_shared():
    calls, mine = [], replace(samples.dataset("tips"), private=True)
    count = remembered(lambda _data: calls.append(1) or len(calls))
    answers = []
    for visitor in (one := Memory(1), Memory(1), one):
        token = memory.own.set(visitor)
        answers.append(count(mine))
        memory.own.reset(token)
    assert answers == [1, 2, 1]
