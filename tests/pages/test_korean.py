import re
from string import Formatter

import pytest

from lab.stage.topic import folder
from tests.scenes.playing import check
from tools import catalogue
from tools.driver import scenes

HANGUL = re.compile("[가-힣]")
MESSAGES = [message for message in catalogue.read("ko") if message.id]


def last(forms):
    return forms if isinstance(forms, str) else forms[-1]


def placeholders(text):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(text) if name is not None}


def test_no_entry_is_missing_or_stale():
    """`python -m tools.catalogue` brings the catalogue in step with the code."""
    in_the_code = {message.id for message in catalogue.in_the_code() if message.id}
    assert {each.id for each in MESSAGES if last(each.string) and not each.fuzzy} == in_the_code
    assert len(MESSAGES) == len(in_the_code)


def test_translations_keep_their_placeholders():
    for each in MESSAGES:
        assert placeholders(last(each.string)) == placeholders(last(each.id)), each.id


def test_sentences_are_in_korean():
    sentences = [each for each in MESSAGES if len(re.findall(" [a-z]{3,} ", last(each.id))) > 1]
    assert not [each.id for each in sentences if not HANGUL.search(last(each.string))]


@pytest.mark.parametrize(("address", "name"), scenes())
def test_a_lesson_has_the_same_sections_and_formulas_in_both(address, name):
    en, ko = (
        (folder(address, name) / f"{code}.md").read_text(encoding="utf-8") for code in ("en", "ko")
    )
    assert len(HANGUL.findall(ko)) > 100
    assert en.count("## ") == ko.count("## ")
    formulas = [
        re.findall(r"\$\$.*?\$\$", re.sub(r"\\text\{.*?\}", "", each), re.S) for each in (en, ko)
    ]
    assert formulas[0] == formulas[1]
    assert not re.findall(r"\\text\{[^}]*\b[a-z]{2}", ko)  # names, such as Adam, stay


@pytest.mark.parametrize(("address", "name"), scenes())
def test_every_scene_opens_with_its_prose_and_then_speaks_korean(visit, address, name):
    app, scene = visit(address, scene=name, rounds="20")
    check(scene)
    assert {"The idea", "The maths", "The code", "Try this"} <= {e.label for e in app.expander}
    app, scene = visit(address, scene=name, lang="ko", rounds="20")
    check(scene)
    said = [step["caption"] for step in scene["steps"]] + scene["notes"]
    assert all(map(HANGUL.search, [*said, scene["quiz"]["question"], app.main.expander[0].label]))
