"""What the scenes for beginners claim, against scikit-learn and sums by hand."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from algorithms import forest
from algorithms.boosting import gbm
from algorithms.trees import best_first
from lab.compare import contenders
from lab.data import samples
from lab.scenes.trees import judging
from lab.scenes.trees.forest import scene as many_trees
from lab.scenes.trees.grow.hand import BETTER, LEVEL, UPRIGHT, Click
from lab.scenes.xgboost.curvature import leaf
from lab.stage.marks import Line
from lab.text import number
from tests.scenes.playing import answer, check, play
from tests.scenes.tables import USABLE, small

FOUR = small(x=[1.0, 2, 3, 4], y=[1, 2, 6, 7.5])


def parts(played):
    return judging.canvas(played.form.data, played.options.columns).parts


def lines(panel):
    return [mark for mark in panel.marks if isinstance(mark, Line)]


def test_the_best_curve_is_unpenalised_logistic_regression():
    played = play("linear-regression", "classes", "moons")
    x, y = played.form.data.X[:, [played.options.column]], played.form.data.y
    oracle = LogisticRegression(C=np.inf, tol=1e-10).fit(x, y)
    (curve,) = lines(played.scene.panels["chance"])
    assert curve.y.values[-1] == pytest.approx(oracle.predict_proba(curve.x[:, None])[:, 1], 1e-4)
    least = number(log_loss(y, oracle.predict_proba(x)))
    assert f"no such curve has a mean log loss below {least}" in played.scene.steps[-1].caption


def test_even_chances_cost_ln_2_and_parted_classes_have_no_best_curve():
    table = small(x=np.arange(10.0), y=list("nnnnnyyyyy"))
    steps = play("linear-regression", "classes", table, curve="0.5,0.5").scene.steps
    assert steps[3].arithmetic == "−ln(0.5) = 0.693"
    assert "a steeper curve always does better" in steps[-1].caption


@pytest.mark.parametrize("table", ["ten", "tips", USABLE["classes"]])
def test_g_and_h_are_the_drawn_losss_own_and_the_step_is_the_trees(table):
    played = play("xgboost", "curvature", table, round=3, **{"lambda": 3})
    options = played.options
    own = leaf.of(played.form.data, options.column, options.round, options.settings)
    below, at, above = own.losses(np.array([-1e-3, 0, 1e-3])).T
    assert own.g == pytest.approx((above - below) / 2e-3, abs=1e-5)
    assert own.h == pytest.approx((above - 2 * at + below) / 1e-6, abs=1e-5)
    total = lines(played.scene.panels["leaf"])[-1]
    bend, slope, _height = np.polyfit(total.x, total.y.values[-1], 2)
    assert own.value == pytest.approx(0.3 * -slope / (2 * bend), 1e-5)
    check(played.sent)


def test_a_split_by_hand():
    scene = play("trees", "split", FOUR, cut="0,0,0").scene
    assert scene.steps[0].arithmetic.endswith("(1 × 0 + 3 × 5.39) ÷ 4 = 4.04")
    assert "“x ≤ 2.5”, with an MSE of 0.406. Yours has 4.04." in scene.steps[-1].caption
    assert answer(scene) == "To the right of yours"
    assert "just as good" in play("trees", "split", FOUR, cut="1,0,1").scene.steps[-1].caption


@pytest.mark.parametrize("table", ["tips", "moons", "blobs"])
def test_the_sweep_ends_on_scikit_learns_stump(table):
    played = play("trees", "split", table)
    data = played.form.data.select([played.options.column])
    kind = DecisionTreeClassifier if data.classes else DecisionTreeRegressor
    stump = kind(max_depth=1).fit(data.X, data.y).tree_
    error = stump.impurity[1:] @ stump.n_node_samples[1:] / len(data.y)
    rule = played.scene.panels["rows"].marks[-3].x
    assert rule.values[rule.at[-1]] == pytest.approx(stump.threshold[0], 1e-6)
    measure = "impurity" if data.classes else "MSE"
    assert f"with an {measure} of {number(error)}" in played.scene.steps[-1].caption


def test_the_curve_stays_traced_where_the_threshold_has_been():
    played = play("trees", "split", cut="9,5,12")
    assert played.click("cut", step=20) == {"cut": "20,5,20"}
    traced = np.asarray(played.scene.panels["error"].marks[2].opacity.values)
    assert np.flatnonzero(traced[2]).tolist() == list(range(2, 13))
    assert traced[played.scene.plays_from].sum() == 1
    assert traced[-1].all()


@pytest.mark.parametrize("leaves", [2, 5, 12])
def test_the_greedy_tree_is_scikit_learns(leaves):
    data = samples.dataset("flats")
    ours = best_first.grow(data.X, data.y, 0, leaves)
    theirs = DecisionTreeRegressor(max_leaf_nodes=leaves).fit(data.X, data.y)
    assert ours.predict(data.X) == pytest.approx(theirs.predict(data.X))


def test_a_reader_who_looks_ahead_beats_the_greedy_tree_on_xor():
    cuts = [Click(UPRIGHT, 0.5, 0.5), Click(LEVEL, 0.2, 0.5), Click(BETTER, 0.8, 0.5)]
    played = play("trees", "grow", "xor", cuts=",".join(str(each.code) for each in cuts))
    canvas = judging.canvas(played.form.data, played.options.columns)
    test = canvas.test
    quadrant = (test.X[:, 0] > canvas.x.at(0.5)) != (test.X[:, 1] > canvas.y.at(0.5))
    wrong = judging.written(test, 100 * np.mean(quadrant != test.y))
    assert f"on held-out rows, yours gets {wrong} wrong," in played.scene.steps[-1].arithmetic
    assert "Yours does better" in played.scene.steps[-1].caption
    assert "held-out" not in played.scene.steps[0].arithmetic


def test_a_cut_with_no_rows_on_one_side_is_explained_and_then_forgotten():
    cuts = play("trees", "grow", way=UPRIGHT).click("cut", shares=(0.001, 0.5))["cuts"]
    played = play("trees", "grow", cuts=cuts)
    assert "no rows" in played.scene.steps[0].caption
    assert played.click("cut", shares=(0.3, 0.3))["cuts"].count(",") == 1
    undone = play("trees", "grow", **played.form.actions[0].does)
    assert not undone.options.clicks
    assert answer(undone.scene) == "They tie"


@pytest.mark.parametrize("least", [1, 5])
def test_each_depth_has_the_errors_of_a_tree_grown_to_it(least):
    played = play("trees", "depth", leaf=least)
    train, test = parts(played)
    drawn = np.array([line.y for line in lines(played.scene.panels["errors"])])
    for depth in range(1, drawn.shape[1]):
        tree = DecisionTreeRegressor(max_depth=depth, min_samples_leaf=least).fit(train.X, train.y)
        errors = [np.mean((tree.predict(part.X) - part.y) ** 2) for part in (train, test)]
        assert drawn[:, depth] == pytest.approx(errors)
    for step, held in zip(played.scene.steps, drawn[1], strict=True):
        assert "overfitting" not in step.caption or held > drawn[1].min()
    assert ("by heart" in played.scene.steps[-1].caption) == (least == 1)


def test_the_forests_curves_are_those_of_what_compare_is_sent():
    played = play("trees", "forest", depth=3)
    train, test = parts(played)
    sent = contenders.named(contenders.write(played.script.contenders(train, played.options)))
    alone, *many = lines(played.scene.panels["test"])
    for learner, each, line in zip((forest, gbm), sent[1:], many, strict=True):
        model = learner.fit(train.X, train.y, each.settings(train, len(line.y)))
        assert line.y[-1] == pytest.approx(np.mean((model.predict(test.X) - test.y) ** 2))
        assert line.y[-1] < alone.y[-1]


def test_errors_that_read_the_same_tie_in_the_forests_quiz():
    quiz = many_trees._quiz(samples.dataset("wave"), list("abc"), np.array([2, 1.231, 1.234]), 50)
    assert quiz.because == "a 2, b 1.23, c 1.23."
    assert quiz.options[quiz.answer] == "No single winner"


def test_a_forest_on_the_same_rows_is_one_tree():
    alone, averaged, _boosted = lines(play("trees", "forest", broken=True).scene.panels["test"])
    assert averaged.y == pytest.approx(alone.y)


def test_the_first_cut_stays_put_once_it_is_in_the_address():
    played = play("trees", "grow")
    after = play("trees", "grow", **played.click("cut", shares=(0.3, 0.5)))
    assert after.options.clicks[0] == played.options.clicks[0]
