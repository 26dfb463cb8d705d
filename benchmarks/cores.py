"""How long the usual line-up takes on five folds and a refit, with one process and with all."""

import time
from unittest.mock import patch

from benchmarks.report import head, line
from benchmarks.tables import TABLES, large
from lab.compare import folds, outcome, workers


def seconds(rows: int, hands: int) -> float:
    data = large(rows, TABLES[0])
    began = time.perf_counter()
    with patch.object(workers, "HANDS", hands):
        outcome.run(folds.make(data), cap=100)
    return time.perf_counter() - began


def main() -> None:
    head("Rows", "One process (s)", f"{workers.HANDS} processes (s)")
    for rows in (1_000, 10_000, 100_000):
        line(f"{rows:,}", *(f"{seconds(rows, hands):.0f}" for hands in (1, workers.HANDS)))


if __name__ == "__main__":
    main()
