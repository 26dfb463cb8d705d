from dataclasses import replace

import numpy as np

from lab.compare import verify
from lab.data import roles
from lab.data.loaded import Loaded, Upload
from lab.data.reading import Reading, read_table


def uploaded(text):
    table = read_table(text.encode(), "mine.csv")
    return Loaded(table, roles.suggest(table), upload=Upload("mine.csv", text.encode()))


DAYS = "day,a,b,y\n" + "".join(
    f"{np.datetime64('2024-01-01') + n},{n * 37 % 11},{n * n % 97},{n * 37 % 11 + n * n % 97}\n"
    for n in range(90)
)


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


def test_the_cap_on_rounds_stays_from_score_to_diagnose(visit):
    app, _ = visit("compare", scene="score", data="tips", rounds="20")
    for _scene in ("tune", "diagnose"):
        app.button(key="gl-next-scene").click().run()
    assert app.select_slider[0].value == 20
    assert "diagnose" in app.query_params["scene"]


def test_leaking_columns_that_were_switched_back_on_lead_the_verdict(visit):
    table = uploaded(DAYS.replace("\n", ",1\n").replace("y,1", "y,one"))
    table = replace(table, roles=replace(table.roles, left_out=frozenset()))
    query = {"scene": "score", "split": "t-0", "with": "least-squares,gbm", "rounds": "20"}
    caption = visit("compare", table, **query)[1]["steps"][-1]["caption"]
    assert "switched back on (a, b)" in caption
    assert "Use Least squares: it is the best here" in caption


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
    own.load(None)


def test_a_contender_that_finds_no_room_is_named(visit):
    nine = "least-squares,mini-batch,batch,sgd,gbm,xgboost,lightgbm,catboost,adaboost~max_depth:3"
    app, _ = visit("compare", data="iris", **{"with": nine})
    assert "left out" in app.info[0].value
    assert "AdaBoost max" in app.info[0].value
