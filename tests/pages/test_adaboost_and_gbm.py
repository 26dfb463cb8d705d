import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingRegressor
from sklearn.tree import DecisionTreeRegressor

from algorithms.boosting import adaboost, gbm
from lab.data import roles, samples
from lab.data.loaded import Loaded
from lab.data.reading import from_frame
from lab.scenes.adaboost.noise import scene as noise
from lab.scenes.adaboost.reweighting import scene as reweighting
from lab.scenes.adaboost.vote import scene as vote
from lab.scenes.adaboost.vote import unnormalised
from lab.scenes.gbm.losses import scene as losses
from lab.scenes.gbm.residuals import overshoot
from lab.scenes.gbm.residuals import scene as residuals
from lab.scenes.gbm.shrinkage import scene as shrinkage
from lab.scenes.gbm.tree import scene as tree
from lab.stage import canvas
from lab.stage.trees.drill import Choices
from lab.text import number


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
        both = [gbm.Settings(learning_rate=rate, max_depth=2) for rate in (0.8, 0.05)]
        scene = shrinkage.build(data, [shrinkage.train(data, (0,), each) for each in both])
        fast, slow = (scene.panels[name].marks[1].y for name in ("lossA", "lossB"))
        assert fast.argmin() < slow.argmin()
        assert scene.quiz.answer == (slow[-1] < fast.min())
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


def answer(scene):
    return scene.quiz.options[scene.quiz.answer]


@pytest.mark.parametrize(
    ("rate", "expected"),
    [(0.5, "Less than one half"), (1.0, "Exactly one half"), (1.5, "More than one half")],
)
def test_only_a_rate_of_one_leaves_the_missed_rows_with_half_the_weight(rate, expected):
    scene = reweighting.build(samples.dataset("ten"), (0, 1), adaboost.Settings(3, rate), None)
    assert answer(scene) == expected


@pytest.mark.parametrize("rounds", [3, 30])
def test_the_vote_quiz_agrees_with_scikit_learn(rounds):
    data = samples.dataset("moons")
    train = canvas.of(data, (0, 1), hold_out=True).train
    model = AdaBoostClassifier(n_estimators=rounds, random_state=0).fit(train.X, train.y)
    wrong = [(guesses != train.y).sum() for guesses in model.staged_predict(train.X)]
    reached = [n for n, count in enumerate(wrong, 1) if 4 * count <= wrong[0]]
    quiz = vote.build(data, (0, 1), adaboost.Settings(rounds)).quiz
    assert quiz.answer == (reached[0] > 10 if reached else 2)
    assert not reached or quiz.because.endswith(f"round {reached[0]}.")


def test_unnormalised_weights_give_up_early_with_a_worse_vote():
    scene = unnormalised.build(samples.dataset("moons"), (0, 1))
    broken, sound = (line.y for line in scene.panels["errors"].marks)
    assert len(broken) < len(sound)
    assert broken[-1] > 3 * sound[-1]
    grown, kept = (line.y for line in scene.panels["totals"].marks)
    assert grown[1] == pytest.approx(2 * (1 - broken[0] / 100))
    assert kept == pytest.approx(1)
    assert answer(scene) == "Less say"
    assert "gives up" in scene.steps[-1].caption


@pytest.mark.parametrize(("rate", "expected"), [(0.1, 1), (0.5, 0)])
def test_the_residuals_quiz_agrees_with_scikit_learn(rate, expected):
    data = samples.dataset("wave", 70)
    model = GradientBoostingRegressor(n_estimators=10, learning_rate=rate, max_depth=2)
    one, *_, end = (
        np.mean((guesses - data.y) ** 2)
        for guesses in model.fit(data.X, data.y).staged_predict(data.X)
    )
    quiz = residuals.build(data, (0,), gbm.Settings(10, rate, max_depth=2), 0).quiz
    assert quiz.answer == expected == (one - end > data.y.var() - one)
    assert number(end) in quiz.because


def test_the_losses_quiz_tells_a_loss_that_bends_from_one_that_does_not():
    data = samples.dataset("wave", 70)
    assert [
        answer(losses.build(data, 0, loss, 0.9, losses.OUTLIER))
        for loss in ("squared_error", "absolute_error")
    ] == ["More than three quarters", "Less than a quarter"]


def test_the_tree_quiz_gives_the_gain_of_a_stump_without_the_best_column():
    data = samples.dataset("flats")
    stumps = [DecisionTreeRegressor(max_depth=1).fit(x[:, None], data.y) for x in data.X.T]
    *_, rival, best = sorted(
        ((stump.predict(x[:, None]) - data.y.mean()) ** 2).sum()
        for stump, x in zip(stumps, data.X.T, strict=True)
    )
    quiz = tree.build(data, gbm.Settings(), Choices()).quiz
    assert f"other column gains {number(rival)}." in quiz.because
    assert quiz.answer == np.digitize(rival / best, [0.5, 0.9])


@pytest.mark.parametrize("sample", ["wave", "moons"])
def test_a_rate_above_two_raises_the_loss_in_every_round(sample):
    scene = overshoot.build(samples.dataset(sample, 70), 0)
    assert (np.diff(scene.panels["loss"].marks[0].y) > 0).all()
    assert not any("shrunk" in step.caption for step in scene.steps)
    assert answer(scene) == "It would stay the same"
