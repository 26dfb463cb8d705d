"""How soon a changed setting shows its run, in headless Chromium: every control of every scene.

Each control is changed alone, from the scene's defaults. Name pages to run only those.
"""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median

from playwright.sync_api import Locator, Page

from benchmarks.report import head, line
from benchmarks.visit import arrive, seconds_to_new_run
from lab.compare import contenders
from tools import driver

Change = tuple[str, Callable[[], object]]


def _label(control: Locator) -> str:
    return control.locator("label").first.inner_text().strip()


def changes(page: Page) -> Iterator[Change]:
    """Sliders go to both ends, lists to their last entry, and every button and switch is tried."""
    side = page.get_by_test_id("stSidebar")
    for slider in side.get_by_role("slider").all():
        for key, end in (("Home", "min"), ("End", "max")):
            if slider.input_value() != slider.get_attribute(end):
                yield f"{slider.get_attribute('aria-label')}: {end}", partial(slider.press, key)
    for button in side.get_by_test_id("stButtonGroup").locator("button").all():
        if button.get_attribute("aria-checked") != "true":
            yield button.inner_text(), button.click
    for switch in side.get_by_test_id("stCheckbox").all():
        yield _label(switch), switch.locator("label").first.click
    for box in side.get_by_test_id("stNumberInput").all()[:1]:
        box.locator("input").fill("2")
        yield _label(box), partial(box.locator("input").press, "Enter")
    for box in side.get_by_test_id("stSelectbox").all():
        if (label := _label(box)) != "Table":
            box.scroll_into_view_if_needed()
            page.wait_for_timeout(500)  # a list closes if the page is still moving
            box.get_by_role("combobox").click()
            page.get_by_role("listbox").wait_for()
            others = page.locator("[role=option]:not([aria-selected=true])")
            if others.count():
                yield label, others.last.click
            page.keyboard.press("Escape")


def settle(page: Page, address: str, scene: str) -> None:
    """On the scene's defaults, with every control in view. Compare's folds may still be running."""
    driver.go(page, f"/{address}?scene={scene}&with={contenders.write(contenders.USUAL)}")
    page.locator(f".st-key-{address}-{scene} .gl-player[data-run]").wait_for()
    page.wait_for_timeout(400)
    page.locator("[data-test-script-state=notRunning]").wait_for()
    closed = page.get_by_test_id("stSidebar").locator("details:not([open]) > summary")
    for summary in reversed(closed.all()):
        summary.click()


def main(wanted: list[str]) -> None:
    large, times = "large" in wanted, list[float]()
    scenes = [each for each in driver.scenes() if each[0] in wanted] or driver.scenes()
    head("Scene", "Changes", "Median (s)", "The slowest three (s)")
    with driver.server() as app, driver.browser() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        arrive(page, app, large)
        for address, scene in scenes:
            settle(page, address, scene)
            own = []
            for name, act in changes(page):
                own.append((seconds_to_new_run(page, act), name))
                settle(page, address, scene)
            times += (seconds := [each for each, _name in own])
            if own:
                slowest = "; ".join(f"{name} {each:.2f}" for each, name in sorted(own)[:-4:-1])
                line(f"{address} {scene}", str(len(own)), f"{median(seconds):.2f}", slowest)
    late = sum(each > (1.5 if large else 0.5) for each in times)
    print(f"{len(times)} changes: median {median(times):.2f} s, and {late} over the target")


if __name__ == "__main__":
    main(sys.argv[1:])
