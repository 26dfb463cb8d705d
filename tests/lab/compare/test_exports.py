import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest

from benchmarks.scores import theirs
from lab.compare import exports, jobs
from lab.compare.contenders import contender
from lab.compare.outcome import Outcome
from lab.compare.script import compare as script
from lab.data import samples, second
from lab.learners import LEARNERS
from tests.lab.compare.helpers import TIPS, made, run

# As shares of the score. Exact fits and descent to its tolerance agree closely. Trees on a few
# hundred rows often have two splits that tie, and each library takes another.
TOLERANCE = {
    "least-squares": 1e-3,
    "batch": 1e-2,
    "mini-batch": 1e-2,
    "sgd": 1e-2,
    "baseline": 1e-5,
}
TIES = 0.03
# Nothing evens out a deep tree's ties or a forest's draws, so these two go without.
SHALLOW = {"max_depth": 2, "min_samples_leaf": 15}
STEADY = {"tree": SHALLOW, "forest": SHALLOW | {"bootstrap": False, "max_features": "all"}}


def awkward():
    random = np.random.default_rng(0)
    x, kind = random.normal(size=150), random.choice(["=1+1", "-a", '"; import os #', None], 150)
    labels = np.where(x + (kind == "-a") + random.normal(0, 0.5, 150) > 0, "@yes", "+no")
    labels[0] = "rare"
    return made(**{"=cmd()": np.where(x > 1.5, np.nan, x), "![x](y) {z}\n": kind, "y": labels})


def read(file):
    return pd.read_csv(io.BytesIO(file), dtype=str, keep_default_na=False)


@pytest.mark.parametrize(
    "data", [TIPS, samples.dataset("penguins"), awkward()], ids=lambda data: data.name
)
def test_the_script_repeats_every_contenders_score_with_no_warning(data):
    found = run(data, *(contender(kind, STEADY.get(kind)) for kind in LEARNERS))
    printed = theirs(found)
    assert len(printed) == len(LEARNERS) + 1
    for job, entry in zip(found.jobs, found.entries, strict=True):
        tolerance = TOLERANCE.get(job.contender.kind, TIES)
        assert printed[entry.name] == pytest.approx(entry.loss, rel=tolerance), entry.name


def test_the_script_keeps_changed_settings_and_copes_with_groups():
    line_up = [
        contender("least-squares", {"l2": 0.5}),
        contender("xgboost", {"max_depth": 2, "reg_lambda": 300, "tree_method": "exact"}),
        contender("lightgbm", {"num_leaves": 3}),
    ]
    found = run(samples.dataset("gapminder"), *line_up, contender("mean"), by="country", cap=20)
    assert theirs(found) == pytest.approx(found.scores["RMSE"].to_dict(), rel=1e-3)


def test_the_script_ignores_a_column_that_is_constant_in_the_past():
    n = np.arange(90)
    days = pd.date_range("2025-01-01", periods=90)
    data = made(day=days, level=np.where(n < 70, 0.1, 0.7), y=n % 7 + n / 10)
    found = run(data, "least-squares", by="day")
    assert theirs(found)["Least squares"] == pytest.approx(found.entries[0].loss, abs=1e-4)


def test_formulas_stay_text_and_no_word_of_the_users_is_code():
    found = run(data := awkward(), "gbm", cap=5)
    files = [
        make(found) for make in (exports.out_of_fold, exports.cleaned_table, exports.score_table)
    ]
    frames = list(map(read, files))
    assert frames[0]["y"].str.lstrip("'").tolist() == [data.classes[int(code)] for code in data.y]
    for frame in frames:
        words = pd.Series([*frame.columns, *frame.to_numpy().ravel()])
        assert not words[pd.to_numeric(words, errors="coerce").isna()].str.match("[=+@-]").any()
    archive = zipfile.ZipFile(io.BytesIO(exports.bundle(found)))
    assert archive.read("compare.py") == exports.SCRIPT.read_bytes()


def test_both_predictions_carry_the_id_and_minus_one_is_a_number():
    n = np.arange(60)
    ids = [f"{k:04}" for k in n * 7 % 60]
    found = run(
        made(customer_id=ids, x=n % 20, y=np.where(n == 5, np.nan, np.where(n % 20 > 9, 1, -1))),
        "gbm",
    )
    held = read(exports.out_of_fold(found))
    assert held["customer_id"].tolist() == ids[:5] + ids[6:]
    assert held["Row"].tolist() == [str(k + 1) for k in n if k != 5]
    assert set(held["y"]) == set(held["GBM"]) == {"-1", "1"}
    new = second.read(found.data, b"x,customer_id\n2,0071\n18,aB9\n3,Ab9\n", "new.csv")
    assert read(exports.predictions(found, new))[["customer_id", "GBM"]].to_numpy().tolist() == [
        ["0071", "-1"],
        ["aB9", "1"],
        ["Ab9", "-1"],
    ]


def test_a_download_made_before_the_end_says_so():
    done = run(TIPS, "least-squares")
    early = Outcome(done.split, [jobs.Job(contender("gbm"), done.split, 5), *done.jobs])
    new = second.read(TIPS, TIPS.table.frame.head(2).to_csv(index=False).encode(), "new.csv")
    for file in (
        exports.score_table(early),
        exports.out_of_fold(early),
        exports.predictions(early, new),
    ):
        assert b"GBM (not finished)" in file
    archive = zipfile.ZipFile(io.BytesIO(exports.bundle(early)))
    assert json.loads(archive.read("comparison.json"))["unfinished"] == ["GBM"]


@pytest.mark.parametrize("labels", [(2, 10), ("+no", "@yes")])
def test_the_script_numbers_the_classes_as_the_app_does(labels, tmp_path):
    """Or `scale_pos_weight` would favour the other class."""
    n = np.arange(30)
    found = run(made(x=n % 7, y=np.where(n % 3, *labels)), "least-squares")
    zipfile.ZipFile(io.BytesIO(exports.bundle(found))).extractall(tmp_path)
    plan = json.loads((tmp_path / "comparison.json").read_text("utf-8"))
    assert script.read_folds(tmp_path, plan)[0].y.tolist() == found.data.y.tolist()
