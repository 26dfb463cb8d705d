"""How fast the player draws, in headless Chromium: every scene, then 1,000 moving points."""

import sys
import time

import numpy as np
import pandas as pd
from playwright.sync_api import Page

from benchmarks.training import TABLES, friedman
from lab.player import wire
from lab.player.component import Setting, payload
from lab.scenes.marks import ByStep, Points
from lab.scenes.scene import Axis, Plot, Scene, Step
from tools import driver

# A step is timed from the click to the second frame after it, by when it has been painted.
MEASURE = """async () => {
  const press = (name) => document.querySelector(`.gl-player [aria-label="${name}"]`)?.click();
  const frame = () => new Promise(requestAnimationFrame);
  const steps = [];
  press("First step");
  for (let n = 0; n < 5; n++) {
    await new Promise((done) => setTimeout(done, 240));
    const began = performance.now();
    press(n % 2 ? "Step back" : "Step forward");
    await frame(); await frame();
    steps.push(performance.now() - began);
  }
  press("First step"); press("Play");
  const began = performance.now();
  let frames = 0;
  while (performance.now() - began < 1500) { await frame(); frames++; }
  press("Pause");
  return [frames / 1.5, steps.sort((a, b) => a - b)[2]];
}"""
MOUNT = """async (data) => {
  const { mount } = await import(`${data.assets}/player/main.js`);
  const old = document.querySelector(".gl-player");
  const parentElement = old.parentElement.appendChild(document.createElement("div"));
  old.remove();
  await mount({ data, parentElement, setTriggerValue() {} });
}"""


def swarm(points: int = 1_000, steps: int = 60) -> Scene:
    x, y = np.random.default_rng(0).random((2, steps, points))
    plot = Plot("", Axis("", 0, 1), Axis("", 0, 1), [Points(ByStep(x), ByStep(y))])
    return Scene({"swarm": plot}, [Step(str(n), str(n), "") for n in range(steps)], ["swarm"])


def report(page: Page, name: str, first_picture: str = "") -> None:
    rate, step = page.evaluate(MEASURE)
    print(f"| {name} | {rate:.0f} | {step:.0f} | {first_picture} |", flush=True)


def main(large: bool) -> None:
    """With `large`, on an uploaded table of 100,000 × 20 in place of the samples."""
    print("| Scene | Frames a second | Step (ms) | First picture (s) |\n| --- | --- | --- | --- |")
    with driver.server() as app, driver.browser() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(f"{app}/data")
        if large:
            X, y, _categorical = friedman(100_000, TABLES[0])
            driver.upload(
                page,
                "large.csv",
                pd.DataFrame(X[:, :19])
                .add_prefix("x")
                .assign(y=y)
                .round(5)
                .to_csv(index=False)
                .encode(),
            )
        page.get_by_text("rows ×" if large else "Until you load").wait_for()
        driver.go(page, "/gradient-descent?scene=search&trials=3")
        for address, scene in driver.scenes():
            if large and scene in ("merge", "diagnose"):  # nothing to bundle; waits on `score`
                continue
            began = time.perf_counter()
            with driver.new_run(page):
                driver.go(page, f"/{address}?scene={scene}")
            report(page, f"{address}: {scene}", f"{time.perf_counter() - began:.1f}")
        page.evaluate(MOUNT, payload(wire.encode(swarm()), Setting(), "scene"))
        report(page, "1,000 moving points")


if __name__ == "__main__":
    main("large" in sys.argv)
