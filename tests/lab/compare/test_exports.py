import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from benchmarks import scores as published
from lab.compare import exports, folds
from lab.compare.contenders import Contender
from lab.data import samples
from tests.lab.compare.helpers import SHARED, TIPS, made, run, shared


def awkward():
    random = np.random.default_rng(0)
    x, kind = random.normal(size=150), random.choice(["=1+1", "-a", '"; import os #', None], 150)
    labels = np.where(x + (kind == "-a") + random.normal(0, 0.5, 150) > 0, "@yes", "+no")
    labels[0] = "rare"
    return made(**{"=cmd()": np.where(x > 1.5, np.nan, x), "![x](y) {z}\n": kind, "y": labels})


@pytest.mark.parametrize(
    "data",
    [TIPS, awkward(), *([shared("small/awkward-names.csv")] if SHARED.exists() else [])],
    ids=lambda data: data.name,
)
def test_the_exported_script_repeats_the_comparison(data):
    split, line_up = folds.make(data), [*published.LINE_UP, Contender("adaboost")]
    theirs = published.theirs(data, split, line_up, 40)
    ours = [published.ours(data, split, each, 40) for each in line_up]
    assert len(theirs) == len(line_up)
    assert theirs[0] == pytest.approx(ours[0], rel=0.03)
    assert theirs[1:-1] == pytest.approx(ours[1:-1], rel=0.15)
    assert "cmd" not in exports.script(data, split, line_up, 40)


def test_downloads_keep_row_numbers_and_formulas_stay_text():
    data = replace(awkward(), rows=np.arange(150) + 1_000)
    split, _, entries = run(data, [Contender("gbm")], rounds=5)
    files = (
        exports.out_of_fold(data, split, entries),
        exports.cleaned_table(data, split),
        exports.score_table(data, entries),
    )
    frames = [pd.read_csv(io.BytesIO(file)) for file in files]
    assert frames[0]["Row"].tolist() == data.rows.tolist()
    assert frames[0]["y"].str.lstrip("'").tolist() == [data.classes[int(code)] for code in data.y]
    for frame in frames:
        words = [*frame.columns, *frame.select_dtypes(exclude="number").to_numpy().ravel()]
        assert not [word for word in words if isinstance(word, str) and word[0] in "=+-@"]


def test_the_scripts_least_squares_copes_with_categories_that_a_fold_never_saw():
    data, line = samples.dataset("gapminder"), Contender("least-squares")
    split = folds.make(data, [each.name for each in data.markers].index("country"))
    (theirs,) = published.theirs(data, split, [line], 5)
    assert theirs == pytest.approx(published.ours(data, split, line, 5), rel=0.03)


def test_the_script_ignores_a_column_that_is_constant_in_the_past():
    n = np.arange(90)
    data = made(
        day=pd.date_range("2025-01-01", periods=90),
        level=np.where(n < 70, 0.1, 0.7),
        y=n % 7 + n / 10,
    )
    split, line = folds.make(data, 0), Contender("least-squares")
    assert published.theirs(data, split, [line], 5) == pytest.approx(
        [published.ours(data, split, line, 5)], abs=1e-4
    )
