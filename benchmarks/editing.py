"""From letting go of an added point to the new run, in every scene whose points can be edited."""

import sys
from statistics import median

from playwright.sync_api import expect

from benchmarks.visit import arrive, seconds_to_new_run
from tools import driver

TARGET = 0.3
PLACES = (0.3, 0.3), (0.7, 0.2), (0.5, 0.65), (0.4, 0.15), (0.85, 0.6)  # shares of the panel


def main(wanted: list[str]) -> None:
    found = {}
    with driver.server() as app, driver.browser() as browser:
        arrive(page := browser.new_page(viewport={"width": 1366, "height": 768}), app, large=False)
        for address, scene in driver.scenes():
            if wanted and scene not in wanted:
                continue
            driver.open_scene(page, address, scene)
            if not (edit := driver.player(page).get_by_role("button", name="Edit points")).count():
                continue
            edit.click()
            box, times = page.locator(".gl-pad").bounding_box(), []
            assert box
            for x, y in PLACES:
                page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])
                page.mouse.down()
                page.mouse.move(box["x"] + x * box["width"] + 9, box["y"] + y * box["height"] + 9)
                page.wait_for_timeout(400)
                before = page.url
                times.append(seconds_to_new_run(page, page.mouse.up))
                expect(page).not_to_have_url(before)
            found[f"{address} {scene}"] = median(times)
    for name, seconds in sorted(found.items(), key=lambda each: each[1]):
        print(f"{seconds:.2f} s  {name}")
    late = sum(each > TARGET for each in found.values())
    print(f"{len(found)} scenes: median {median(found.values()):.2f} s, and {late} over the target")


if __name__ == "__main__":
    main(sys.argv[1:])
