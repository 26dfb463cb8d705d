"""The whole job, from a file to predictions."""

import io

import numpy as np
import pandas as pd
import pytest

from lab.compare.outcome import compare
from lab.data.dataset import UnsuitableError
from tests.lab.compare.helpers import run, shared
from tests.shared import TABLES, needs_shared


@pytest.mark.usefixtures("few_rounds")
def test_classes_come_back_with_their_chances():
    rows = "".join(f"{n % 50},{'ab'[n % 2]},{1 if n % 50 > 20 else -1}\n" for n in range(100))
    found = compare(f"x,kind,won\n{rows}".encode(), "t.csv", "won")
    assert list(found.scores.index) == [
        "Logistic",
        "AdaBoost",
        "GBM",
        "XGBoost",
        "LightGBM",
        "CatBoost",
        "Baseline",
    ]
    assert found.scores.columns[0] == "Log loss"
    answers = found.predict(b"kind,x\na,3\nz,45\n", "new.csv")
    assert list(answers) == ["prediction", "-1", "1"]
    assert answers["prediction"].tolist() == ["-1", "1"]
    assert answers[["-1", "1"]].sum(axis=1).tolist() == pytest.approx([1, 1])


@pytest.mark.usefixtures("few_rounds")
def test_the_final_model_has_seen_every_row_and_any_column_can_group_the_folds():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"shop": np.arange(60) % 6, "x": random.normal(size=60).round(2)})
    frame["y"] = 3 * frame["x"] + random.normal(0, 0.1, 60)
    found = compare(content := frame.to_csv(index=False).encode(), "t.csv", "y", split_by="shop")
    line = np.polyval(np.polyfit(frame["x"], frame["y"], 1), frame["x"])
    assert found.predict(content, "t.csv")["prediction"].tolist() == pytest.approx(line)


def test_what_cannot_be_done_is_refused():
    with pytest.raises(UnsuitableError, match="no column “z”"):
        compare(b"x,y\n1,2\n", "t.csv", "z")
    with pytest.raises(ValueError, match="trials"):
        compare(b"x,y\n1,2\n", "t.csv", "y", trials=-1)


@needs_shared
def test_bike_rentals_by_time_and_the_two_months_after():
    header, *lines = (TABLES / "bike_day.csv").read_bytes().splitlines(keepends=True)
    found = compare(header + b"".join(lines[:-61]), "bike.csv", "cnt", "dteday")
    assert not {"instant", "casual", "registered"} & {each.name for each in found.data.features}
    truth = pd.read_csv(io.BytesIO(late := header + b"".join(lines[-61:])))["cnt"]
    answers = found.predict(late, "late.csv")["prediction"]
    assert abs(answers.mean() / truth.mean() - 1) < 0.15
    assert (answers - truth).pow(2).mean() < (found.data.y.mean() - truth).pow(2).mean()
    assert found.predict(header + lines[-1], "one.csv")["prediction"][0] == answers[60]


@needs_shared
def test_bike_rentals_are_harder_forward_in_time_but_no_harder_than_they_are():
    data = shared("bike_day.csv")
    shuffled, forward = (
        run(data, "gbm", by=by, cap=200).entries[0].loss for by in (None, "dteday")
    )
    assert 1.4 * shuffled < forward < 1_120


@needs_shared
def test_repeated_wines_do_not_flatter_xgboost():
    assert run(shared("winequality-red.csv"), "xgboost").scores.iloc[0]["R²"] < 0.38


@needs_shared
def test_two_columns_of_mushrooms_are_learned():
    data = shared("mushrooms.csv", "odor", "spore_print_color")
    assert run(data, "xgboost", cap=100).entries[0].loss == pytest.approx(0.022, abs=0.002)
