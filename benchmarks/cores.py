"""Whether a second core shortens a comparison: three boosters, five folds, 100 rounds."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from benchmarks.training import TABLES, friedman
from lab.compare import contenders, folds, training, worker
from lab.data.dataset import Dataset, Feature


def seconds(rows: int, threads: int, train: Callable[..., object]) -> float:
    X, y, _categorical = friedman(rows, TABLES[0])
    data = Dataset("", X, y, tuple(Feature(str(n)) for n in range(20)), "y", (), np.arange(rows))
    work = [(each, fold) for each in contenders.USUAL[1:] for fold in folds.make(data, None).folds]
    began = time.perf_counter()
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(lambda job: train(job[0], data, job[1], 100), work))
    return time.perf_counter() - began


def main() -> None:
    print("| Rows | One thread (s) | Two threads (s) | Two processes (s) |\n" + "| --- " * 4 + "|")
    for rows in (10_000, 100_000):
        ways = (1, training.train), (2, training.train), (2, worker.train)
        times = " | ".join(f"{seconds(rows, *way):.0f}" for way in ways)
        print(f"| {rows:,} | {times} |", flush=True)


if __name__ == "__main__":
    main()
