"""How fast the player draws, in headless Chromium: every scene, then 1,000 moving points."""

import sys
import time
from functools import partial

import numpy as np
from playwright.sync_api import Page

from benchmarks.report import head, line
from benchmarks.visit import arrive, seconds_to_new_run
from lab.player import wire
from lab.player.component import Setting, payload
from lab.stage.marks import ByStep, Points
from lab.stage.scene import Axis, Plot, Scene, Step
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
SIX = "/compare?scene=watch&with=least-squares,adaboost,gbm,xgboost,lightgbm,catboost"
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


def report(page: Page, name: str, *more: str) -> None:
    rate, step = page.evaluate(MEASURE)
    line(name, f"{rate:.0f}", f"{step:.0f}", *more)


def main(large: bool) -> None:
    head("Scene", "Frames a second", "Step (ms)", "Opening (s)", "Data (MB)")
    with driver.server() as app, driver.browser() as browser:
        page, sizes = browser.new_page(viewport={"width": 1366, "height": 768}), list[int]()
        page.on("websocket", lambda s: s.on("framereceived", lambda data: sizes.append(len(data))))
        arrive(page, app, large)
        began = time.perf_counter()
        driver.go(page, "/compare?scene=score&rounds=20")
        page.wait_for_function(
            r"/\d\.\d/.test(document.querySelector('.gl-sheet tbody tr')?.textContent)"
        )
        first_result = time.perf_counter() - began
        page.get_by_role("button", name="Cancel").wait_for(state="detached", timeout=300_000)
        addresses = {f"{name} {scene}": f"/{name}?scene={scene}" for name, scene in driver.scenes()}
        for name, address in (addresses | {"compare watch, six panels": SIX}).items():
            sizes.clear()
            opening = seconds_to_new_run(page, partial(driver.go, page, address))
            page.wait_for_timeout(500)
            report(page, name, f"{opening:.2f}", f"{max(sizes) / 1e6:.2f}")
        page.evaluate(MOUNT, payload(wire.encode(swarm()), Setting(), "scene"))
        report(page, "1,000 moving points", *"––")
        print(f"Compare's first result, with the player not yet loaded: {first_result:.1f} s")
        page.close()
        visitor, began = browser.new_page(), time.perf_counter()
        visitor.goto(f"{app}/adaboost")
        for what, selector in (("marks", ".gl-player"), ("axes", ".gl-player[data-run]")):
            visitor.wait_for_function(f"document.querySelector('{selector}')")
            seconds = time.perf_counter() - began
            print(f"A browser with an empty cache draws its {what} in {seconds:.1f} s")


if __name__ == "__main__":
    main("large" in sys.argv)
