import re
from contextlib import contextmanager
from urllib.parse import parse_qs, urljoin, urlparse

import pytest
from playwright.sync_api import expect

from lab.data import drawing
from tools import driver

PATIENT = "() => { AbortSignal.timeout = () => new AbortController().signal }"  # on a busy machine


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


@contextmanager
def edited(page):
    """The run comes first, and then the address."""
    before = page.url
    with driver.new_run(page):
        yield
    expect(page).not_to_have_url(before)


def drag(page, start, end):
    page.mouse.move(*pixel(page, *start))
    page.mouse.down()
    page.mouse.move(*pixel(page, *end))
    with edited(page):
        page.mouse.up()


def press(page, *keys):
    with edited(page):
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


def test_the_run_for_an_edit_comes_directly_and_the_page_then_agrees(visitor, app):
    page = visitor("/trees?scene=depth&lang=ko")
    driver.player(page).locator(".gl-edit").click()
    page.evaluate(PATIENT)
    with page.expect_response("**/run?*") as direct:
        drag(page, (3, 4), (3, 4.5))
    run = direct.value.json()
    expect(page.locator(".gl-notes")).to_have_text(" ".join(run["notes"]))
    twin = visitor(page.url)
    expect(driver.player(twin)).to_have_attribute("data-run", run["id"])
    expect(driver.player(page)).to_have_attribute("data-run", run["id"])
    assert page.request.get(direct.value.url).status == 204  # without the tab's token

    page.route("**/run?*", lambda route: route.abort())
    drag(page, (6, 4), (6, 4.5))
    assert asked(page, "points").count("_") == 2


def test_an_edit_is_kept_if_a_control_is_used_before_its_run_arrives(visitor):
    page = visitor("/gbm?scene=losses")
    button(page, "Edit points").click()
    page.evaluate(PATIENT)
    page.route("**/run?*", lambda _route: None)
    page.mouse.click(*pixel(page, 3, 10))
    page.get_by_text("Add an outlier").hover()
    page.mouse.down()
    expect(page).to_have_url(re.compile("points="))
    page.mouse.up()
    expect(page).to_have_url(re.compile("(?=.*points=)(?=.*outlier)"))
    expect(page.locator(".gl-notes")).to_contain_text("1 added")


def test_quick_edits_and_an_undo_leave_the_pad_open_and_the_address_right(visitor):
    page = visitor("/gbm?scene=losses")
    button(page, "Edit points").click()
    for x, pause in enumerate((0, 60, 120, 180, 240, 0), 2):
        page.mouse.click(*pixel(page, x, 10))
        page.wait_for_timeout(pause)
    button(page, "Undo").click()
    expect(page.locator(".gl-notes")).to_contain_text("5 added")
    expect(page).to_have_url(re.compile(r"points=[^_]+(_[^_]+){5}$"))
    expect(page.locator(".gl-pad")).to_be_visible()
    page.get_by_role("button", name="한국어").click()
    expect(page.locator(".gl-edit")).to_have_attribute("aria-label", "완료")
    expect(page.locator(".gl-pad")).to_be_visible()


class SlowLine:
    """The page's socket, on which what the browser says can be held up or lost."""

    def __init__(self, socket):
        self.held, self.server = None, socket.connect_to_server()
        self.late, self.socket = None, socket
        socket.on_message(lambda said: self._pass(said, self.held, self.server))
        self.server.on_message(lambda said: self._pass(said, self.late, socket))

    def _pass(self, said, queue, end):
        end.send(said) if queue is None else queue.append(said)

    def let_answers_through(self):
        for said in self.late:
            self.socket.send(said)
        self.late = None


def on_a_slow_line(visitor):
    page, lines = visitor("/_stcore/health"), []
    page.route_web_socket("**/stream", lambda socket: lines.append(SlowLine(socket)))
    page.goto(urljoin(page.url, "/gbm?scene=losses"))
    button(page, "Edit points").click()
    page.evaluate(PATIENT)
    return page, lines[0]


def test_a_late_answer_to_one_edit_does_not_take_back_the_next(visitor):
    page, line = on_a_slow_line(visitor)
    line.late = []
    page.route("**/run?*", lambda route: route.abort(), times=1)
    page.mouse.click(*pixel(page, 2, 10))
    driver.until(page, lambda: any(b"1 added" in said for said in line.late))
    line.held = []
    page.mouse.click(*pixel(page, 3, 10))
    expect(page.locator(".gl-notes")).to_contain_text("2 added")
    driver.until(page, lambda: line.held)
    line.held = []  # so the page has not heard of the second, and the player must say it again
    line.let_answers_through()
    driver.until(page, lambda: line.held or "1 added" in page.locator(".gl-notes").inner_text())
    expect(page.locator(".gl-notes")).to_contain_text("2 added", timeout=1)
    again, line.held = line.held, None
    line.server.send(again[0])
    expect(page).to_have_url(re.compile(r"points=[^_]+_0.200.1000_0.300.1000$"))
    page.go_back()
    expect(page.locator(".gl-notes")).to_contain_text("1 added")


def test_a_finger_paints_on_a_canvas_that_comes_into_view(visitor):
    page = visitor("/data", viewport=driver.PHONE, has_touch=True, is_mobile=True)
    page.get_by_role("radio", name="Paint classes").tap()
    canvas = driver.player(page).get_by_role("application")
    expect(canvas).to_be_in_viewport(ratio=0.99)
    canvas.tap()
    expect(driver.player(page)).to_contain_text("1 point of")
