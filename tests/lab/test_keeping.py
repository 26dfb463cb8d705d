"""Saved work opens whole in every later release, and only named files are served."""

import io
import json
import random
import zipfile
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from lab.compare import contenders
from lab.compare.decisions import Policy
from lab.data.loaded import Loaded, Upload
from lab.data.recipes import Sample
from lab.data.roles import Roles, Task
from lab.data.table import Kind, Reading, TableError
from lab.keeping import archive, served, work
from lab.models.brought import bring
from lab.text import language
from lab.visit import Answer, Visit
from tests.lab.models.files import stump, xgboost_file

SHOPS = b"shop;day;price;zip;sort\n" + b"".join(
    b"s%d;0%d/0%d/2024;%d,5;%d;%s\n"
    % (n % 4, n % 9 + 1, n % 7 + 1, n * n % 31, 1000 + n % 3, [b"oak", b"ash", b"elm"][n % 3])
    for n in range(40)
)
ASKED = Reading(date_order="day", missing=("0,5",), kinds={"zip": Kind.CATEGORY})
ROLES = Roles("sort", Task.BINARY, frozenset({"zip"}), "elm")
LINE_UP = "gbm~max_depth:2,xgboost~learning_rate:0.05~max_depth:4~trials:10,mean"


def worked():
    visit = Visit()
    visit.load(replace(work.read(Upload("shops.csv", SHOPS, ASKED)).table, roles=ROLES))
    visit.line_up = contenders.write(contenders.named(LINE_UP))
    visit.tuned, visit.deciding = {"gbm": "gbm~max_depth:5~trials:10"}, "auc"
    visit.splits["mine"] = Answer("day", frozenset({"day"}))
    visit.policies["mine", "sort"] = Policy(miss=5, threshold=0.17, yes=0)
    visit.second = Upload("../../new.csv", SHOPS[:200], Reading(separator=";"))
    model = bring(xgboost_file(["cost"], [stump(0, 10)]), "model.json")
    visit.model = replace(model, held=Upload("held.csv", SHOPS[:300]), chosen={"cost": "price"})
    return visit


def saved(visit):
    return archive.write(work.pack(work.of(visit, visit.table)))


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
    packed = zipfile.ZipFile(io.BytesIO(saved(worked())))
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
    token = language.set("ko")
    try:
        after = opened(content).table
    finally:
        language.reset(token)
    names = list(after.table.frame)
    assert names[0] != first
    assert (after.roles.target, after.roles.left_out) == (names[0], {names[1]})


def test_what_was_guessed_at_the_time_wins_over_todays_guess():
    def earlier(index):
        index["table"]["asked"]["date_order"] = None
        index["table"]["decided"]["date_order"] = "month"

    days = opened(edited(saved(worked()), earlier)).table.table.frame["day"]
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
        opened(edited(saved(worked()), change, without=without))


def test_a_member_is_held_to_the_limit_of_an_upload(monkeypatch):
    monkeypatch.setattr(archive, "MAX_BYTES", len(SHOPS) - 1)
    with pytest.raises(TableError, match="limit"):
        opened(saved(worked()))


def test_damaged_bytes_give_the_same_work_or_a_message():
    whole, dice, refused = saved(worked()), random.Random(0), 0
    for _ in range(60):
        place = dice.randrange(len(whole))
        hurt = whole[:place] + dice.choice([b"", dice.randbytes(3) + whole[place + 3 :]])
        try:
            assert opened(hurt).table.roles == ROLES
        except TableError:
            refused += 1
    assert refused > 30


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.setattr(served, "SERVED", {})
    plain = b"x,w,y\n" + b"".join(b"%d,%d,%d\n" % (n % 7, n % 4, n * n % 23) for n in range(30))
    (tmp_path / "inner").mkdir()
    for name in ("a~b.csv", ".hidden.csv", "~$a.xlsx", "README.txt", "slides.pdf", "inner/c.csv"):
        (tmp_path / name).write_bytes(plain)
    (tmp_path / "week1.zip").write_bytes(saved(worked()))
    return tmp_path


def test_a_folder_serves_its_own_tables_and_says_so(course):
    said = served.serve([str(course), str(course / "week1.zip")])
    assert list(served.SERVED) == ["a~b.csv", "week1.zip"]
    assert "Every visitor can see" in said and "week1.zip: 40 rows, 5 columns" in said
    week = served.read("week1.zip")
    assert (week.roles, week.code, week.dataset.private) == (ROLES, "week1.zip", False)
    for code in ("c.csv", "inner/c.csv", str(course / "a~b.csv"), ".hidden.csv", "a~b.csv~9~~~"):
        assert served.read(code) is None


def test_a_link_carries_other_roles_for_a_served_table(course):
    served.serve([str(course)])
    other = replace(served.read("a~b.csv"), roles=Roles("x", Task.BINARY, frozenset({"w"})))
    assert other.code == "a~b.csv~0~binary~~1"
    assert served.read(other.code).roles == other.roles


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("page.csv", b"<!DOCTYPE html>\n<html></html>", "page.csv: This is a web page"),
        ("days.csv", SHOPS, "serve the saved file"),
        ("c.csv", SHOPS, "another table has that name"),
        ("absent.csv", None, "No such file"),
    ],
)
def test_a_file_that_cannot_be_served_stops_the_start(course, name, content, words):
    if content:
        (course / name).write_bytes(content)
    with pytest.raises(SystemExit, match=words):
        served.serve([str(course / "inner"), str(course / name)])


def test_a_served_model_is_never_told_of_a_visitors_table(course):
    sample, lecturer = Sample("moons"), worked()
    lecturer.load(Loaded(*sample.load(), sample))
    (course / "week2.zip").write_bytes(saved(lecturer))
    served.serve([str(course / "week2.zip")])
    work.restore(visit := Visit(), everyones := served.SERVED["week2.zip"].work)
    work.restore(visit, work.read(Upload("shops.csv", SHOPS, ASKED)))
    visit.model.known["table"] = visit.table.table
    assert visit.model.served and not everyones.model.known
