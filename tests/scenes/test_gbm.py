import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.tree import DecisionTreeRegressor

from algorithms.boosting import gbm
from lab.data import samples
from lab.data.loaded import Loaded
from lab.scenes.gbm.losses.run import with_outlier
from lab.scenes.gbm.losses.scene import OUTLIER
from lab.text import number
from tests.scenes.playing import answer, play
from tests.scenes.tables import small


def test_squared_error_bends_to_an_outlier_and_absolute_error_does_not():
    data, lifts = samples.dataset("wave", 70), {}
    for loss in ("squared_error", "absolute_error"):
        canvases = [with_outlier(data, 0, place) for place in (None, OUTLIER)]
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
        scene = play("gbm", "shrinkage", Loaded(*samples.load("wave", seed=seed))).scene
        fast, slow = (scene.panels[name].marks[1].y for name in ("lossA", "lossB"))
        assert fast.argmin() < slow.argmin()
        assert scene.quiz.answer == (slow[-1] < fast.min())
        wins += slow.min() < fast.min()
    assert wins >= 6


def test_the_drill_down_shows_the_gain_of_the_split_that_was_made():
    tips = samples.dataset("tips")
    left = tips.X[:, 0] <= 20.47
    residuals = tips.y - tips.y.mean()
    gain = residuals[left].sum() ** 2 * (1 / left.sum() + 1 / (~left).sum())
    first = play("gbm", "tree").sent["steps"][0]
    assert "total_bill ≤ 20.47" in first["caption"]
    assert first["arithmetic"].endswith(f"= {gain:.0f}")


def test_a_click_moves_the_outlier():
    changes = play("gbm", "losses").click("outlier", shares=(0.25, 0.1))
    assert changes == {"at": "0.25,0.1"}
    fit = play("gbm", "losses", **changes).scene.panels["fit"]
    assert (fit.marks[1].x, fit.marks[1].y) == (fit.x.at(0.25), fit.y.at(0.1))


def test_a_click_brings_back_an_outlier_that_was_switched_off():
    changes = play("gbm", "losses", outlier=0).click("outlier", shares=(0.25, 0.1))
    assert play("gbm", "losses", **{"outlier": 0, **changes}).options.outlier == (0.25, 0.1)


@pytest.mark.parametrize(
    "query",
    [{"scene": "residuals", "columns": c} for c in "12"]
    + [{"scene": "losses", "loss": loss} for loss in gbm.LOSSES],
)
@pytest.mark.parametrize("data", ["tips", "penguins"])
def test_every_mode_on_numbers_and_classes(query, data):
    steps = play("gbm", table=data, **query).sent["steps"]
    assert "nan" not in " ".join(step["caption"] + step["arithmetic"] for step in steps).split()


@pytest.mark.parametrize(("rate", "expected"), [(0.1, 1), (0.5, 0)])
def test_the_residuals_quiz_agrees_with_scikit_learn(rate, expected):
    data = samples.dataset("wave", 70)
    model = GradientBoostingRegressor(n_estimators=10, learning_rate=rate, max_depth=2)
    one, *_, end = (
        np.mean((guesses - data.y) ** 2)
        for guesses in model.fit(data.X, data.y).staged_predict(data.X)
    )
    quiz = play("gbm", "residuals", rate=rate).scene.quiz
    assert quiz.answer == expected == (one - end > data.y.var() - one)
    assert number(end) in quiz.because


def test_the_losses_quiz_tells_a_loss_that_bends_from_one_that_does_not():
    assert [
        answer(play("gbm", "losses", loss=loss).scene)
        for loss in ("squared_error", "absolute_error")
    ] == ["More than three quarters", "Less than a quarter"]


def test_the_tree_quiz_gives_the_gain_of_a_stump_without_the_best_column():
    data = samples.dataset("flats")
    stumps = [DecisionTreeRegressor(max_depth=1).fit(x[:, None], data.y) for x in data.X.T]
    *_, rival, best = sorted(
        ((stump.predict(x[:, None]) - data.y.mean()) ** 2).sum()
        for stump, x in zip(stumps, data.X.T, strict=True)
    )
    quiz = play("gbm", "tree", "flats").scene.quiz
    assert f"other column gains {number(rival)}." in quiz.because
    assert quiz.answer == np.digitize(rival / best, [0.5, 0.9])


@pytest.mark.parametrize("sample", ["wave", "moons"])
def test_a_rate_above_two_raises_the_loss_in_every_round(sample):
    scene = play("gbm", "residuals", sample, broken=True, x=0).scene
    assert (np.diff(scene.panels["loss"].marks[0].y) > 0).all()
    assert not any("shrunk" in step.caption for step in scene.steps)
    assert answer(scene) == "It would stay the same"


@pytest.mark.parametrize(("sizes", "followed"), [([3, 40, 50], "1"), ([30, 40, 50], "0")])
def test_a_rare_class_is_not_the_one_that_is_followed(sizes, followed):
    table = small(x=np.arange(sum(sizes)) % 17, y=np.repeat(list("abc"), sizes))
    offered = {getattr(own, "key", ""): own for own in play("gbm", "tree", table).controls}
    assert offered["tree"].value == followed
