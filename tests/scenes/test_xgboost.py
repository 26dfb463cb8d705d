"""The XGBoost page's quizzes and broken run against sums done another way, and what it sends."""

import tempfile
from dataclasses import replace

import numpy as np
import pytest

from algorithms.boosting import xgboost
from lab.data import samples
from lab.scenes.xgboost import column
from lab.scenes.xgboost.buckets import scene as buckets
from lab.scenes.xgboost.missing import scene as missing
from lab.scenes.xgboost.out_of_core import scene as out_of_core
from lab.scenes.xgboost.proposals import scene as proposals
from lab.scenes.xgboost.tree import scene as tree
from lab.stage.trees.inspection import Choices
from lab.text import number
from tests.scenes.playing import answer, play, told
from tests.scenes.tables import small


def split_gain(y, left, penalty):
    """In the first round of squared error."""
    g = y.mean() - y
    return sum(g[side].sum() ** 2 / (side.sum() + penalty) for side in (left, ~left))


@pytest.mark.parametrize(
    ("penalty", "expected", "then"), [(1, "Less than half", 50 / 12), (30, "More than now", 50 / 3)]
)
def test_the_gain_quiz_can_be_checked_by_hand(penalty, expected, then):
    scene = play("xgboost", "gain", **{"lambda": penalty}).scene
    assert answer(scene) == expected
    assert f"and {number(then)} with" in scene.quiz.because


