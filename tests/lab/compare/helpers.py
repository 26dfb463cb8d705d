"""Tables to compare on, and a comparison run to its end."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from lab.compare import folds, jobs, scores
from lab.compare.contenders import BASELINE
from lab.data import features, roles, samples
from lab.data.reading import from_frame, read_table

SHARED = Path(__file__).parents[4] / "shared" / "tables"
TIPS = replace(samples.dataset("tips"), private=True)


def made(**columns):
    table = from_frame(pd.DataFrame(columns), "t")
    return features.from_table(table, roles.suggest(table))


def shared(name):
    table = read_table((SHARED / name).read_bytes(), name)
    return features.from_table(table, roles.suggest(table))


def run(data, line_up, marker=None, rounds=40):
    split = folds.make(data, marker)
    asked = jobs.Desk().ask([*line_up, BASELINE], data, split, marker, rounds)
    jobs.progress(asked, patience=600)
    return split, asked, scores.entries(data, split, asked)
