import re
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from lab.player import assets
from tools import driver

PATH = "/gradient-descent?scene=path"


def press(page, name):
    driver.player(page).get_by_role("button", name=name, exact=True).click()


def picture(page, panel):
    return page.locator(f"[data-panel={panel}] canvas.gl-layer").last.evaluate("c => c.toDataURL()")


def spot(page, panel, axis, value):
    """The pixel at which Plotly has drawn a grid line."""
    ticks = page.locator(f"[data-panel={panel}] .{axis}tick").all_text_contents()
    box = page.locator(f"[data-panel={panel}] .{axis}grid").nth(ticks.index(value)).bounding_box()
    return box["x"] + box["width"] / 2 if axis == "x" else box["y"] + box["height"] / 2


def test_buttons_keys_and_scrubber_need_no_server(visitor, app):
    page = visitor("/data")
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", sent.append))
    page.goto(app + PATH)
    step, caption = driver.scrubber(page), driver.player(page).locator("[aria-live]")
    driver.at_rest(page)
    sent.clear()
    press(page, "First step")
    expect(caption).to_contain_text("Descent starts")
    press(page, "Step forward")
    page.keyboard.press("ArrowRight")
    expect(step).to_have_value("2")
    press(page, "Step back")
    page.keyboard.press("ArrowLeft")
    expect(step).to_have_value("0")
    press(page, "Last step")
    expect(caption).to_contain_text("converged")
    step.fill("5")
    page.keyboard.press("Space")
    expect(step).not_to_have_value("5")
    press(page, "Pause")
    page.get_by_label("Speed").select_option("4")
    press(page, "Play")
    expect(step).to_have_value(str(driver.last_step(page)))
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    assert sent == []


@pytest.mark.parametrize(("motion", "glides"), [("no-preference", True), ("reduce", False)])
def test_a_step_glides_unless_motion_is_reduced(visitor, motion, glides):
    page = visitor(PATH, reduced_motion=motion)
    driver.scrubber(page).fill("0")
    at_once = page.evaluate(
        """() => {
          document.querySelector('[aria-label="Step forward"]').click();
          return document.querySelectorAll("[data-panel=fit] canvas.gl-layer")[1].toDataURL();
        }"""
    )
    driver.scrubber(page).fill("2")
    driver.scrubber(page).fill("1")
    assert (at_once != picture(page, "fit")) == glides


def test_a_setting_keeps_the_place_and_goes_into_the_address(visitor):
    page = visitor(PATH)
    driver.scrubber(page).fill("30")
    with driver.new_run(page):
        page.get_by_role("slider", name="Learning rate").press("ArrowLeft")
    expect(page).to_have_url(re.compile(r"rate=0\.2"))
    expect(driver.scrubber(page)).to_have_value("30")
    words = page.locator(".gl-words").text_content()
    twin = visitor(page.url)
    driver.scrubber(twin).fill("30")
    expect(twin.locator(".gl-words")).to_have_text(words)
    with driver.new_run(page):
        driver.go(page, PATH + "&steps=10")
    assert (driver.last_step(page), driver.scrubber(page).input_value()) == (10, "10")


def test_a_click_sets_the_start(visitor):
    page = visitor(PATH)
    driver.scrubber(page).fill("0")
    box = page.locator("[data-panel=bowl] image").first.bounding_box()
    with driver.new_run(page):
        page.mouse.click(box["x"] + 0.75 * box["width"], box["y"] + 0.25 * box["height"])
    shares = re.search(r"start=([\d.]+)%2C([\d.]+)", page.url).groups()
    assert list(map(float, shares)) == pytest.approx([0.75, 0.75], abs=0.02)


def test_marks_sit_on_plotlys_axes_and_answer_to_hover_after_a_resize(visitor):
    page = visitor(PATH)
    plot = driver.player(page).locator("[data-panel=fit] .gl-layer").first.element_handle()
    before = plot.evaluate("p => p.clientWidth")
    page.set_viewport_size({"width": 1100, "height": 900})
    refitted = "([p, before]) => p.clientWidth < before && p.layout.width === p.clientWidth"
    page.wait_for_function(refitted, arg=[plot, before])
    x20, x40 = (spot(page, "fit", "x", value) for value in ("20", "40"))
    page.mouse.move(x40 + 10.81 / 20 * (x40 - x20), spot(page, "fit", "y", "10"))
    expect(page.locator("[data-panel=fit] .gl-tip")).to_have_text("Row171total_bill50.81tip10")


def test_plots_fit_their_panels_after_a_new_run(visitor):
    page = visitor("/gradient-descent?scene=race")
    with driver.new_run(page):
        page.get_by_text("Rows read").first.click()
    drawn, room = page.locator("[data-panel=fit] .gl-layer").first.evaluate(
        "p => [p.layout.height, p.clientHeight]"
    )
    assert drawn == room


def test_the_theme_is_followed_as_it_changes(visitor):
    page = visitor(PATH, color_scheme="dark")
    expect(driver.player(page)).to_have_attribute("data-theme", "dark")
    dark = picture(page, "fit")
    page.emulate_media(color_scheme="light")
    expect(driver.player(page)).to_have_attribute("data-theme", "light")
    assert picture(page, "fit") != dark


def test_the_bowl_in_3d_follows_the_step(visitor):
    page = visitor(PATH + "&3d=1")
    driver.scrubber(page).fill("9")
    page.wait_for_function("document.querySelector('.gl-solid > div').data[1].x.length === 10")


def test_the_players_modules_are_cached_and_nothing_else_is_served_beside_them(app):
    folder = f"{app}{assets.address()}/player"
    assert "immutable" in urlopen(f"{folder}/main.js").headers["Cache-Control"]
    with pytest.raises(HTTPError, match="404"):
        urlopen(f"{folder}/absent.js")


def test_the_transport_keeps_its_published_names(visitor):
    player = driver.player(visitor("/gradient-descent"))
    expect(player.get_by_role("slider", name="Step", exact=True)).to_be_visible()
    for name in ("Play", "Step back", "Step forward"):
        expect(player.get_by_role("button", name=name, exact=True)).to_be_visible()
    expect(player.locator("[aria-live]")).to_have_class("gl-caption")
