"""Each lesson's claim, over many seeds."""

from collections import Counter

import numpy as np
import pytest

from lab.data import samples
from lab.scenes.schedules.decay import scene as decay
from lab.scenes.schedules.local_minima import scene as local_minima
from lab.scenes.schedules.optimisers import scene as optimisers
from lab.stage import bowl

TIPS = samples.dataset("tips")


def test_constant_hovers_a_good_decay_settles_and_a_fast_one_stalls():
    tips, seen = bowl.of(TIPS, 0), Counter()
    for seed in range(20):
        clock, field = decay.race(tips, decay.Settings(chosen=list(decay.names())[:3], seed=seed))
        seen.update(
            (code, decay.behaviour(tips, each, field["constant"], len(clock) - 1))
            for code, each in field.items()
        )
        batches = [each.run.updates[-1].rows.tolist() for each in field.values()]
        assert batches[0] == batches[1] == batches[2]
    assert seen == {("constant", "hovering"): 20, ("power", "settled"): 20, ("fast", "stalled"): 20}


def test_smaller_batches_escape_more_often_and_then_settle():
    terrain = local_minima.survey(samples.dataset("ripple", local_minima.ROWS))
    batch, mini, sgd = local_minima.race(terrain, local_minima.Settings())
    large = local_minima.race(terrain, local_minima.Settings(batch_size=20))[1]
    shares = [method.arrived[-1].mean() for method in (batch, large, mini, sgd)]
    assert shares[0] == 0 <= shares[1] < 0.05 < shares[2] < shares[3] - 0.15
    assert shares[3] > 0.7
    ends = terrain.wave.values(sgd.run.thetas[-1][sgd.arrived[-1]])
    assert np.median(ends) == pytest.approx(terrain.heights.min(), abs=0.005)


@pytest.mark.parametrize("place", optimisers.LAYOUTS)
def test_no_optimiser_diverges_by_default(place):
    runs = optimisers.race(optimisers.course(TIPS, place, 0), optimisers.LAYOUTS[place].start, 1.0)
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
    clock, field = decay.race(ground, decay.Settings(("power", "growing")))
    assert field["growing"].excess[-25:].mean() > 100 * field["power"].excess[-25:].mean()
    ending = decay.behaviour(ground, field["growing"], field["constant"], len(clock) - 1)
    assert ending in ("diverged", "thrown")


@pytest.mark.parametrize(("code", "answer"), [("fast", 0), ("exponential", 1), ("constant", 2)])
def test_the_quiz_knows_when_half_of_the_rates_are_spent(code, answer):
    assert decay.build(TIPS, 0, decay.Settings((code,))).quiz.answer == answer


def test_another_seed_on_show_does_not_run_the_seeds_again(visit, monkeypatch):
    _, first = visit("schedules", scene="local-minima")
    monkeypatch.setattr(local_minima, "race", pytest.fail)
    _, other = visit("schedules", scene="local-minima", seed="7")
    assert first["quiz"] == other["quiz"]
    assert first["steps"][5]["arithmetic"] != other["steps"][5]["arithmetic"]
