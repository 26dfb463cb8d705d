"""Small files written here, so that no library is needed: refusals, limits and matching."""

import json
import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from lab.data.loaded import Upload
from lab.data.reading import read_table
from lab.models import feeding, formats, matching, saved, theirs
from lab.models.brought import bring
from lab.models.reading import ModelError, is_model, read_model
from tests.lab.models.files import stump, xgboost_file


def test_a_stump_by_hand():
    model = read_model(xgboost_file(["a", "b"], [stump(1, 2.0)]), "model.json")
    frame = pd.DataFrame({"b": [1.9, 2.0, None], "other": "x"})  # no tree asks about a
    assert model.scores(frame).tolist() == [-0.5, 1.5, 1.5]
    assert model.contributions(frame)[0].tolist() == [0, -1.5, 1.0]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"left_children": [0, -1, -1]}, "leads back"),
        ({"left_children": [1, 1, -1], "right_children": [2, 2, -1]}, "leads back"),
        ({"right_children": [3, -1, -1]}, "not there"),
        ({"right_children": [-2, -1, -1]}, "not there"),
        ({"split_indices": [10**9, 0, 0]}, "not there"),
        ({"sum_hessian": [4, 1]}, "damaged"),
        ({"split_conditions": [1, float("nan"), 1]}, "damaged"),
    ],
)
def test_a_broken_tree_is_refused(change, words):
    with pytest.raises(ModelError, match=words):
        read_model(xgboost_file(["a"], [stump(0, 1), stump(0, 1) | change]), "model.json")


def chain(depth):
    size = 2 * depth + 1
    left = [n + 1 if n % 2 == 0 and n < size - 1 else -1 for n in range(size)]
    tree = {name: [1] * size for name in stump(0, 1)} | {"split_indices": [0] * size}
    return tree | {"left_children": left, "right_children": [n + (n > 0) for n in left]}


def test_limits():
    deepest = read_model(xgboost_file(["a"], [chain(saved.MAX_DEPTH)]), "m")
    assert deepest.scores(pd.DataFrame({"a": [5]})).tolist() == [1.5]
    with pytest.raises(ModelError, match="256 levels"):
        read_model(xgboost_file(["a"], [chain(saved.MAX_DEPTH + 1)]), "m")
    with pytest.raises(ModelError, match="200 MB"):
        read_model(bytes(saved.MAX_BYTES + 1), "m")
    with pytest.raises(ModelError, match="100,000 trees"):
        read_model(b"tree\nversion=v4" + b"\nTree=" * 100_001 + b"\nend of trees", "m")


class Trap:
    def __reduce__(self):
        return pytest.fail, ("the pickle was loaded",)


@pytest.mark.parametrize(
    ("content", "name", "words"),
    [
        (pickle.dumps(Trap()), "model.json", "never loaded"),
        (pickle.dumps(Trap(), 0), "model.pkl", "never loaded"),
        (b"x\x9c...", "model.joblib", "never loaded"),
        (b"{L\0\0\0\0\0\0\0\1a[$Z#L\0\0\0\1\0\0\0\0}", "model.ubj", "damaged"),
        (b"{L\0\0\0\0\0\0\0\1a[$d#L\0\0\0\1\0\0\0\0}", "model.ubj", "damaged"),
        (b'{"learner": {"a": ' + b"[" * 10**5, "model.json", "damaged"),
        (b"booster[0]:\n0:leaf=1", "dump.txt", "dump"),
    ],
    ids=range(7),
)
def test_other_files_are_refused_with_what_to_do(content, name, words):
    assert is_model(content, name)
    with pytest.raises(ModelError, match=words):
        read_model(content, name)


@pytest.mark.parametrize(
    "content",
    [b"", b"tree,height\noak,3", b"learner,score\n", json.dumps({"learner": ["Kim"]}).encode()],
)
def test_a_table_is_no_model(content):
    assert not is_model(content, "table.txt")
    with pytest.raises(ModelError):
        read_model(content, "table.txt")


def test_a_cbm_asks_for_the_package(monkeypatch):
    monkeypatch.setattr(formats, "find_spec", lambda _name: None)
    with pytest.raises(ModelError, match=r'needs the catboost package.*format="json"'):
        read_model(b"CBM1....", "model.cbm")


TABLE = read_table(
    b"Fixed Acidity,job,job_title,grade,member\n"
    b"1.5,blue collar,boss,1,True\n2.5,admin.,?,2,False\n3.5,?,boss,,True\n",
    "t.csv",
).frame


def fed(names, cut=1.0, chosen=None):
    model = read_model(xgboost_file(names, [stump(n, cut) for n in range(len(names))]), "m").saved
    found = matching.match(model, TABLE, chosen)
    own = feeding.inputs(model, TABLE, found, gaps=True)
    return found, own.fed(own.X).T


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Fixed_Acidity", [1.5, 2.5, 3.5]),
        ("num__fixed acidity", [1.5, 2.5, 3.5]),
        ("job_blue_collar", [1, 0, 0]),
        ("job_ admin.", [0, 1, 0]),
        ("cat__job_admin.", [0, 1, 0]),
        ("job_?", [0, 0, 1]),
        ("job_nan", [0, 0, 1]),
        ("job_pilot", [0, 0, 0]),
        ("job_title_boss", [1, 0, 1]),
        ("grade_2.0", [0, 1, 0]),
        ("member", [1, 0, 1]),
    ],
)
def test_names_are_matched(name, values):
    found, X = fed([name])
    assert found.complete
    assert X[0].tolist() == values


def test_what_does_not_match_is_told_and_can_be_chosen():
    names = ["grade_squared", "job_count", "job", "grade"]
    found, _X = fed(names, cut=5)
    assert (found.lacking, found.uncoded) == ((0, 1), (2,))
    found, X = fed(names, 5, {"grade_squared": "grade", "job_count": "grade", "job": "job"})
    assert found.complete
    np.testing.assert_array_equal(X[2], [1, 0, np.nan])


def test_a_program_is_told_what_does_not_match():
    model = read_model(xgboost_file(["job", "pay"], [stump(0, 1), stump(1, 1)]), "m")
    with pytest.raises(ModelError, match=r"lacks.*pay"):
        model.scores(pd.DataFrame({"job": [1]}))
    with pytest.raises(ModelError, match="numbers for “job”"):
        model.scores(TABLE.assign(pay=1))


def test_a_model_with_no_names_goes_by_position():
    model = read_model(xgboost_file(2, [stump(1, 2.0)]), "m")
    assert model.scores(pd.DataFrame({"z": [9], "y": [1]})).tolist() == [-0.5]
    assert model.scores(pd.DataFrame({"f1": [9], "f0": [1]})).tolist() == [1.5]
    with pytest.raises(ModelError, match="lacks"):
        model.scores(pd.DataFrame({"z": [9], "y": [1], "x": [1]}))


def test_held_out_rows_may_spell_a_category_otherwise():
    table = read_table(b"grade,y\nA b,1\nC d,2\n", "t.csv")
    held = Upload("held.csv", b"grade,y\nA b,1\nA B,2\nnew,3\n,4\n")
    model = replace(bring(xgboost_file(["grade_A b"], [stump(0, 1)]), "m"), held=held)
    inside = theirs.bound(model, table, matching.match(model.saved, table.frame), "y")
    np.testing.assert_equal(inside.held.X[:, 0], [0, 0, 2, np.nan])
    assert inside.model.scores(inside.held.X).tolist() == [1.5, 1.5, -0.5, -0.5]
