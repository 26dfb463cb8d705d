"""The project's own rules, checked on its source."""

import ast
import re
import sys
import tomllib
from functools import cache
from pathlib import Path
from string import Formatter

import pytest

ROOT = Path(__file__).parent.parent
LIBRARIES = {"sklearn", "xgboost", "lightgbm", "catboost"}


@cache
def parsed(file):
    return list(ast.walk(ast.parse(file.read_text(encoding="utf-8"))))


def nodes(folder, kind):
    for file in (ROOT / folder).rglob("*.py"):
        name = file.relative_to(ROOT).as_posix()
        yield from ((name, node) for node in parsed(file) if isinstance(node, kind))


def imports(folder):
    for file, node in nodes(folder, ast.Import | ast.ImportFrom):
        if isinstance(node, ast.Import):
            yield from ((file, alias.name.split(".")[0]) for alias in node.names)
        elif node.level == 0:
            yield file, node.module.split(".")[0]


def test_algorithms_need_only_numpy_and_import_themselves_relatively():
    assert {name for _, name in imports("algorithms")} - sys.stdlib_module_names == {"numpy"}


def test_lab_imports_no_page_and_no_real_library():
    own = {name for file, name in imports("lab") if not file.startswith("lab/compare/script/")}
    assert not own & {"pages", "app", "tools", *LIBRARIES}


def test_only_widgets_and_the_player_import_streamlit():
    folders = {file.split("/")[1] for file, name in imports("lab") if name == "streamlit"}
    assert folders == {"widgets", "player"}


@pytest.mark.parametrize("folder", ["lab", "pages"])
def test_messages_are_literal_with_named_placeholders(folder):
    for file, call in nodes(folder, ast.Call):
        if getattr(call.func, "id", "") in ("_", "ngettext"):
            for message in call.args[:2]:
                assert isinstance(message, ast.Constant), f"{file}:{call.lineno}"
                names = [
                    name for _, name, _, _ in Formatter().parse(message.value) if name is not None
                ]
                assert all(name.isidentifier() for name in names), f"{file}:{call.lineno}"


@pytest.mark.parametrize("folder", ["lab/scenes", "lab/stage", "lab/widgets", "pages"])
def test_no_sentence_bypasses_translation(folder):
    excused = set()
    for file, node in nodes(folder, ast.Call | ast.Expr):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            excused.add((file, node.lineno))
        elif getattr(getattr(node, "func", None), "id", "") in ("_", "ngettext"):
            excused.update((file, message.lineno) for message in node.args)
    names = {node.name for _, node in nodes(folder, ast.ClassDef)} | {
        "Value",
        "Options",
        "Control",
        "Result",
        "Origin",
        "Plain",
        "Ordered",
    }
    for file, node in nodes(folder, ast.Constant):
        if isinstance(node.value, str) and re.match("[A-Z][a-z]", node.value):
            assert node.value in names or (file, node.lineno) in excused, f"{file}:{node.lineno}"


@pytest.mark.parametrize("folder", ["lab", "pages"])
def test_no_message_hides_from_babel_in_an_f_string(folder):
    for file, string in nodes(folder, ast.JoinedStr):
        called = {getattr(node, "id", "") for node in ast.walk(string)}
        assert not called & {"_", "ngettext"}, f"{file}:{string.lineno}"


def test_the_defaults_are_private():
    config = tomllib.loads((ROOT / ".streamlit/config.toml").read_text(encoding="utf-8"))
    assert config["server"]["address"] == "127.0.0.1"
    assert config["browser"]["gatherUsageStats"] is False
    assert config["client"]["showErrorDetails"] == "none"


def test_no_scene_borrows_from_another_page():
    for file, node in nodes("lab", ast.ImportFrom):
        if node.module.startswith("lab.scenes."):
            assert file.startswith(f"lab/scenes/{node.module.split('.')[2]}/"), file
