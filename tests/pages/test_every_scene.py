"""Every scene, on every kind of table, gives a sound picture or a plain reason."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from lab.data import roles, samples
from lab.data.loaded import Loaded
from lab.data.reading import from_frame, read_table
from tools.driver import scenes, topic

SHARED = Path(__file__).parents[3] / "shared" / "tables"


def quick(address):
    return {"rounds": "20"} if address == "compare" else {}


def loaded(table):
    return Loaded(table, roles.suggest(table))


def messy(target):
    """Gaps, a category, a date, a constant and very different scales."""
    random = np.random.default_rng(0)
    size, town = random.normal(size=120), random.integers(0, 4, 120)
    signal = size + town + random.normal(0, 0.5, 120)
    frame = pd.DataFrame(
        {
            "size": np.where(random.random(120) < 0.1, np.nan, 1e6 + 1e4 * size),
            "tiny": random.normal(0, 1e-6, 120),
            "town": np.where(random.random(120) < 0.1, None, np.array(list("abcd"))[town]),
            "day": pd.date_range("2025-01-01", periods=120),
            "same": 1.0,
            "y": target(signal),
        }
    )
    return loaded(from_frame(frame, "messy"))


def small(**columns):
    return loaded(from_frame(pd.DataFrame(columns), "small"))


USABLE = {
    "number": messy(lambda signal: 1e5 * signal),
    "yes/no": messy(lambda signal: np.where(signal > 2, "yes", "no")),
    "classes": messy(
        lambda signal: np.array(list("pqrs"))[np.digitize(signal, [1, 2, np.sort(signal)[-1]])]
    ),
    "categories only": small(a=list("xyz") * 20, b=list("ppqq") * 15, y=list("nynyyynynnyn") * 5),
}
DEGENERATE = {
    "two rows": small(x=[1.5, 2], y=[3, 5]),
    "three numbers": small(x=[1.5, 2, 4], y=[3, 5, 4]),
    "one column": small(y=[1, 5, 2]),
    "one feature": small(x=np.arange(40) % 13, y=np.arange(40) % 13 * 2.0),
    "all missing": small(x=[np.nan] * 9, y=range(9)),
    "constant target": small(x=[3, 1, 2, 7], y=[1] * 4),
    "no signal": small(a=[0, 0, 1, 1] * 5, b=[0, 1, 0, 1] * 5, y=list("nyyn") * 5),
}


@pytest.mark.parametrize(("address", "name"), scenes())
class TestScene:
    def test_on_its_sample(self, visit, check, address, name):
        app, scene = visit(address, scene=name)
        check(scene)
        assert len(scene["steps"]) > 1
        assert {"The idea", "The maths", "The code", "Try this"} <= {e.label for e in app.expander}

    @pytest.mark.parametrize("kind", USABLE)
    def test_on_every_kind_of_target(self, visit, check, address, name, kind):
        app, scene = visit(
            address,
            USABLE[kind],
            scene=name,
            **quick(address),
            **({"split": "tg-0"} if kind != "categories only" else {}),
        )
        assert scene, app.info[0].value
        check(scene)

    @pytest.mark.parametrize("kind", DEGENERATE)
    def test_on_a_degenerate_table(self, visit, check, address, name, kind):
        app, scene = visit(address, DEGENERATE[kind], scene=name)
        if scene:
            check(scene)
        else:
            assert app.info[0].value

    @pytest.mark.parametrize("end", [0, -1])
    def test_with_every_control_at_an_end(self, visit, check, address, name, end):
        app, _ = visit(address, scene=name)
        keys = [w.key.rsplit("-", 1)[0] for w in (*app.slider, *app.select_slider)]
        query = dict.fromkeys(keys, "1e99" if end else "-5") | {
            w.key.rsplit("-", 1)[0]: str(-end) for w in app.toggle
        }
        check(visit(address, scene=name, **query)[1])


BROKEN = [(address, name) for address, name in scenes() if topic(address, name).broken]


def test_every_page_can_be_broken():
    assert {address for address, _ in BROKEN} == {address for address, _ in scenes()}


@pytest.mark.parametrize(("address", "name"), BROKEN)
@pytest.mark.parametrize("kind", ["sample", *USABLE, *DEGENERATE])
def test_a_broken_scene_is_sound_and_marked(visit, check, address, name, kind):
    table = (USABLE | DEGENERATE).get(kind)
    split = {"split": f"{table.dataset.stamp}shuffle"} if kind in USABLE else {}
    app, scene = visit(address, table, scene=name, broken="1", **split, **quick(address))
    assert scene or (kind in DEGENERATE and app.info[0].value)
    if scene:
        check(scene)
        assert "Broken on purpose" in str(app.get("bidi_component")[0].proto)


if SHARED.exists():

    @pytest.mark.parametrize(
        "file", json.loads((SHARED / "manifest.json").read_text(encoding="utf-8"))
    )
    def test_real_tables(visit, check, file):
        table = loaded(read_table((SHARED / file).read_bytes(), file))
        split = f"{table.dataset.stamp}shuffle"
        for address, name in scenes():
            app, scene = visit(address, table, scene=name, split=split, **quick(address))
            if scene:
                check(scene)
            else:
                reason = app.info[0].value
                assert len(table.dataset.y) < 20 or "Nothing can be bundled" in reason, (
                    name,
                    reason,
                )


@pytest.mark.parametrize("code", samples.titles())
def test_a_link_can_name_any_sample(visit, check, code):
    app, scene = visit("gradient-descent", scene="race", data=code)
    check(scene)
    assert app.selectbox[0].value == code
