import json
from urllib.parse import parse_qs

import pytest

from lab.compare import contenders
from pages import home
from tests.scenes.playing import BROKEN
from tools.driver import scenes


def test_each_cell_of_the_boosters_table_leads_to_a_scene_of_its_booster():
    for answers in home.differences().values():
        places = [tuple(place.split("/")) for _, place in answers]
        assert tuple(address for address, _ in places) == home.BOOSTERS
        assert set(places) <= set(scenes())


@pytest.mark.parametrize(("guess", "right"), [(0, True), (2, False), (None, False)])
def test_the_answer_stays_hidden_until_it_is_revealed(visit, guess, right):
    app, scene = visit("gradient-descent")
    assert scene["quiz"]["answer"] == 0
    assert not app.radio

    def asking(app):
        app.session_state["asking-gradient-descent-path"] = True
        return app

    asking(app).run().radio[0].set_value(guess)
    asking(app).run()
    assert not app.success
    assert not app.info
    next(each for each in app.button if each.label == "Reveal").click()
    asking(app).run()
    assert "converges in" in (app.success if right else app.info)[0].value


def test_break_it_and_mend_it(visit):
    app, _ = visit("gradient-descent", scene="race")
    assert not [each for each in app.button if "Break it" in each.label]
    app, _ = visit("gradient-descent", scene="path", steps="20", data="flats")
    app.button("gl-break-path").click().run()
    assert set(app.query_params) == {"scene", "data", "broken"}
    assert "diverged" in str(app.get("bidi_component")[0].proto)
    next(each for each in app.button if each.label == "Mend it").click().run()
    assert "Broken" not in str(app.get("bidi_component")[0].proto)
    assert set(app.query_params) == {"scene", "data", "steps"}


@pytest.mark.parametrize(("address", "name"), BROKEN)
def test_a_broken_scene_is_marked(visit, address, name):
    app, _ = visit(address, scene=name, broken="1", rounds="20")
    assert "Broken on purpose" in str(app.get("bidi_component")[0].proto)


def test_send_to_compare_carries_the_run_on_screen(visit):
    app, _ = visit("xgboost", scene="gain")
    sent = parse_qs(app.sidebar.get("page_link")[0].proto.query_string)["with"][0]
    knobs = contenders.read(sent)[-1].knobs
    assert (knobs["learning_rate"], knobs["tree_method"]) == (0.3, "exact")


def test_work_it_out(visit):
    app, _ = visit("adaboost", scene="reweighting")

    def press(label="", typed=None):
        """Returns where the player is sent."""
        if typed is not None:
            app.text_input[0].set_value(typed)
        if label:
            next(each for each in app.button if each.label == label).click()
        app.session_state["working-adaboost-reweighting"] = True
        proto = app.run().get("bidi_component")[0].proto
        return json.loads(proto.json or proto.mixed.json)["setting"]["cue"]["to"]

    assert press() == press("Check", "a lot") == 2
    assert app.warning
    assert press("Check", "0.7") == 3
    assert "0.847" in app.info[0].value
    assert press("Another number") == 3
    assert not app.info
    assert press("Check", "1/6") == 4
    assert app.success
    press("Fresh rows")
    assert "draw" in app.query_params
    assert not app.success
