"""Explain and the threshold, against the models themselves and against scikit-learn."""

import io
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from algorithms import explain
from algorithms.trees import grove
from lab.compare import decisions, exports, fitted, reasons
from lab.compare.contenders import MEAN, Contender
from lab.compare.decisions import THRESHOLDS, Policy
from lab.data import second
from lab.player import wire
from lab.scenes.compare.asking import Standing
from lab.scenes.compare.diagnose import threshold
from lab.scenes.compare.explain import scene
from lab.stage.form import Form
from lab.stage.reasons import behind, listing, models, row, script, swarm
from lab.stage.reasons.paths import Paths
from lab.stage.topic import Event, Script
from tests.lab.compare.helpers import made, run
from tests.scenes import sums
from tests.scenes.playing import Played, check

ROWS = 100
TOWNS = np.array(["=1+1", "b", "<i>c", "d", "e", "f"])
TARGETS = {
    "number": lambda signal: 1e3 * signal,
    "yes/no": lambda signal: np.where(signal > 2, "churned", "stayed"),
    "classes": lambda signal: np.array(list("pqr"))[np.digitize(signal, [0.5, 2])],
}
KINDS = "least-squares", "tree", "forest", "adaboost", "xgboost", "lightgbm", "catboost"


@cache
def compared(kind):
    """Gaps, a category, an ID, and a column that is rescaled for the boosters."""
    random = np.random.default_rng(0)
    size, town, far = random.normal(size=ROWS), random.integers(0, 6, ROWS), random.random(ROWS)
    columns = {
        "customer_id": [f"C{7 * n % ROWS:03}" for n in range(ROWS)],
        "@size": np.where(random.random(ROWS) < 0.1, np.nan, size.round(3)),
        "town": np.where(random.random(ROWS) < 0.1, None, TOWNS[town]),
        "far": 1e9 + far.round(2),
        "noise": random.integers(0, 9, ROWS),
        "y": TARGETS[kind](size + 2 * (town % 2) + far + random.normal(0, 0.3, ROWS)),
    }
    return run(made(**columns), *KINDS, MEAN, cap=4)


def explained(kind):
    found = compared(kind)
    return scene.explained(Standing(found.split, found.standing))


def play(kind, visit=None, **address):
    data, field = explained(kind)
    own = Script(None, lambda _data, look: script.build(data, field, look), (), script.clicked)
    form = Form(data, {key: str(value) for key, value in address.items()})
    form.visit = visit or form.visit
    return Played(own, form, script.controls(form, data, field))


def box(played, start):
    return next(each for each in played.controls if getattr(each, "key", "").startswith(start))


def read(content):
    return pd.read_csv(io.BytesIO(content), keep_default_na=False, na_values=[""])


@pytest.mark.parametrize("kind", TARGETS)
def test_waterfalls_end_at_the_held_out_prediction(kind):
    data, field = explained(kind)
    assert len(field) == len(KINDS) + 1
    for model in field:
        for place in (0, int(np.isnan(data.X[:, 1]).argmax())):
            fall = row.fall(data, model, row.Row(place))
            wanted = models.pick(model.answers[[place]], 1)[0]
            assert fall.stops(np.array([2, 0]))[-1] == pytest.approx(wanted, rel=1e-7)
    played = play(kind)
    check(played.sent)
    assert not sums.faults(played.sent)


def test_the_model_that_explains_a_row_did_not_train_on_it():
    found = compared("number")
    data, field = explained("number")
    tree = next(each for each in field if each.code == str(KINDS.index("tree")))
    for place in range(0, ROWS, 9):
        (member,) = tree.members(place)
        (fold,) = [each for each in found.split.folds if place not in each.train]
        train = data.take(fold.train)
        # A full-grown tree holds the mean of exactly the rows that it was given.
        assert member.model.trees[0].cover[0] == len(train.y)
        assert member.model.trees[0].value[0] == pytest.approx(train.y.mean(), rel=1e-9)
        assert member.model.trees[0].value[0] != pytest.approx(data.y.mean(), rel=1e-9)


@pytest.mark.parametrize("kind", TARGETS)
def test_what_is_behind_a_bar_adds_up_to_it(kind):
    data, field = explained(kind)
    for model in field:
        played = play(kind, row=1, bar=model.code, x=1)
        check(played.sent)
        assert not sums.faults(played.sent)
        look, members = played.options, model.members(0)
        if hasattr(members[0].model, "prepare") and len(members) == 1 and models.is_exact(members):
            size = row.fall(data, model, look).shares[1]
            parts = behind.shares(behind.Bar(data, data.X[0], 1, look.output, size), members[0])
            assert sum(each.amount for each in parts) == pytest.approx(size, abs=1e-8)


@pytest.mark.parametrize("kind", ["tree", "xgboost", "lightgbm", "catboost"])
def test_a_categorys_questions_say_which_levels_go_left(kind):
    data = compared("number").data
    *_before, fit = fitted.learn(Contender(kind), data, 4)
    paths, levels, asked = Paths(data, fit.model.prepare, data.X[0]), data.features[1].levels, 0
    rows = np.tile(data.X[0], (len(levels), 1))
    rows[:, 1] = range(len(levels))
    for tree in map(grove.plain, explain.summands(fit.model)[0][1]):
        questions = paths.questions(tree)
        for node in paths.asking(tree, 1):
            _name, sign, named = questions[node].split(" ", 2)
            lefts = tree.split(node).sends_left(fit.model.prepare(rows)[:, tree.feature[node]])
            said = [(level in named.split("/")) == (sign in "=∈") for level in levels]
            assert said == lefts.tolist(), questions[node]
            asked += 1
    assert asked


