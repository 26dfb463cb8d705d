"""A caption that characterises a run is held against the numbers that the scene draws."""

import re
from functools import cache

import numpy as np
import pytest
from sklearn.metrics import log_loss

from lab.data.reading import read_table
from lab.scenes.lightgbm import sparse
from lab.scenes.xgboost import column
from lab.scenes.xgboost.buckets import scene as buckets
from lab.stage import bowl as bowls
from lab.stage.marks import Line
from lab.text import number
from tests.scenes import sums
from tests.scenes.playing import play
from tests.scenes.tables import loaded, small
from tests.shared import TABLES, needs_shared

pytestmark = needs_shared
FILES = ("penguins.csv", "adult.test", "winequality-red.csv", "small/korean-excel.csv")
on_real_tables = pytest.mark.parametrize("file", FILES)


@cache
def real(file):
    return loaded(read_table((TABLES / file).read_bytes(), file))


def curves(scene, panel):
    return [np.asarray(mark.y) for mark in scene.panels[panel].marks if isinstance(mark, Line)]


def hold(scene, claims):
    """Each claim is a phrase, and a test of the steps whose captions use it."""
    made = [
        (step.caption, test(n))
        for n, step in enumerate(scene.steps)
        for phrase, test in claims.items()
        if phrase in step.caption
    ]
    assert made
    assert not [caption for caption, true in made if not true]


@pytest.mark.parametrize("file", [None, *FILES])
def test_polynomials(file):
    scene = play("linear-regression", "polynomial", file and real(file)).scene
    train, test = curves(scene, "errors")
    claims = {
        "chases noise": lambda n: test[n] > max(train[n], test[:n].min()),
        "too stiff": lambda n: train[n] > train[test.argmin()] and test[n] > test.min(),
        "rows best": lambda n: test[n] == test.min(),
        "about as well": lambda n: test[n] < 1.2 * test.min(),
    }
    hold(scene, claims)


@on_real_tables
@pytest.mark.parametrize("broken", [False, True])
def test_the_path(file, broken):
    scene = play("gradient-descent", "path", real(file), broken).scene
    (cost,) = curves(scene, "curve")
    claims = {
        "lowers the cost": lambda n: cost[n] < cost[n - 1],
        "lands lower": lambda n: cost[n] < cost[n - 1],
        "lands higher": lambda n: cost[n] > cost[n - 1],
        "has diverged": lambda n: cost[n] > cost[0],
        "has converged": lambda n: cost[n] == cost.min(),
        "still bouncing": lambda n: cost[-2:].max() > cost.min(),
    }
    hold(scene, claims)
    assert ("twice this rate" in scene.quiz.question) != broken


def test_the_path_shows_log_loss_apart_from_its_penalty():
    played = play("gradient-descent", "path", real("penguins.csv"))
    bowl = bowls.of(played.form.data, played.options.column)
    start = bowl.surface.at(played.options.start)
    (chances,) = bowl.predict(start[None], bowl.data.X[:, 0])
    shown = re.search(r"log loss \+ penalty = ([\d.]+) \+", played.scene.steps[0].arithmetic)
    assert float(shown[1]) == pytest.approx(log_loss(bowl.data.y, chances), rel=1e-3)


@on_real_tables
def test_the_race_names_its_leader_and_draws_its_tables_distances(file):
    scene = play("gradient-descent", "race", real(file)).scene
    distances = np.array(curves(scene, "curve"))
    names = "Batch", "Mini-batch", "SGD"
    hold(
        scene,
        {
            f", {name} is closest": lambda n, own=own: own[n] == distances[:, n].min()
            for name, own in zip(names, distances, strict=True)
        },
    )
    for row, own in zip(scene.panels["table"].cells.values[-1], distances, strict=True):
        assert row[-1] == number(own[-1])


