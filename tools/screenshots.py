"""Draw every scene into screenshots/: both themes, laptop and phone; first, middle and last step.

Name pages to draw only those: `make screenshots ARGS=gbm`.
"""

import sys
from itertools import product
from typing import Literal

from playwright.sync_api import Page

from tools import driver

FOLDER = driver.ROOT / "screenshots"
THEMES: tuple[Literal["light", "dark"], ...] = ("light", "dark")
# Tall enough for stacked panels, since Streamlit scrolls inside the window and not the page.
SCREENS = {"laptop": driver.LAPTOP, "phone": driver.PHONE | {"height": 1500}}
SETTLE = 400  # milliseconds for fonts and Plotly


def main(wanted: list[str]) -> None:
    with driver.server() as app, driver.browser() as browser:
        for theme, screen in product(THEMES, SCREENS):
            page = browser.new_page(color_scheme=theme)
            page.set_viewport_size(
                {"width": SCREENS[screen]["width"], "height": SCREENS[screen]["height"]}
            )
            for name, address in (("home", ""), ("data", "data")):
                page.goto(f"{app}/{address}")
                page.wait_for_timeout(10 * SETTLE)
                page.screenshot(path=FOLDER / f"{name}-{theme}-{screen}.png")
            for address, scene in driver.scenes():
                if address in wanted or not wanted:
                    page.goto(f"{app}/{address}?scene={scene}")
                    _steps(page, f"{address}-{scene}-{theme}-{screen}")


def _steps(page: Page, name: str) -> None:
    if driver.player(page).locator(".gl-still").count():  # a result, with no steps to go through
        page.wait_for_timeout(SETTLE)
        page.screenshot(path=FOLDER / f"{name}.png")
        return
    last = driver.last_step(page)
    for moment, step in (("first", 0), ("middle", last // 2), ("last", last)):
        driver.scrubber(page).fill(str(step))
        page.wait_for_timeout(SETTLE)
        page.screenshot(path=FOLDER / f"{name}-{moment}.png")


if __name__ == "__main__":
    main(sys.argv[1:])
