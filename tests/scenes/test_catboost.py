"""What the CatBoost scenes claim."""

import re

import numpy as np
import pytest

from algorithms.boosting.target_statistics import Prior
from lab.data import samples
from lab.data.axes import as_axes
from lab.data.dataset import above_median, sampled
from lab.scenes.catboost.categories import as_category
from lab.scenes.catboost.leakage import ids
from lab.scenes.catboost.leakage import run as leakage
from lab.scenes.catboost.ordered import run as ordered_run
from lab.scenes.catboost.shift import run as shift
from lab.scenes.catboost.statistics import scene as statistics
from lab.scenes.catboost.symmetric import smallest
from lab.stage import scoring
from lab.stage.controls import Button
from tests.scenes.playing import play
from tests.scenes.tables import small


@pytest.mark.parametrize("seed", range(3))
def test_the_lit_rows_are_the_rows_that_each_statistic_sums(seed):
    seen = statistics.example(
        as_category(samples.dataset("tips"), 3, thirds=True), Prior(0.25, 2), seed
    )
    assert (seen.used @ seen.y + 0.5) / (seen.used.sum(axis=2) + 2) == pytest.approx(seen.values)


@pytest.mark.parametrize("seed", range(8))
def test_greedy_and_leave_one_out_leak_and_the_others_do_not(seed):
    data = as_category(above_median(samples.dataset("gapminder")), 1, thirds=False)
    held, found = leakage.experiment(data, seed)
    assert [
        leakage.worst_gap(found, way) > leakage.chance_gap(data.y, held) for way in range(4)
    ] == [True, False, True, False]


def test_plain_boosting_shifts_more_than_ordered_and_less_with_more_rows():
    plain, by_order = np.mean(shift.gaps(samples.dataset("flats", 800)), axis=2)
    assert (np.diff(plain) < 0).all()
    assert (by_order < plain / 2).all()


@pytest.mark.parametrize("doubling", [False, True])
def test_the_drawn_vectors_have_the_learners_cosines(doubling):
    seen = ordered_run.work(
        as_axes(sampled(samples.dataset("flats"), 10), [0, 1]), 2, doubling, seed=0
    )
    lengths = np.linalg.norm(seen.estimates, axis=1) * np.linalg.norm(seen.residuals)
    assert seen.estimates @ seen.residuals / lengths == pytest.approx(seen.cosines)


def test_with_doubling_prefixes_an_estimate_speaks_only_of_the_rows_that_its_model_saw():
    scene = play("catboost", "ordered", prefixes="doubling").scene
    leaves = [row[4] for row in scene.panels["table"].cells.values[scene.opening]]
    assert leaves[6] == leaves[4] not in leaves[:4]
    seventh = [step for step in scene.steps if step.label == "Estimates"][5]
    assert seventh.caption.startswith("No place up to 4 shares place 7's leaf")


@pytest.mark.parametrize("seed", range(3))
def test_the_statistics_quiz_counts_the_later_sums_that_use_the_row(seed):
    data = samples.dataset("tips")
    quiz = statistics.build(data, statistics.Options(3, Prior(), seed)).quiz
    row = int(re.search(r"row (\d+)", quiz.question)[1]) - 1
    seen = statistics.example(as_category(data, 3, thirds=True), Prior(), seed)
    assert int(quiz.options[quiz.answer]) == seen.used[3, : len(seen.y), row].sum() > 0


@pytest.mark.parametrize("depth", [1, 3])
def test_the_smallest_cosine_learns_next_to_nothing(depth):
    data = samples.dataset("moons")
    broken, sound, offers = smallest.run(data, depth)
    (bad,), (good,) = (scoring.by_round(model, [data]) for model in (broken, sound))
    assert bad[-1] > good[1]
    assert bad[0] - bad[-1] < (good[0] - good[-1]) / 10
    if depth == 1:
        lowest = [own.gains[own.gains > -np.inf].min() for own in offers]
        first = broken.rounds[0][0]
        length = np.linalg.norm(data.y - 0.5)
        assert -first.scores[0] / length == pytest.approx(lowest[0], abs=1e-9)


def test_greedy_ids_are_perfect_in_training_and_useless_on_new_rows():
    _data, _held, (greedy, by_order) = ids.run(samples.dataset("gapminder"), 0)
    assert greedy.right[0, -1] == 1
    assert greedy.right[1, -1] < 0.6 < 0.85 < by_order.right[1, -1]
    assert greedy.losses[1, -1] > greedy.losses[1, 0] > 2 * by_order.losses[1, -1]
    assert (greedy.led_by_ids, by_order.led_by_ids) == (ids.SETTINGS.rounds, 0)


def test_a_click_follows_a_row_and_a_second_lets_it_go():
    usual = play("catboost", "symmetric")
    followed = play("catboost", "symmetric", **usual.click("row", 5))
    assert followed.options.choices.row == 5
    assert followed.scene.steps[3].caption != usual.scene.steps[3].caption
    assert play("catboost", "symmetric", **followed.click("row", 5)).options == usual.options


@pytest.mark.parametrize("scene", ["statistics", "ordered"])
def test_the_shuffle_button_gives_another_order(scene):
    played = play("catboost", scene, seed=4)
    (button,) = (each for each in played.controls if isinstance(each, Button))
    assert button.does == {"seed": "5"}
    assert play("catboost", scene, **button.does).scene.steps != played.scene.steps


def test_the_ten_rows_have_both_answers_when_the_commonest_categories_do_not():
    towns = np.repeat(list("abcde"), [30, 25, 20, 15, 10])
    data = small(town=towns, y=np.where(towns == "e", "yes", "no")).dataset
    seen = statistics.example(as_category(data, 0, thirds=True), Prior(), 0)
    assert (set(seen.labels[:10]), set(seen.y)) == ({"a", "b", "e"}, {0, 1})
