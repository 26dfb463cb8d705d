"""Tables to compare on, and a comparison run to its end."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lab.compare import folds, outcome
from lab.compare.contenders import Contender
from lab.data import features, roles, samples
from lab.data.reading import from_frame, read_table
from lab.learners import LEARNERS
from tests.shared import TABLES

BOOSTERS = [kind for kind in LEARNERS if Contender(kind).boosts]
TIPS = replace(samples.dataset("tips"), private=True)


def made(**columns):
    table = from_frame(pd.DataFrame(columns), "t")
    return features.from_table(table, roles.suggest(table))


def daily():
    random = np.random.default_rng(0)
    x = random.normal(size=150)
    return made(day=pd.date_range("2025-01-01", periods=150), x=x, y=x + random.normal(0, 0.5, 150))


def shared(name, *kept):
    table = read_table((TABLES / name).read_bytes(), name)
    chosen = roles.suggest(table)
    if kept:
        chosen = replace(chosen, left_out=frozenset(table.frame) - {*kept})
    return features.from_table(table, chosen)


def run(data, *line_up, by=None, cap=40):
    marker = next((each for each in data.markers if each.name == by), None)
    line_up = [Contender(each) if isinstance(each, str) else each for each in line_up]
    return outcome.run(folds.make(data, marker), line_up, cap)
