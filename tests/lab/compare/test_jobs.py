import subprocess
import sys
import threading
from dataclasses import replace

import numpy as np
import pytest

from lab.compare import contenders, folds, jobs, training, worker
from lab.compare.contenders import Contender
from lab.data import samples
from tests.lab.compare.helpers import TIPS


def test_jobs_are_kept_can_be_cancelled_and_are_shared_only_on_samples():
    gate = threading.Event()
    desk, split, line_up = jobs.Desk(gate.wait), folds.make(TIPS), [Contender("gbm")]
    (job,) = desk.ask(line_up, TIPS, split, None, 20)
    desk.cancel()
    gate.set()
    jobs.progress([job], 60)
    assert job.problem == "cancelled"
    assert desk.ask(line_up, TIPS, split, None, 20) == [job]
    desk.resume()
    (again,) = desk.ask(line_up, TIPS, split, None, 20)
    jobs.progress([again], 60)
    assert again.results
    assert desk.ask([Contender("batch"), *line_up], TIPS, split, None, 20)[1] is again
    assert again not in jobs.Desk.shared.values()


def test_an_exact_fit_does_not_wait_behind_a_booster(monkeypatch):
    gate, train = threading.Event(), training.train
    monkeypatch.setattr(
        training,
        "train",
        lambda who, *rest: (who.kind != "gbm" or gate.wait()) and train(who, *rest),
    )
    line_up = [Contender("gbm"), Contender("least-squares")]
    booster, linear = jobs.Desk().ask(line_up, TIPS, folds.make(TIPS), None, 2)
    ended = jobs.progress([linear], 60), jobs.progress([booster])
    gate.set()
    assert ended == (1, 0)
    assert jobs.progress([booster], 60) == 1


def test_another_cap_on_rounds_trains_only_the_boosters_again():
    desk, split = jobs.Desk(), folds.make(TIPS)
    line_up = [Contender("least-squares"), Contender("gbm")]
    linear, booster = desk.ask(line_up, TIPS, split, None, 2)
    jobs.progress([linear, booster], 60)
    again = desk.ask(line_up, TIPS, split, None, 3)
    jobs.progress(again, 60)
    assert again[0] is linear
    assert [job.results[0].rounds for job in (booster, again[1])] == [2, 3]


@pytest.mark.parametrize("kind", contenders.BOOSTERS)
def test_a_fold_trained_in_another_process_is_the_same(kind):
    data = samples.dataset("penguins")
    job = Contender(kind), data, folds.make(data).folds[0], 6
    here, there = training.train(*job), worker.train(*job)
    np.testing.assert_array_equal(here.answers, there.answers)
    np.testing.assert_array_equal(here.fitted.answers(data.X), there.fitted.answers(data.X))


def test_a_worker_starts_without_pandas():
    script = "import sys, lab.compare.worker; print('pandas' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=worker.ROOT) == b"False\n"


def test_a_large_tables_boosters_run_apart_and_can_be_stopped(monkeypatch):
    monkeypatch.setattr(jobs, "LARGE", 0)
    monkeypatch.setattr(training, "train", None)
    data = replace(TIPS, name="apart", private=True)
    (job,) = jobs.Desk().ask([Contender("gbm")], data, split := folds.make(data), None, 3)
    jobs.progress([job], 120)
    assert len(job.results) == 5
    with pytest.raises(training.CancelledError):
        worker.train(job.contender, data, split.folds[0], 3, iter([False, True]).__next__)
