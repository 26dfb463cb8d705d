"""What the XGBoost scenes show on their samples."""

import tempfile
from dataclasses import replace

import numpy as np
import pytest

from lab.data import samples
from lab.scenes.xgboost import column
from lab.scenes.xgboost.buckets import scene as buckets
from lab.scenes.xgboost.out_of_core import scene as out_of_core
from lab.scenes.xgboost.proposals import scene as proposals
from tests.scenes.playing import play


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


def test_the_gain_scene_opens_on_the_four_rows():
    assert "gains 16.667" in told(scene := play("xgboost", "gain").sent)
    assert scene["steps"][-1]["arithmetic"].count("0.5") == 2
    assert "rejected" in told(play("xgboost", "gain", gamma="1.2").sent)


def test_local_proposals_need_fewer_buckets():
    by_tree, by_node, (exact,) = proposals.losses(samples.dataset("wave", 1_000))
    assert by_node[2] < 1.03 * exact < by_tree[2]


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