@on_real_tables
def test_decay(file):
    scene = play("schedules", "decay", real(file)).scene
    constant, power, fast = curves(scene, "excess")
    hovering = np.median(constant[-25:])
    claims = {
        "“Power” has settled": lambda n: power[n] < hovering,
        "“Too fast” has stalled": lambda n: fast[-1] > 0.5 * fast[n] > 0,
        "“Constant” hovers": lambda n: np.median(constant[n:]) < constant[0] / 2,
    }
    hold(scene, claims)


def test_a_runaway_cost_is_not_cut_to_the_chart():
    scene = play("schedules", "decay", broken=True).scene
    assert curves(scene, "excess")[1].max() > 1e9 * scene.panels["excess"].y.high


@on_real_tables
@pytest.mark.parametrize("broken", [False, True])
def test_residuals(file, broken):
    scene = play("gbm", "residuals", real(file), broken).scene
    (loss,), done = curves(scene, "loss"), scene.panels["loss"].marks[0].upto.values
    claims = {
        "are smaller": lambda n: loss[done[n]] < loss[done[n] - 1],
        "has grown": lambda n: loss[done[n]] > loss[done[n] - 1],
    }
    hold(scene, claims)


@on_real_tables
def test_shrinkage(file):
    scene = play("gbm", "shrinkage", real(file)).scene
    (train, test), at = curves(scene, "lossA"), scene.panels["lossA"].marks[0].upto.values
    best = test.argmin()
    claims = {
        "A should have stopped": lambda n: train[at[n]] < train[best] and test[at[n]] > test[best],
        "A has more to learn": lambda n: test[at[n] :].min() < test[at[n]],
        "A is at about its best": lambda n: test[at[n]] < 1.05 * test[best],
        "A has blown up": lambda n: train[at[n]] > train[0],
    }
    hold(scene, claims)


@on_real_tables
@pytest.mark.parametrize("count", [4, 10])
def test_buckets(file, count):
    played = play("xgboost", "buckets", real(file), buckets=count)
    seen = column.of(played.form.data, played.options.column, buckets.ROWS, 1, buckets.SETTINGS)
    edges = buckets.boundaries(seen, seen.h, count)
    sizes = np.diff([0, *edges, len(seen.x)])
    saves = len(edges) < len(np.unique(seen.x)) - 1
    claims = {
        "about equal rows": lambda _n: np.ptp(sizes) <= 1,
        "they hold from": lambda n: (
            f"{sizes.min()} to {sizes.max()} rows" in played.scene.steps[n].caption
        ),
        "a bucket of its own": lambda _n: not saves,
        "in place of": lambda _n: saves,
        "save no work": lambda _n: not saves,
    }
    hold(played.scene, claims)
    assert bool(played.scene.quiz) == saves


@on_real_tables
def test_bins(file):
    scene = play("lightgbm", "histograms", real(file)).scene
    sizes = scene.panels["rows"].marks[1].hover["Rows"]
    claims = {
        "about equal numbers": lambda _n: sizes.max() <= 2 * sizes.min(),
        "they hold from": lambda n: f"{sizes.min()} to {sizes.max()}" in scene.steps[n].caption,
    }
    hold(scene, claims)


@pytest.mark.parametrize("conflicts", [0, 200])
def test_bundling_counts_the_columns_that_come_back_and_merging_goes_on_with_them(conflicts):
    bundling, merging = (
        play("lightgbm", name, real("mushrooms.csv"), conflicts=conflicts)
        for name in ("efb", "merge")
    )
    table = sparse.of(bundling.form.data, bundling.options)
    bundles = [[table.encoder.terms[n].column for n in own] for own in table.bundles.members]
    widths = np.bincount([term.column for term in table.encoder.terms])
    whole = sum(own == [own[0]] * widths[own[0]] for own in bundles)
    assert f"of their own: {whole} of" in bundling.scene.steps[-1].caption
    assert sparse.of(merging.form.data, merging.options.rules).attempts == table.attempts


