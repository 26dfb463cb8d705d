import numpy as np
import pytest

from lab.compare import folds, jobs, outcome, scores
from lab.compare.contenders import USUAL, Contender
from lab.data import samples
from lab.scenes.compare.asking import Standing
from lab.scenes.compare.diagnose import columns, errors, worst
from lab.scenes.compare.score import board, leak
from tests.scenes.playing import check, play


def finished(data):
    found = outcome.run(folds.make(data), USUAL[:2], 50)
    return found.split, list(found.standing)


@pytest.mark.parametrize("data", ["tips", "penguins"])
@pytest.mark.parametrize(
    "query",
    [
        {"scene": "diagnose", "view": "columns"},
        {"scene": "diagnose", "view": "rows", "row": "9"},
        {"pair": "1"},
        {"clock": "seconds"},
    ],
)
def test_every_view_with_six_contenders(data, query):
    line_up = {"with": "sgd,adaboost,gbm,gbm~max_depth:1,lightgbm,catboost", "rounds": "20"}
    check(play("compare", table=data, **{"scene": "watch"} | line_up | query).sent)


@pytest.mark.parametrize("name", ["tips", "moons"])
def test_a_leak_scores_better_and_predicts_new_rows_worse(name):
    data = samples.dataset(name)
    leaky = leak.leaked(data)
    split, done = finished(leaky)
    sound = scores.entries(*finished(data))[:-1]
    for honest, cheat in zip(sound, scores.entries(split, done)[:-1], strict=True):
        assert 3 * cheat.loss < honest.loss
        assert leak.on_new_rows(leaky, split, cheat) > honest.loss


def test_the_score_quiz_counts_the_folds_won():
    tips = samples.dataset("tips")
    split, done = finished(tips)
    squares = [
        [np.mean((tips.y[fold.test] - job.results[n].answers) ** 2) for job in done]
        for n, fold in enumerate(split.folds)
    ]
    wins = (np.argmin(squares, axis=1) == np.sqrt(squares).mean(axis=0).argmin()).sum()
    quiz = board.build(tips, Standing(split, done)).quiz
    assert f"{wins} of the 5" in quiz.because
    assert quiz.answer == np.digitize(wins, [1, 3, 5])


def test_no_quiz_is_asked_while_the_only_rival_is_running():
    tips = samples.dataset("tips")
    split, done = finished(tips)
    done[1] = jobs.Job(done[1].contender, split, 50).status()
    for build in (board.build, leak.build):
        assert build(tips, Standing(split, done)).quiz is None
    assert errors.build(tips, split, done).quiz is None
    assert columns.build(tips, split, done, 0, 0).quiz is None


@pytest.mark.parametrize(
    ("build", "settings"), [(errors.build, ()), (columns.build, (0, 0)), (worst.build, (0, None))]
)
def test_diagnose_names_those_that_have_not_finished(build, settings):
    tips = samples.dataset("tips")
    split, done = finished(tips)
    assert not any("not shown" in note for note in build(tips, split, done, *settings).notes)
    done[1] = jobs.Job(done[1].contender, split, 50).status()
    assert build(tips, split, done, *settings).notes[0] == "Not finished, so not shown: AdaBoost."


def test_the_many_class_roc_gives_the_baseline_no_skill_and_has_scores_area():
    data = samples.dataset("penguins")
    found = outcome.run(folds.make(data.select([0, 4])), [Contender("least-squares")])
    for entry in found.entries:
        false, true = errors.mean_roc(found.split, entry)
        assert np.trapezoid(true, false) == pytest.approx(entry.overall[-1], abs=0.003)
    assert found.scores.loc["Baseline", "AUC"] == 0.5


def test_a_click_on_a_listed_row_replaces_a_typed_one():
    played = play("compare", "diagnose", "tips", view="rows", row=9)
    assert played.click("worst", 3) == {"row": None, "worst": "3"}
