import json
import time
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from tests.browser.helpers import table
from tools import driver


def test_an_upload_never_touches_the_disk_and_is_freed_after_its_visitor_leaves(browser):
    command = [*driver.FROM_SOURCE[:-1], str(Path(__file__).with_name("watched_app.py"))]
    with driver.server(command) as app:
        page = browser.new_page()
        page.goto(f"{app}/data")
        driver.upload(page, "mine.csv", table("y", 150_000))
        page.get_by_role("link", name="Watch descent race").click()
        driver.player(page)
        driver.go(page, "/compare?scene=score&with=least-squares,catboost")
        page.get_by_role("button", name="Cancel").wait_for(timeout=90_000)
        assert json.load(urlopen(f"{app}/look")) == {"tables": ["mine.csv"], "spilled": 0}
        for name in ("Scores", "Save my work", "Scores", "Python script"):  # as the page reruns
            with page.expect_download() as download:
                page.get_by_role("button", name=name).click()
            assert not download.value.failure()
        assert download.value.path().stat().st_size > 100_000
        page.reload()
        expect(page.get_by_text("mine.csv · predicting y")).to_be_visible()
        page.close()
        deadline = time.monotonic() + 90
        while (left := json.load(urlopen(f"{app}/look"))["tables"]) and time.monotonic() < deadline:
            time.sleep(1)
        assert not left
        with pytest.raises(HTTPError, match="404"):
            urlopen(download.value.url)


def test_two_visitors_with_files_of_one_name_see_only_their_own(visitor):
    pages = {target: visitor("/data") for target in ("wages", "debts")}
    for (target, page), rows in zip(pages.items(), (30, 45), strict=True):
        driver.upload(page, "same.csv", table(target, rows))
        expect(page.get_by_text(f"{rows} rows × 3 columns")).to_be_visible()
        page.get_by_role("button", name=target).click()
        page.get_by_role("link", name="Find the best model").wait_for()
    for (target, page), rows in zip(pages.items(), (30, 45), strict=True):
        driver.go(page, "/compare?scene=score")
        expect(page.get_by_text(f"With only {rows} rows, these scores")).to_be_attached()
        expect(page.get_by_text(f"predicting {target}")).to_be_visible()