@on_real_tables
def test_leakage_gives_a_verdict_only_on_rows_enough(file):
    scene = play("catboost", "leakage", real(file)).scene
    few = len(real(file).dataset.y) < 20
    told = " ".join(step.caption for step in scene.steps)
    assert ("There is no verdict" in told) == few == (scene.quiz is None)
    assert ("has leaked" in told) == ("no leak shows" in told) == (not few)


def test_with_no_flips_there_is_nothing_to_ask():
    assert play("adaboost", "noise").scene.quiz
    assert not play("adaboost", "noise", flip=-1).scene.quiz


def figures(words):
    """The plain numbers in a line, in order."""
    found = re.findall(r"−?\d[\d,]*\.?\d*(?:×10\S+?(?=[\s,.;]|$))?", words)
    return [float(sums.figure(each.rstrip(",."))) for each in found]


@on_real_tables
def test_fitting_by_hand(file):
    scene = play("linear-regression", "fit", real(file)).scene
    cost = scene.panels["fit"].marks[-1].value.values
    claims = {
        "falls to": lambda n: cost[n] < cost[n - 1],
        "none has an MSE below": lambda n: cost[n] == cost.min(),
    }
    hold(scene, claims)


def test_solving_or_descending():
    scene = play("linear-regression", "cost").scene
    exact, descent = curves(scene, "totals")
    claims = {
        "equation wins": lambda n: exact[n] < descent[n],
        "descent wins": lambda n: descent[n] < exact[n],
    }
    hold(scene, claims)


@on_real_tables
def test_scaling(file):
    scene = play("gradient-descent", "scaling", real(file)).scene
    raw, scaled = curves(scene, "curve")
    claims = {
        "same model": lambda _n: raw[0] == pytest.approx(scaled[0]),
        "reach the same minimum": lambda n: (
            figures(scene.steps[n].caption) == [len(raw) - 1, len(scaled) - 1]
        ),
        "held back": lambda _n: len(raw) > len(scaled),
    }
    hold(scene, claims)


def test_optimisers_name_the_lowest_and_the_highest():
    scene = play("schedules", "optimisers").scene
    tables = scene.panels["table"].cells.values

    def named(n):
        costs = {row[0]: figures(row[-1])[0] for row in tables[n]}
        low, high = (
            names.split(", ") for names in re.findall(r"\((.*?)\)", scene.steps[n].caption)
        )
        return min(costs, key=costs.get) in low and max(costs, key=costs.get) in high

    hold(scene, {"the highest is": named})


@pytest.mark.parametrize("file", [None, *FILES, "bank.csv"])
@pytest.mark.parametrize("leaf", [1, 10])
def test_depth(file, leaf):
    scene = play("trees", "depth", file and real(file), leaf=leaf).scene
    train, test = curves(scene, "errors")
    best = test.argmin()
    claims = {
        "no question": lambda n: n == 0,
        "at its lowest": lambda n: n == best,
        "error falls": lambda n: test[n] < test[n - 1],
        "does not fall": lambda n: test[n] >= test[n - 1],
        "does worse": lambda n: test[n] > test[best],
        "overfitting": lambda n: train[n] < train[best],
        "no better": lambda n: train[n] >= train[best],
        "by heart": lambda n: train[n] == 0,
    }
    hold(scene, claims)


@on_real_tables
def test_many_trees(file):
    scene = play("trees", "forest", real(file)).scene
    ends = np.array(curves(scene, "test"))[:, -1]
    winner = ("One deep tree", "Forest", "Boosting")[ends.argmin()]
    assert winner in scene.steps[-1].caption.partition("Lowest here")[2]
    assert scene.steps[-1].arithmetic.startswith("Error on training rows")


@on_real_tables
def test_growing_a_tree(file):
    scene = play("trees", "grow", real(file)).scene
    mine, greedy = figures(scene.steps[-1].arithmetic)[-2:]
    claims = {
        "Yours does better": lambda _n: mine < greedy,
        "greedy tree does better": lambda _n: greedy < mine,
        "equally well": lambda _n: mine == greedy,
    }
    hold(scene, claims)


