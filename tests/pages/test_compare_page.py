import pytest

from lab.compare import verify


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
