"""What the XGBoost, LightGBM and CatBoost scenes claim."""

import re
import tempfile
from dataclasses import replace

import numpy as np
import pytest

from algorithms.boosting.target_statistics import Prior
from lab.data import samples
from lab.data.axes import as_axes
from lab.data.dataset import above_median, sampled
from lab.scenes.catboost.categories import as_category
from lab.scenes.catboost.leakage import ids
from lab.scenes.catboost.leakage import scene as leakage
from lab.scenes.catboost.ordered import run as ordered_run
from lab.scenes.catboost.shift import scene as shift
from lab.scenes.catboost.statistics import scene as statistics
from lab.scenes.catboost.symmetric import smallest
from lab.scenes.lightgbm.efb import scene as efb
from lab.scenes.lightgbm.goss import run as goss_run
from lab.scenes.lightgbm.histograms import scene as histograms
from lab.scenes.lightgbm.merge import run as merge_run
from lab.scenes.lightgbm.merge import scene as merge
from lab.scenes.lightgbm.sparse import Rules
from lab.scenes.xgboost import column
from lab.scenes.xgboost.buckets import scene as buckets
from lab.scenes.xgboost.out_of_core import scene as out_of_core
from lab.scenes.xgboost.proposals import scene as proposals
from lab.stage import scoring
from lab.text import number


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


def answer(quiz):
    return quiz.options[quiz.answer]


@pytest.mark.parametrize(("limit", "other"), [(3, 0), (0, 10)])
def test_the_bundling_quiz_foretells_the_other_limits_last_step(limit, other):
    data = samples.dataset("baskets", 40)
    bundles = answer(efb.build(data, Rules(limit)).quiz)
    assert f"fit in {bundles} bundles" in efb.build(data, Rules(other)).steps[-1].caption


@pytest.mark.parametrize("limit", [0, 10, 50])
def test_the_merging_quiz_counts_the_conflicts_shown(limit):
    data, rules = samples.dataset("baskets", 200), Rules(limit)
    scene = merge.build(data, rules, int(next(iter(merge_run.mergeable(data, rules)))))
    conflicts = sum("is a conflict" in step.caption for step in scene.steps)
    assert scene.quiz.answer == min(conflicts, 2)
    assert bool(conflicts) == bool(limit)


def test_goss_beats_uniform_on_rare_classes_only():
    def ratio(sample):
        truth = goss_run.truth(samples.dataset(sample, 2_000))
        by_goss, by_uniform = truth.by_goss(truth.samples(0.2, 0.1)), truth.by_uniform(600)
        return truth.error(by_goss) / truth.error(by_uniform)

    assert ratio("fraud") < 0.5
    assert ratio("flats") > 0.8


def test_without_its_multiplier_goss_falls_short_in_every_draw():
    truth = goss_run.truth(samples.dataset("fraud", 2_000))
    draws = truth.samples(0.2, 0.1)
    broken = truth.by_goss(goss_run.without_multiplier(draws))
    assert truth.error(broken) > 5 * truth.error(truth.by_goss(draws))
    assert (broken.max(axis=1) < truth.gains.max() / 2).all()


def test_the_goss_quiz_foretells_the_other_shares_last_draw(visit):
    because = visit("lightgbm", scene="goss")[1]["quiz"]["because"]
    caption = visit("lightgbm", scene="goss", a="0.05")[1]["steps"][-1]["caption"]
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
    because = histograms.build(data, (0, 1), 12).quiz.because
    assert f"exact search's {number(max(gains))}." in because
    assert f"in place of {len(gains)}." in because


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
    seen = ordered_run.work(
        as_axes(sampled(samples.dataset("flats"), 10), [0, 1]), 2, doubling, seed=0
    )
    lengths = np.linalg.norm(seen.estimates, axis=1) * np.linalg.norm(seen.residuals)
    assert seen.estimates @ seen.residuals / lengths == pytest.approx(seen.cosines)


@pytest.mark.parametrize("seed", range(3))
def test_the_statistics_quiz_counts_the_later_sums_that_use_the_row(seed):
    data = samples.dataset("tips")
    quiz = statistics.build(data, 3, Prior(), seed).quiz
    row = int(re.search(r"row (\d+)", quiz.question)[1]) - 1
    seen = statistics.example(as_category(data, 3, thirds=True), Prior(), seed)
    assert int(answer(quiz)) == seen.used[3, : len(seen.y), row].sum() > 0


@pytest.mark.parametrize("depth", [1, 3])
def test_the_smallest_cosine_learns_next_to_nothing(depth):
    data = samples.dataset("moons")
    broken, sound, offers = smallest.run(data, depth)
    (bad,), (good,) = (scoring.by_round(model, [data]) for model in (broken, sound))
    assert bad[-1] > good[1]
    assert bad[0] - bad[-1] < (good[0] - good[-1]) / 10
    if depth == 1:
        lowest = [min(option.split.gain for option in own) for own in offers]
        first = broken.rounds[0][0]
        length = np.linalg.norm(data.y - 0.5)
        assert -first.scores[0] / length == pytest.approx(lowest[0], abs=1e-9)


def test_greedy_ids_are_perfect_in_training_and_useless_on_new_rows():
    _data, _held, (greedy, by_order) = ids.run(samples.dataset("gapminder"), 0)
    assert greedy.right[0, -1] == 1
    assert greedy.right[1, -1] < 0.6 < 0.85 < by_order.right[1, -1]
    assert greedy.losses[1, -1] > greedy.losses[1, 0] > 2 * by_order.losses[1, -1]
    assert (greedy.led_by_ids, by_order.led_by_ids) == (ids.SETTINGS.rounds, 0)
