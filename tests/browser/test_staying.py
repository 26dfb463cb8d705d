"""A table outlasts a reload, for its own browser only, and is never replaced in silence."""

import re

from playwright.sync_api import expect

from tests.browser.helpers import SORTS
from tools import driver

VERDICT = re.compile("too close to call|is the best")
SCORE = "/compare?scene=score&rounds=20"


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option).click()


def test_a_reload_and_a_second_tab_keep_the_table_its_roles_and_its_results(visitor, app):
    page = visitor("/data")
    driver.upload(page, "trees.csv", SORTS + b"1,1,felled\n")
    expect(page.get_by_text("What do you want to predict?")).to_be_visible()
    page.get_by_role("button", name="sort").click()
    page.get_by_text("Yes/no").click()
    choose(page, "Count as yes", "elm")
    page.get_by_text("Change how the file is read").click()
    page.get_by_label("Other codes that mean missing").fill("felled")
    page.keyboard.press("Enter")
    expect(unlabelled := page.get_by_text("1 row has no sort")).to_be_visible()
    driver.at_rest(page)
    page.reload()
    expect(unlabelled).to_be_visible()
    expect(page.get_by_role("combobox", name="Count as yes")).to_have_value("elm")
    page.get_by_text("Change how the file is read").click()
    expect(page.get_by_label("Other codes that mean missing")).to_have_value("felled")

    page.goto(app + SCORE)
    expect(page.locator(".gl-caption")).to_contain_text(VERDICT, timeout=120_000)
    expect(page.get_by_text("✓ matched")).to_have_count(6, timeout=120_000)
    scores = page.locator("[data-panel=table]").inner_text()  # with seconds, which no rerun repeats
    (tab := page.context.new_page()).goto(app + SCORE)
    expect(tab.get_by_text("trees.csv · predicting sort")).to_be_visible()
    expect(tab.locator("[data-panel=table]")).to_have_text(scores, use_inner_text=True)

    (token,) = [each["value"] for each in page.context.cookies() if "lens" in each["name"]]
    assert token not in page.url
    expect(visitor("/data").get_by_text("Until you load a table")).to_be_visible()


def test_a_table_that_is_gone_is_asked_for_and_no_sample_takes_its_place(visitor, app):
    page = visitor("/data")
    driver.upload(page, "trees.csv", SORTS)
    page.get_by_text("90 rows × 3 columns").wait_for()
    page.wait_for_function("document.cookie.includes('gradient-lens')")
    (cookie,) = [each for each in page.context.cookies() if "lens" in each["name"]]
    page.goto("about:blank")
    page.context.add_cookies([cookie | {"value": "x" * 43}])  # as a restarted server would see it
    page.goto(app + SCORE)
    expect(page.get_by_text("Your table is gone")).to_be_visible()
    assert page.locator(".gl-player").count() == 0
    page.get_by_role("button", name="Go on with the samples").click()
    driver.player(page)
    page.wait_for_function("!document.cookie.includes('gradient-lens')")


def test_a_web_page_does_not_replace_the_table(visitor):
    page = visitor("/data")
    driver.upload(page, "trees.csv", SORTS)
    page.get_by_text("90 rows × 3 columns").wait_for()
    driver.upload(page, "more.csv", b"<!DOCTYPE html>\n<html><body>Sign in, please</body></html>")
    expect(page.get_by_text("This is a web page")).to_be_visible()
    expect(page.get_by_role("heading", name="trees.csv")).to_be_visible()
