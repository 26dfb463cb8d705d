"""What the XGBoost, LightGBM and CatBoost scenes claim."""

import tempfile
from dataclasses import replace

import numpy as np
import pytest

from algorithms.boosting.target_statistics import Prior
from lab.data import samples
from lab.data.axes import as_axes
from lab.data.dataset import above_median, sampled
from lab.scenes.catboost import leakage, ordered, shift, statistics
from lab.scenes.catboost.categories import as_category
from lab.scenes.lightgbm import goss
from lab.scenes.xgboost import buckets, column, out_of_core, proposals


def told(scene):
    return " ".join(step["caption"] + " " + step["arithmetic"] for step in scene["steps"])


def test_forty_rows_give_39_9_and_30_candidates_and_hessians_move_the_boundaries():
    first, second = (
        column.of(samples.dataset("moons", 40), 0, 40, n, buckets.SETTINGS) for n in (1, 2)
    )
    edges = buckets.boundaries(first, first.h, 10)
    assert [(len(each.turns), each.steps) for each in buckets.searches(first, edges)] == [
        (39, 39),
        (9, 9),
        (30, 3),
    ]
    assert np.abs(buckets.boundaries(second, second.h, 10) - edges).max() >= 2


def test_the_gain_scene_opens_on_the_four_rows(visit):
    assert "gains 16.667" in told(scene := visit("xgboost", scene="gain")[1])
    assert scene["steps"][-1]["arithmetic"].count("0.5") == 2
    assert "rejected" in told(visit("xgboost", scene="gain", gamma="1.2")[1])


def test_local_proposals_need_fewer_buckets():
    by_tree, by_node, (exact,) = proposals.losses(samples.dataset("wave", 1_000))
    assert by_node[2] < 1.03 * exact < by_tree[2]


def test_the_tree_scene_prunes_and_the_cache_scene_runs(visit):
    assert "is pruned" in told(visit("xgboost", scene="tree")[1])
    assert "their waits overlap" in told(visit("xgboost", scene="blocks", part="cache")[1])


def test_out_of_core_cleans_up_and_refuses_an_upload(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    data = samples.dataset("baskets", 5_000)
    outcome = out_of_core.stream(data, shards=2, budget=20_000)
    assert out_of_core.same(outcome.streamed, outcome.in_memory)
    assert outcome.blocks[0].file.is_relative_to(tmp_path)
    with pytest.raises(PermissionError):
        out_of_core.stream(replace(data, private=True), shards=2, budget=20_000)
    assert not list(tmp_path.iterdir())


def test_bundling_explains_itself(visit):
    assert "Nothing can be bundled" in told(visit("lightgbm", data="iris")[1])
    assert "rediscover" in told(visit("lightgbm", data="gapminder")[1])
    assert "overwrote" in told(visit("lightgbm", scene="merge")[1])


def test_goss_beats_uniform_on_rare_classes_only_and_needs_its_multiplier():
    def errors(sample, multiply=True):
        data = samples.dataset(sample, 2_000)
        found = goss.estimate(data, replace(goss.SETTINGS, loss=data.loss), 0.2, 0.1, multiply)
        return found.error(found.by_goss), found.error(found.by_uniform)

    (rare, rare_uniform), (even, even_uniform) = errors("fraud"), errors("flats")
    assert rare < rare_uniform / 2
    assert even > even_uniform * 0.8
    assert errors("fraud", multiply=False)[0] > 2 * rare


def test_leaf_wise_gains_more_on_its_sample(visit):
    panels = visit("lightgbm", scene="leaf-wise")[1]["panels"]
    best_first, by_level = (
        max(float(words.split()[-1].replace(",", "")) for words in panels[name]["title"]["words"])
        for name in ("tree", "level")
    )
    assert best_first > by_level


@pytest.mark.parametrize("seed", range(3))
def test_the_lit_rows_are_the_rows_that_each_statistic_sums(seed):
    seen = statistics.example(
        as_category(samples.dataset("tips"), 3, thirds=True), Prior(0.25, 2), seed
    )
    assert (seen.used @ seen.y + 0.5) / (seen.used.sum(axis=2) + 2) == pytest.approx(seen.values)


@pytest.mark.parametrize("seed", range(8))
def test_greedy_and_leave_one_out_leak_and_the_others_do_not(seed):
    data = as_category(above_median(samples.dataset("gapminder")), 1, thirds=False)
    held, found = leakage.experiment(data, seed)
    assert [
        leakage.worst_gap(found, way) > leakage.chance_gap(data.y, held) for way in range(4)
    ] == [True, False, True, False]


def test_plain_boosting_shifts_more_than_ordered_and_less_with_more_rows():
    plain, by_order = np.mean(shift.gaps(samples.dataset("flats", 800)), axis=2)
    assert (np.diff(plain) < 0).all()
    assert (by_order < plain / 2).all()


@pytest.mark.parametrize("doubling", [False, True])
def test_the_drawn_vectors_have_the_learners_cosines(doubling):
    seen = ordered.work(as_axes(sampled(samples.dataset("flats"), 10), [0, 1]), 2, doubling, seed=0)
    lengths = np.linalg.norm(seen.estimates, axis=1) * np.linalg.norm(seen.residuals)
    assert seen.estimates @ seen.residuals / lengths == pytest.approx(seen.cosines)
