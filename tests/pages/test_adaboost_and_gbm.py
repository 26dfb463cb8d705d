import pandas as pd
import pytest

from algorithms.boosting import adaboost, gbm
from lab.data import roles, samples
from lab.data.reading import from_frame
from lab.scenes.adaboost import noise
from lab.scenes.gbm import losses, shrinkage
from lab.widgets.source import Loaded


def table(**columns):
    made = from_frame(pd.DataFrame(columns), "t")
    return Loaded(made, roles.suggest(made))


def words(scene):
    return " ".join(step["caption"] + step["arithmetic"] for step in scene["steps"])


def test_the_opening_round_can_be_checked_by_hand(visit):
    told = words(visit("adaboost")[1])
    assert "e = 1/10 + 1/10 + 1/10 = 3/10" in told
    assert "ln((1 − 3/10) ÷ 3/10) = 0.847" in told
    assert "1/10 × exp(0.847) ÷ 1.4 = 1/6" in told


def test_early_stops_are_explained(visit):
    xor = table(a=[0, 0, 1, 1], b=[0, 1, 0, 1], y=list("nyyn"))
    assert "beats guessing" in words(visit("adaboost", xor)[1])
    assert "misses nothing" in words(visit("adaboost", xor, depth="2")[1])


def test_weight_piles_onto_flipped_rows():
    data = samples.dataset("moons", 120)
    scene = noise.build(data, (0, 1), adaboost.Settings(40), noise.easiest(data, (0, 1)))
    share = scene.panels["pile"].marks[1].y
    assert share[-10:].mean() > 4 * share[0]


def test_squared_error_bends_to_an_outlier_and_absolute_error_does_not():
    data, lifts = samples.dataset("wave", 70), {}
    for loss in ("squared_error", "absolute_error"):
        canvases = [losses.with_outlier(data, 0, loss, place) for place in (None, losses.OUTLIER)]
        settings = gbm.Settings(40, 0.2, loss, max_depth=2)
        without, within = (
            gbm.fit(c.train.X, c.train.y, settings).predict(canvases[1].train.X[-1:])[0]
            for c in canvases
        )
        lifts[loss] = within - without
    assert lifts["squared_error"] > 3 > 1 > lifts["absolute_error"]


def test_a_small_rate_stops_later_and_usually_lower():
    wins = 0
    for seed in range(8):
        data = Loaded(*samples.load("wave", seed=seed)).dataset
        scene = shrinkage.build(
            data, (0,), [gbm.Settings(learning_rate=rate, max_depth=2) for rate in (0.8, 0.05)]
        )
        fast, slow = (scene.panels[name].marks[1].y for name in ("lossA", "lossB"))
        assert fast.argmin() < slow.argmin()
        wins += slow.min() < fast.min()
    assert wins >= 6


def test_the_drill_down_shows_the_gain_of_the_split_that_was_made(visit):
    tips = samples.dataset("tips")
    left = tips.X[:, 0] <= 20.47
    residuals = tips.y - tips.y.mean()
    gain = residuals[left].sum() ** 2 * (1 / left.sum() + 1 / (~left).sum())
    first = visit("gbm", scene="tree")[1]["steps"][0]
    assert "total_bill ≤ 20.47" in first["caption"]
    assert first["arithmetic"].endswith(f"= {gain:.0f}")
    assert "Your pick" in visit("gbm", scene="tree", pick="0,5")[1]["steps"][0]["caption"]


@pytest.mark.parametrize(
    "query",
    [{"scene": "residuals", "columns": c} for c in "12"]
    + [{"scene": "losses", "loss": loss} for loss in gbm.LOSSES],
)
@pytest.mark.parametrize("data", ["tips", "penguins"])
def test_every_mode_on_numbers_and_classes(visit, query, data):
    assert "nan" not in words(visit("gbm", data=data, **query)[1]).split()
