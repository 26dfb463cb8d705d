"""What holds across Compare's scenes, and the clicks within them."""

import numpy as np
import pytest

from lab.compare import decisions, jobs
from lab.data import samples
from lab.scenes.compare.asking import Standing
from lab.scenes.compare.diagnose import columns, errors
from lab.scenes.compare.score import board, leak
from lab.visit import Visit
from tests.scenes.compare.helpers import column, finished, scored
from tests.scenes.playing import check, play
from tests.scenes.tables import USABLE


@pytest.mark.parametrize("data", ["tips", "penguins"])
@pytest.mark.parametrize(
    "query",
    [
        {"scene": "diagnose", "view": "columns"},
        {"scene": "diagnose", "view": "rows", "row": "9"},
        {"scene": "diagnose", "residuals": "1"},
        {"scene": "score", "past": "1"},
        {"scene": "tune"},
        {"scene": "tune", "view": "sweep", "who": "1", "against": "max_features"},
        {"scene": "verify"},
        {"pair": "1", "a": "2", "b": "3"},
        {"clock": "seconds"},
    ],
)
def test_every_view_with_eight_contenders(data, query):
    line_up = {"with": "sgd,adaboost,tree,forest~trials:1,xgboost,lightgbm,catboost,mean"}
    check(play("compare", table=data, **{"scene": "watch"} | line_up | query).sent)


def test_no_quiz_is_asked_while_the_only_rival_is_running():
    tips = samples.dataset("tips")
    split, done = finished(tips)
    done[1] = jobs.Job(done[1].contender, split, 50).status()
    for build in (board.build, leak.build):
        assert build(tips, scored(split, done)).quiz is None
    assert errors.build(tips, Standing(split, done), False).quiz is None
    assert columns.build(tips, Standing(split, done), (0, 0)).quiz is None


@pytest.mark.parametrize(("code", "place", "sign"), [("log-loss", 1, 1), ("accuracy", 2, -1)])
def test_the_deciding_score_orders_score_diagnose_and_the_downloads(code, place, sign):
    played = play("compare", "score", "moons", score=code)
    names, shown = (column(played.scene.panels["table"], n) for n in (0, place))
    assert (np.diff(sign * np.array(shown, dtype=float)) >= 0).all()
    assert played.scene.steps[0].caption.startswith(f"Use {names[0]}:")
    assert played.form.comparison.recommended.name == names[0]
    assert played.form.visit.deciding == code
    panels = play("compare", "diagnose", "moons", score=code).scene.panels
    assert [each.title for each in panels.values()][:6] == names[:6]


@pytest.mark.parametrize("scene", ["score", "tune", "verify"])
def test_results_have_no_play_button(scene):
    played = play("compare", scene, "tips", **{"with": "least-squares,tree"})
    assert not played.sent["timeline"]


def test_a_click_on_a_row_of_verify_shows_that_contender():
    own = {"with": "least-squares,tree"}
    own |= play("compare", "verify", "tips", **own).click("who", 1)
    scene = play("compare", "verify", "tips", **own).scene
    assert scene.steps[scene.opening].label == "Decision tree"


def test_the_threshold_follows_the_visitor_for_one_table_and_target():
    def address(table, **query):
        quick = {"with": "least-squares,tree"}
        return play("compare", "score", table, visit=visit, **quick | query).form.address

    visit, table = Visit(), USABLE["yes/no"]
    address(table, miss=5, yes=0)
    assert decisions.read(address(table)) == decisions.Policy(miss=5, yes=0)
    assert "miss" not in address("moons")
    address(table, yes=1)
    assert decisions.read(address(table)) == decisions.EVEN
