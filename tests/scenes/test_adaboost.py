import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import AdaBoostClassifier

from algorithms.boosting import adaboost
from lab.data import samples
from lab.data.reading import from_frame
from lab.stage import canvas
from lab.stage.controls import Button
from tests.scenes.playing import answer, play
from tests.scenes.tables import loaded, small

XOR = loaded(from_frame(pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "y": [*"nyyn"]}), "t"))


def words(played):
    return " ".join(step.caption + step.arithmetic for step in played.scene.steps)


def test_the_opening_round_can_be_checked_by_hand():
    told = words(play("adaboost", "reweighting"))
    assert "e = 1/10 + 1/10 + 1/10 = 3/10" in told
    assert "ln((1 − 3/10) ÷ (3/10)) = 0.847" in told
    assert "1/10 × exp(0.847) ÷ 1.4 = 1/6" in told


@pytest.mark.parametrize(("depth", "reason"), [(1, "beats guessing"), (2, "misses nothing")])
def test_early_stops_are_explained_and_show_the_code_that_ended_them(depth, reason):
    played = play("adaboost", "reweighting", XOR, depth=depth)
    assert reason in words(played)
    shown = played.script.shown(played.form.data, played.options)
    assert shown == (adaboost.step, adaboost.last_round)


def test_a_click_follows_a_row_and_a_second_lets_it_go():
    assert play("adaboost", "reweighting").click("row", 4) == {"row": "4"}
    followed = play("adaboost", "reweighting", row=4)
    assert followed.scene.panels["round"].marks[-1].label == "row 5"
    assert play("adaboost", "reweighting", **followed.click("row", 4)).options.row is None


def test_weight_piles_onto_flipped_rows():
    share = play("adaboost", "noise").scene.panels["pile"].marks[1].y
    assert share[-10:].mean() > 4 * share[0]


def test_a_click_flips_a_label_or_flips_it_back():
    assert play("adaboost", "noise", flip="7").click("flip", 3) == {"flip": "3,7"}
    assert play("adaboost", "noise", flip="3,7").click("flip", 3) == {"flip": "7"}


def test_undoing_the_last_flip_does_not_bring_back_the_first_ones():
    played = play("adaboost", "noise", flip="7")
    (undo,) = (each for each in played.controls if isinstance(each, Button))
    for changes in (played.click("flip", 7), undo.does):
        after = play("adaboost", "noise", **changes)
        assert "No label is flipped" in words(after)
        assert after.controls[-1].disabled


def test_resampling_sends_both_of_its_runs():
    played = play("adaboost", "resampling", seed=3)
    sent = [each.knobs for each in played.script.contenders(played.form.data, played.options)]
    assert [(each["resample"], each["seed"]) for each in sent] == [("yes", 3), ("no", 3)]


@pytest.mark.parametrize(
    ("rate", "expected"),
    [(0.5, "Less than one half"), (1.0, "Exactly one half"), (1.5, "More than one half")],
)
def test_only_a_rate_of_one_leaves_the_missed_rows_with_half_the_weight(rate, expected):
    assert answer(play("adaboost", "reweighting", rate=rate).scene) == expected


@pytest.mark.parametrize("rounds", [3, 30])
def test_the_vote_quiz_agrees_with_scikit_learn(rounds):
    data = samples.dataset("moons")
    train = canvas.of(data, (0, 1), hold_out=True).train
    model = AdaBoostClassifier(n_estimators=rounds, random_state=0).fit(train.X, train.y)
    wrong = [(guesses != train.y).sum() for guesses in model.staged_predict(train.X)]
    reached = [n for n, count in enumerate(wrong, 1) if 4 * count <= wrong[0]]
    quiz = play("adaboost", "vote", rounds=rounds).scene.quiz
    assert quiz.answer == (reached[0] > 10 if reached else 2)
    assert not reached or quiz.because.endswith(f"round {reached[0]}.")


def test_unnormalised_weights_give_up_early_with_a_worse_vote():
    scene = play("adaboost", "vote", broken=True).scene
    broken, sound = (line.y for line in scene.panels["errors"].marks)
    assert len(broken) < len(sound)
    assert broken[-1] > 3 * sound[-1]
    grown, kept = (line.y for line in scene.panels["totals"].marks)
    assert grown[1] == pytest.approx(2 * (1 - broken[0] / 100))
    assert kept == pytest.approx(1)
    assert answer(scene) == "Less say"
    assert "gives up" in scene.steps[-1].caption


def test_the_vote_keeps_pictures_and_not_every_rounds_answers_for_every_class():
    random = np.random.default_rng(0)
    labels = [f"class {n % 100}" for n in range(400)]
    table = small(a=random.random(400), b=random.random(400), y=labels)
    played = play("adaboost", "vote", table, rounds=20)
    tracemalloc.start()
    steps, peak = played.scene.steps, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(played.form.data.classes) == 100
    assert peak < len(steps) * canvas.ACROSS * canvas.UP * 100 * 8 / 2
