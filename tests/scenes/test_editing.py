"""Edited points reach the run, and change nothing else about it."""

import re
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from lab.data import edits, recipes, samples
from lab.data.dataset import UnsuitableError, held_out, sampled
from lab.data.edits import Edit, Editing
from lab.scenes.adaboost.noise import scene as noise
from lab.stage import pad
from lab.text import number
from tests.scenes.playing import check, play
from tests.scenes.tables import USABLE

EDITABLE = {
    "linear-regression": "fit classes normal-equation polynomial",
    "gradient-descent": "path scaling race",
    "schedules": "decay local-minima",
    "trees": "split grow depth forest",
    "adaboost": "reweighting vote resampling noise",
    "gbm": "residuals shrinkage losses",
    "xgboost": "curvature gain missing buckets proposals",
    "lightgbm": "histograms",
    "catboost": "ordered symmetric",
    "compare": "watch",
}
PLACES = [(page, name) for page, names in EDITABLE.items() for name in names.split()]


def edited(page, name, code, table=None, **address):
    stamp = play(page, name, table, **address).form.editing.stamp
    return play(page, name, table, points=f"{stamp}_{code}", **address)


def applied(data, columns, code, limit=5_000):
    return Editing(
        data, columns, limit, f"{Editing(data, columns, limit, '').stamp}_{code}"
    ).applied()


def test_the_format_of_links_does_not_change():
    data = play("xgboost", "gain", "four", points="11ydfyk_1.150._2_4..-50_0.500.900").form.data
    assert data.rows.tolist() == [1, 3, 4, 5]
    assert (data.X[:, 0].tolist(), data.y.tolist()) == ([1.5, 3, 4, 5], [1, 6, -0.5, 9])
    assert data.notes == ("Points edited: 1 added, 2 changed, 1 deleted.",)
    assert samples.dataset("four").y.tolist() == [1, 2, 6, 7]


def test_the_run_is_that_of_the_edited_points():
    x, y = [1, 3, 4, 5], [1, 6, 7, -2]
    best = np.mean((np.polyval(np.polyfit(x, y, 1), x) - y) ** 2)
    scene = edited("linear-regression", "fit", "2_0.500.-200", "four").scene
    assert f"below {number(best)}" in scene.steps[-1].caption


def test_edited_points_join_the_matrices_of_the_normal_equation():
    before, after = (
        edited("linear-regression", "normal-equation", code).scene.notes[0]
        for code in ("", "7..900_0.2000.100")
    )
    old, new = (set(map(int, re.findall(r"\d+", note))) for note in (before, after))
    assert (new - old, len(new)) == ({7, 245}, 5)


@pytest.mark.parametrize(("page", "name"), PLACES)
def test_a_scene_takes_edits(page, name):
    editing = play(page, name).form.editing
    data, scales = editing.before, editing.scales
    cells = np.column_stack([data.X[:, editing.columns], data.y])
    high = tuple(
        round(top / own.value(1)) for top, own in zip(np.nanmax(cells, 0), scales, strict=True)
    )
    code = edits.write([Edit(data.rows[1], high), Edit(data.rows[2], ()), Edit(0, high)])
    played = edited(page, name, code)
    check(sent := played.sent)
    assert any("1 added, 1 changed, 1 deleted" in note for note in sent["notes"])
    assert sent["pad"]["edits"] == code
    beside = sent["pad"]["own"] and not played.scene.gives_way
    assert (sent["pad"]["over"] in sent["panels"]) != bool(beside)
    assert played.form.editing.columns == editing.columns
    # More hollow points would mean that the pad shows rows which the scene has not taken.
    assert pad.over(played.scene, played.form.editing).points[:, 1].mean() <= 0.4


@pytest.mark.parametrize(("page", "name"), PLACES[:-1])
def test_three_points_give_a_picture_or_a_reason(page, name):
    table = recipes.read("classes~0a0b1rsrs0a0a01c0c00~2~binary~~")
    with suppress(UnsuitableError):
        check(edited(page, name, "4", table).sent)


