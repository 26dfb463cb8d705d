"""One small comparison for each kind of target, and Explain played on it."""

from functools import cache

import numpy as np

from lab.compare.contenders import MEAN
from lab.scenes.compare.asking import Standing
from lab.scenes.compare.explain import scene
from lab.stage.form import Form
from lab.stage.reasons import script
from lab.stage.topic import Script
from tests.lab.compare.helpers import made, run
from tests.scenes.playing import Played

ROWS = 100
TOWNS = np.array(["=1+1", "b", "<i>c", "d", "e", "f"])
TARGETS = {
    "number": lambda signal: 1e3 * signal,
    "yes/no": lambda signal: np.where(signal > 2, "churned", "stayed"),
    "classes": lambda signal: np.array(list("pqr"))[np.digitize(signal, [0.5, 2])],
}
KINDS = "least-squares", "tree", "forest", "adaboost", "xgboost", "lightgbm", "catboost"


@cache
def compared(kind):
    """Gaps, a category, an ID, and a column that is rescaled for the boosters."""
    random = np.random.default_rng(0)
    size, town, far = random.normal(size=ROWS), random.integers(0, 6, ROWS), random.random(ROWS)
    columns = {
        "customer_id": [f"C{7 * n % ROWS:03}" for n in range(ROWS)],
        "@size": np.where(random.random(ROWS) < 0.1, np.nan, size.round(3)),
        "town": np.where(random.random(ROWS) < 0.1, None, TOWNS[town]),
        "far": 1e9 + far.round(2),
        "noise": random.integers(0, 9, ROWS),
        "y": TARGETS[kind](size + 2 * (town % 2) + far + random.normal(0, 0.3, ROWS)),
    }
    return run(made(**columns), *KINDS, MEAN, cap=4)


def explained(kind):
    found = compared(kind)
    return scene.explained(Standing(found.split, found.standing))


def play(kind, visit=None, **address):
    data, field = explained(kind)
    own = Script(None, lambda _data, look: script.build(data, field, look), (), script.clicked)
    form = Form(data, {key: str(value) for key, value in address.items()})
    form.visit = visit or form.visit
    return Played(own, form, script.controls(form, data, field))
