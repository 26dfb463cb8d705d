"""What every scene says of itself: that this code ran, and that Compare gets the same run."""

import inspect
import sys
import threading
from dataclasses import fields
from importlib import import_module

import pytest

from lab import memory
from lab.compare import contenders
from lab.compare.jobs import Desk
from lab.learners import LEARNERS
from lab.learners.learner import Pace
from lab.learners.rescaled import POWERS
from lab.stage.controls import Choice, Switch, Whole
from tests.scenes.playing import BROKEN, play
from tests.scenes.tables import USABLE
from tools.driver import scenes

EVERY = [(*place, False) for place in scenes()] + [(*place, True) for place in BROKEN]
BOOSTERS = [kind for kind, each in LEARNERS.items() if each.pace is Pace.BY_ROUNDS]


@pytest.fixture(autouse=True)
def nothing_remembered(monkeypatch):
    monkeypatch.setattr(memory, "SHARED", None)
    monkeypatch.setattr(Desk, "shared", {})


def variations(page, name, broken=False):
    """The sample as it opens, with each choice made in turn, and two other kinds of table."""
    yield {}
    for each in play(page, name, broken=broken).controls:
        if isinstance(each, Switch):
            yield {each.key: int(not each.value)}
        elif (
            isinstance(each, Choice)
            and each.look != "steps"
            and each.key not in ("x", "y", "split")
        ):
            yield from ({each.key: code} for code in each.options if code != each.value)
    yield from ({"table": USABLE[kind]} for kind in ("number", "classes"))


@pytest.mark.parametrize(("page", "name", "broken"), EVERY)
def test_the_code_that_is_shown_ran(page, name, broken):
    for address in variations(page, name, broken):
        if (name, broken) == ("score", False):  # its code runs while the contenders train
            Desk.shared.clear()
        ran, idle = set(), {}

        def note(frame, _event, _argument, ran=ran, idle=idle):
            ran.add(frame.f_code)
            if idle.pop(frame.f_code, None) and not idle:
                sys.settrace(None)  # all has been seen, and the rest is quicker unwatched

        threading.settrace(note)
        sys.settrace(note)
        try:
            played = play(page, name, broken=broken, **address)
            sys.settrace(None)
            shown = played.script.shown(played.form.data, played.options)
            assert shown
            codes = {inspect.unwrap(part).__code__: part.__qualname__ for part in shown}
            idle |= {code: words for code, words in codes.items() if code not in ran}
            sys.settrace(note if idle else None)
            assert played.scene
        finally:
            sys.settrace(None)
            threading.settrace(None)
        assert not idle, address


@pytest.mark.parametrize(("page", "name"), [place for place in scenes() if place[0] in BOOSTERS])
def test_compare_is_sent_every_setting_of_a_run_on_screen(page, name, monkeypatch):
    module, runs = import_module(f"algorithms.boosting.{page}"), []
    start = module.start

    def spy(X, y, settings, *rest):
        runs.append(settings)
        return start(X, y, settings, *rest)

    monkeypatch.setattr(module, "start", spy)
    ends = {}
    for each in play(page, name).controls:
        if isinstance(each, Whole) and each.default is not None:
            ends[each.key] = min(each.value + 1, each.high)
        elif isinstance(each, Choice) and each.look == "steps":
            ends[each.key] = next(code for code in each.options if code != each.value)
    for address in [ends, *variations(page, name)]:
        runs.clear()
        played = play(page, name, **address)
        assert played.scene
        data = played.form.data
        sent = played.script.contenders(data, played.options)
        assert sent or not runs
        for each in contenders.named(contenders.write(sent)) if runs else ():
            gaps = [differences(each.settings(data, run.rounds), run, data.unit) for run in runs]
            assert not min(gaps, key=len), address


def differences(sent, run, unit):
    """Which columns are categories follows from the table. Compare's target has no `unit`."""
    own = vars(run) | {
        name: vars(run)[name] * unit**power for name, power in POWERS.items() if name in vars(run)
    }
    pairs = {each.name: (vars(sent)[each.name], own[each.name]) for each in fields(run)}
    return {
        name: pair for name, pair in pairs.items() if pair[0] != pair[1] and name != "categorical"
    }
