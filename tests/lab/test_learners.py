"""A setting is declared once, and none is lost between a run, a link and the exported script."""

from dataclasses import fields

import pytest

from lab.compare import contenders
from lab.compare.contenders import Contender, contender, running
from lab.data import samples
from lab.learners import LEARNERS
from tests.lab.compare.helpers import BOOSTERS

TIPS = samples.dataset("tips")
KNOBS = [(kind, name) for kind, learner in LEARNERS.items() for name in learner.knobs]
# The libraries lack these, and the script replaces descent by the fit that it approaches.
NOT_IN_THE_SCRIPT = {
    ("xgboost", "proposal"),
    ("lightgbm", "level_wise"),
    ("lightgbm", "max_conflict_rate"),
}
FOR_TWO_CLASSES = {"scale_pos_weight", "is_unbalance", "auto_class_weights"}


ONLY_BESIDE = {"bagging_temperature": {"bootstrap_type": "Bayesian"}}


def turned(kind, name):
    knob = LEARNERS[kind].knobs[name]
    if knob.words:
        value = next(word for word in knob.words if word != knob.default)
    elif isinstance(knob.default, bool):
        value = not knob.default
    else:
        value = knob.default + 2 if isinstance(knob.default, int) else 0.0625
    own = contender(kind, ONLY_BESIDE.get(name, {}) | {name: value})
    assert dict(own.changes) == ONLY_BESIDE.get(name, {}) | {name: value}
    return own


@pytest.mark.parametrize("kind", BOOSTERS)
def test_every_setting_of_a_booster_has_a_knob(kind):
    names = {each.name for each in fields(Contender(kind).settings(TIPS, 5))}
    assert names - set(LEARNERS[kind].knobs) <= {"rounds", "loss", "categorical"}


@pytest.mark.parametrize(("kind", "name"), KNOBS)
def test_a_knob_reaches_the_run_the_link_and_the_script(kind, name):
    own, learner = turned(kind, name), LEARNERS[kind]
    data = samples.dataset("moons") if name in FOR_TWO_CLASSES else TIPS
    before = contender(kind, ONLY_BESIDE.get(name))
    settings, usual = (each.settings(data, 5) for each in (own, before))
    assert settings != usual
    assert contenders.named(own.code) == [own]
    if own.boosts:
        assert running(learner, settings).settings(data, 5) == settings
        told = learner.script(settings, data) != learner.script(usual, data)
        assert told == ((kind, name) not in NOT_IN_THE_SCRIPT)


@pytest.mark.parametrize(("kind", "name"), KNOBS)
@pytest.mark.parametrize("end", ["-1e99", "1e99"])
def test_no_link_can_ask_for_a_setting_that_its_learner_refuses(kind, name, end):
    own = contender(kind, {name: end})
    stepper = own.learner.begin(own.settings(TIPS, 1), TIPS)
    assert stepper.first.stop is None
