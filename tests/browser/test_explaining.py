import re

import pandas as pd
from playwright.sync_api import expect

from tools import driver

ROWS = "".join(f"C{n:03},{n % 25},{'yes' if n % 25 + n % 7 > 17 else 'no'}\n" for n in range(100))


def type_in(page, label, text):
    box = page.get_by_role("textbox", name=label)
    box.fill(text)
    box.press("Enter")


def test_a_customer_is_found_changed_and_decided_on(visitor):
    page = visitor("/data")
    driver.upload(page, "churn.csv", f"id,calls,churn\n{ROWS}".encode())
    page.get_by_role("link", name="Find the best model").wait_for()
    driver.go(page, "/compare?scene=explain&with=gbm&rounds=20")
    caption = page.locator(".gl-caption")
    page.get_by_text("Find by ID or number").click()
    type_in(page, re.compile("^id"), "C041")
    expect(caption).to_contain_text("for row 42,")
    page.get_by_text("Change a value", exact=True).first.click()
    type_in(page, "New value", "0.25")
    expect(caption).to_contain_text(re.compile("row 42 as changed.*calls = 0.25 takes off"))
    assert not re.search(r"C041|0\.25", page.url)

    driver.go(page, "/compare?scene=diagnose&view=threshold&with=gbm&rounds=20")
    plot = page.locator("[data-panel=chances] .gl-plot")
    expect(caption).to_contain_text("chance of 0.5 or more")
    box = plot.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, y := box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 4, y, steps=3)
    expect(caption).to_contain_text("chance of 0.2")
    cut, caught = re.search(r"of ([\d.]+) or more.*catches (\d+)", caption.inner_text()).groups()
    page.mouse.up()
    expect(page.get_by_text(f"at a chance of {cut} or more")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Out-of-fold predictions").click()
    held = pd.read_csv(download.value.path())
    assert (held[[f"Decision at {cut}", "churn"]] == "yes").all(axis=1).sum() == int(caught)
    assert held.loc[41, ["id", "Reason 1"]].tolist() == ["C041", "calls = 16"]
