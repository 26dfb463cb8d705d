"""Tune: searches and sweeps."""

import numpy as np

from lab.compare import contenders
from lab.data import samples
from lab.stage import topic
from lab.stage.form import Form
from lab.visit import Visit
from tests.scenes.compare.helpers import column
from tests.scenes.playing import Played, play


def test_tuned_settings_join_the_line_up_with_the_score_that_tune_showed():
    visit, address = Visit(), {"with": "least-squares,adaboost", "rounds": "20", "budget": "3"}

    def look(scene):
        script, form = (
            topic.load("compare", scene).script,
            Form(samples.dataset("moons"), address, visit),
        )
        return Played(script, form, script.controls(form))

    look("tune").form.actions[0].does()
    tuned = look("tune")
    address |= tuned.click("join", 0)
    (best,) = (history[-1].best for history in tuned.options.searches)
    assert address["with"] == f"least-squares,{best.code}~trials:3"
    assert column(look("tune").scene.panels["table"], 6) == ["✓"]
    table = look("score").scene.panels["table"]
    assert table.cells[:2] == ["AdaBoost, tuned", *column(tuned.scene.panels["table"], 2)]


def test_a_sweep_of_depth_shows_overfitting():
    played = play(
        "compare", "tune", "tips", view="sweep", **{"with": "gbm~learning_rate:0.3,least-squares"}
    )
    trained, held, _unsteady = np.transpose(played.options.ends)
    assert (np.diff(trained) < 0).all()
    caption = played.scene.steps[0].caption
    assert f"lowest at max_depth {held.argmin() + 1}. At max_depth 8 it overfits" in caption
    joined = contenders.read(played.form.afterwards[0].does["with"])[-1]
    assert joined.changes == (("learning_rate", 0.3), ("max_depth", held.argmin() + 1))


def test_a_run_that_blows_up_is_not_said_to_underfit():
    own = {"with": "gbm,least-squares", "along": "learning_rate", "rounds": 20}
    played = play("compare", "tune", "wave", view="sweep", **own)
    assert played.options.ends[-1].trained > played.options.ends[0].trained
    assert "At learning_rate 0.0033 it underfits" in played.scene.steps[0].caption


def test_a_swept_setting_gets_what_it_needs_to_have_an_effect():
    own = {"with": "lightgbm,least-squares", "along": "bagging_fraction", "rounds": 20}
    played = play("compare", "tune", "tips", view="sweep", **own)
    assert len(set(played.options.ends)) == 8
    assert "bagging_freq is set to 1" in played.scene.notes[1]


def test_a_link_to_a_tuned_contender_shows_its_search_and_goes_on_from_it():
    played = play("compare", "tune", "tips", **{"with": "tree~trials:3,least-squares"})
    assert column(played.scene.panels["table"], 4) == ["3"]
    assert list(played.scene.panels["trials0"].x.ticks) == [0, 1, 2, 3]
    played.form.actions[0].does()
    assert list(played.form.visit.trials.values()) == [13]
