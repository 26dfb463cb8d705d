"""How training's time and memory grow from 100,000 to 1,000,000 rows of 20 columns."""

import tracemalloc
from dataclasses import replace
from functools import partial

from benchmarks.report import head, line, seconds
from benchmarks.tables import TABLES, friedman
from benchmarks.training import LEARNERS

SIZES = 100_000, 1_000_000


def main() -> None:
    head("Learner", "100,000 rows (s)", "1,000,000 rows (s)", "Growth", "Peak memory ÷ table")
    tables = [friedman(rows, TABLES[1])[:2] for rows in SIZES]
    for name, (module, usual) in LEARNERS.items():
        settings = replace(usual, loss="log_loss")
        small, large = (seconds(partial(module.fit, X, y, settings)) for X, y in tables)
        tracemalloc.start()
        module.fit(*tables[1], replace(settings, rounds=2))
        peak = 1 + tracemalloc.get_traced_memory()[1] / tables[1][0].nbytes  # the table counts too
        tracemalloc.stop()
        line(name, f"{small:.2f}", f"{large:.1f}", f"{large / small:.1f}", f"{peak:.1f}")


if __name__ == "__main__":
    main()
