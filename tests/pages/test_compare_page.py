from dataclasses import replace

import numpy as np
import pytest

from lab.compare import folds, jobs, outcome, scores, verify
from lab.compare.contenders import USUAL, Contender
from lab.data import roles, samples
from lab.data.loaded import Loaded, Upload
from lab.data.reading import Reading, read_table
from lab.scenes.compare.diagnose import columns, errors, worst
from lab.scenes.compare.score import leak
from lab.scenes.compare.score import scene as score


def finished(data):
    found = outcome.run(folds.make(data), USUAL[:2], 50)
    return found.split, found.jobs


def uploaded(text):
    table = read_table(text.encode(), "mine.csv")
    return Loaded(table, roles.suggest(table), upload=Upload("mine.csv", text.encode()))


DAYS = "day,a,b,y\n" + "".join(
    f"{np.datetime64('2024-01-01') + n},{n * 37 % 11},{n * n % 97},{n * 37 % 11 + n * n % 97}\n"
    for n in range(90)
)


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
    quiz = score.build(tips, split, done).quiz
    assert f"{wins} of the 5" in quiz.because
    assert quiz.answer == np.digitize(wins, [1, 3, 5])


def test_no_quiz_is_asked_while_the_only_rival_is_running():
    tips = samples.dataset("tips")
    split, done = finished(tips)
    done[1] = jobs.Job(done[1].contender, split, 50)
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
    done[1] = jobs.Job(done[1].contender, split, 50)
    assert build(tips, split, done, *settings).notes[0] == "Not finished, so not shown: GBM."


def test_the_cap_on_rounds_stays_from_score_to_diagnose(visit):
    app, _ = visit("compare", scene="score", data="tips", rounds="20")
    app.button(key="gl-next-scene").click().run()
    assert app.select_slider[0].value == 20
    assert "diagnose" in app.query_params["scene"]


def test_leaking_columns_that_were_switched_back_on_lead_the_verdict(visit):
    table = uploaded(DAYS.replace("\n", ",1\n").replace("y,1", "y,one"))
    table = replace(table, roles=replace(table.roles, left_out=frozenset()))
    query = {"scene": "score", "split": "t-0", "with": "least-squares,gbm", "rounds": "20"}
    caption = visit("compare", table, **query)[1]["steps"][-1]["caption"]
    assert "switched back on (a, b)" in caption
    assert "Least squares is the best here" in caption


def test_the_answer_about_folds_outlasts_another_reading_and_other_roles(visit):
    app, _ = visit("compare", uploaded(DAYS), scene="score", rounds="20")
    next(button for button in app.button if "By time" in button.label).click().run()
    own = app.session_state["visit"]
    file = replace(own.table.upload, asked=Reading(missing=("3",)))
    table = read_table(file.content, file.name, file.asked)
    own.load(Loaded(table, roles.for_target(table, "b"), upload=file))
    app.query_params.pop("split")
    assert not [button for button in app.run().button if "By time" in button.label]
    assert "t-0" in app.query_params["split"]
    own.load(uploaded(DAYS))
    app.query_params.pop("split")
    assert [button for button in app.run().button if "By time" in button.label]
    own.end()


def test_a_contender_that_finds_no_room_is_named(visit):
    seven = "batch,sgd,gbm,xgboost,lightgbm,catboost,adaboost~max_depth:3"
    app, _ = visit("compare", data="iris", **{"with": seven})
    assert "left out" in app.info[0].value
    assert "AdaBoost max" in app.info[0].value


def test_the_many_class_roc_gives_the_baseline_no_skill_and_has_scores_area():
    data = samples.dataset("penguins")
    found = outcome.run(folds.make(data.select([0, 4])), [Contender("least-squares")])
    for entry in found.entries:
        false, true = errors.mean_roc(found.split, entry)
        assert np.trapezoid(true, false) == pytest.approx(entry.overall[-1], abs=0.003)
    assert found.scores.loc["Baseline", "AUC"] == 0.5
