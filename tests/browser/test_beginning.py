"""The hands-on scenes of the short path, and the glossary, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.mounting import heard, show
from tests.scenes.playing import play
from tools import driver

# Canvas text cannot be read back, so note each loss as it is written.
SPY = """() => {
  const write = CanvasRenderingContext2D.prototype.fillText;
  CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
    if (text.startsWith("log loss =")) window.loss = text;
    write.call(this, text, ...place);
  };
}"""
PIXEL = """(plot, [x, y]) => {
  const { margin, width, height, xaxis, yaxis } = plot.layout;
  const box = plot.getBoundingClientRect();
  const share = (value, { range: [low, high] }) => (value - low) / (high - low);
  return [box.x + margin.l + share(x, xaxis) * (width - margin.l - margin.r),
          box.y + height - margin.b - share(y, yaxis) * (height - margin.t - margin.b)];
}"""


def pixel(page, panel, x, y):
    return page.locator(f"[data-panel={panel}] .gl-layer").first.evaluate(PIXEL, [x, y])


@pytest.mark.parametrize("height", [0.8, 1.08])
def test_the_log_loss_during_a_drag_is_the_real_one(bare, height):
    played = play("linear-regression", "classes")
    handles = played.scene.panels["chance"].marks[-2]
    (page := show(bare, played.sent)).evaluate(SPY)
    page.mouse.move(*pixel(page, "chance", handles.x[0], handles.y.values[0][0]))
    page.mouse.down()
    page.mouse.move(*map(round, pixel(page, "chance", handles.x[0], height)), steps=2)
    expect(page.locator(".gl-caption")).to_contain_text("Let go")
    live = float(page.evaluate("loss").split("= ")[1])
    page.mouse.up()
    moved = played.click("curve", shares=heard(page)[-1]["shares"])
    mean = play("linear-regression", "classes", **moved).scene.panels["chance"].marks[-1].value
    assert live == pytest.approx(mean.values[0], rel=1e-3)


def test_play_goes_from_the_readers_threshold_to_the_sweep(bare):
    page = show(bare, play("trees", "split").sent)
    expect(page.locator(".gl-place")).to_have_text("Your turn")
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".gl-place")).to_contain_text("Candidate")


def test_terms_explain_themselves_and_lead_to_their_scenes(visitor):
    page = visitor("/xgboost?scene=curvature&step=1", has_touch=True)
    card = page.get_by_role("tooltip")
    driver.player(page).get_by_role("link", name="gradient").hover()
    expect(card).to_contain_text("The slope of the loss")
    page.keyboard.press("Escape")
    expect(card).to_be_hidden()
    page.get_by_test_id("stExpander").get_by_role("link", name="leaf").tap()
    with driver.new_run(page):
        card.get_by_role("link", name="Grow a tree").tap()
    expect(page).to_have_url(re.compile(r"/trees\?scene=grow"))

    with driver.new_run(page):
        page.mouse.click(*pixel(page, "mine", 0.8, 0.2))
    assert page.url.count("%2C") + page.url.count(",") == 1
    with driver.new_run(page):
        page.get_by_role("link", name="Next: 6 · Depth").click()
    expect(page.locator(".gl-place")).to_contain_text("Depth 0")
    page.locator(".gl-caption").get_by_role("link", name="held out").focus()
    expect(card).to_contain_text("Rows kept from training")
    page.keyboard.press("Enter")
    expect(page.locator(".gl-place")).to_have_text("Your turn")
