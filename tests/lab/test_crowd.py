"""Many visitors at once: each run is made once, only while it is wanted, and on every core."""

import gc
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import replace
from itertools import count

import pytest

from lab import crowd, memory, progress
from lab.compare import workers
from lab.data import samples
from lab.data.dataset import Dataset, UnsuitableError
from lab.memory import Memory, remembered
from lab.player import wire
from lab.stage import topic
from lab.stage.form import Form
from lab.text import _, language
from tests.lab.helpers import LONG, until

TIPS = samples.dataset("tips")


class Left(BaseException):
    """As Streamlit stops a script."""


def leave(_share=0):
    raise Left


@pytest.fixture
def visitor():
    """Starts some work as a new visitor would, and gives its future."""

    def as_visitor(work, hear, spoken, own):
        progress.listener.set(hear)
        language.set(spoken)
        memory.own.set(own)
        crowd.may_travel.set(True)
        return work()

    with ThreadPoolExecutor(12) as threads:
        yield lambda work, hear=lambda _share: None, spoken="en": threads.submit(
            copy_context().run, as_visitor, work, hear, spoken, Memory(1)
        )


@pytest.fixture(scope="module")
def lane():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(workers, "HANDS", 2)
        patch.setattr(workers, "LIGHT", workers.Lane(niceness=0))
        yield workers.LIGHT
        workers.LIGHT.close()


@pytest.fixture
def hall(lane, monkeypatch):
    """Every run goes to a worker."""
    monkeypatch.setattr(crowd, "CROWD", 1)
    monkeypatch.setattr(crowd, "PATIENCE", float("inf"))
    return crowd.Crowd().compute


@pytest.mark.parametrize("fails", [False, True])
def test_equal_requests_are_computed_once_and_all_see_the_progress(visitor, fails):
    calls, heard = [], set()

    @remembered
    def run(_data):
        calls.append(1)
        progress.listener.get()(0.5)
        until(lambda: len(heard) == 8)
        if fails:
            raise UnsuitableError
        return object()

    asked = [
        visitor(lambda: run(TIPS), lambda share, n=n: share == 0.5 and heard.add(n))
        for n in range(8)
    ]
    (end,) = {each.exception(LONG) or each.result() for each in asked}
    assert len(calls) == 1
    assert isinstance(end, UnsuitableError) == fails


@pytest.mark.parametrize("other_stays", [True, False])
def test_a_run_outlives_its_maker_only_while_another_waits(visitor, other_stays):
    kept, waiting, gone, steps = Memory(1), threading.Event(), threading.Event(), []

    def run():
        assert waiting.wait(LONG)
        for step in progress.counted(range(4)):
            steps.append(step)
            if step == 1 and not other_stays:
                gone.set()
                until(lambda: not kept.runs["key"].waiting)
        return "made"

    maker = visitor(lambda: kept.get("key", run), leave)
    until(lambda: kept.runs)
    other = visitor(
        lambda: kept.get("key", run), lambda _: leave() if gone.is_set() else waiting.set()
    )
    assert isinstance(maker.exception(LONG), Left)
    assert steps == ([0, 1, 2, 3] if other_stays else [0, 1])
    assert other.result(LONG) == "made" if other_stays else isinstance(other.exception(), Left)
    assert kept.get("key", lambda: "again") == ("made" if other_stays else "again")


def test_a_lone_visitor_waits_for_no_process(visitor):
    compute = crowd.Crowd().compute
    runs = visitor(lambda: {compute(lambda _data: os.getpid(), TIPS) for _run in range(5)})
    assert runs.result(LONG) == {os.getpid()}


def meet(_data, folder):
    """Ends only if two run at once."""
    (folder / str(os.getpid())).touch()
    until(lambda: len(list(folder.iterdir())) == 2)
    return os.getpid()


def test_a_crowd_is_served_by_two_processes_at_once(visitor, lane, monkeypatch, tmp_path):
    monkeypatch.setattr(crowd, "PATIENCE", float("inf"))
    monkeypatch.setattr(crowd, "LATELY", LONG)
    compute, seated = crowd.Crowd().compute, []
    for _early in range(crowd.CROWD - 1):
        first = visitor(lambda: compute(lambda _data: seated.append(memory.own.get()), TIPS))
        first.result(LONG)
    asked = [visitor(lambda: compute(meet, TIPS, tmp_path)) for _late in range(2)]
    assert len({each.result(LONG) for each in asked} - {os.getpid()}) == 2


def endless(_data, mark):
    mark.touch()
    for _step in count():
        progress.listener.get()(0.25)
        threading.Event().wait(0.01)


def test_unwanted_runs_are_stopped_or_never_begun_and_hold_nobody_up(
    visitor, hall, lane, monkeypatch, tmp_path
):
    heard, gone = set(), threading.Event()
    monkeypatch.setattr(workers, "SILENCE", LONG)  # a stall on a busy machine is not a refusal

    def ask(name, hear):
        return visitor(lambda: hall(endless, TIPS, tmp_path / name), hear)

    long = [
        ask(name, lambda share, name=name: leave() if gone.is_set() else heard.add((name, share)))
        for name in "ab"
    ]
    try:
        until(lambda: heard >= {("a", 0.25), ("b", 0.25)})
        processes = dict(lane.processes)
        assert isinstance(ask("queued", leave).exception(LONG), Left)
        with monkeypatch.context() as patch:
            patch.setattr(crowd, "PATIENCE", 0)
            assert (
                visitor(lambda: hall(lambda _data: os.getpid(), TIPS)).result(LONG) == os.getpid()
            )
    finally:
        gone.set()
    assert all(isinstance(each.exception(LONG), Left) for each in long)
    (free := tmp_path / "free").mkdir()
    for each in [visitor(lambda: hall(meet, TIPS, free)) for _both in range(2)]:
        each.result(LONG)
    assert not (tmp_path / "queued").exists()
    assert lane.processes == processes  # they stopped, and were not killed


def test_a_worker_builds_the_same_scene_in_the_visitors_language(visitor, hall):
    def both():
        script, data = topic.load("gbm", "residuals").script, samples.dataset("wave")
        options = script.controls(form := Form(data))

        def run(data):
            return wire.encode(script.build(data, options)) | {"id": _("Play")}

        return run(form.data), remembered(crowd.shared_out(run))(form.data)

    here, there = visitor(both, spoken="ko").result(LONG)
    assert here == there
    assert there["id"] != "Play"


@remembered
def column(data):
    return data.select([0])


def refuse(data, folder):
    meet(column(data), folder)
    raise UnsuitableError(str(data.table))


def uploads(_data, folder):
    meet(_data, folder)
    gc.collect()
    return [each.name for each in gc.get_objects() if type(each) is Dataset and each.private]


def test_an_error_comes_back_with_its_place_and_no_upload_stays_behind(visitor, hall, tmp_path):
    def on_both(work, data):
        (folder := tmp_path / work.__name__).mkdir()
        return [visitor(lambda: hall(work, data, folder)) for _both in range(2)]

    for each in on_both(refuse, replace(TIPS, private=True)):
        assert isinstance(error := each.exception(LONG), UnsuitableError)
        assert str(error) == "None"  # the whole table was never sent
        assert "in refuse" in error.place
    assert [each.result(LONG) for each in on_both(uploads, TIPS)] == [[], []]
