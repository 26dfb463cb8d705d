from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from lab.compare import folds, protocol, training, work
from lab.compare.contenders import Contender, contender
from lab.compare.fitted import learn, loss_of
from lab.compare.training import Goal, Progress
from lab.data import samples
from lab.learners import LEARNERS
from tests.lab.compare.helpers import BOOSTERS, TIPS, daily, made, run


def curve(losses):
    return Progress(np.tile(losses[:, None, None], (1, 3, 1)), [0.0] * len(losses))


def test_the_choice_by_hand():
    rounds = np.arange(301.0)
    early, late = curve(1e4 + (rounds - 40) ** 2), curve(1e4 + (rounds - 120) ** 2)
    assert protocol.choose([early, late], [1, 1], 1_000) == Goal(80, True)
    assert protocol.choose([early, late], [3, 1], 1_000) == Goal(60, True)
    assert protocol.choose([late], [1], 50) == Goal(50, True)
    assert protocol.choose([curve(100 - rounds[:61])], [1], 1_000) == Goal(110)
    assert protocol.choose([curve(rounds + 1)], [1], 1_000) == Goal(0, True)


def test_a_slow_start_from_above_the_baseline_is_waited_for():
    losses = np.append(1.0, 5 * 0.99 ** np.arange(400))
    assert protocol.choose([curve(losses)], [1], 400) == Goal(400, True)


@pytest.mark.parametrize("kind", [*BOOSTERS, "sgd"])
@pytest.mark.parametrize("sample", ["tips", "iris"])
def test_a_run_in_turns_is_the_run_in_one_go_on_all_training_rows(monkeypatch, kind, sample):
    monkeypatch.setattr(training, "TURN", 0)
    monkeypatch.setattr(training, "OVERHEAD", 0)
    who = contender(kind, {"subsample": 0.7, "boosting_type": "Ordered"})
    data, now = samples.dataset(sample), Progress()
    fold = folds.make(data).folds[0]
    while not now.result:
        (now,) = training.turn(who, data, 6, training.Order(fold, now, Goal(6, final=True)))
    *_earlier, whole = islice(
        learn(who, data.take(fold.train), 6 if kind in BOOSTERS else 2_000), 6
    )
    assert now.result.answers.tolist() == whole.answers(data.X[fold.test]).tolist()


def test_each_fold_keeps_the_round_that_is_best_on_the_others():
    found = run(TIPS, "gbm", cap=60)
    curves = []
    for fold in found.split.folds:
        *_earlier, fitted = learn(Contender("gbm"), TIPS.take(fold.train), 60)
        test = TIPS.take(fold.test)
        curves.append([loss_of(test, each) for each in fitted.staged(test.X)])
    weighted = np.array(curves) * found.split.weights[:, None]
    rounds = (weighted.sum(axis=0) - weighted).argmin(axis=1)
    assert [result.rounds for result in found.entries[0].results] == rounds.tolist()
    assert found.entries[0].scores[0] == pytest.approx(np.array(curves)[range(5), rounds])
    assert found.entries[0].final.rounds == weighted.sum(axis=0).argmin()


@pytest.mark.parametrize("kind", LEARNERS)
def test_by_time_later_rows_have_no_say_in_a_folds_answers(kind):
    data = daily()
    first = run(data, kind, by="day")
    later = np.arange(150) >= first.split.folds[2].test[0]
    second = run(replace(data, y=np.where(later, -9 * data.y, data.y)), kind, by="day")
    for a, b in zip(first.entries[0].results[:3], second.entries[0].results, strict=False):
        assert a.answers.tolist() == b.answers.tolist()


def test_rare_positives_and_noise_cost_a_booster_next_to_nothing():
    random = np.random.default_rng(0)
    columns = {f"x{n}": random.normal(size=5_000) for n in range(4)}
    *field, baseline = run(
        made(**columns, y=np.arange(5_000) < 10), "gbm", "catboost", cap=100
    ).entries
    assert field[0].final.rounds == 0
    assert max(entry.loss for entry in field) < 1.03 * baseline.loss


@pytest.mark.parametrize("kind", BOOSTERS)
def test_the_curves_are_the_kept_models_own_losses(kind):
    found = run(data := samples.dataset("penguins"), kind, cap=8)
    for fold, own in zip(found.split.folds, found.jobs[0].progress, strict=False):
        parts = data.take(fold.test), data.take(fold.train)
        losses = [loss_of(part, own.result.fitted.answers(part.X)) for part in parts]
        assert own.at(own.result.goal)[1:] == pytest.approx(losses)


@pytest.mark.parametrize("kind", ["xgboost", "lightgbm"])
@pytest.mark.parametrize("sample", ["tips", "iris"])
def test_folds_that_share_turns_end_as_they_do_alone(monkeypatch, kind, sample):
    monkeypatch.setattr(training, "TURN", np.inf)
    who, data = Contender(kind), samples.dataset(sample)
    parts = protocol.parts(folds.make(data))
    goals = {n: Goal(10 + n, final=True) for n in range(len(parts))}
    assert work.companies(work.alike(who, goals), data, 20) == [list(goals)]
    orders = [training.Order(fold, Progress(), goals[n]) for n, fold in enumerate(parts)]
    begun = training.turn(who, data, 20, *(own._replace(goal=Goal(2)) for own in orders[:3]))
    orders[:3] = [own._replace(before=now) for own, now in zip(orders, begun, strict=False)]
    for order, now in zip(orders, training.turn(who, data, 20, *orders), strict=True):
        test = data.take(order.fold.test)
        *_earlier, alone = learn(who, data.take(order.fold.train), order.goal.rounds)
        assert now.result.answers.tolist() == alone.answers(test.X).tolist()
        if len(test.y):
            curve = [loss_of(test, each) for each in alone.staged(test.X)]
            assert now.losses[1:, training.HELD, 0] == pytest.approx(curve[1:], rel=1e-12)
