"""What the LightGBM scenes claim."""

import re

import numpy as np
import pytest

from lab.data import samples
from lab.scenes.lightgbm import sparse
from lab.scenes.lightgbm.efb import scene as efb
from lab.scenes.lightgbm.goss import run as goss_run
from lab.scenes.lightgbm.histograms import scene as histograms
from lab.scenes.lightgbm.sparse import Rules
from lab.text import number
from tests.scenes.playing import answer, play, told


def test_bundling_explains_itself():
    assert "Nothing can be bundled" in told(play("lightgbm", "efb", "iris").sent)
    assert "rediscover" in told(play("lightgbm", "efb", "gapminder").sent)
    assert "overwrote" in told(play("lightgbm", "merge").sent)


@pytest.mark.parametrize(("limit", "other"), [(3, 0), (0, 10)])
def test_the_bundling_quiz_foretells_the_other_limits_last_step(limit, other):
    data = samples.dataset("baskets", 40)
    bundles = answer(efb.build(data, Rules(limit)))
    assert f"fit in {bundles} bundles" in efb.build(data, Rules(other)).steps[-1].caption


@pytest.mark.parametrize("per_edge", [False, True])
def test_features_are_placed_in_order_of_the_degrees_shown(per_edge):
    data, rules = samples.dataset("baskets", 40), Rules(2, per_edge)
    scene = efb.build(data, rules)
    degrees = scene.panels["graph"].marks[2].hover["Degree"]
    placed = [degrees[each.feature] for each in sparse.of(data, rules).attempts if each.joined]
    assert placed == sorted(degrees, reverse=True)
    sums = [step.arithmetic for step in scene.steps]
    assert [int(each.split()[-1]) for each in sums[1 : len(degrees) + 1]] == degrees.tolist()
    assert sums[len(degrees) + 1] == f"its degree is {placed[0]}"


@pytest.mark.parametrize("limit", [0, 10, 50])
def test_the_merging_quiz_counts_the_conflicts_shown(limit):
    scene = play("lightgbm", "merge", conflicts=limit).scene
    conflicts = sum("is a conflict" in step.caption for step in scene.steps)
    assert scene.quiz.answer == min(conflicts, 2)
    assert bool(conflicts) == bool(limit)


def test_goss_beats_uniform_on_rare_classes_only():
    def ratio(sample):
        truth = goss_run.truth(samples.dataset(sample, 2_000), goss_run.Shares(0.2, 0.1))
        by_goss, by_uniform = truth.by_goss(truth.samples(0.2, 0.1)), truth.by_uniform(600)
        return truth.error(by_goss) / truth.error(by_uniform)

    assert ratio("fraud") < 0.5
    assert ratio("flats") > 0.8


def test_without_its_multiplier_goss_falls_short_in_every_draw():
    truth = goss_run.truth(samples.dataset("fraud", 2_000), goss_run.Shares(0.2, 0.1))
    draws = truth.samples(0.2, 0.1)
    broken = truth.by_goss(goss_run.without_multiplier(draws))
    assert truth.error(broken) > 5 * truth.error(truth.by_goss(draws))
    assert (broken.max(axis=1) < truth.gains.max() / 2).all()


def test_the_goss_quiz_foretells_the_other_shares_last_draw():
    because = play("lightgbm", "goss").sent["quiz"]["because"]
    caption = play("lightgbm", "goss", a="0.05").sent["steps"][-1]["caption"]
    promised, shown = (re.findall(r"[\d.]+%", words) for words in (because, caption))
    assert len(shown) == 2
    assert promised == shown


def test_the_histogram_quiz_knows_the_exact_best_gain():
    data = samples.dataset("flats")
    x, g = data.X[:, 0], data.y.mean() - data.y
    lefts = [x <= cut for cut in np.unique(x)]
    gains = [
        g[left].sum() ** 2 * (1 / left.sum() + 1 / (~left).sum())
        for left in lefts
        if 10 <= left.sum() <= len(x) - 10
    ]
    because = histograms.build(data, histograms.Options((0, 1), 12)).quiz.because
    assert f"exact search's {number(max(gains))}." in because
    assert f"in place of {len(gains)}." in because


def test_leaf_wise_gains_more_on_its_sample():
    panels = play("lightgbm", "leaf-wise").sent["panels"]
    best_first, by_level = (
        max(float(words.split()[-1].replace(",", "")) for words in panels[name]["title"]["words"])
        for name in ("tree", "level")
    )
    assert best_first > by_level


def test_the_last_queue_holds_the_leaves_that_would_gain_most():
    panels = play("lightgbm", "leaf-wise", "tips").scene.panels
    said = re.findall(r"would gain (\S+)\.", " ".join(page.says for page in panels["gains"].pages))
    queued = [gain for _question, gain in panels["queue"].cells.values[-1]]
    assert queued == sorted(said, key=float, reverse=True)[:3]


def test_a_click_on_the_map_of_losses_outlines_that_cell():
    played = play("lightgbm", "goss")
    assert played.click("rates", 2) == {"a": "0.05", "b": "0.2"}
    (cells,) = play("lightgbm", "goss", **played.click("rates", 7)).scene.panels["map"].marks
    assert cells.event == "rates"
    assert np.flatnonzero(cells.outline).tolist() == [7]


@pytest.mark.parametrize("rows", [40, 150, 777, 5_000])
def test_the_share_sent_to_compare_allows_the_conflicts_on_screen(rows):
    data = samples.dataset("baskets", rows)
    for limit in sparse.limits(data):
        assert int(sparse.settings(data, Rules(limit)).max_conflict_rate * rows) == limit
