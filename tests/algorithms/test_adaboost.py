from dataclasses import replace

import numpy as np
import pytest

from algorithms.boosting import adaboost
from algorithms.boosting.adaboost import Settings
from algorithms.stepping import Stop, walk

TEN = (
    np.column_stack([np.arange(1, 11), [6, 4, 2, 7, 9, 5, 1, 8, 10, 3]]),
    [0, 0, 1, 1, 1, 1, 0, 0, 1, 0],
)
XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]


def run(X, y, **settings):
    return tuple(zip(*walk(adaboost.start(X, y, Settings(**settings)), adaboost.step), strict=True))


def test_ten_points_by_hand():
    states, rounds = run(*TEN, rounds=3)
    assert [each.error for each in rounds] == pytest.approx([3 / 10, 3 / 14, 3 / 22])
    assert [each.say for each in rounds] == pytest.approx([0.847, 1.299, 1.846], abs=5e-4)
    assert sorted(states[0].weights) == pytest.approx([1 / 14] * 7 + [1 / 6] * 3)
    assert states[-1].model.predict(TEN[0]).tolist() == TEN[1]


def test_a_perfect_first_stump_gets_a_finite_say_and_ends_the_run():
    model = adaboost.fit([[1], [2], [3], [4]], list("aabb"))
    assert (model.stop, model.says) == (Stop.PERFECT, (1.0,))
    assert model.predict([[0], [9]]).tolist() == ["a", "b"]


def test_no_stump_beats_chance_on_xor_and_depth_two_solves_it():
    stumps, deeper = adaboost.fit(*XOR), adaboost.fit(*XOR, Settings(max_depth=2))
    assert (stumps.stop, stumps.trees, stumps.predict(XOR[0]).tolist()) == (
        Stop.CHANCE,
        (),
        [0] * 4,
    )
    assert deeper.predict(XOR[0]).tolist() == XOR[1]
    assert deeper.trees[0].gain[0] == pytest.approx(0)


def test_with_four_classes_an_error_of_one_half_still_earns_a_say():
    _, (first,) = run(np.arange(8)[:, None], np.arange(8) // 2, rounds=1)
    assert (first.error, first.say) == pytest.approx((0.5, np.log(3)))


@pytest.mark.parametrize("rounds", [400, 3_000])
def test_a_learning_rate_of_three_stays_finite_and_calls_no_stump_perfect(rounds):
    random = np.random.default_rng(0)
    X = random.normal(size=(80, 3))
    y = X.sum(axis=1) + random.normal(size=80) > 0
    model = adaboost.fit(X, y, Settings(rounds, learning_rate=3))
    assert len(model.trees) >= 400
    assert model.stop is not Stop.PERFECT
    assert np.isfinite(model.says).all()
    assert np.isfinite(model.predict_proba(X)).all()


def test_resampling_draws_rows_in_proportion_to_their_weight():
    (state,), _ = run(*TEN, rounds=1)
    draws = [
        adaboost.training_weights(replace(state, settings=Settings(resample=True, seed=seed)))
        for seed in range(600)
    ]
    assert np.mean(draws, axis=0) / 10 == pytest.approx(state.weights, abs=0.015)
