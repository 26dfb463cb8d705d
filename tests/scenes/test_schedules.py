"""Each lesson's claim, over many seeds."""

from collections import Counter

import numpy as np
import pytest

from lab.data import samples
from lab.scenes.schedules.decay import runs as decay
from lab.scenes.schedules.local_minima import runs as local_minima
from lab.scenes.schedules.optimisers import courses
from lab.stage import bowl
from lab.stage.form import Form
from lab.visit import Visit
from tests.scenes.playing import play
from tests.scenes.tables import USABLE

PAGE = "schedules"
TIPS = samples.dataset("tips")


def test_constant_hovers_a_good_decay_settles_and_a_fast_one_stalls():
    tips, seen = bowl.of(TIPS, 0), Counter()
    for seed in range(20):
        clock, field = decay.race(tips, play(PAGE, "decay", seed=seed).options)
        seen.update(
            (code, decay.behaviour(tips, each, field["constant"], len(clock) - 1))
            for code, each in field.items()
        )
        batches = [each.run.updates[-1].rows.tolist() for each in field.values()]
        assert batches[0] == batches[1] == batches[2]
    assert seen == {("constant", "hovering"): 20, ("power", "settled"): 20, ("fast", "stalled"): 20}


def test_smaller_batches_escape_more_often_and_then_settle():
    terrain = local_minima.survey(samples.dataset("ripple", local_minima.ROWS))
    batch, mini, sgd = local_minima.race(terrain, play(PAGE, "local-minima").options.settings)
    large = local_minima.race(terrain, play(PAGE, "local-minima", batch=20).options.settings)[1]
    shares = [method.arrived[-1].mean() for method in (batch, large, mini, sgd)]
    assert shares[0] == 0 <= shares[1] < 0.05 < shares[2] < shares[3] - 0.15
    assert shares[3] > 0.7
    ends = terrain.wave.values(sgd.run.thetas[-1][sgd.arrived[-1]])
    assert np.median(ends) == pytest.approx(terrain.heights.min(), abs=0.005)


@pytest.mark.parametrize("place", courses.LAYOUTS)
def test_no_optimiser_diverges_by_default(place):
    runs = courses.race(courses.course(TIPS, place, 0), courses.LAYOUTS[place].start, 1.0)
    assert all(run.end.stop == "cap" and run.values[-1] <= run.values[0] for run in runs.values())
    if place == "plateau":
        assert (
            max(runs[rule].values[-1] for rule in ("adagrad", "rmsprop", "adam"))
            < 0.01
            < runs["plain"].values[-1]
        )


@pytest.mark.parametrize("data", ["tips", "moons"])
def test_a_growing_rate_ends_far_above_a_decaying_one(data):
    ground = bowl.of(samples.dataset(data), 0)
    clock, field = decay.race(ground, play(PAGE, "decay", data, broken=True).options)
    assert field["growing"].excess[-25:].mean() > 100 * field["power"].excess[-25:].mean()
    ending = decay.behaviour(ground, field["growing"], field["constant"], len(clock) - 1)
    assert ending in ("diverged", "thrown")


@pytest.mark.parametrize(("code", "answer"), [("fast", 0), ("exponential", 1), ("constant", 2)])
def test_the_quiz_knows_when_half_of_the_rates_are_spent(code, answer):
    assert play(PAGE, "decay", x=0, race=code).scene.quiz.answer == answer


def test_another_seed_on_show_does_not_run_the_seeds_again(monkeypatch):
    first = play(PAGE, "local-minima").scene
    monkeypatch.setattr(local_minima, "race", pytest.fail)
    other = play(PAGE, "local-minima", seed=7).scene
    assert first.quiz == other.quiz
    assert first.steps[5].arithmetic != other.steps[5].arithmetic


@pytest.mark.parametrize(
    ("name", "broken", "panel", "key"),
    [
        ("decay", False, "bowl", "start"),
        ("decay", True, "bowl", "start"),
        ("optimisers", False, "map", "start-ravine"),
    ],
)
def test_a_click_moves_the_start(name, broken, panel, key):
    changes = play(PAGE, name, broken=broken).click("start", shares=(0.9, 0.2))
    assert changes == {key: "0.9,0.2"}
    plot = play(PAGE, name, broken=broken, **changes).scene.panels[panel]
    path = plot.marks[2]
    assert (path.x[0], path.y[0]) == pytest.approx((plot.x.at(0.9), plot.y.at(0.2)), abs=0.01)


def test_a_click_on_the_wave_sets_only_a_frequency():
    changes = play(PAGE, "local-minima").click("start", shares=(0.4, 0.9))
    plot = play(PAGE, "local-minima", **changes).scene.panels["cost"]
    assert plot.marks[2].x.values[0] == pytest.approx(plot.x.at(0.4))


def test_optimisers_open_on_a_table_once_one_is_chosen():
    played = play(PAGE, "optimisers")
    assert played.options.place == "ravine"
    assert "formula" in played.form.about
    for form in (Form(TIPS, {"data": "tips"}), Form(TIPS, visit=Visit(table=USABLE["number"]))):
        assert played.script.controls(form).place == "table"
        assert form.about is None


def test_the_code_follows_the_chosen_schedules():
    played = play(PAGE, "decay", race="power,fast,cosine")
    shown = played.script.shown(TIPS, played.options)
    assert [each.__qualname__ for each in shown] == ["Power.__call__", "Cosine.__call__"]
