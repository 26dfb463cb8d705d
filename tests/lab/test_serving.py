"""Only the files that were named at start-up are served."""

from dataclasses import replace

import pytest

from lab.data.loaded import Loaded, Upload
from lab.data.recipes import Sample
from lab.data.roles import Roles, Task
from lab.keeping import served, work
from lab.visit import Visit
from tests.lab.works import ASKED, ROLES, SHOPS, saved, saved_work, worked


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.setattr(served, "SERVED", {})
    plain = b"x,w,y\n" + b"".join(b"%d,%d,%d\n" % (n % 7, n % 4, n * n % 23) for n in range(30))
    (tmp_path / "inner").mkdir()
    for name in ("a~b.csv", ".hidden.csv", "~$a.xlsx", "README.txt", "slides.pdf", "inner/c.csv"):
        (tmp_path / name).write_bytes(plain)
    (tmp_path / "week1.zip").write_bytes(saved_work())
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
