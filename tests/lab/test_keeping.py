"""Saved work opens whole in every later release."""

import io
import json
import random
import zipfile
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from lab.compare import contenders
from lab.data.loaded import Loaded, Upload
from lab.data.recipes import Sample
from lab.data.roles import Roles, Task
from lab.data.table import Reading, TableError
from lab.keeping import archive, work
from lab.visit import Answer, Visit
from tests.lab.helpers import speaking
from tests.lab.works import ASKED, ROLES, SHOPS, saved, saved_work, worked


def opened(content):
    work.restore(visit := Visit(), work.read(Upload("work.zip", content)))
    return visit


def edited(content, change=lambda index: None, folder="", without=""):
    source = zipfile.ZipFile(io.BytesIO(content))
    change(index := json.loads(source.read(archive.INDEX)))
    with zipfile.ZipFile(whole := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as out:
        for name in set(source.namelist()) - {without}:
            out.writestr(
                folder + name, json.dumps(index) if name == archive.INDEX else source.read(name)
            )
    return whole.getvalue()


@pytest.mark.parametrize("folder", ["", "packed again/"])
def test_everything_comes_back(folder):
    before = worked()
    after = opened(edited(saved(before), folder=folder))
    pd.testing.assert_frame_equal(after.table.table.frame, before.table.table.frame)
    assert after.table.dataset == before.table.dataset and after.table.dataset.private
    for part in ("line_up", "tuned", "deciding", "splits", "policies", "second"):
        assert getattr(after, part) == getattr(before, part)
    assert after.table.upload == before.table.upload
    for part in ("file", "held", "chosen"):
        assert getattr(after.model, part) == getattr(before.model, part)


def test_a_file_of_version_1_opens_whole():
    """People have files like this one. It is never made again, and this test is never loosened."""
    visit = opened(Path(__file__).with_name("version-1.zip").read_bytes())
    frame = visit.table.table.frame
    assert visit.table.upload == Upload("shops.csv", SHOPS, ASKED) and visit.table.roles == ROLES
    assert frame.loc[7].tolist() == ["s3", pd.Timestamp("2024-01-08"), 18.5, "1001", "ash"]
    assert frame["price"].isna().sum() == 2
    gbm, xgboost, mean = contenders.named(visit.line_up)
    assert (gbm.kind, gbm.knobs["max_depth"], mean.kind) == ("gbm", 2, "mean")
    assert (xgboost.knobs["learning_rate"], xgboost.knobs["max_depth"]) == (0.05, 4)
    assert xgboost.trials == 10 and contenders.named(visit.tuned["gbm"])[0].knobs["max_depth"] == 5
    assert (visit.deciding, visit.splits) == ("auc", {"mine": Answer("day", frozenset({"day"}))})
    assert visit.second == Upload("../../new.csv", SHOPS[:200], Reading(separator=";"))
    assert (visit.model.held.content, visit.model.chosen) == (SHOPS[:300], {"cost": "price"})
    assert visit.model.saved.columns[0].name == "cost"


def test_the_file_holds_the_originals_and_unpacks_inside_its_folder():
    packed = zipfile.ZipFile(io.BytesIO(saved_work()))
    assert packed.namelist()[:3] == [archive.INDEX, "table/shops.csv", "second/_.._new.csv"]
    assert packed.read("table/shops.csv") == SHOPS


def test_a_sample_is_saved_as_its_recipe():
    sample = Sample("moons", 50, 0.1, 7)
    after = opened(saved(Visit(table=Loaded(*sample.load(), sample))))
    assert after.table.origin == sample


def test_columns_with_no_header_are_found_in_another_language():
    file = Upload("bare.csv", b"".join(b"%d,%d,%d\n" % (n % 7, n % 5, n % 3) for n in range(30)))
    table = work.read(file).table
    first, second, _third = table.table.frame
    content = saved(Visit(table=replace(table, roles=Roles(first, Task.NUMBER, {second}))))
    with speaking("ko"):
        after = opened(content).table
    names = list(after.table.frame)
    assert names[0] != first
    assert (after.roles.target, after.roles.left_out) == (names[0], {names[1]})


def test_what_was_guessed_at_the_time_wins_over_todays_guess():
    def earlier(index):
        index["table"]["asked"]["date_order"] = None
        index["table"]["decided"]["date_order"] = "month"

    days = opened(edited(saved_work(), earlier)).table.table.frame["day"]
    assert days[7] == pd.Timestamp("2024-08-01")


@pytest.mark.parametrize(
    ("change", "without", "words"),
    [
        (lambda index: index.update(version=2, table=[]), "", "newer Gradient Lens"),
        (lambda index: index["line_up"][0].update(learner="other"), "", "Update the app"),
        (lambda index: index.update(roles=None), "", "damaged"),
        (lambda index: index.update(table="nothing~1"), "", "damaged"),
        (lambda index: index["roles"].update(target="gone"), "", "damaged"),
        (lambda index: index["roles"].update(positive="yew"), "", "damaged"),
        (lambda index: index["table"]["asked"].update(encoding="zlib"), "", "damaged"),
        (lambda index: index["table"]["asked"].update(separator="]("), "", "damaged"),
        (lambda index: index.update(deciding="x" * 5_000_000), "", "limit"),
        (lambda index: None, "table/shops.csv", "damaged"),
    ],
)
def test_a_file_that_cannot_be_opened_says_why(change, without, words):
    with pytest.raises(TableError, match=words):
        opened(edited(saved_work(), change, without=without))


def test_a_member_is_held_to_the_limit_of_an_upload(monkeypatch):
    monkeypatch.setattr(archive, "MAX_BYTES", len(SHOPS) - 1)
    with pytest.raises(TableError, match="limit"):
        opened(saved_work())


def test_damaged_bytes_give_the_same_work_or_a_message():
    whole, dice, refused = saved_work(), random.Random(0), 0
    for _ in range(60):
        place = dice.randrange(len(whole))
        hurt = whole[:place] + dice.choice([b"", dice.randbytes(3) + whole[place + 3 :]])
        try:
            assert opened(hurt).table.roles == ROLES
        except TableError:
            refused += 1
    assert refused > 30
