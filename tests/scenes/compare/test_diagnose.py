"""Diagnose: errors, columns and the worst rows."""

import numpy as np
import pytest

from lab.compare import folds, jobs, outcome
from lab.compare.contenders import Contender
from lab.data import samples
from lab.scenes.compare.asking import Standing
from lab.scenes.compare.diagnose import columns, errors, worst
from tests.scenes.compare.helpers import finished
from tests.scenes.playing import play
from tests.scenes.tables import USABLE, small


@pytest.mark.parametrize(
    ("build", "settings"),
    [(errors.build, False), (columns.build, (0, 0)), (worst.build, (0, None))],
)
def test_diagnose_names_those_that_have_not_finished(build, settings):
    tips = samples.dataset("tips")
    split, done = finished(tips)
    assert not any(
        "not shown" in note for note in build(tips, Standing(split, done), settings).notes
    )
    done[1] = jobs.Job(done[1].contender, split, 50).status()
    assert (
        build(tips, Standing(split, done), settings).notes[0] == "Not finished, so not shown: GBM."
    )


def test_the_many_class_roc_gives_the_baseline_no_skill_and_has_scores_area():
    data = samples.dataset("penguins")
    found = outcome.run(folds.make(data.select([0, 4])), [Contender("least-squares")])
    for entry in found.entries:
        false, true = errors.mean_roc(found.split, entry)
        assert np.trapezoid(true, false) == pytest.approx(entry.overall[-1], abs=0.003)
    assert found.scores.loc["Baseline", "AUC"] == 0.5


def test_a_click_on_a_listed_row_replaces_a_typed_one():
    played = play("compare", "diagnose", "tips", view="rows", row=9)
    assert played.click("worst", 3) == {"row": None, "worst": "3"}


@pytest.mark.parametrize("classes", [10, 13])
def test_a_confusion_matrix_leaves_no_row_out(classes):
    rows = range(20 * classes)
    table = small(x=[n % classes + n % 7 / 4 for n in rows], y=[f"c{n % classes}" for n in rows])
    scene = play("compare", "diagnose", table, **{"with": "least-squares,tree"}).scene
    cells = scene.panels["errors0"].marks[-1].hover
    assert cells["Rows"].sum() == len(rows)
    assert ("others" in cells["Actual"]) == (classes > 10)


def test_a_row_is_said_to_move_by_trees_only_if_it_does():
    tips = samples.dataset("tips")
    split, (line, gbm, baseline) = finished(tips)
    for done, moves in (((line, baseline), False), ((line, gbm, baseline), True)):
        scene = worst.build(tips, Standing(split, done), (0, None))
        assert ("a tree at a time" in scene.steps[0].caption) == moves


def test_the_dependence_on_a_date_is_drawn_against_dates():
    own = {"with": "least-squares,tree", "view": "columns", "x": 3}
    across = play("compare", "diagnose", USABLE["number"], **own).scene.panels["dependence"].x
    assert (across.title, list(across.ticks.values())[1]) == ("day", "2025-03-01")


@pytest.mark.parametrize(
    ("names", "shown"),
    [
        ("class_0 class_1", "0 1"),
        ("Iris-setosa Iris-virginica", "setosa virginica"),
        ("-1 -2",) * 2,
    ],
)
def test_a_confusion_matrix_drops_the_words_that_all_classes_begin_with(names, shown):
    assert errors._telling(names.split()) == shown.split()
