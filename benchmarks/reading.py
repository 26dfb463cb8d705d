"""Our reader against `pandas.read_csv`, on a clean file of 20 columns."""

import io
import multiprocessing
import resource
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pandas as pd

from benchmarks.report import head, line, seconds
from lab.data.reading import read_table


def clean_file(rows: int, mixed: bool = False) -> bytes:
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(rows, 20)).round(4)).add_prefix("x")
    for name in frame.columns[:4] if mixed else ():
        frame[name] = random.choice(["north", "south", "east", "west", ""], rows)
    return frame.to_csv(index=False).encode()


def _quickest(read: Callable[[], object]) -> float:
    return min(seconds(read) for _ in range(3))


def _measure(content: bytes) -> tuple[float, float, float]:
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    read_table(content, "clean.csv")
    megabytes = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024
    return (
        _quickest(lambda: read_table(content, "clean.csv")),
        _quickest(lambda: pd.read_csv(io.BytesIO(content))),
        megabytes,
    )


def main() -> None:
    head("Rows", "Columns", "File (MB)", "Ours (s)", "÷ pandas", "Extra memory (MB)")
    for rows in (100_000, 1_000_000):
        for mixed, columns in ((False, "20 numbers"), (True, "16 numbers, 4 categories")):
            content = clean_file(rows, mixed)
            with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as fresh:
                ours, theirs, memory = fresh.submit(_measure, content).result()
            size, ratio = f"{len(content) / 2**20:.0f}", f"{ours / theirs:.1f}"
            line(f"{rows:,}", columns, size, f"{ours:.2f}", ratio, f"{memory:.0f}")


if __name__ == "__main__":
    main()
