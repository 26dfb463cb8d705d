"""How good Compare's recommendation is on new rows, and our scores beside the libraries'."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
import zipfile
from functools import partial
from io import BytesIO
from pathlib import Path
from statistics import geometric_mean

import numpy as np

from algorithms import metrics
from algorithms.arrays import Floats
from benchmarks.report import head, line, timed
from benchmarks.tables import SHARED
from lab.compare import contenders, exports, folds, outcome
from lab.compare.contenders import USUAL
from lab.data import samples, second
from lab.data.dataset import Dataset
from lab.data.reading import read_table
from lab.libraries.real_catboost import catboost_pool

REAL = (
    "penguins.csv",
    "ecoli.csv",
    "ionosphere.csv",
    "real_estate.xlsx",
    "worldbank_fertility.csv",
    "bike_day.csv",
    "winequality-red.csv",
    "abalone.csv",
    "bank.csv",
    "adult.test",
    "mushrooms.csv",
)
SEEN = 0.7


def divided(name: str, seed: int) -> tuple[bytes, bytes, str]:
    """A file of rows to compare on, a file of the rest, and the target."""
    frame = read_table((SHARED / name).read_bytes(), name).frame
    about = json.loads((SHARED / "manifest.json").read_text("utf-8"))[name]
    target = about.get("target", frame.columns[-1])
    frame = frame.dropna(subset=target)
    seen = np.random.default_rng(seed).permutation(len(frame)) < SEEN * len(frame)
    first, rest = (frame[own].to_csv(index=False).encode() for own in (seen, ~seen))
    return first, rest, target


def loss(data: Dataset, rest: bytes, target: str, answers: Floats) -> float:
    """RMSE, or log loss on the rows whose class the first file has."""
    truth = read_table(rest, "rest.csv").frame[target]
    if not data.classes:
        return metrics.rmse(truth.to_numpy(float), answers)
    codes = truth.map({name: n for n, name in enumerate(data.classes)}).to_numpy(float)
    known = ~np.isnan(codes)
    return metrics.log_loss(np.asarray(codes[known], np.float64), answers[known])


def real_catboost(data: Dataset, rest: bytes) -> Floats:
    """At its defaults, on the columns that Compare used, and told which are categories."""
    import catboost

    kind = catboost.CatBoostClassifier if data.classes else catboost.CatBoostRegressor
    model = kind(verbose=False, allow_writing_files=False, thread_count=1)
    model.fit(catboost_pool(data.X, data.y, data.categorical))
    new = catboost_pool(second.read(data, rest, "rest.csv").X, None, data.categorical)
    return np.asarray(model.predict_proba(new) if data.classes else model.predict(new))


def recommendations(names: list[str], trials: int, seed: int) -> None:
    columns = "Table", "Recommended", "Its loss", "CatBoost's", "Ratio", "Seconds"
    head(*columns, title=f"With {trials} trials.")
    ratios = []
    for name in names:
        first, rest, target = divided(name, seed)
        run = partial(outcome.compare, first, "first.csv", target, trials=trials)
        found, seconds = timed(run, time.perf_counter)
        data, predicted = found.data, found.predict(rest, "rest.csv")
        answers = predicted[list(data.classes) or "prediction"].to_numpy(float)
        ours, real = (loss(data, rest, target, own) for own in (answers, real_catboost(data, rest)))
        ratios.append(ours / real)
        figures = f"{ours:.4g}", f"{real:.4g}", f"{ours / real:.3f}", f"{seconds:.0f}"
        line(name, found.recommended.name, *figures)
    line("Geometric mean", "", "", "", f"{geometric_mean(ratios):.3f}", "")


def theirs(found: outcome.Outcome) -> dict[str, float]:
    """What the exported script prints. A warning from any library counts as a failure."""
    with tempfile.TemporaryDirectory() as folder:
        zipfile.ZipFile(BytesIO(exports.bundle(found))).extractall(folder)
        command = [sys.executable, "-W", "error", str(Path(folder, "compare.py"))]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode or run.stderr:
        raise RuntimeError(run.stderr[-2_000:])
    said = (own.split(", on screen")[0] for own in run.stdout.splitlines() if "on screen" in own)
    return {own.split(":")[0]: float(own.split()[-1]) for own in said}


def beside_the_script() -> None:
    head("Sample", "Score", *contenders.names(USUAL, False))
    for code in ("tips", "gapminder", "penguins", "iris", "moons"):
        data = samples.dataset(code)
        by = next((each for each in data.markers if each.suspect), None)
        real = theirs(found := outcome.run(folds.make(data, by)))
        cells = [f"{each.loss:.3f} / {real[each.name]:.3f}" for each in found.entries[:-1]]
        line(data.name, "log loss" if data.classes else "RMSE", *cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=REAL, help=f"files in {SHARED}")
    parser.add_argument("--trials", type=int, default=0, help="of tuning, for each booster")
    parser.add_argument("--seed", type=int, default=0, help="for dividing each table")
    parser.add_argument("--script", action="store_true", help="our scores beside the libraries'")
    asked = parser.parse_args()
    if asked.script:
        beside_the_script()
    else:
        recommendations(asked.tables, asked.trials, asked.seed)


if __name__ == "__main__":
    main()
