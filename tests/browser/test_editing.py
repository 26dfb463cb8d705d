import re
from urllib.parse import parse_qs, urlparse

import pytest
from playwright.sync_api import expect

from lab.data import drawing
from tools import driver


def asked(page, key):
    return parse_qs(urlparse(page.url).query)[key][0]


def button(page, name):
    return driver.player(page).get_by_role("button", name=name, exact=True)


def pixel(page, x, y):
    """Where Plotly's axes, which the pad does not read, put these values."""
    return page.locator(".gl-plot:has(.gl-pad) .gl-layer").first.evaluate(
        """(plot, [x, y]) => {
          const { margin: { l, t, r, b }, width, height, xaxis, yaxis } = plot.layout;
          const share = (value, { range: [low, high] }) => (value - low) / (high - low);
          const box = plot.getBoundingClientRect();
          return [
            box.x + l + share(x, xaxis) * (width - l - r),
            box.y + t + (1 - share(y, yaxis)) * (height - t - b),
          ];
        }""",
        [x, y],
    )


def drag(page, start, end):
    page.mouse.move(*pixel(page, *start))
    page.mouse.down()
    page.mouse.move(*pixel(page, *end))
    with driver.new_run(page):
        page.mouse.up()


def press(page, *keys):
    with driver.new_run(page):
        for key in keys:
            page.keyboard.press(key)


def test_drawing_by_mouse_touch_and_keyboard(visitor):
    page = visitor("/data?drawing=classes~", has_touch=True)
    driver.player(page)
    with driver.new_run(page):
        page.touchscreen.tap(*pixel(page, 2, 8))
    assert drawing.read(asked(page, "drawing")).points[0] == pytest.approx((200, 800, 0), abs=5)
    drag(page, (1, 2), (2, 3))
    expect(page.locator(".gl-caption")).to_contain_text("another class")
    before = drawing.read(asked(page, "drawing")).points
    page.locator(".gl-pad").focus()
    press(page, "2", "ArrowUp", "Enter")
    assert drawing.read(asked(page, "drawing")).points[len(before) :][0][2] == 1
    expect(page.get_by_role("button", name="Save my work")).to_be_visible()
    with driver.new_run(page):
        button(page, "Clear").click()
    assert asked(page, "drawing") == "classes~"
    with driver.new_run(page):
        button(page, "Undo").click()
    assert drawing.read(asked(page, "drawing")).points[:-1] == before


def test_editing_keeps_the_step_and_can_be_undone_from_a_refusal(visitor):
    page = visitor("/linear-regression?scene=fit&data=four&step=5")
    button(page, "Edit points").click()
    drag(page, (2, 2), (2.5, 5))
    moved = asked(page, "points")
    assert list(map(int, moved.split("_")[1].split("."))) == pytest.approx([2, 250, 500], abs=3)
    press(page, "n", "Delete")
    press(page, "n", "Delete")
    expect(page.locator(".gl-caption")).to_contain_text("Too few points")
    press(page, "Control+z")
    press(page, "Control+z")
    expect(page).to_have_url(re.compile(f"points={moved}$"))
    expect(driver.scrubber(page)).to_have_value("5")
    button(page, "Done").click()
    expect(page.locator(".gl-pad")).to_have_count(0)
