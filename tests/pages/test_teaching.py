import json
from urllib.parse import parse_qs

import pytest

from lab.compare import contenders
from lab.data import recipes, samples
from lab.data.recipes import Sample
from lab.data.roles import Roles, Task
from pages import home
from tests.pages.test_korean import HANGUL
from tests.scenes.playing import BROKEN, check
from tests.scenes.tables import USABLE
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


def test_a_recipe_holds_a_sample_and_its_roles():
    sample, roles = Sample("penguins"), Roles("island", Task.BINARY, frozenset({"sex"}), "Dream")
    again = recipes.read(sample.write(sample.load()[0], roles))
    assert (again.origin, again.roles) == (sample, roles)


def test_a_recipes_numbers_are_clamped():
    assert recipes.read("line~999999999~nan~-4~1~number~~").origin == Sample(
        "line", 100_000, 0.0, 0
    )


@pytest.mark.parametrize(
    "recipe",
    [
        "mine",
        "x~1~1~1~1~number~~",
        "line~20~0~0~9~number~~",
        "moons~20~0~0~2~number~~",
        "line~20~0~0~1~number~0~",
    ],
)
def test_a_bad_recipe_falls_back_on_the_scenes_sample(visit, recipe):
    assert visit("gradient-descent", data=recipe)[0].selectbox[0].value == "tips"


@pytest.mark.parametrize(("address", "name"), scenes())
def test_every_scene_opens_with_its_prose_and_then_speaks_korean(visit, address, name):
    app, scene = visit(address, scene=name, rounds="20")
    check(scene)
    assert {"The idea", "The maths", "The code", "Try this"} <= {e.label for e in app.expander}
    app, scene = visit(address, scene=name, lang="ko", rounds="20")
    check(scene)
    said = [step["caption"] for step in scene["steps"]] + scene["notes"]
    assert all(map(HANGUL.search, [*said, scene["quiz"]["question"], app.main.expander[0].label]))


@pytest.mark.parametrize(("address", "name"), BROKEN)
def test_a_broken_scene_is_marked(visit, address, name):
    app, _ = visit(address, scene=name, broken="1", rounds="20")
    assert "Broken on purpose" in str(app.get("bidi_component")[0].proto)


@pytest.mark.parametrize("code", samples.titles())
def test_a_link_can_name_any_sample(visit, code):
    app, scene = visit("gradient-descent", scene="race", data=code)
    check(scene)
    assert app.selectbox[0].value == code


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


def test_a_link_made_on_a_sample_opens_on_it_whatever_is_loaded(visit):
    app, _scene = visit("adaboost", USABLE["number"], **{"made-on": "sample"})
    assert any("Ten points" in each.value for each in app.caption)


def test_a_link_to_a_file_that_is_not_served_says_so(visit):
    assert "does not offer" in visit("gbm", data="sales.csv")[0].warning[0].value
    assert not visit("gbm", data="tips")[0].warning
