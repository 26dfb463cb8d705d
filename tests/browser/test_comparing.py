import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from tools import driver


def test_settings_are_sent_scored_and_downloaded(visitor):
    page = visitor("/gbm?scene=tree&depth=2&data=tips")
    page.get_by_role("link", name="Send to Compare").click()
    expect(page).to_have_url(re.compile("gbm~max_depth%3A2"))
    page.get_by_test_id("stSidebar").get_by_text("GBM, depth 2").wait_for()
    driver.go(page, "/compare?scene=score&data=tips&rounds=20")
    expect(page.locator(".gl-caption")).to_contain_text(
        re.compile("too close to call|is the best"), timeout=120_000
    )
    expect(page.locator("[data-panel=table]")).to_contain_text("GBM, depth 2")
    with page.expect_download() as download:
        page.get_by_role("button", name="Out-of-fold predictions").click()
    assert pd.read_csv(download.value.path())["Row"].tolist() == list(range(1, 245))
    driver.upload(
        page,
        "new.csv",
        b"total_bill,sex,smoker,day,time,size\n20,Male,No,Mon,Lunch,2\n45,Male,No,Sun,Dinner,4\n",
    )
    with page.expect_download() as download:
        page.get_by_role("button", name="Predictions for its 2 rows").click()
    assert pd.read_csv(download.value.path())["Least squares"].is_monotonic_increasing


def test_tuned_settings_reach_the_address_and_back_undoes_them(visitor):
    page = visitor("/compare?scene=tune&data=tips&budget=3&with=least-squares,tree")
    sidebar, table = page.get_by_test_id("stSidebar"), page.locator("[data-panel=table]")
    driver.player(page)
    sidebar.get_by_text("Decision tree").click()
    sidebar.get_by_label("min_samples_leaf").wait_for()
    page.get_by_test_id("stBaseButton-primary").click()
    expect(page.locator(".gl-arithmetic")).to_have_text("3 trials have finished", timeout=120_000)
    expect(page.get_by_text("DecisionTreeRegressor").first).to_be_visible()
    table.get_by_text("click to add").click()
    expect(page).to_have_url(re.compile(r"tree~m\w+%3A\d+.*~trials%3A3"))
    expect(sidebar).to_contain_text("Decision tree, tuned")
    page.go_back()
    expect(table).to_contain_text("click to add")
    expect(sidebar).not_to_contain_text("Decision tree, tuned")
    driver.at_rest(page)
    expect(knob := sidebar.get_by_label("min_samples_leaf")).to_have_count(1)
    knob.fill("7")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("tree~min_samples_leaf%3A7(&|$)"))
    expect(sidebar).to_contain_text("Decision tree, min_samples_leaf 7")
    expect(knob).to_be_focused()


def test_a_long_run_can_be_cancelled(visitor):
    page = visitor(
        "/compare?scene=score&data=gapminder&rounds=1000&with=catboost~learning_rate:0.001,gbm"
    )
    page.get_by_role("button", name="Shuffle anyway").click()
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("[data-panel=table]")).to_contain_text("cancelled")
    expect(page.get_by_role("button", name="Run the rest")).to_be_visible()
    expect(page.get_by_text("Not finished, so missing from these files")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Scores").click()
    assert download.value.suggested_filename == "scores-unfinished.csv"


def test_a_second_table_is_asked_about_and_its_unseen_cells_are_counted(visitor):
    page = visitor("/data")
    rows = "".join(f"2025-03-{n % 28 + 1:02},{'ab'[n % 2]},{n % 28 + n % 2}\n" for n in range(56))
    driver.upload(page, "first.csv", f"day,shop,y\n{rows}".encode())
    page.get_by_role("link", name="Find the best model").wait_for()
    driver.go(page, "/compare?scene=score&rounds=20&with=least-squares,gbm")
    page.get_by_role("button", name="Shuffle anyway").click()
    page.get_by_text("Predict for another table").wait_for()
    driver.upload(page, "new.csv", b"day,shop\n03/04/2025,a\n03/09/2025,zz\n")
    page.get_by_role("button", name="Month first").click()
    expect(page.get_by_text(re.compile(r"the first table lacks\W+1\."))).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Predictions for its 2 rows").click()
    assert pd.read_csv(download.value.path())["Least squares"][0] == pytest.approx(3)
    for rows in range(3, 7):  # each new file replaces the last
        driver.upload(page, f"{rows}.csv", b"day,shop\n" + b"2025-03-04,a\n" * rows)
        expect(page.get_by_role("button", name=f"Predictions for its {rows} rows")).to_be_visible()
