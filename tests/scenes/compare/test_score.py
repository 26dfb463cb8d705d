"""Score: its board, verdict, quiz and notes."""

from dataclasses import replace

import numpy as np
import pytest

from lab.compare import scores
from lab.data import samples
from lab.scenes.compare.asking import Standing
from lab.scenes.compare.score import board, leak, notes, verdict
from tests.scenes.compare.helpers import column, finished, scored
from tests.scenes.playing import play
from tests.scenes.tables import small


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
    quiz = board.build(tips, scored(split, done)).quiz
    assert f"{wins} of the 5" in quiz.because
    assert quiz.answer == np.digitize(wins, [1, 3, 5])


def test_curves_run_on_to_the_cap_only_when_asked():
    def last(**address):
        own = {"with": "least-squares,gbm~learning_rate:0.5", "rounds": 200} | address
        return play("compare", "score", "tips", **own).options.progress[1].curve

    stopped, whole = last(), last(past=1)
    assert stopped.rounds[-1] < whole.rounds[-1] == 200
    assert whole.held[: len(stopped.held)] == pytest.approx(stopped.held)


def test_those_at_work_are_ranked_for_now_and_those_in_the_queue_are_waiting():
    played = play("compare", "score", "moons", **{"with": "gbm,xgboost,lightgbm"})
    standing, known = played.options.standing, played.options.progress
    busy = [replace(job, done=False, results=[], final=None) for job in standing.jobs[:-1]]
    early = board.Board(
        replace(standing, jobs=(*busy, standing.jobs[-1])),
        (board.Progress(began=False), *known[1:]),
    )
    scene = board.build(played.form.data, early)
    leader = "XGBoost" if known[1].curve.held.min() < known[2].curve.held.min() else "LightGBM"
    assert scene.steps[0].caption.startswith(f"{leader} leads so far.")
    assert column(scene.panels["table"], 6) == ["running…", "running…", "", "waiting…"]


def test_a_contender_that_trails_in_every_fold_is_not_called_close():
    split, done = finished(samples.dataset("line"))
    best, other, baseline = scores.entries(split, done)

    def caption(*times):
        worse = best.scores * times
        behind = replace(other, scores=worse, overall=worse.mean(axis=1))
        return verdict.given(Standing(split, tuple(done)), [best, behind, baseline]).caption

    assert "against GBM it is too close to call" in caption(0.98, 1.0, 1.1, 1.02, 1.2)
    assert caption(1.14, 1.15, 2.08, 1.2, 1.16) == (
        "Use Least squares: it is the best here. Behind in every fold, but too unevenly for the "
        "test to be sure: GBM."
    )


def test_the_gaps_follow_from_the_table_and_a_winning_baseline_is_the_one_that_leads():
    random = np.random.default_rng(0)
    noise = small(**{name: random.normal(size=30) for name in "abcdefy"})
    played = play("compare", "score", noise, **{"with": "least-squares,sgd"})
    assert played.scene.steps[0].arithmetic.startswith("Baseline leads ")
    split, (line, _descent, baseline) = (found := played.form.comparison).split, found.entries
    gap = scores.gap(line, baseline, baseline, split)
    assert gap.size == pytest.approx(line.loss / baseline.loss - 1, rel=1e-12)


def test_score_names_a_booster_that_a_fold_left_at_round_zero():
    split, done = finished(samples.dataset("tips"))
    line, gbm, _baseline = scores.entries(split, done)
    idle = replace(gbm, results=[replace(gbm.results[0], rounds=0), *gbm.results[1:]])
    said = [notes.of(split.data, Standing(split, done), [line, own]) for own in (gbm, idle)]
    (more,) = set(said[1]) - set(said[0])
    assert more.endswith("round 0 was chosen: GBM.")
