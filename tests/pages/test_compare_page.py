from concurrent.futures import Future

import numpy as np
import pytest

from lab.compare import folds, jobs, scores, verify
from lab.compare.contenders import BASELINE, USUAL
from lab.data import samples
from lab.scenes.compare import columns, errors, leak, score, worst


def finished(data):
    split = folds.make(data)
    done = jobs.Desk().ask([*USUAL[:2], BASELINE], data, split, None, 50)
    assert jobs.progress(done, patience=55) == 1
    return split, done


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
def test_every_view_with_six_contenders(visit, check, data, query):
    line_up = {"with": "sgd,adaboost,gbm,gbm~max_depth:1,lightgbm,catboost", "rounds": "20"}
    check(visit("compare", data=data, **line_up, **query)[1])


def test_no_verdict_until_a_repeated_id_has_been_asked_about(visit):
    app, scene = visit("compare", scene="score", data="gapminder", rounds="20")
    assert scene is None
    assert "country" in app.info[0].value
    next(button for button in app.button if "country" in button.label).click().run()
    _, scene = visit("compare", **dict(app.query_params))
    assert "same country share a fold" in scene["notes"][0]


def test_without_the_libraries_verify_gives_the_command(visit, monkeypatch):
    monkeypatch.setattr(verify, "installed", lambda _contender: False)
    app, _ = visit("compare", scene="verify", data="iris")
    assert "pip install" in app.info[0].value


@pytest.mark.parametrize("name", ["tips", "moons"])
def test_a_leak_scores_better_and_predicts_new_rows_worse(name):
    data = samples.dataset(name)
    leaky = leak.leaked(data)
    split, done = finished(leaky)
    sound = scores.entries(data, *finished(data))[:-1]
    for honest, cheat in zip(sound, scores.entries(leaky, split, done)[:-1], strict=True):
        assert 3 * cheat.scores[0].mean() < honest.scores[0].mean()
        assert leak.on_new_rows(leaky, split, cheat) > honest.scores[0].mean()


def test_the_score_quiz_counts_the_folds_won():
    tips = samples.dataset("tips")
    split, done = finished(tips)
    squares = [
        [np.mean((tips.y[fold.test] - job.results[n].answers) ** 2) for job in done]
        for n, fold in enumerate(split.folds)
    ]
    wins = (np.argmin(squares, axis=1) == np.sqrt(squares).mean(axis=0).argmin()).sum()
    quiz = score.build(tips, split, done).quiz
    assert f"{wins} of the 5" in quiz.because
    assert quiz.answer == np.digitize(wins, [1, 3, 5])


def test_no_quiz_is_asked_while_the_only_rival_is_running():
    tips = samples.dataset("tips")
    split, done = finished(tips)
    done[1] = jobs.Job(done[1].contender, [Future() for _fold in split.folds])
    for build in (score.build, leak.build, errors.build):
        assert build(tips, split, done).quiz is None
    assert columns.build(tips, split, done, 0, 0).quiz is None


@pytest.mark.parametrize(
    ("build", "settings"), [(errors.build, ()), (columns.build, (0, 0)), (worst.build, (0, None))]
)
def test_diagnose_names_those_that_have_not_finished(build, settings):
    tips = samples.dataset("tips")
    split, done = finished(tips)
    assert not any("not shown" in note for note in build(tips, split, done, *settings).notes)
    done[1] = jobs.Job(done[1].contender, [Future() for _fold in split.folds])
    assert build(tips, split, done, *settings).notes[0] == "Not finished, so not shown: GBM."


def test_the_cap_on_rounds_stays_from_score_to_diagnose(visit):
    app, _ = visit("compare", scene="score", data="tips", rounds="20")
    app.button(key="gl-next-scene").click().run()
    assert app.select_slider[0].value == 20
    assert "diagnose" in app.query_params["scene"]