@on_real_tables
def test_the_vote(file):
    played = play("adaboost", "vote", real(file), rounds=8)
    train, _test = curves(played.scene, "errors")
    said = [figures(step.caption) for step in played.scene.steps]
    claims = {
        "One weak tree": lambda n: said[n] == figures(number(train[n])),
        "added little": lambda n: train[n] > 0.94 * said[n][1],
        "each aimed": lambda n: said[n][1] == figures(number(train[n]))[0],
    }
    hold(played.scene, claims)


def test_unnormalised_weights_make_errors_read_too_high():
    scene = play("adaboost", "vote", real("penguins.csv"), broken=True).scene

    def too_high(n):
        error, read = figures(scene.steps[n].caption)[-2:]
        return read > error

    hold(scene, {"reads as": too_high})


def test_reweighting_ends_on_what_the_vote_achieved():
    last = play("adaboost", "reweighting").scene.steps[-1].caption
    assert last.endswith("gets 0 of 10 rows wrong; the first tree alone got 3.")


def test_the_unpenalised_run():
    scene = play("xgboost", "tree", broken=True).scene
    said = [figures(step.caption) for step in scene.steps]
    claims = {
        "does worse": lambda n: said[n][0] > said[n][1],
        "no harm": lambda n: said[n][0] <= said[n][1],
    }
    hold(scene, claims)


@pytest.mark.parametrize("file", [None, *FILES])
def test_missing_values(file):
    table = real(file) if file else small(x=[1.5, 2, np.nan, 4], y=[1, 2, 9, 3.5])
    scene = play("xgboost", "missing", table).scene
    left, right = (own.max() for own in curves(scene, "gains"))
    said = [figures(step.arithmetic) for step in scene.steps]
    claims = {
        "left becomes": lambda _n: left > right,
        "right becomes": lambda _n: right > left,
        "either will do": lambda _n: left == pytest.approx(right),
    }
    hold(scene, claims)
    work = {
        "would be more work": lambda n: said[n][-2] > said[n][-1],
        "would save just": lambda n: said[n][-2] == said[n][-1],
        "would save more": lambda n: said[n][-2] < said[n][-1],
    }
    hold(scene, work)


@on_real_tables
@pytest.mark.parametrize(("lines", "buffer"), [(2, 16), (16, 2)])
def test_prefetching(file, lines, buffer):
    scene = play("xgboost", "blocks", real(file), part="cache", lines=lines, buffer=buffer).scene
    plain, ahead, _in_order = (
        figures(" ".join(row[1:])) for row in scene.panels["table"].cells.values[-1]
    )
    claims = {
        "Prefetching has the same": lambda _n: plain[1] == ahead[1],
        "waits overlap": lambda _n: ahead[-1] < plain[-1],
        "no waits to overlap": lambda _n: ahead[-1] == plain[-1],
    }
    hold(scene, claims)


@on_real_tables
def test_the_gain_and_the_step(file):
    scene = play("xgboost", "gain", real(file)).scene
    (gains,) = curves(scene, "curve")
    gain, gamma = figures(scene.steps[-2].arithmetic)
    claims = {
        "gains the most": lambda _n: gain == figures(number(gains.max()))[0] >= gamma,
        "is rejected": lambda _n: gain <= gamma,
    }
    hold(scene, claims)
    scene = play("xgboost", "curvature", real(file)).scene
    said = np.abs(figures(scene.steps[-2].caption))
    hold(scene, {"step shrinks": lambda _n: said[1] < said[0], "cancel": lambda _n: not said.any()})


def test_ordered_boosting_takes_the_largest_cosine():
    steps = play("catboost", "ordered", real("penguins.csv")).scene.steps
    cosines = [figures(step.arithmetic)[-1] for step in steps if step.label == "Cosines"]
    assert figures(steps[-1].arithmetic)[-1] == max(cosines)
