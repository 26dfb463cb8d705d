"""How soon Compare answers, and under strain: a wide fit, many classes, a heavy run beside it."""

import multiprocessing
import re
import resource
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from algorithms.linear import descent, lbfgs, least_squares
from benchmarks.tables import SHARED
from tools import driver

RANDOM = np.random.default_rng(0)


def answers_on_bank() -> str:
    """From the click."""
    with driver.server() as app, driver.browser() as browser:
        (page := browser.new_page()).set_default_timeout(600_000)
        page.goto(f"{app}/data")
        driver.upload(page, "bank.csv", (SHARED / "bank.csv").read_bytes())
        (link := page.get_by_role("link", name="Find the best model")).wait_for()
        time.sleep(2)  # a look at the table, in which the workers and Plotly start
        link.click()
        began, caption = time.perf_counter(), page.locator(".gl-caption")
        page.locator(".gl-arithmetic", has_text="ranked: 6 of 6").wait_for()
        ranking = time.perf_counter() - began
        caption.filter(has_text=re.compile("^Use ")).wait_for()
        return f"all six ranked {ranking:.1f} s; the verdict {time.perf_counter() - began:.1f} s"


def wide() -> str:
    X, y = RANDOM.integers(30, size=(16_000, 40)), RANDOM.normal(size=16_000)
    before, began = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.perf_counter()
    least_squares.fit(X, y, least_squares.Settings(categorical=range(40)))
    more = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024
    return f"{time.perf_counter() - began:.1f} s, {more:.0f} MB"


def many_classes() -> str:
    y = RANDOM.integers(100, size=5_000)
    X = RANDOM.normal(size=(100, 10))[y] + RANDOM.normal(size=(5_000, 10))
    cost, times = descent.prepare(X, y, descent.Settings(loss="log_loss")).cost, []
    for fit in (lambda: lbfgs.minimum(cost), lambda: LogisticRegression(C=0.2).fit(cost.X, y)):
        began = time.perf_counter()
        fit()
        times.append(time.perf_counter() - began)
    return f"{times[0]:.2f} s; scikit-learn, to its looser tolerance, {times[1]:.2f} s"


def beside_a_heavy_run() -> str:
    pixels = pd.DataFrame(RANDOM.integers(256, size=(5_000, 784))).add_prefix("p")
    file = pixels.assign(label=pixels["p0"] // 26).to_csv(index=False).encode()
    with driver.server() as app, driver.browser() as browser:
        heavy, other, times = browser.new_page(), browser.new_page(), []
        heavy.goto(f"{app}/data")
        driver.upload(heavy, "pixels.csv", file)
        heavy.get_by_role("link", name="Find the best model").click(timeout=120_000)
        heavy.get_by_role("button", name="Cancel").wait_for(timeout=120_000)
        other.goto(f"{app}/compare")
        driver.player(other)
        for sample in ("tips", "iris", "penguins"):
            began = time.perf_counter()
            with driver.new_run(other):
                driver.go(other, f"/compare?scene=score&data={sample}")
            other.wait_for_function("!document.body.innerText.includes('finished: 0')")
            times.append(time.perf_counter() - began)
    return ", ".join(f"{each:.1f} s" for each in times)


def main() -> None:
    print("bank.csv:", answers_on_bank())
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as fresh:
        print("Least squares, 16,000 × 40 of 30 values:", fresh.submit(wide).result())
    print("Logistic, 5,000 × 10, 100 classes:", many_classes())
    print("A sample's first result beside 5,000 × 784 pixels:", beside_a_heavy_run())


if __name__ == "__main__":
    main()
