import os
import threading
from dataclasses import replace

import numpy as np

from lab.compare import folds, jobs, protocol, training
from lab.compare.contenders import Contender
from tests.lab.compare.helpers import TIPS, run
from tests.lab.helpers import LONG

GBM, LINE = Contender("gbm"), Contender("least-squares")
SPLIT = folds.make(TIPS)


def test_cancel_keeps_what_is_done_and_the_rest_ends_as_if_never_stopped(monkeypatch):
    desk, goals, calls = jobs.Desk(), protocol.goals, iter(range(999))

    def cancelling(*arguments):
        if next(calls) == 1:
            desk.cancel()
        return goals(*arguments)

    monkeypatch.setattr(protocol, "goals", cancelling)
    (job,) = desk.ask([GBM], SPLIT, 30)
    jobs.progress([job], LONG)
    assert (job.problem, job.results) == ("cancelled", [])
    kept = [each.seconds for each in job.progress[:5]]
    assert min(map(len, kept)) > 1
    assert desk.ask([GBM], SPLIT, 30) == [job]
    assert not job.running
    desk.resume()
    jobs.progress(desk.ask([GBM], SPLIT, 30), LONG)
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
    jobs.progress([job], LONG)
    assert not job.done
    assert desk.ask([GBM], SPLIT, 5, "first tab") == [job]
    desk.ask([LINE], SPLIT, 5, "second tab")
    assert jobs.progress([job], LONG) == 1
    assert job.results


def test_another_cap_on_rounds_trains_only_the_boosters_again():
    desk = jobs.Desk()
    jobs.progress(first := desk.ask([LINE, GBM], SPLIT, 2), LONG)
    jobs.progress(again := desk.ask([LINE, GBM], SPLIT, 3), LONG)
    assert again[0] is first[0]
    assert [job.final.rounds for job in (first[1], again[1])] == [2, 3]


def test_workers_that_keep_dying_are_not_blamed_on_the_table(monkeypatch):
    desk, split = jobs.Desk(), replace(SPLIT, folds=SPLIT.folds[:2])
    with monkeypatch.context() as patch:
        patch.setattr(training, "turn", lambda *_arguments: os._exit(9))
        jobs.progress(asked := desk.ask([GBM], split, 2), LONG)
    assert asked[0].problem == "this machine kept stopping its process"
    desk.resume()
    jobs.progress(desk.ask([GBM], split, 2), LONG)
    assert asked[0].results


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
