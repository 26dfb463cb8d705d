"""The table that a link names."""

import pytest

from lab.data import recipes, samples
from lab.data.recipes import Sample
from lab.data.roles import Roles, Task
from tests.scenes.playing import check
from tests.scenes.tables import USABLE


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


@pytest.mark.parametrize("code", samples.titles())
def test_a_link_can_name_any_sample(visit, code):
    app, scene = visit("gradient-descent", scene="race", data=code)
    check(scene)
    assert app.selectbox[0].value == code


def test_a_link_made_on_a_sample_opens_on_it_whatever_is_loaded(visit):
    app, _scene = visit("adaboost", USABLE["number"], **{"made-on": "sample"})
    assert any("Ten points" in each.value for each in app.caption)


def test_a_link_to_a_file_that_is_not_served_says_so(visit):
    assert "does not offer" in visit("gbm", data="sales.csv")[0].warning[0].value
    assert not visit("gbm", data="tips")[0].warning
