"""Scenes with nothing to play, and a rule that is dragged through the steps."""

from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from lab.stage.marks import ByStep, Rule
from lab.stage.scene import Axis, Plot, Scene, Step
from tests.browser.mounting import blank, heard, show

PLACES = np.array([0.9, 0.7, 0.5, 0.3, 0.1])
RULE = Rule(x=ByStep(PLACES), scrubs=True, event="threshold")
SCENE = Scene(
    {"rows": Plot("", Axis.hidden(), Axis.hidden(), [RULE])},
    [Step("", f"at {place}", "") for place in PLACES],
    ["rows"],
    opening=2,
    timeline=False,
)


@pytest.fixture(scope="module")
def page(browser):
    with blank(browser, has_touch=True) as page:
        yield page


def spot(page, across):
    box = page.locator(".gl-plot").bounding_box()
    return {"x": box["x"] + across * box["width"], "y": box["y"] + box["height"] / 2}


def test_one_step_has_no_transport_but_can_be_shared(page):
    show(
        page, Scene({"rows": Plot("", Axis.hidden(), Axis.hidden(), [])}, SCENE.steps[:1], ["rows"])
    )
    expect(page.get_by_role("button", name="Play")).to_be_hidden()
    expect(page.get_by_role("slider")).to_be_hidden()
    expect(page.get_by_title("Copy link")).to_be_visible()
    expect(page.get_by_title("Download")).to_be_visible()


def test_a_rule_follows_the_mouse_and_tells_python_on_release(page):
    before = len(heard(show(page, SCENE)))
    page.mouse.move(**spot(page, 0.5))
    page.mouse.down()
    page.mouse.move(**spot(page, 0.27), steps=3)
    expect(page.locator(".gl-caption")).to_have_text("at 0.3")
    assert len(heard(page)) == before
    page.mouse.up()
    assert heard(page)[before:] == [{"name": "threshold", "step": 3}]
    show(page, replace(SCENE, opening=0), again=True)
    expect(page.locator(".gl-caption")).to_have_text("at 0.9")


def test_a_rule_follows_a_finger_and_the_keys(page):
    touch = show(page, SCENE).context.new_cdp_session(page)
    for kind, across in (("touchStart", [0.5]), ("touchMove", [0.95]), ("touchEnd", [])):
        points = [spot(page, each) for each in across]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect(page.locator(".gl-caption")).to_have_text("at 0.9")
    assert heard(page)[-1] == {"name": "threshold", "step": 0}
    page.locator(".gl-cursor").press("ArrowLeft")
    expect(page.locator(".gl-caption")).to_have_text("at 0.7")
    assert heard(page)[-1] == {"name": "threshold", "step": 1}
