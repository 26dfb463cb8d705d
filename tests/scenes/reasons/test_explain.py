"""Explain, against the models themselves."""

from dataclasses import replace

import numpy as np
import pytest

from algorithms import explain
from algorithms.trees import grove
from lab.compare import fitted, reasons
from lab.compare.contenders import Contender
from lab.data import second
from lab.scenes.compare.asking import Standing
from lab.scenes.compare.explain import scene
from lab.stage.form import Form
from lab.stage.reasons import behind, models, row, swarm
from lab.stage.reasons.paths import Paths
from tests.scenes import sums
from tests.scenes.playing import check
from tests.scenes.reasons.helpers import KINDS, ROWS, TARGETS, compared, explained, play


def box(played, start):
    return next(each for each in played.controls if getattr(each, "key", "").startswith(start))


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
