"""The short path, and the glossary."""

import re
from itertools import chain
from urllib.parse import parse_qsl

import pytest

from lab import course
from lab.scenes.home.posters import POSTERS
from lab.stage import glossary, topic
from lab.text import language
from pages import catalogue
from tests.lab.helpers import speaking
from tests.scenes.playing import play
from tools.driver import scenes


def used(text):
    return set(re.findall(r"\(#term-([\w-]+)\)", glossary.marked(text)))


def idea(stop):
    return (topic.folder(*stop) / f"{language.get()}.md").read_text("utf-8").split("## ")[1]


@pytest.fixture(params=["en", "ko"])
def spoken(request):
    with speaking(request.param):
        yield


@pytest.mark.usefixtures("spoken")
def test_no_term_is_used_on_the_path_before_it_is_shown():
    terms, early = glossary.terms(), {}
    for place, stop in enumerate(course.PATH):
        said = {step.caption for step in play(*stop).scene.steps}
        keys = set().union(*map(used, [topic.load(*stop).lead, idea(stop), *said]))
        early[stop] = {key for key in keys if terms[key].stop not in course.PATH[: place + 1]}
    assert not {stop: keys for stop, keys in early.items() if keys}


@pytest.mark.usefixtures("spoken")
def test_a_terms_scene_speaks_of_it():
    silent = [
        key
        for key, term in glossary.terms().items()
        if not re.search(term.pattern, topic.load(*term.stop).lead + " " + idea(term.stop), re.I)
    ]
    assert not silent


def test_only_the_first_use_in_plain_words_is_marked():
    text = "Gradient descent, $gain$, “residual sugar”, the **log\nloss**, residuals, a residual."
    assert glossary.marked(text) == (
        "[Gradient descent](#term-descent), $gain$, “residual sugar”, the "
        "[**log\nloss**](#term-log-loss), [residuals](#term-residual), a residual."
    )
    assert not used("bill_depth_mm, again, discover, leaf-wise")


def test_the_path_runs_through_the_pages_in_order_and_each_stop_has_a_picture():
    assert [stop for stop in scenes() if stop in course.PATH] == list(course.PATH)
    assert set(course.PATH) <= set(POSTERS)
    assert list(chain(*catalogue.groups().values())) == list(catalogue.entries())


@pytest.mark.parametrize(
    ("page", "scene"),
    [("xgboost", "buckets"), ("lightgbm", "efb"), ("catboost", "symmetric"), ("gbm", "residuals")],
)
def test_a_link_with_no_scene_opens_what_it_always_did(visit, page, scene):
    app, _ = visit(page)
    assert app.main.button_group[-1].value == scene


@pytest.mark.parametrize(
    ("here", "label", "scene"),
    [
        (("linear-regression", "classes"), "Next: 3 · The path", "path"),
        (("gradient-descent", "scaling"), "Back to the short path: 4 · One split", "split"),
        (("xgboost", "gain"), "Next: 12 · Histograms", "histograms"),
    ],
)
def test_next_follows_the_path(visit, here, label, scene):
    app, _ = visit(here[0], scene=here[1])
    link = app.main.get("page_link")[-1].proto
    assert (link.label, dict(parse_qsl(link.query_string))["scene"]) == (label, scene)
    deeper = any("Going deeper" in each.value for each in app.markdown)
    assert deeper == (here not in course.PATH)


def test_next_is_above_the_scene_too(visit):
    app, _ = visit("trees", scene="split")
    top, foot = (app.main.get("page_link")[n].proto for n in (0, -1))
    assert (top.label, top.query_string) == ("Next", foot.query_string)
