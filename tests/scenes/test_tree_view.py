"""The four tree scenes: candidates, reasons for leaves, picks and overruled splits."""

import numpy as np
import pytest
from sklearn.tree import DecisionTreeRegressor

from algorithms.boosting import gbm
from algorithms.trees.tree import Split
from lab.data import samples
from lab.data.dataset import Dataset, Feature
from lab.scenes.gbm.tree import scene as gbm_tree
from lab.stage.trees import overrules, questions
from lab.stage.trees.inspection import Choices
from tests.scenes import sums
from tests.scenes.playing import check, play
from tests.scenes.tables import USABLE

SCENES = [
    ("gbm", "tree"),
    ("xgboost", "tree"),
    ("lightgbm", "leaf-wise"),
    ("catboost", "symmetric"),
]


def page_at(scene, step):
    gains = scene.panels["gains"]
    return gains.pages[gains.page.values[step]]


def weakest(page):
    """The code that the browser sends for a poor candidate of the last column."""
    one = min(page.columns[-1].candidates, key=lambda each: each.gain)
    return f"{page.code}.{one.feature}.{one.slot}"


def grown(X, y, depth):
    features = tuple(Feature(f"x{n}") for n in range(np.shape(X)[1]))
    data = Dataset("", np.array(X, float), np.array(y, float), features, "y", (), np.arange(len(y)))
    return gbm_tree.build(data, gbm_tree.Options(Choices(), gbm.Settings(max_depth=depth)))


def test_columns_are_ranked_by_the_gain_of_scikit_learns_stump_on_each():
    tips, page = samples.dataset("tips"), page_at(play("gbm", "tree").scene, 0)
    names = [feature.name for feature in tips.features]
    tops = [max(column.candidates, key=lambda each: each.gain) for column in page.columns]
    assert sorted(column.name for column in page.columns) == sorted(names)
    assert [top.gain for top in tops] == sorted((top.gain for top in tops), reverse=True)
    for column, top in zip(page.columns, tops, strict=True):
        x = tips.X[:, [names.index(column.name)]]
        stump = DecisionTreeRegressor(max_depth=1).fit(
            x == np.unique(x) if top.words else x, tips.y
        )
        before, *after = stump.tree_.impurity * stump.tree_.n_node_samples
        assert top.gain == pytest.approx(before - sum(after))
        assert top.words or top.place == pytest.approx(stump.tree_.threshold[0])


def test_a_leaf_says_why_it_is_one_and_shows_no_noise():
    x = [0, 1, 2, 3, 4, 4, 5]
    scene = grown(np.c_[x], [0.1, 0.1, 0.1, 0.1, 7, 8, 30], depth=10)
    pure, alike, alone = (page_at(scene, step) for step in (-3, -2, -1))
    assert "same residual" in pure.says
    assert "alike in every column" in alike.says
    assert alone.says == "One row cannot be split."
    assert not pure.columns
    stopped = page_at(grown(np.c_[0:4], [0, 2, 50, 50], depth=1), 1)
    assert stopped.says == "The tree may be only 1 deep. One more split would gain 2."


def test_each_booster_gives_its_own_reasons():
    def reasons(*place, **address):
        return " ".join(each.says for each in play(*place, **address).scene.panels["gains"].pages)

    assert "has used its 6 leaves" in reasons("lightgbm", "leaf-wise")
    assert "too few rows to leave 10" in reasons("lightgbm", "leaf-wise", leaves=255)
    assert "less than γ" in reasons("xgboost", "tree", gamma=0.3)
    assert "less cover than 30" in reasons("xgboost", "tree", cover=30, depth=6, gamma=0)


@pytest.mark.parametrize(("page", "name"), SCENES)
def test_a_pick_is_worked_out_and_goes_with_a_second_click_or_another_round(page, name):
    usual = play(page, name)
    code = weakest(page_at(usual.scene, 1))
    picked = play(page, name, **usual.click("pick", code=code))
    assert [n for n, step in enumerate(picked.scene.steps) if "Your pick" in step.caption] == [1]
    assert page_at(picked.scene, 1).action[1:] == ("overrule", code)
    assert picked.click("pick", code=code) == {"pick": None}
    later = play(page, name, pick=code, round=2)
    assert (later.options.choices.pick, later.form.address["pick"]) == (None, "")


