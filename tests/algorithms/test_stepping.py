"""A run can go on from any state."""

import pickle
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from algorithms.boosting import adaboost, catboost, gbm, lightgbm, xgboost
from algorithms.linear import descent
from algorithms.stepping import Stop, finish, walk

ROUNDS = 7
RUNS = [
    (adaboost, {"max_depth": 3}),
    (adaboost, {"max_depth": 3, "resample": True}),
    (gbm, {"subsample": 0.7}),
    (xgboost, {"subsample": 0.7, "colsample_bytree": 0.7}),
    (xgboost, {"tree_method": "exact", "gamma": 1.0}),
    (lightgbm, {"data_sample_strategy": "goss", "learning_rate": 0.5}),
    (catboost, {"depth": 3}),
    (catboost, {"depth": 3, "boosting_type": "Ordered"}),
    (descent, {"tolerance": 0}),
    (descent, {"tolerance": 0, "batch_size": 16, "optimiser": "momentum"}),
]


@pytest.fixture(params=[0, 3], ids=["number", "classes"])
def begin(request, learner, options):
    random = np.random.default_rng(0)
    X = random.normal(size=(300, 3))
    y = X[:, 0] + X[:, 1] * X[:, 2] + random.normal(0, 0.3, 300)
    y, loss = (np.digitize(y, [-0.5, 0.5]), "log_loss") if request.param else (y, "squared_error")
    return lambda rounds: learner.start(X, y, learner.Settings(rounds=rounds, loss=loss, **options))


every_run = pytest.mark.parametrize(
    ("learner", "options"), RUNS, ids=[learner.__name__.split(".")[-1] for learner, _ in RUNS]
)


def learned(state):
    return (
        state.theta if isinstance(state, descent.State) else state.model.scores(state.X)
    ).tolist()


def reopened(state, rounds):
    if isinstance(state, descent.State):
        return replace(state, plan=replace(state.plan, rounds=rounds), stop=None)
    return replace(state, settings=replace(state.settings, rounds=rounds), stop=None)


@every_run
def test_every_state_of_a_run_leads_to_the_same_end(learner, begin):
    *states, last = (state for state, _ in walk(begin(ROUNDS), learner.step))
    assert len(states) == ROUNDS - 1
    for state in states:
        assert learned(finish(state, learner.step)) == learned(last)
    assert learned(finish(pickle.loads(pickle.dumps(states[2])), learner.step)) == learned(last)


@every_run
@pytest.mark.parametrize("first", [1, 4])
def test_a_short_run_and_then_more_rounds_is_the_long_run(learner, begin, first):
    short, whole = finish(begin(first), learner.step), finish(begin(ROUNDS), learner.step)
    assert learned(short) != learned(whole)
    assert learned(finish(reopened(short, ROUNDS), learner.step)) == learned(whole)


@every_run
def test_a_finished_run_that_is_stepped_again_is_still_finished(learner, begin):
    done = finish(begin(2), learner.step)
    after, _ = learner.step(done)
    assert after.stop is Stop.CAP
    assert learned(after) != learned(done)
    assert len(list(islice(walk(reopened(after, 1), learner.step), 5))) == 1


@pytest.mark.parametrize(("y", "stop"), [([0, 0, 1, 1], Stop.PERFECT), ([0, 1, 1, 0], Stop.CHANCE)])
def test_adaboost_that_ended_early_ends_again(y, stop):
    first = adaboost.start([[0, 0], [0, 1], [1, 0], [1, 1]], y, adaboost.Settings())
    done = finish(first, adaboost.step)
    assert done.stop is adaboost.step(done)[0].stop is stop
