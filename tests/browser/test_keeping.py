"""Tomorrow's visitor gets today's work, and a hall gets the lecturer's table."""

import subprocess

import pytest
from playwright.sync_api import expect

from tests.browser.helpers import SORTS, copy_link
from tools import driver


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    (table := tmp_path_factory.mktemp("course") / "my trees.csv").write_bytes(SORTS)
    with driver.server([*driver.FROM_SOURCE, str(table.parent)]) as address:
        yield address


def test_a_served_table_is_linked_by_name_and_saved_with_the_choices_made_on_it(visitor, app):
    page = visitor("/gbm?scene=residuals&data=my+trees.csv&step=3")
    expect(page.get_by_text("my trees.csv · predicting sort")).to_be_visible()
    expect(driver.scrubber(page)).to_have_value("3")
    link = copy_link(page)
    assert "data=my+trees.csv" in link and "step=3" in link and "made-on" not in link

    driver.go(page, "/compare?scene=watch&with=gbm~max_depth:2,lightgbm")
    expect(page.get_by_text("my trees.csv · predicting sort")).to_be_visible()
    page.get_by_text("GBM, depth 2").first.wait_for()
    driver.go(page, "/data")
    page.get_by_role("button", name="weight").click()
    page.get_by_text("Predict it as").wait_for()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save my work").click()
    assert download.value.suggested_filename == "my trees-work.zip"

    tomorrow, saved = visitor("/data"), download.value.path().read_bytes()
    driver.upload(tomorrow, "work.zip", saved)
    expect(tomorrow.get_by_role("combobox", name="Column to predict")).to_have_value("weight")
    driver.upload(tomorrow, "torn.zip", saved[:-40])
    expect(tomorrow.get_by_text("This saved work is damaged")).to_be_visible()
    tomorrow.goto(f"{app}/compare?scene=watch")
    expect(tomorrow.get_by_text("my trees.csv · predicting weight")).to_be_visible()
    expect(tomorrow.get_by_text("GBM, depth 2").first).to_be_visible()


def test_a_file_that_cannot_be_read_stops_the_command(tmp_path):
    command = [*driver.FROM_SOURCE, str(tmp_path / "absent.csv"), "--server.headless", "true"]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert ended.returncode and "absent.csv: No such file" in ended.stderr
    assert "Traceback" not in ended.stderr
