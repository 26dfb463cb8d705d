"""The records of the decision tree and the forest serve Compare and Verify."""

import numpy as np
import pytest

from lab.compare import folds, training, verify
from lab.compare.contenders import Contender, contender, running
from lab.compare.fitted import baseline, loss_of
from lab.data import samples

BOTH = ("tree", "forest")


@pytest.mark.parametrize("kind", BOTH)
@pytest.mark.parametrize("name", ["iris", "gapminder"])
def test_a_fold_is_trained_and_beats_the_baseline(kind, name):
    data, progress = samples.dataset(name), training.Progress()
    fold = folds.make(data).folds[0]
    while not progress.result:
        order = training.Order(fold, progress, training.Goal(4, True))
        (progress,) = training.turn(Contender(kind), data, 4, order)
    assert progress.result.rounds == (4 if kind == "forest" else 1)
    test, guess = data.take(fold.test), baseline(data.take(fold.train))
    assert loss_of(test, progress.result.answers) < loss_of(test, guess.answers(test.X))


@pytest.mark.parametrize("name", ["penguins", "tips"])
def test_verify_finds_the_same_tree_and_blames_a_forests_draws(name):
    data, limits = samples.dataset(name), {"max_depth": 2, "min_samples_leaf": 10}
    assert verify.check(contender("tree", limits), data, True).matches
    plain = limits | {"bootstrap": False, "max_features": "all"}
    assert verify.check(contender("forest", plain), data, True).matches
    drawn = verify.check(contender("forest", limits), data, True)
    assert drawn.parting.cause is verify.Cause.DRAWS
    assert np.corrcoef(drawn.ours.ravel(), drawn.theirs.ravel())[0, 1] > 0.9


@pytest.mark.parametrize("kind", [*BOTH, "gbm", "adaboost"])
def test_a_depth_of_0_is_no_limit_in_the_run_the_link_and_the_script(kind):
    own, data = contender(kind, {"max_depth": 0}), samples.dataset("tips")
    settings = own.settings(data, 5)
    assert running(own.learner, settings) == own
    assert own.learner.script(settings, data)[1]["max_depth"] is None
