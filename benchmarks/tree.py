"""How fast the tree view draws at depth 10 and 255 leaves, in headless Chromium."""

from functools import partial

import numpy as np
import pandas as pd
from playwright.sync_api import Page

from benchmarks.report import head, line
from benchmarks.visit import seconds_to_new_run
from tools import driver

TREES = {
    "GBM, depth 10": "/gbm?scene=tree&depth=10",
    "LightGBM, 255 leaves": "/lightgbm?scene=leaf-wise&leaves=255&least=5",
    "CatBoost, depth 10": "/catboost?scene=symmetric&depth=10",
}
FRAMES = 90
# Every frame does something: a zoom, in and out again, or a step to the next node.
MEASURE = """async ([act, frames]) => {
  const canvas = document.querySelector(".gl-tree > canvas");
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const press = (name) => document.querySelector(`.gl-player [aria-label="${name}"]`).click();
  press("Last step"); press("Show the whole tree");
  const began = performance.now();
  for (let n = 0; n < frames; n++) {
    const place = { clientX: left + width / 3, clientY: top + height * 0.7, ctrlKey: true };
    const deltaY = n < frames / 2 ? -7 : 7;
    if (act === "zoom") canvas.dispatchEvent(new WheelEvent("wheel", { ...place, deltaY }));
    else press(n % 40 < 20 ? "Step back" : "Step forward");
    await new Promise(requestAnimationFrame);
  }
  return (1000 * frames) / (performance.now() - began);
}"""


def table() -> bytes:
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.random((5_000, 10)).round(4)).add_prefix("column_")
    frame["target"] = frame.sum(axis=1) + random.normal(0, 0.05, len(frame))
    return frame.to_csv(index=False).encode()


def measure(page: Page) -> None:
    """The main thread's processor time holds on a busy machine, where frames a second do not."""
    driver.upload(page, "table.csv", table())
    page.get_by_text("5,000 rows × 11 columns").wait_for()
    meter = page.context.new_cdp_session(page)
    meter.send("Performance.enable", {"timeDomain": "threadTicks"})

    def worked() -> float:
        found = meter.send("Performance.getMetrics")["metrics"]
        return float(next(each["value"] for each in found if each["name"] == "ThreadTime"))

    head("Tree", "Steps", "Opening (s)", "Zooming: frames a second, ms of work", "Stepping")
    driver.open_scene(page, "gbm", "tree")
    for name, address in TREES.items():
        opening, cells = seconds_to_new_run(page, partial(driver.go, page, address)), []
        page.locator(".gl-player").nth(1).wait_for(state="detached")
        for act in ("zoom", "step"):
            before, rate = worked(), page.evaluate(MEASURE, [act, FRAMES])
            cells.append(f"{rate:.0f}, {1_000 * (worked() - before) / FRAMES:.1f}")
        line(name, str(driver.last_step(page) + 1), f"{opening:.1f}", *cells)


if __name__ == "__main__":
    with driver.server() as app, driver.browser() as browser:
        visitor = browser.new_page(viewport={"width": 1366, "height": 768})
        visitor.goto(f"{app}/data")
        measure(visitor)