@pytest.mark.parametrize(("page", "name"), SCENES)
@pytest.mark.parametrize("table", [None, "number", "classes"])
def test_an_overruled_split_is_made_and_can_be_given_back(page, name, table):
    table = USABLE.get(table)
    usual = play(page, name, table)
    code = weakest(page_at(usual.scene, 0))
    question = play(page, name, table, pick=code).scene.steps[0].caption.split("“")[1].split("”")[0]
    own = play(page, name, table, own=usual.click("overrule", code=code)["own"])
    check(own.sent)
    assert not sums.faults(own.sent)
    assert own.scene.steps[0].caption.startswith(f"You chose “{question}”")
    assert "yours" in [mark.key for mark in own.scene.panels["losses"].marks]
    _label, event, sent = page_at(own.scene, 0).action
    assert own.click(event, code=sent)["own"] is None


def test_later_rounds_go_on_from_the_readers_tree():
    tips, page = samples.dataset("tips"), page_at(play("gbm", "tree", round=2).scene, 0)
    one = page.columns[0].candidates[3]
    code, settings = (
        f"{page.code}.{one.feature}.{one.slot}",
        gbm.Settings(categorical=tips.categorical),
    )
    state, by_hand = gbm.start(tips.X, tips.y, settings), []
    for now in range(1, 14):
        state = gbm.step(state, [{"": Split(one.feature, one.place)}] if now == 2 else ())[0]
        by_hand.append(np.mean((state.scores - tips.y) ** 2))
    yours, theirs = play("gbm", "tree", own=code, round=3).scene.panels["losses"].marks
    assert yours.y == pytest.approx(by_hand)
    assert yours.y[0] == theirs.y[0]
    assert yours.y[1] != theirs.y[1]


def test_overruling_drops_the_splits_that_grew_from_that_node():
    played = play("gbm", "tree", own="1.0.R.0.5_2.0.R.0.5_2.0.LL.0.5_3.0..0.5")
    assert played.click("overrule", code="2.0.L.0.9")["own"] == "1.0.R.0.5_2.0.R.0.5_2.0.L.0.9"


@pytest.mark.parametrize(("page", "name"), SCENES)
def test_splits_that_name_nothing_are_left_out(page, name):
    own = "1.0.LLLLLLLLLLLL.0.1_1.7..0.1_1.0..999.1_1.0..0.999999_0.0..0.1_9999.0..0.1_x"
    scene, usual = play(page, name, own=own, pick="1,5").scene, play(page, name).scene
    assert scene.steps == usual.steps
    assert "left out" in scene.notes[-1]
    assert len(overrules.read("_".join(["1.0..0.1"] * 99))) == overrules.MOST


@pytest.mark.parametrize("address", [{"map": 1, "x": 0}, {"map": 0}])
def test_a_symmetric_tree_names_a_rows_category(address):
    y = np.arange(40) % 2
    features = Feature("city", ("부산", "서울")), Feature("a"), Feature("b")
    X = np.c_[y, np.arange(40) // 2, np.arange(40) // 4].astype(float)
    table = type("Loaded", (), {"for_scenes": Dataset("", X, 9.0 * y, features, "y", (), y + 1)})
    steps = play("catboost", "symmetric", table, depth=1, **address).scene.steps
    assert steps[1].arithmetic.startswith("its value is 서울;")


@pytest.mark.parametrize(
    ("members", "asks"),
    [(range(4), "∈ a/b/c/d"), (range(2, 7), "∉ a/b"), (range(6), "≠ g"), (range(7), "∈ a/b/c +4")],
)
def test_a_long_list_of_levels_is_named_by_those_that_it_leaves_out(members, asks):
    town = questions.Subject(Feature("town", tuple("abcdefg")))
    assert town.question(Split(0, 0, 1, members=np.array(members, float))) == f"town {asks}"


def test_lightgbms_tree_shows_where_missing_values_go():
    panels = play("lightgbm", "leaf-wise", USABLE["number"], leaves=12).scene.panels
    assert panels["tree"].defaults.any()
    assert panels["level"].defaults.any()
