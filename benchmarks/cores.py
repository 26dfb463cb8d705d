"""Whether a second thread shortens a comparison: the usual line-up, five folds, 50 rounds."""

import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from benchmarks.training import TABLES, friedman
from lab.compare import contenders, folds, training
from lab.data.dataset import Dataset, Feature


def seconds(rows: int, threads: int) -> float:
    X, y, _categorical = friedman(rows, TABLES[0])
    data = Dataset("", X, y, tuple(Feature(str(n)) for n in range(20)), "y", (), np.arange(rows))
    work = [(each, fold) for each in contenders.USUAL for fold in folds.make(data, None).folds]
    began = time.perf_counter()
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(lambda job: training.train(job[0], data, job[1], 50, lambda: False), work))
    return time.perf_counter() - began


def main() -> None:
    print("| Rows | One thread (s) | Two (s) |\n| --- | --- | --- |")
    for rows in (2_000, 25_000, 100_000):
        print(f"| {rows:,} | {seconds(rows, 1):.1f} | {seconds(rows, 2):.1f} |", flush=True)


if __name__ == "__main__":
    main()
