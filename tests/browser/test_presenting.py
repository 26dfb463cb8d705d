from urllib.parse import parse_qs, urlparse

import pytest
from playwright.sync_api import expect

from lab.deck import document
from lab.deck.slide import Slide
from lab.visit import Visit
from pages import catalogue
from tests.browser import sizes
from tools import driver

HALL = {"width": 1920, "height": 1080}


def test_a_hall_can_read_it_and_a_clicker_goes_on_to_the_next_scene(visitor, app):
    page = visitor("about:blank", viewport=HALL)
    page.add_init_script(sizes.WATCH)
    page.goto(f"{app}/gradient-descent?scene=path&steps=10&step=9&present=1")
    panel = driver.player(page).locator(".gl-panel").first
    assert page.evaluate(sizes.SMALLEST)[0] >= 20
    # The titles of the axes are as long as the plot.
    x, y = (each.bounding_box() for each in panel.locator(".gl-axis-title").all())
    with driver.new_run(page):
        page.mouse.click(x["x"] + 0.8 * x["width"], y["y"] + 0.9 * y["height"])
    (start,) = parse_qs(urlparse(page.url).query)["start"]
    assert list(map(float, start.split(","))) == pytest.approx([0.8, 0.1], abs=0.01)
    page.keyboard.press("PageDown")
    expect(driver.scrubber(page)).to_have_value("10")
    page.keyboard.press("PageDown")
    expect(page.locator(".st-key-trees-split .gl-bar-place")).to_have_text("4 / 13")
    page.keyboard.press("Escape")
    expect(page.get_by_role("heading", name="How it works")).to_be_visible()
    assert "present" not in page.url


def test_a_deck_plays_and_asks_on_a_tablet_with_no_network(browser, tmp_path):
    slides = [Slide("trees", "depth", {"data": "tips"}, 2), Slide("gbm", "tree", {"data": "tips"})]
    file = tmp_path / "deck.html"
    file.write_text(document.html(slides, Visit(), catalogue.headings()), "utf-8")
    page = browser.new_page(offline=True, has_touch=True, viewport={"width": 820, "height": 1180})
    faults = []
    page.on("pageerror", faults.append)
    page.on("request", lambda r: r.url.startswith(("data:", "file:")) or faults.append(r.url))
    page.goto(file.as_uri())
    expect(driver.scrubber(page)).to_have_value("2")
    page.get_by_role("button", name="Next scene").tap()
    expect(page.get_by_role("heading")).to_contain_text("One tree")
    expect(page.locator("math").first).to_be_visible()
    page.get_by_text("Try this").tap()
    expect(page.locator("math").first).to_be_hidden()
    page.get_by_role("button", name="Reveal").tap()
    expect(page.locator("fieldset [role=status]")).to_contain_text("The answer: ")
    page.close()
    assert not faults


def test_a_clicker_scrolls_through_a_tall_scene_before_it_goes_on(visitor):
    line_up = ",".join(f"tree~max_depth:{depth}" for depth in range(1, 9))
    page = visitor(f"/compare?scene=explain&data=tips&with={line_up}&present=1", viewport=HALL)
    expect(last := page.locator("[data-panel=fall7]")).to_be_attached(timeout=120_000)
    expect(last).not_to_be_in_viewport(ratio=0.9)
    expect(page.locator(".gl-caption")).to_be_in_viewport()
    page.keyboard.press("PageDown")
    expect(last).to_be_in_viewport(ratio=0.9)
    assert "scene=explain" in page.url
    page.keyboard.press("PageDown")
    page.wait_for_url("**scene=verify**")
