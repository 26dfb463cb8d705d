"""Reasons and decisions in the downloads, against the pictures."""

import io

import numpy as np
import pandas as pd
import pytest

from lab.compare import decisions, exports
from lab.compare.decisions import Policy
from lab.data import second
from lab.player import wire
from lab.scenes.compare.asking import Standing
from lab.scenes.compare.diagnose import threshold
from lab.stage.reasons import listing, models, row
from lab.stage.topic import Event
from tests.lab.compare.helpers import run
from tests.scenes import sums
from tests.scenes.reasons.helpers import TARGETS, compared, explained


def read(content):
    return pd.read_csv(io.BytesIO(content), keep_default_na=False, na_values=[""])


@pytest.mark.parametrize("yes", [0, 1])
def test_the_download_decides_as_the_picture_does(yes):
    found, drag = compared("yes/no"), Event("threshold", 0, decisions.nearest(0.3), ())
    policy = decisions.read({**threshold.clicked(Policy(), drag), "yes": str(yes)})
    picture = threshold.build(found.data, Standing(found.split, found.standing), policy)
    held, name = read(exports.out_of_fold(found, policy)), found.data.classes[yes]
    called = held["Decision at 0.3"] == name
    assert called.equals(held[f"{found.recommended.name}: {name}"] >= 0.3)
    caught, alarms = (called & (held["y"] == name)).sum(), (called & (held["y"] != name)).sum()
    real, caption = (held["y"] == name).sum(), picture.steps[picture.opening].caption
    assert f"catches {caught} of {real}. False alarms: {alarms}." in caption
    assert f"Effect 1 on the chance of {name}" in held
    assert not sums.faults(wire.encode(picture))


@pytest.mark.parametrize("kind", TARGETS)
def test_the_download_has_ids_and_the_waterfalls_three_largest_bars(kind):
    found, (data, field) = compared(kind), explained(kind)
    held = read(exports.out_of_fold(found))
    assert held["customer_id"].tolist() == data.table.frame["customer_id"].tolist()
    assert held.filter(like="Decision at").shape[1] == (kind == "yes/no")
    for place in (0, 50):
        output = field[0].answers[place].argmax() if kind == "classes" else 1
        shares = row.fall(data, field[0], row.Row(place, output)).shares
        main = [column for column in np.argsort(-np.abs(shares))[:3] if shares[column]]
        said = held.filter(like="Reason").iloc[place].dropna()
        assert [each.lstrip("'").split(" = ")[0] for each in said] == [
            data.features[column].source for column in main
        ]
        effects = held.filter(like="Effect").iloc[place].dropna()
        np.testing.assert_allclose(effects * (100 if data.classes else 1), shares[main], rtol=1e-6)


def test_reasons_for_new_rows_quote_their_cells_and_stay_text():
    found = run(compared("yes/no").data, "gbm", cap=10)
    file = "customer_id,@size,town,far,noise\n=A1,3,=1+1,1000000000.25,1\n007,,@new,1e9,2\n"
    new = second.read(found.data, file.encode(), "new.csv")
    frame = read(exports.predictions(found, new))
    assert frame["customer_id"].tolist() == ["'=A1", "007"]
    said = [set(own.dropna()) for _n, own in frame.filter(like="Reason").iterrows()]
    assert {"'@size = 3", "town = =1+1"} <= said[0]
    assert "town = @new" in said[1]
    assert said[0] <= {"'@size = 3", "town = =1+1", "far = 1000000000.25", "noise = 1"}


def test_too_many_rows_serve_the_highest_predictions_and_say_so(monkeypatch):
    data, field = explained("number")
    monkeypatch.setattr(listing, "EFFORT", 10)
    monkeypatch.setattr(models, "effort", lambda *_members, crowded: 1)
    said = listing.columns(data, field[0], data.X)[0][1]
    served = np.array(["too many rows" not in each for each in said])
    assert served.sum() == 10
    assert field[0].answers[served].min() >= field[0].answers[~served].max()
