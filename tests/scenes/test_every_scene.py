"""Every scene, on every kind of table, gives a sound picture or a plain reason."""

from collections import defaultdict
from contextlib import contextmanager

import numpy as np
import pytest

from lab import memory
from lab.data.dataset import UnsuitableError
from lab.data.reading import read_table
from lab.stage.controls import Choice, Switch, Whole
from lab.visit import Visit
from tests.scenes import sums
from tests.scenes.playing import BROKEN, check, play
from tests.scenes.tables import DEGENERATE, USABLE, loaded
from tests.shared import MANIFEST, TABLES, needs_shared
from tools.driver import scenes

# Whose printed sums are redone: tiny differences, large targets, categories, and a dozen rows.
REDONE = ("winequality-red.csv", "bike_day.csv", "adult.test", "small/korean-excel.csv")
TWINS = {"winequality-red-decimal-comma.csv": "winequality-red.csv"}
VISITS = defaultdict(Visit)


@contextmanager
def visiting(kind=None):
    """The scenes of one table share their training, as they do on the page."""
    own = VISITS[kind] if kind else Visit()
    token = memory.own.set(own.results)
    try:
        yield own
    finally:
        memory.own.reset(token)


def refusal(page, name, table, broken=False, redo=False, visit=None):
    """The reason for showing nothing, if there is one."""
    try:
        check(scene := play(page, name, table, broken, visit).sent)
    except UnsuitableError as reason:
        assert str(reason)
        return str(reason)
    assert not (redo and sums.faults(scene)), (name, sums.faults(scene)[:3])
    return None


@pytest.mark.parametrize(("page", "name"), scenes())
class TestScene:
    def test_on_its_sample(self, page, name):
        check(scene := play(page, name).sent)
        assert len(scene["steps"]) > 1 or page in ("compare", "model")  # results are just shown
        assert not sums.faults(scene)

    @pytest.mark.parametrize("kind", USABLE)
    def test_on_every_kind_of_target(self, page, name, kind):
        with visiting(kind) as visit:
            check(play(page, name, USABLE[kind], visit=visit).sent)

    @pytest.mark.parametrize("kind", DEGENERATE)
    def test_on_a_degenerate_table(self, page, name, kind):
        with visiting(kind) as visit:
            refusal(page, name, DEGENERATE[kind], visit=visit)

    @pytest.mark.parametrize("end", [0, -1])
    def test_with_every_control_at_an_end(self, page, name, end):
        address = {}
        for each in play(page, name).controls:
            if isinstance(each, Switch):
                address[each.key] = -end
            elif isinstance(each, Whole) and each.default is not None:
                address[each.key] = "1e99" if end else "-5"
            elif isinstance(each, Choice) and each.look == "steps":
                address[each.key] = list(each.options)[end]
        check(play(page, name, **address).sent)


def test_every_page_can_be_broken():
    assert {page for page, _ in BROKEN} == {page for page, _ in scenes()}


@pytest.mark.parametrize(("page", "name"), BROKEN)
@pytest.mark.parametrize("kind", ["sample", *USABLE, *DEGENERATE])
def test_a_broken_scene_is_sound(page, name, kind):
    reason = refusal(
        page, name, (USABLE | DEGENERATE).get(kind), broken=True, redo=kind == "sample"
    )
    assert not reason or kind in DEGENERATE


@needs_shared
@pytest.mark.parametrize("file", [file for file in MANIFEST if file not in TWINS])
def test_real_tables(file):
    table = real(file)
    with visiting() as visit:
        for page, name in scenes():
            reason = refusal(page, name, table, redo=file in REDONE, visit=visit)
            few = len(table.dataset.y) < 20
            assert not reason or few or "Nothing can be bundled" in reason, name


@needs_shared
@pytest.mark.parametrize("files", TWINS.items())
def test_a_twin_gives_the_scenes_the_same_table(files):
    a, b = (real(file).dataset for file in files)
    np.testing.assert_equal((a.X, a.y, a.features, a.target), (b.X, b.y, b.features, b.target))


def real(file):
    return loaded(read_table((TABLES / file).read_bytes(), file))
