import os
import subprocess
import sys
import threading
import time
import tracemalloc
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import psutil
import pytest

from lab.compare import folds, jobs, protocol, training, workers
from lab.compare.contenders import Contender
from lab.data.dataset import Dataset, Feature
from lab.learners import LEARNERS
from tests.lab.compare.helpers import TIPS, run

ROOT = Path(__file__).parents[3]
GBM, LINE = Contender("gbm"), Contender("least-squares")
SPLIT = folds.make(TIPS)


def until(holds):
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_cancel_keeps_what_is_done_and_the_rest_ends_as_if_never_stopped(monkeypatch):
    desk, goals, calls = jobs.Desk(), protocol.goals, iter(range(999))

    def cancelling(*arguments):
        if next(calls) == 1:
            desk.cancel()
        return goals(*arguments)

    monkeypatch.setattr(protocol, "goals", cancelling)
    (job,) = desk.ask([GBM], SPLIT, 30)
    jobs.progress([job], 120)
    assert (job.problem, job.results) == ("cancelled", [])
    kept = [each.seconds for each in job.progress[:5]]
    assert min(map(len, kept)) > 1
    assert desk.ask([GBM], SPLIT, 30) == [job]
    assert not job.running
    desk.resume()
    jobs.progress(desk.ask([GBM], SPLIT, 30), 120)
    assert [each.seconds[: len(own)] for each, own in zip(job.progress, kept, strict=False)] == kept
    unstopped = run(TIPS, GBM, cap=30).entries[0]
    assert (
        np.concatenate([each.answers for each in job.results]).tolist()
        == unstopped.answers.tolist()
    )
    assert job not in jobs.Desk.shared.values()


def test_a_job_runs_while_any_open_page_wants_it():
    desk = jobs.Desk()
    (job,) = desk.ask([GBM], SPLIT, 5, "closed", lambda: False)
    jobs.progress([job], 120)
    assert not job.done
    assert desk.ask([GBM], SPLIT, 5, "first tab") == [job]
    desk.ask([LINE], SPLIT, 5, "second tab")
    assert jobs.progress([job], 120) == 1
    assert job.results


def test_another_cap_on_rounds_trains_only_the_boosters_again():
    desk = jobs.Desk()
    jobs.progress(first := desk.ask([LINE, GBM], SPLIT, 2), 120)
    jobs.progress(again := desk.ask([LINE, GBM], SPLIT, 3), 120)
    assert again[0] is first[0]
    assert [job.final.rounds for job in (first[1], again[1])] == [2, 3]


def test_a_sample_does_not_wait_for_heavy_turns_and_those_can_be_stopped():
    gone = threading.Event()
    forever = partial(time.sleep, 600)
    heavy = [workers.HEAVY.submit(forever, 0, lambda: not gone.is_set()) for _ in range(9)]
    try:
        assert len(run(TIPS, LINE, GBM, cap=3).entries) == 3
        assert not any(each.done() for each in heavy)
    finally:
        gone.set()
    assert all(isinstance(each.exception(120), workers.CancelledError) for each in heavy)


def test_a_killed_worker_is_retried(tmp_path):
    def dies_once():
        if not (mark := tmp_path / "died").exists():
            mark.touch()
            os._exit(9)
        return "done"

    assert workers.LIGHT.submit(dies_once, 0, lambda: True).result(120) == "done"


def test_workers_that_keep_dying_are_not_blamed_on_the_table(monkeypatch):
    desk, split = jobs.Desk(), replace(SPLIT, folds=SPLIT.folds[:2])
    with monkeypatch.context() as patch:
        patch.setattr(training, "turn", lambda *_arguments: os._exit(9))
        jobs.progress(asked := desk.ask([GBM], split, 2), 120)
    assert asked[0].problem == "this machine kept stopping its process"
    desk.resume()
    jobs.progress(desk.ask([GBM], split, 2), 120)
    assert asked[0].results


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
    until(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)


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


def test_names_in_another_language_do_not_start_a_job_again():
    features = tuple(replace(each, name=f"{n}번 열") for n, each in enumerate(TIPS.features))
    desk, renamed = jobs.Desk(), replace(TIPS, features=features, target="7번 열")
    assert desk.job(GBM, folds.make(renamed), 5) is desk.job(GBM, SPLIT, 5)
    assert desk.job(GBM, folds.make(TIPS, seed=1), 5) is not desk.job(GBM, SPLIT, 5)


def test_a_table_that_is_dropped_while_another_tab_asks_is_not_kept():
    desk = jobs.Desk()
    dropping = threading.Thread(target=desk.clear)

    def is_open():
        dropping.start()
        dropping.join(0.02)
        return True

    desk.ask([], SPLIT, 5, "first tab", is_open)
    desk.ask([], SPLIT, 5, "second tab")
    dropping.join()
    assert not desk.pages