@pytest.mark.parametrize("count", [2, 5, 20])
def test_the_buckets_quiz_agrees_with_trying_every_gap(count):
    data = samples.dataset("wave", 40)
    places = data.X[:, 0].argsort().argsort()
    gains = {n: split_gain(data.y, places < n, buckets.SETTINGS.reg_lambda) for n in range(1, 40)}
    kept = max(gains[n] for n in range(40 // count, 40, 40 // count)) / max(gains.values())
    scene = play("xgboost", "buckets", "wave", x=0, buckets=count).scene
    assert scene.quiz.answer == int(kept < 1) + int(kept < 0.9)
    opening = scene.panels["table"].cells.values[scene.opening]
    assert not any(row[-1] for row in opening)


def test_the_missing_quiz_gives_the_best_gain_of_the_filled_column():
    data = samples.dataset("gappy")
    x = np.nan_to_num(data.X[:, 0], nan=np.nanmean(data.X[:, 0]))
    filled = max(split_gain(data.y, x <= value, 1) for value in np.unique(x)[:-1])
    scene = play("xgboost", "missing", x=0, blank=0).scene
    told = scene.quiz.because.split("gains ")[1].split(". ")[0]
    assert float(told.replace(",", "")) == pytest.approx(filled, rel=1e-5)
    assert answer(scene) == "Less than now"


@pytest.mark.parametrize(("gamma", "expected"), [(0, 0), (230_000, 1), (1e9, 2)])
def test_the_tree_quiz_counts_the_pruning_steps(gamma, expected):
    settings = xgboost.Settings(max_depth=3, gamma=gamma, tree_method="exact")
    scene = tree.build(samples.dataset("gappy"), tree.Options(Choices(), settings))
    pruned = sum(step.label == "Pruning" for step in scene.steps)
    assert scene.quiz.answer == expected
    assert f"below them: {pruned}." in scene.quiz.because


def test_the_cache_quiz_and_the_last_caption_count_the_same_ticks():
    scene = play("xgboost", "blocks", part="cache", x=0, lines=4, buffer=8).scene
    plain, ahead, _ = (row[-1] for row in scene.panels["table"].cells.values[-1])
    assert f"{ahead} ticks in place of {plain}" in scene.steps[-1].caption
    assert f"takes {plain} ticks, and prefetching {ahead}" in scene.quiz.because
    assert answer(scene) == "Prefetching"


@pytest.mark.parametrize(
    ("speed", "expected"), [(20, "Disks twice as fast"), (2_000, "Unpacking twice as fast")]
)
def test_the_slower_of_disks_and_unpacking_is_the_one_to_speed_up(speed, expected):
    options = out_of_core.Options(budget=20_000, shards=2, speed=speed)
    scene = out_of_core.build(samples.dataset("baskets", 5_000), options)
    assert answer(scene) == expected


@pytest.mark.parametrize("sample", ["gappy", "moons"])
def test_without_penalties_the_training_loss_is_lower_and_the_held_out_loss_higher(sample):
    scene = play("xgboost", "tree", sample, broken=True, x=0, y=1).scene
    broken, sound = (line.y for line in scene.panels["losses"].marks)
    assert broken[-1] > 1.5 * sound[-1]
    assert answer(scene) == "The broken run"


def sent(played):
    return [each.knobs for each in played.script.contenders(played.form.data, played.options)]


def test_the_gain_scene_sends_the_rate_and_the_penalties_that_it_shows():
    played = play("xgboost", "gain", gamma=0.6, **{"lambda": 3})
    (knobs,) = sent(played)
    verdict, leaves = played.scene.steps[-2:]
    assert verdict.arithmetic.endswith(f"γ = {number(knobs['gamma'])}")
    assert (
        f"−{knobs['learning_rate']} × 5 ÷ (2 + {number(knobs['reg_lambda'])})" in leaves.arithmetic
    )
    assert (knobs["tree_method"], knobs["reg_lambda"], knobs["gamma"]) == ("exact", 3, 10)


def test_the_tree_scene_sends_its_penalties_in_the_unit_of_the_table():
    prices = [181e3, 95e3, 240e3, 130e3, 99e3, 410e3]
    played = play("xgboost", "tree", small(x=[3, 1, 4, 1, 5, 9], price=prices), alpha=3)
    (knobs,) = sent(played)
    assert played.form.data.target == "price (thousands)"
    assert knobs["gamma"] == played.options.settings.gamma * 1e6 > 0
    assert knobs["reg_alpha"] == 3_000


def test_scenes_that_set_two_runs_side_by_side_send_both():
    every_gap, boundaries = sent(play("xgboost", "buckets", buckets=7))
    assert every_gap["tree_method"] == "exact"
    assert boundaries == every_gap | {"tree_method": "approx", "max_bin": 7}
    both = sent(play("xgboost", "proposals", buckets=16))
    assert [(each["proposal"], each["max_bin"]) for each in both] == [("global", 16), ("local", 16)]


def test_the_missing_rows_stand_on_the_side_that_the_caption_names():
    scene = play("xgboost", "missing").scene
    sides = scene.panels["rows"].marks[2].tone.values
    for step, side in zip(scene.steps[: scene.opening + 1], sides, strict=False):
        assert ("on the left" in step.caption) == (side == missing.LEFT)
        assert ("on the right" in step.caption) == (side == missing.RIGHT)
    assert scene.steps[scene.opening].label == "The default"


def test_missing_rows_do_not_count_towards_a_categorys_mean_target():
    table = small(town=["a", "b", "c", None] * 3, y=[1.5, 2.5, 3.5, 90.5] * 3)
    assert play("xgboost", "missing", table).scene.panels["gains"].x.levels == ("a", "b", "c")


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


def test_the_gain_scene_opens_on_the_four_rows():
    assert "gains 16.7" in told(scene := play("xgboost", "gain").sent)
    assert scene["steps"][-1]["arithmetic"].count("0.5") == 2
    assert "rejected" in told(play("xgboost", "gain", gamma="1.2").sent)


def test_local_proposals_need_fewer_buckets():
    by_kind, exact, _columns = proposals.losses(samples.dataset("wave", 1_000))
    assert by_kind["local"][2] < 1.03 * exact < by_kind["global"][2]


@pytest.mark.parametrize(
    ("local", "ending"),
    [
        ([2, 1, 1, 1, 1, 1], "at 8 buckets, and local ones at 4."),
        (
            [1, 2, 2, 1, 1, 1],
            "to keep that up, global proposals need 8 buckets and local ones 16.",
        ),
        ([1, 1, 1, 1, 1, 2], "need 8 buckets and local ones more than 64."),
    ],
)
def test_buckets_are_enough_only_if_more_of_them_do_no_worse(local, ending):
    measured = proposals.Losses({"global": [3, 2, 1, 1, 1, 1], "local": local}, 1, [])
    assert proposals.verdict(measured, 8).caption.endswith(ending)


def test_the_proposals_note_names_the_columns_of_the_losses():
    table = small(a=[3, 1, 4, 1, 5, 9, 2, 6], b=[2, 7, 1, 8, 2, 8, 1, 8], y=np.arange(8) ** 1.5)
    assert play("xgboost", "proposals", table).scene.notes[-1].endswith("6 rounds on a, b.")


def test_the_tree_scene_prunes_and_the_cache_scene_runs():
    assert "is pruned" in told(play("xgboost", "tree").sent)
    assert "their waits overlap" in told(play("xgboost", "blocks", part="cache").sent)


def test_out_of_core_cleans_up_and_refuses_an_upload(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    data = samples.dataset("baskets", 5_000)
    outcome = out_of_core.stream(data, shards=2, budget=20_000)
    assert out_of_core.same(outcome.streamed, outcome.in_memory)
    assert outcome.blocks[0].file.is_relative_to(tmp_path)
    with pytest.raises(PermissionError):
        out_of_core.stream(replace(data, private=True), shards=2, budget=20_000)
    assert not list(tmp_path.iterdir())
