"""The model page, on files from the real libraries and on Compare's contenders."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from lab.compare import contenders, fitted
from lab.data import roles, samples
from lab.data.loaded import Loaded, Upload
from lab.data.reading import read_table
from lab.models import audit, ours, replay
from lab.models.brought import bring
from lab.scenes.model import shares
from lab.scenes.model.rounds import findings
from lab.scenes.model.tree import rivals
from lab.stage import topic
from lab.stage.controls import UndecidedError
from lab.stage.form import Form
from lab.stage.reasons import models
from lab.visit import Visit
from tests.lab.models.files import stump, xgboost_file
from tests.parity.trained import (
    TASKS,
    catboost,
    saved,
    spelt,
    table,
    train_catboost,
    train_lightgbm,
    train_xgboost,
    xgboost,
)
from tests.scenes import sums
from tests.scenes.playing import Played, check
from tests.shared import needs_shared

pytestmark = needs_shared

SCENES = "rounds", "forest", "tree", "explain"
OBJECTIVES = {
    "xgboost": ("reg:squarederror", "binary:logistic", "multi:softprob"),
    "lightgbm": ("regression", "binary", "multiclass"),
}


def csv(frame, y):
    return Upload("t.csv", frame.assign(target=y).to_csv(index=False).encode())


def play(scene, visit, /, **address):
    data = visit.table.dataset if visit.table else samples.dataset("tips")
    form = Form(data, {key: str(value) for key, value in address.items()}, visit)
    script = topic.load("model", scene).script
    return Played(script, form, script.controls(form))


def visiting(content, frame=None, y=None):
    visit = Visit(model=bring(bytes(content), "model"))
    if frame is not None:
        own = read_table((file := csv(frame, y)).content, file.name)
        visit.load(Loaded(own, roles.for_target(own, "target"), upload=file))
    return visit


@cache
def trained(library, task, **options):
    frame, y = table(task)
    frame, y = frame[::2], y[::2]
    options |= {"objective": OBJECTIVES[library][list(TASKS).index(task)]}
    options |= {"num_class": 3} if task == "many" else {}
    theirs = (train_xgboost if library == "xgboost" else train_lightgbm)(frame, y, **options)
    content = theirs.save_raw() if library == "xgboost" else theirs.model_to_string().encode()
    return theirs, content, frame, y


def redone(visit, number, output=0):
    inside = play("tree", visit).options.inside
    return audit.of(inside, replay.replayed(inside.data, inside), number, output)


def sound(visit, scenes=SCENES, **address):
    for scene in scenes:
        check(sent := play(scene, visit, **address).sent)
        assert not sums.faults(sent), scene


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("library", OBJECTIVES)
def test_the_training_table_gives_every_stored_figure(library, task):
    penalties = {"reg_lambda": 2, "reg_alpha": 0.1}
    penalties |= {"scale_pos_weight": 3} if task == "two" else {}
    visit = visiting(*trained(library, task, **penalties)[1:])
    for number in (1, 8):
        own = redone(visit, number, int(task == "many"))
        assert own.rate
        assert own.sums_agree.all()
        assert own.results_agree.all()
    sound(visit, round=2)


def test_other_rows_or_another_target_do_not():
    _theirs, content, frame, y = trained("xgboost", "number")
    other = visiting(content, frame[1:], y[1:])
    assert not redone(other, 3).sums_agree[0]
    assert "differ" in play("tree", other).scene.panels["tree"].title
    own = redone(visiting(content, frame, y[::-1]), 3)
    assert own.sums_agree.all()
    assert not own.results_agree[0]


def test_the_curves_are_the_librarys_own():
    theirs, content, frame, y = trained("xgboost", "two", learning_rate=0.7, min_child_weight=0)
    rest, truth = (each[1::2] for each in table("two"))
    visit = visiting(content, frame, np.array(["stayed", "left"])[y])  # sorted, they are reversed
    visit.model = replace(visit.model, held=csv(rest, np.array(["stayed", "left"])[truth]))
    played = play("rounds", visit)
    data = xgboost.DMatrix(rest, enable_categorical=True)
    losses = [
        metrics.log_loss(truth, theirs.predict(data, iteration_range=(0, n))) for n in range(1, 9)
    ]
    assert played.scene.panels["losses"].marks[1].y[1:] == pytest.approx(losses, rel=1e-5)
    assert played.form.data.classes == ("stayed", "left")
    assert (
        f"It overfits from round {np.argmin(losses) + 1}" in played.scene.panels["findings"].cells
    )
    ends = theirs.predict(xgboost.DMatrix(frame, enable_categorical=True), pred_leaf=True)
    small = sum((np.unique(own, return_counts=True)[1] < 5).sum() for own in ends.T)
    assert replay.replayed(played.form.data, played.options.inside).small == small > 0


@pytest.mark.parametrize(
    ("held", "words"),
    [
        ([3, 2, 2.5], "overfits from round 1"),
        ([3, 2, 1], "still improving"),
        ([3, 2, 2.01], "levels off"),
        ([3, 4, 5], "No round helps"),
    ],
)
def test_what_a_curve_is_called(held, words):
    inside = ours.example(samples.dataset("tips"))
    assert words in findings.fit(inside, np.array([3, 2, 1.0]), np.array(held, float)).what


def test_the_example_overfits_and_breaking_it_hides_that():
    own = topic.load("model", "rounds")
    for script, overfits in ((own.script, True), (own.broken.script, False)):
        form = Form(samples.dataset(own.sample))
        first = script.build(form.data, script.controls(form)).panels["findings"].cells[0]
        assert first.startswith("It overfits") == overfits


def test_the_forest_needs_no_table_and_leads_to_a_tree():
    theirs, content, *_rest = trained("lightgbm", "two")
    played = play("forest", visit := visiting(content))
    gains = pd.Series(theirs.feature_importance("gain"), theirs.feature_name())
    ranked = shares.of(played.options.inside)
    assert ranked.shares == pytest.approx((gains / gains.sum())[ranked.names], rel=1e-5)
    assert played.form.data.private
    there = play("tree", visit, **{k: v for k, v in played.click("round", 3).items() if v}).scene
    assert ranked.names[0] in there.steps[there.opening].caption
    assert "Round 4" in there.panels["tree"].title
    sound(visit, ("forest", "tree"))
    with pytest.raises(UndecidedError, match="Load the table"):
        play("rounds", visit)


def test_the_best_rival_is_what_exact_search_took():
    visit = visiting(*trained("xgboost", "number", tree_method="exact")[1:])
    own = redone(visit, 4)
    for node, rows in own.tree.route(own.X).items():
        if node in own.tree.splits():
            found, slot = rivals.search(own, rivals.columns(own), node, rows)
            assert np.delete(found.gains, slot, 1).max() == pytest.approx(
                own.tree.gain[node], rel=1e-3
            )


def test_a_rival_that_groups_categories_gains_what_it_says():
    own = redone(visiting(*trained("xgboost", "two")[1:]), 2)
    found, slot = rivals.search(own, rivals.columns(own), 0, np.arange(len(own.X)))
    for column in own.inside.grouped:
        found.gains[:, slot] = -np.inf
        split = found.split(column, int(found.gains[column].argmax()))
        left = split.sends_left(own.X[:, column])
        parts = [own.g[rows].sum() ** 2 / (own.h[rows].sum() + 1) for rows in (left, ~left, ...)]
        assert split.gain == pytest.approx(parts[0] + parts[1] - parts[2])


@pytest.mark.parametrize("library", ["xgboost", "lightgbm"])
def test_the_group_that_was_taken_is_not_its_own_rival(library):
    own = redone(visiting(*trained(library, "two")[1:]), 2)
    X, routes = rivals.columns(own), own.tree.route(own.X)
    nodes = [node for node in own.tree.splits() if own.tree.feature[node] in own.inside.grouped]
    assert nodes
    for node in nodes:
        column, rows = own.tree.feature[node], routes[node]
        found, slot = rivals.search(own, X, node, rows)
        sides = [set(routes[child]) for child in own.tree.children(node)]
        same = [
            each
            for each in np.flatnonzero(found.gains[column] > -np.inf)
            if set(rows[found.split(column, each).sends_left(own.X[rows, column])]) in sides
        ]
        assert same == [slot]


@pytest.mark.parametrize(
    ("task", "options"),
    [
        ("number", {}),
        ("two", {"loss_function": "Logloss", "max_ctr_complexity": 4, "rounds": 30}),
        ("many", {"loss_function": "MultiClass", "grow_policy": "Depthwise"}),
    ],
)
def test_catboost(task, options, tmp_path):
    frame, y = table(task)
    theirs = train_catboost(frame, y, **options)
    visit = visiting(saved(theirs, tmp_path), frame, y)
    inside = play("rounds", visit).options.inside
    scores = theirs.predict(catboost.Pool(spelt(frame)[0], cat_features=spelt(frame)[1]))
    assert inside.member.model.scores(inside.data.X) == pytest.approx(scores)
    assert inside.contender.knobs["depth"] == 4
    assert task != "number" or redone(visit, 5).results_agree.all()
    sound(visit)


def test_a_poisson_model_gets_its_loss_its_trees_and_effects_that_add_up_to_its_counts():
    frame, y = table("number")
    theirs = train_lightgbm(frame, y, objective="poisson")
    visit = visiting(theirs.model_to_string().encode(), frame, y)
    curve = play("rounds", visit).scene.panels["losses"].marks[0].y
    assert curve[-1] == pytest.approx(metrics.mean_poisson_deviance(y, theirs.predict(frame)))
    inside = play("rounds", visit).options.inside
    why = models.reasons(inside.members, inside.data.X, 0)
    assert why.base + why.shares.sum(axis=1) == pytest.approx(theirs.predict(frame))
    sound(visit)


def test_columns_go_by_position_only_after_asking():
    visit = visiting(
        xgboost_file(2, [stump(1, 1.0)]),
        pd.DataFrame({"a": range(8), "b": [*"xy"] * 4}),
        np.arange(8) / 3,
    )
    with pytest.raises(UndecidedError, match="in this order: a, b") as asked:
        play("rounds", visit)
    asked.value.answers[0].does()
    assert visit.model.chosen == {"f0": "a", "f1": "b"}
    played = play("rounds", visit)
    assert played.options.inside.model.scores(played.form.data.X)[:2].tolist() == [-0.5, 1.5]
    assert "alphabetical" in " ".join(played.scene.notes)


def test_a_sample_of_the_table_is_not_held_against_it(monkeypatch):
    monkeypatch.setattr(replay, "FEWEST", 100)
    monkeypatch.setattr(replay, "MOST", 100)
    visit = visiting(*trained("xgboost", "number")[1:])
    assert "sample" in play("tree", visit).scene.panels["tree"].title
    scene = play("rounds", visit).scene
    assert "100 of the 600 rows" in " ".join(scene.notes)
    assert not any("leaves" in cell or "cover" in cell for cell in scene.panels["findings"].cells)


def test_compare_is_sent_the_files_settings():
    for library, options in (
        ("xgboost", {"learning_rate": 0.25, "reg_lambda": 4}),
        ("lightgbm", {"num_leaves": 9, "lambda_l2": 4}),
    ):
        played = play("forest", visiting(trained(library, "number", **options)[1]))
        (sent,) = contenders.named(contenders.write(played.script.contenders(None, played.options)))
        assert sent.kind == library
        assert options.items() <= sent.knobs.items()


@pytest.mark.parametrize("sample", ["tips", "penguins"])
@pytest.mark.parametrize(
    "kind",
    ["least-squares", "tree", "forest", "adaboost", "gbm", "xgboost", "lightgbm", "catboost"],
)
def test_any_contender_opens(kind, sample):
    data, own = samples.dataset(sample), contenders.Contender(kind)
    *_earlier, final = fitted.learn(own, data, 3)
    visit = Visit(typed={"handed": (inside := ours.of(own, final, data, kind, kind))})
    sound(visit, SCENES if inside.rounds else ["explain"], of="compare")
    if inside.rounds:
        run = replay.replayed(data, inside)
        assert run.errors[-1] == pytest.approx(fitted.loss_of(data, final.answers(data.X)))
    if kind in ("gbm", "xgboost", "lightgbm"):
        assert (found := audit.of(inside, run, 3, 0)).sums_agree.all()
        assert found.results_agree.all()
