"""The processes that train: their lanes, their ends, and the memory that they are allowed."""

import os
import subprocess
import sys
import threading
import time
import tracemalloc
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import psutil
import pytest

from lab.compare import folds, jobs, training, workers
from lab.compare.contenders import Contender
from lab.data.dataset import Dataset, Feature
from lab.learners import LEARNERS
from tests.lab.compare.helpers import TIPS, run
from tests.lab.helpers import LONG, until

ROOT = Path(__file__).parents[3]


def test_a_sample_does_not_wait_for_heavy_turns_and_those_can_be_stopped():
    gone = threading.Event()
    forever = partial(time.sleep, 600)
    heavy = [workers.HEAVY.submit(forever, 0, lambda: not gone.is_set()) for _ in range(9)]
    try:
        assert len(run(TIPS, "least-squares", "gbm", cap=3).entries) == 3
        assert not any(each.done() for each in heavy)
    finally:
        gone.set()
    assert all(isinstance(each.exception(LONG), workers.CancelledError) for each in heavy)


def test_a_killed_worker_is_retried(tmp_path):
    def dies_once():
        if not (mark := tmp_path / "died").exists():
            mark.touch()
            os._exit(9)
        return "done"

    assert workers.LIGHT.submit(dies_once, 0, lambda: True).result(LONG) == "done"


def test_workers_end_with_a_server_that_is_killed():
    script = (
        "import os, time; from lab.compare import workers\n"
        "work = lambda: print(os.getpid(), flush=True) or time.sleep(600)\n"
        "workers.HEAVY.submit(work, 0, lambda: True).result()"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", script], cwd=ROOT, **pipes) as server:
        worker = psutil.Process(int(server.stdout.readline()))
        server.kill()
    with suppress(psutil.NoSuchProcess):
        until(lambda: worker.status() == psutil.STATUS_ZOMBIE)


def test_a_worker_starts_without_pandas():
    script = "import sys, lab.compare.training, lab.compare.workers; print('pandas' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT) == b"False\n"


def words(rows, columns, levels, classes):
    random = np.random.default_rng(0)
    X = random.integers(levels, size=(rows, columns)) if levels else random.random((rows, columns))
    names = tuple(map(str, range(levels)))
    y = random.integers(classes or 99, size=rows)
    features = tuple(Feature(str(n), names) for n in range(columns))
    return Dataset(
        "", X * 1.0, y * 1.0, features, "y", tuple(map(str, range(classes))), np.arange(rows)
    )


def test_what_would_not_fit_in_memory_is_refused_and_the_others_run(monkeypatch):
    monkeypatch.setattr(workers, "BUDGET", 150e6)
    found = run(words(4_000, 20, 30, 0), "gbm", "lightgbm", cap=2)
    assert "GB of memory" in found.jobs[0].problem
    assert [entry.name for entry in found.entries] == ["LightGBM", "Baseline"]


def test_claims_on_memory_wait_for_one_another(monkeypatch):
    monkeypatch.setattr(workers, "BUDGET", 10)
    budget, seen = workers.Budget(), []

    def claim():
        with budget.holding(4):
            time.sleep(0.02)
            seen.append(budget.used)

    threads = [threading.Thread(target=claim) for _ in range(6)]
    for act in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            act(thread)
    assert len(seen) == 6
    assert max(seen) <= 8


@pytest.mark.parametrize("kind", [kind for kind in LEARNERS if kind != "sgd"])
@pytest.mark.parametrize("shape", [(6_000, 20, 30, 0), (1_500, 150, 0, 5)])
def test_a_footprint_covers_the_memory_that_is_used(kind, shape):
    data, who = words(*shape), Contender(kind)
    fold = training.Fold(np.arange(len(data.y)), np.arange(100))
    tracemalloc.start()
    training.turn(who, data, 2, training.Order(fold, training.Progress(), training.Goal(2)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < jobs.Job(who, folds.make(data), 1).cost.memory
