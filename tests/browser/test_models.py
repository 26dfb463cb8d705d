"""Bringing a model, in Chromium."""

import pickle

from playwright.sync_api import expect

from tests.lab.models.files import stump, xgboost_file
from tools import driver

NAME = "<b>*x*</b>"
TABLE = f"{NAME},y\n".encode() + b"".join(b"%d,%d.5\n" % (n % 7, n) for n in range(30))


def test_a_model_dropped_on_the_data_page_opens_on_its_own(visitor):
    page = visitor("/data")
    driver.upload(page, "model.pkl", pickle.dumps("model"))
    expect(page.get_by_role("alert").first).to_contain_text("never loaded")

    driver.upload(page, "model.json", xgboost_file([NAME], [stump(0, 3.0)]))
    caption = page.locator(".gl-player [aria-live]").first
    expect(caption).to_contain_text(f"“{NAME}” is asked about in 1 round of 1")
    assert "/model" in page.url

    box = page.locator("[data-panel=rounds] .gl-layer").first.bounding_box()
    page.mouse.click(box["x"] + 0.6 * box["width"], box["y"] + 0.4 * box["height"])
    expect(caption).to_contain_text(f"This node asks “{NAME} < 3”")

    driver.upload(page, "table.csv", TABLE)
    expect(caption).to_contain_text("a cover of 30, not the stored 4")
    assert "x" not in page.url.partition("?")[2]

    driver.open_scene(page, "model", "rounds")
    with driver.new_run(page):
        driver.upload(page, "longer.json", xgboost_file([NAME], [stump(0, 3.0)] * 5))
    expect(driver.scrubber(page)).to_have_value("5")
