"""What the browser benchmarks share: a visitor with a table, and a stopwatch in their page."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from playwright.sync_api import Page

from benchmarks.tables import TABLES, friedman
from tools import driver

STOPWATCH = """(before) => {
  let began = performance.now();
  for (const kind of ["keydown", "pointerup", "click", "popstate"]) {
    addEventListener(kind, () => (began = performance.now()), { once: true, capture: true });
  }
  window.stopwatch = new Promise((done) => {
    const look = () => {
      const shown = document.querySelector(".gl-player[data-run], .st-key-gl-scene .stAlert");
      const waiting = shown?.textContent.includes("has finished yet");
      const run = !shown || waiting ? before : shown.dataset.run;
      const late = performance.now() - began > 20_000;
      requestAnimationFrame(run === before && !late ? look : () => done(performance.now() - began));
    };
    look();
  });
}"""


def seconds_to_new_run(page: Page, act: Callable[[], object]) -> float:
    """Or to a message that says why there is none. The driver polls too slowly to time this."""
    before = driver.player(page).get_attribute("data-run")
    page.evaluate(STOPWATCH, before)
    act()
    return float(page.evaluate("window.stopwatch")) / 1000


def large_table() -> bytes:
    """Two of its columns exclude one another, so that there is something to bundle."""
    X, y, _categorical = friedman(100_000, TABLES[0])
    X[:, 17:19] *= np.column_stack([X[:, 19] < 0.3, X[:, 19] > 0.7])
    return pd.DataFrame(X[:, :19]).add_prefix("x").assign(y=y).round(5).to_csv(index=False).encode()


def arrive(page: Page, app: str, large: bool) -> None:
    """With `large`, upload a table of 100,000 × 20, which then takes the samples' place."""
    page.goto(f"{app}/data")
    if large:
        driver.upload(page, "large.csv", large_table())
    page.get_by_text("rows ×" if large else "Until you load").wait_for()
