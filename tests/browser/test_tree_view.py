"""The tree view and the candidates panel, and the faint last run."""

from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from algorithms.trees.tree import Sapling, Split
from lab.stage.marks import ByStep, Line
from lab.stage.scene import Axis, Plot, Scene, Step
from lab.stage.trees import diagram
from tests.browser import labels, mounting
from tests.scenes.playing import play
from tools import driver

NODES = 2**11 - 1


def deep(**changes):
    sapling = Sapling()
    for node in range(NODES // 2):
        sapling.add(node, Split(0, 0))
    questions = [f"a long column name ≤ {node}" for node in range(NODES)]
    picture = diagram.whole(sapling.tree(), questions, [f"leaf {node}" for node in range(NODES)])
    panel = diagram.draw("", replace(picture, **changes))
    return Scene({"tree": panel}, [Step("", "", "")] * 2, ["tree"])


@pytest.fixture
def page(bare, request):
    bare.set_viewport_size(getattr(request, "param", driver.LAPTOP))
    bare.emulate_media(reduced_motion="reduce")
    return bare


def written(page):
    script = "canvas => canvas.written.map(({ text }) => text).join(' ') + ' '"
    return page.locator(".gl-tree > canvas").evaluate(script)


@pytest.mark.parametrize("page", [driver.LAPTOP, driver.PHONE], indirect=True)
def test_the_view_follows_the_step_and_writes_labels_whole(page):
    mounting.show(page, deep(focus=[0, 1_500]))
    assert "leaf" not in written(page)
    driver.scrubber(page).fill("1")
    words = written(page)
    assert "leaf 1500 " in words
    assert "a long column name ≤ 749 " in words
    assert words.count("≤") == words.count("a long column name ≤")
    assert not labels.faults(page)
    page.get_by_role("button", name="Show the whole tree").click()
    assert "leaf 1499 " not in written(page)
    assert not labels.faults(page)


def test_a_lit_path_is_followed_to_its_leaf(page):
    mounting.show(page, deep(path=[2**level - 1 for level in range(11)]))
    assert "leaf 1023 " in written(page)


def test_keys_climb_fold_and_choose(page):
    mounting.show(page, deep(event="node")).locator(".gl-tree .gl-cursor").focus()
    for key in ("ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator(".gl-tip")).to_contain_text("≤ 2")
    assert "≤ 5 " in written(page)
    page.keyboard.press("f")
    assert "≤ 5 " not in written(page)
    page.keyboard.press("Enter")
    assert mounting.heard(page) == [{"name": "node", "item": 2, "step": 0}]


def test_zooming_dragging_and_the_overview_move_one_window(page):
    mounting.show(page, deep())
    window, strip = page.locator(".gl-window"), page.locator(".gl-overview").bounding_box()
    for _twice in range(7):
        page.get_by_role("button", name="Zoom in").click()
    page.mouse.click(strip["x"] + strip["width"] - 1, strip["y"] + strip["height"] - 2)
    assert f"leaf {NODES - 1} " in written(page)
    before = window.bounding_box()["x"]
    page.mouse.move(100, 150)
    page.mouse.down()
    page.mouse.move(900, 150)
    page.mouse.up()
    assert window.bounding_box()["x"] < before
    assert f"leaf {NODES - 1} " not in written(page)


def test_the_player_stays_with_a_node_whose_split_was_overruled(page):
    address = {"leaves": 12}
    gains = play("lightgbm", "leaf-wise", **address).scene.panels["gains"]
    own = gains.pages[2]
    one = min(own.columns[0].candidates, key=lambda each: each.gain)
    code = f"{own.code}.{one.feature}.{one.slot}"
    mounting.show(page, play("lightgbm", "leaf-wise", pick=code, **address).sent)
    driver.scrubber(page).fill("2")
    page.get_by_role("button", name="Use this split instead").click()
    assert mounting.heard(page) == [{"name": "overrule", "code": code, "step": 2}]
    mounting.show(page, play("lightgbm", "leaf-wise", own=code, **address).sent, again=True)
    expect(page.locator(".gl-caption")).to_contain_text("You chose")
    expect(driver.scrubber(page)).not_to_have_value("2")


def test_the_last_run_stays_as_a_faint_line_unless_the_axes_mean_something_else(page):
    def run(height, steps, title="loss"):
        line = Line([0, 1], ByStep(np.full((steps, 2), height)), width=2)
        plot = Plot("", Axis("round", 0, 1), Axis(title, 0, 1), [line])
        mounting.show(page, Scene({"a": plot}, [Step("", "", "")] * steps, ["a"]), again=True)
        driver.scrubber(page).fill(str(steps - 1))
        column = page.locator("canvas.gl-layer").last.evaluate(
            "c => [...c.getContext('2d').getImageData(c.width / 2, 0, 1, c.height).data]"
        )[3::4]
        return max(column[: len(column) // 2]), max(column[len(column) // 2 :])

    assert run(0.8, 2) == (255, 0)
    upper, lower = run(0.2, 5)
    assert 40 < upper < 100 < lower
    expect(page.locator(".gl-key")).to_have_text("last run")
    assert run(0.8, 5, "accuracy") == (255, 0)
