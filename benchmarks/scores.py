"""Our held-out scores on the bundled samples, beside those of the exported script's libraries."""

import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path

import numpy as np

from lab.compare import contenders, exports, folds, learners, training
from lab.compare.contenders import Contender
from lab.compare.folds import Split
from lab.data import samples
from lab.data.dataset import Dataset

LINE_UP = [Contender(kind) for kind in ("least-squares", "gbm", "xgboost", "lightgbm", "catboost")]
ROUNDS = 200


def ours(data: Dataset, split: Split, contender: Contender, rounds: int) -> float:
    answers = [training.train(contender, data, fold, rounds).answers for fold in split.folds]
    return float(
        np.mean(
            [
                learners.loss(data.take(fold.test), own)
                for fold, own in zip(split.folds, answers, strict=True)
            ]
        )
    )


def theirs(data: Dataset, split: Split, line_up: Sequence[Contender], rounds: int) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        zipfile.ZipFile(BytesIO(exports.bundle(data, split, line_up, rounds))).extractall(folder)
        run = subprocess.run(
            [sys.executable, Path(folder, "compare.py")],
            capture_output=True,
            text=True,
            check=False,
        )
    if run.returncode:
        raise RuntimeError(run.stderr[-2_000:])
    return [float(line.split(",")[0].split()[-1]) for line in run.stdout.splitlines()]


def main() -> None:
    print("| Sample | Score |", " | ".join(contenders.names(LINE_UP, False)), "|")
    print("| --- " * (len(LINE_UP) + 2) + "|")
    for code in ("tips", "gapminder", "penguins", "iris", "moons"):
        data = samples.dataset(code)
        split = folds.make(data, 0 if data.markers and data.markers[0].suspect else None)
        pairs = zip(LINE_UP, theirs(data, split, LINE_UP, ROUNDS), strict=True)
        cells = [f"{ours(data, split, each, ROUNDS):.3f} / {real:.3f}" for each, real in pairs]
        print(f"| {data.name} | {'log loss' if data.classes else 'RMSE'} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