def test_a_click_on_a_split_or_a_dot_shows_that_tree():
    code = KINDS.index("xgboost")
    played = play("number", row=1, bar=code, x=1)
    splits = played.scene.panels["splits"]
    picked = play(
        "number", row=1, bar=code, x=1, **played.click(splits.event, len(splits.cells) // 4 - 1)
    )
    assert picked.scene.panels["splits"].lit[-1]
    second = play("number", row=1, bar=code, x=1, **played.click("tree", 1))
    assert second.scene.panels["tree"].title.startswith("Tree 2")


def test_rows_are_found_by_id_by_number_and_from_lists():
    data, field = explained("number")
    played = play("number")
    assert played.options.place == field[0].answers.argmax()
    assert box(played, "id").does("c021") == {"row": "4"} == box(played, "number").does("4")
    assert box(played, "id").does("C999") == {}
    assert "C999" in play("number", played.form.visit).form.notices[0]
    assert play("number", list="worst").options.place == np.abs(field[0].answers - data.y).argmax()
    gaps = np.ptp([each.answers for each in field], axis=0)
    assert play("number", list="disputed").options.place == gaps.argmax()
    assert play("number", row=ROWS + 1).form.notices


def test_a_disputed_row_opens_on_the_class_in_dispute():
    gaps = np.ptp([each.answers for each in explained("classes")[1]], axis=0)
    look = play("classes", list="disputed").options
    assert gaps[look.place, look.output] == gaps.max()
    assert play("yes/no", yes=0).options.output == 0
    assert play("yes/no", yes=0, **{"class": 1}).options.output == 1


def test_a_changed_value_is_predicted_as_a_new_row_would_be_and_stays_out_of_the_address():
    found, first = compared("number"), play("number", row=3, x=2)
    data, field = explained("number")
    assert float(box(first, "cell").value) == data.table.frame["far"][2]
    assert box(first, "cell").does("1000000000.99") == {}
    changed = play("number", first.form.visit, row=3, x=2)
    file = data.table.frame.iloc[[2]].assign(far=1000000000.99).to_csv(index=False).encode()
    X = second.read(data, file, "new.csv").X
    (fold,) = [n for n, each in enumerate(found.split.folds) if 2 in each.test]
    for model in field:
        wanted = found.entries[int(model.code)].results[fold].fitted.answers(X)[0]
        assert row.fall(data, model, changed.options).answer == pytest.approx(wanted)
    assert "row 3 as changed" in changed.scene.steps[0].caption
    assert not play("number", first.form.visit, row=4).options.changes


@pytest.mark.parametrize("kind", TARGETS)
def test_a_dot_of_the_swarm_is_its_rows_bar_and_leads_to_it(kind):
    (data, field), played = explained(kind), play(kind, view="table")
    check(played.sent)
    places, shares = swarm.shares(data, field[0], played.options.output)
    fall = row.fall(data, field[0], row.Row(places[7], played.options.output))
    np.testing.assert_allclose(shares[7], fall.shares, atol=1e-8)
    assert played.click("row", 7)["row"] == str(data.rows[places[7]])


@pytest.mark.parametrize("yes", [0, 1])
def test_counts_at_every_threshold_are_scikit_learns(yes):
    random = np.random.default_rng(0)
    chances = random.integers(0, 101, 300) / 100  # many lie right on a threshold
    y = (random.random(300) < chances).astype(float)
    answers = np.column_stack([1 - chances, chances])
    counts = decisions.count(y, answers, yes)
    for step in range(0, len(THRESHOLDS), 9):
        real, called = y == yes, answers[:, yes] >= THRESHOLDS[step]
        caught, missed, alarms, cleared = (own[step] for own in counts)
        assert metrics.confusion_matrix(real, called).tolist() == [
            [cleared, alarms],
            [missed, caught],
        ]
        assert counts.precision[step] == pytest.approx(metrics.precision_score(real, called))
        assert counts.recall[step] == pytest.approx(metrics.recall_score(real, called))


def test_two_costs_give_the_cheapest_threshold_near_breaking_even():
    random = np.random.default_rng(0)
    chances = random.random(50_000)
    y = (random.random(len(chances)) < chances).astype(float)
    counts, policy = decisions.count(y, np.column_stack([1 - chances, chances]), 1), Policy(9, 1)
    costs = [9 * y[chances < cut].sum() + (1 - y[chances >= cut]).sum() for cut in THRESHOLDS]
    assert policy.chosen(counts) == np.argmin(costs)
    assert THRESHOLDS[policy.chosen(counts)] == pytest.approx(0.1, abs=0.02)
    assert THRESHOLDS[replace(policy, threshold=0.3).chosen(counts)] == 0.3
    assert decisions.read({"miss": "nan", "alarm": "x", "threshold": "7"}) == Policy(threshold=1)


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


def test_a_baseline_has_no_reasons():
    data = compared("classes").data
    base, shares = models.reasons(reasons.members(fitted.baseline(data)), data.X[:2], 2)
    assert not shares.any()
    np.testing.assert_allclose(base, 100 * np.mean(data.y == 2))


def test_explain_lets_the_page_wait_for_the_first_contender(monkeypatch):
    found = compared("number")
    waiting = [replace(each, results=()) for each in found.standing[:-1]]
    standing = Standing(found.split, (*waiting, found.standing[-1]))
    monkeypatch.setattr(scene.asking, "comparison", lambda _form: standing)
    assert scene.controls(Form(found.data)).look is None


def test_the_list_of_new_values_stands_on_the_rows_own_level():
    towns = explained("number")[0].table.frame["town"]
    first = play("number", row=towns.eq("e").argmax() + 1, x=1)
    offered = box(first, "cell")
    assert offered.options[offered.value] == "e"
    for code in ("0", ""):
        offered.does(code)
        assert box(play("number", first.form.visit, **first.form.address), "cell").value == code
