import json
import re

import pytest

from lab import course, text
from lab.course import Stop
from lab.data import samples
from lab.data.loaded import Upload
from lab.data.table import TableError
from lab.deck import document, lessons, pinning
from lab.deck.slide import Slide
from lab.keeping import served, work
from lab.stage import topic
from lab.stage.form import Form
from lab.visit import Visit
from pages import catalogue
from tests.lab.helpers import speaking
from tests.lab.works import saved
from tests.scenes.playing import play
from tools.driver import scenes

NASTY = "</script><img src=x>"


def table(first=0):
    rows = (f"{n % 23},{n % 7},{n % 23 + n % 5}" for n in range(first, first + 60))
    return "\n".join([f"{NASTY},width,price", *rows]).encode()


def visiting(content=None, name="sales.csv"):
    work.restore(visit := Visit(), work.read(Upload(name, content or table())))
    return visit


def add(visit, page, scene, step=-1, **address):
    played = play(page, scene, visit.table, **address)
    visit.deck += (pinning.pin(Stop(page, scene), played.form, visit.table, step),)
    return [each.caption for each in played.scene.steps]


def downloaded(slides, visit):
    page = document.html(slides, visit, catalogue.headings())
    assert NASTY not in page
    return json.loads(re.search('id="data">(.*?)</script>', page)[1])["slides"]


def captions(slide):
    return [step["caption"] for step in slide["scene"]["steps"]]


@pytest.fixture
def serve(tmp_path):
    def start(content):
        (file := tmp_path / "lecture.zip").write_bytes(content)
        return served.serve([str(file)])

    yield start
    served.SERVED.clear()
    served.DECKS.clear()


def test_a_deck_that_was_saved_downloads_as_it_was_set_up():
    today = visiting()
    said = [add(today, "gbm", "residuals", 3, rate=0.5), add(today, "gradient-descent", "path")]
    tomorrow = visiting(saved(today), "work.zip")
    slides = downloaded(tomorrow.deck, tomorrow)
    assert list(map(captions, slides)) == said
    assert [each["setting"]["step"] for each in slides] == [3, -1]
    assert "<mfrac>" in slides[1]["lesson"]["sections"][1][1]
    assert slides[0]["scene"]["quiz"]["question"]


def test_a_slide_on_a_sample_or_a_formula_stays_there_once_a_table_is_loaded():
    before = Visit()
    said = [add(before, "trees", "split"), add(before, "schedules", "optimisers")]
    assert list(map(captions, downloaded(before.deck, visiting()))) == said


def test_a_slide_keeps_the_points_that_were_edited():
    form = Form(samples.dataset("tips"), {"data": "tips"}, editable=True)
    topic.load("linear-regression", "fit").script.controls(form)
    whole = Slide("linear-regression", "fit", {"data": "tips"})
    fewer = Slide(*whole.stop, whole.address | {"points": f"{form.editing.stamp}_1"})
    before, after = (each["scene"] for each in downloaded([whole, fewer], Visit()))
    assert before["steps"] != after["steps"]


def test_a_slide_whose_table_has_changed_says_so_until_it_is_renewed():
    add(before := visiting(), "trees", "split")
    for now in (Visit(), other := visiting(table(1))):
        (slide,) = downloaded(before.deck, now)
        assert "made on “sales.csv" in slide["setting"]["warning"]
        assert not slide["scene"]["panels"]
    renewed = pinning.renewed(before.deck[0], other.table)
    assert captions(downloaded([renewed], other)[0]) == add(other, "trees", "split")


def test_a_served_deck_finds_its_table_in_any_language_and_ousts_no_deck(serve):
    add(lecturer := visiting(), "trees", "split")
    serve(saved(lecturer))
    with speaking("ko"):
        student = visiting(table(1))
        found = pinning.address(served.DECKS["lecture.zip"].deck[0], student)
        work.restore(student, served.SERVED["lecture.zip"].work)
    assert found["data"] == "lecture.zip"
    assert not student.deck


def test_a_deck_of_samples_is_served_without_a_table(serve):
    assert "a deck" in serve(saved(Visit(deck=pinning.short_path())))
    assert tuple(each.stop for each in served.DECKS["lecture.zip"].deck) == course.PATH
    assert not served.SERVED


@pytest.mark.parametrize("stop", [("gbm", "later"), ("gbm/..", "trees/split"), ("", "")])
def test_a_saved_slide_must_name_a_scene(stop):
    with pytest.raises(TableError, match="holds a scene"):
        visiting(saved(Visit(deck=(Slide(*stop),))))


@pytest.mark.parametrize("language", text.LANGUAGES)
def test_every_formula_becomes_mathml(language):
    with speaking(language):
        for stop in scenes():
            made = "".join(html for _, html in lessons.html(Stop(*stop))["sections"])
            source = "".join(each for _, each in topic.sections(topic.folder(*stop)))
            assert made.count("<math") == len(re.findall(r"\$\$?[^$]+\$\$?", source)), stop
            assert not re.search(r"[$\\]|\*\*", made), stop


def test_a_comparison_keeps_its_line_up_and_its_download_changes_no_choice():
    said = add(before := visiting(), "compare", "score", **{"with": "gbm"})
    (later := visiting()).line_up = "xgboost"
    assert captions(downloaded(before.deck, later)[0]) == said
    assert later.line_up == "xgboost"