def test_the_manual_names_the_same_scenes():
    manual = (Path(__file__).parents[2] / "docs/using.md").read_text(encoding="utf-8")
    table = manual.split("Scenes with *Edit points*")[1].split("\n\n")[0]
    named = {name for page, name in PLACES if page not in ("trees", "adaboost")}
    assert set(re.findall("`(.*?)`", table)) == named | {"optimisers"}
    assert play("schedules", "optimisers", on="table").form.editing


def test_the_same_rows_are_sampled_and_held_out():
    whole = samples.dataset("moons")
    before = sampled(whole, 50)
    held = before.rows[held_out(before)].tolist()
    other = 1 - int(whole.y[held[1] - 1])
    after = sampled(applied(whole, (0, 1), f"{held[0]}_{held[1]}...{other}_0.0.0.1", 50), 50)
    assert set(after.rows) == set(before.rows) - {held[0]} | {201}
    assert after.rows[held_out(after)].tolist() == held[1:]


def test_categories_and_one_class_against_the_rest():
    played = edited("linear-regression", "fit", "1.2.1_0.0.0", "penguins", x=0, **{"class": 2})
    data, (across, up) = played.form.data, played.sent["pad"]["dimensions"]
    assert [data.features[0].level(code) for code in data.X[[0, -1], 0]] == ["Torgersen", "Biscoe"]
    assert [data.classes[int(code)] for code in data.y[[0, -1]]] == ["Gentoo", "not Gentoo"]
    assert np.isnan(data.X[-1, 1:]).all()
    ticks = [word for _place, word in played.sent["panels"]["fit"]["x"]["ticks"]]
    assert [data.features[0].level(code) for code in across["codes"]] == ticks
    assert up["names"] == ["not Gentoo", "Gentoo"]


@pytest.mark.parametrize(
    ("sample", "code", "reason"),
    [
        ("four", "1_2", "Too few points"),
        ("four", "1.300._2.300._4.300.", "the same x"),
        ("ten", "1_2_7_8_10", "class “A”"),
    ],
)
def test_edits_that_leave_nothing_to_learn_keep_the_pad(sample, code, reason):
    data = samples.dataset(sample)
    editing = Editing(data, (0,), 99, f"{Editing(data, (0,), 99, '').stamp}_{code}")
    with pytest.raises(UnsuitableError, match=reason) as refusal:
        editing.applied()
    scene, own = pad.refused(editing, str(refusal.value))
    assert (edits.write(own.edits), own.over) == (code, *scene.panels)


def test_damaged_edits_are_left_out_and_their_number_is_bounded():
    junk = "0_0.1._1.1_1.1.1.1.1_x_1.999999999.1_1.-.1_٣_99"
    assert applied(samples.dataset("four"), (0,), f"{junk}_2").rows.tolist() == [1, 3, 4]
    many = "_".join(["0.1.1"] * 500)
    assert len(applied(samples.dataset("four"), (0,), many).y) == 4 + edits.MOST
    assert len(applied(samples.dataset("four"), (0,), many, 10).y) == 15


def test_edits_of_other_columns_are_set_aside():
    stamp = play("linear-regression", "fit", "flats", x=0).form.editing.stamp
    form = play("linear-regression", "fit", "flats", x=1, points=f"{stamp}_1").form
    assert form.data == samples.dataset("flats", 20)
    assert "set aside" in form.notices[0]


def test_an_upload_is_never_changed():
    table = next(iter(USABLE.values()))
    played = play("trees", "split", table)
    stamp = Editing(table.for_scenes, (played.options.column,), 5_000, "").stamp
    played = play("trees", "split", table, points=f"{stamp}_1")
    assert played.form.data == table.for_scenes
    assert "pad" not in played.sent


@pytest.mark.parametrize("address", [{}, {"flip": "20,40"}])
def test_deleting_a_point_leaves_the_same_labels_flipped(address):
    def training_rows(played):
        return noise._canvas(played.form.data, played.options.columns).train.rows

    before = play("adaboost", "noise", **address)
    rows = training_rows(before)
    after = edited("adaboost", "noise", str(rows[0]), **address)
    flipped = rows[before.options.flipped].tolist()
    assert training_rows(after)[after.options.flipped].tolist() == flipped != []
    assert after.click("flip", 4) == before.click("flip", 5)
