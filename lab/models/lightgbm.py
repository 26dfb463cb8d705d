"""LightGBM's text file."""

import json
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.boosting.ensemble import Ensemble
from algorithms.intake import Intake
from algorithms.trees.tree import LEAF
from lab.models import nodes
from lab.models.objectives import Objective
from lab.models.saved import (
    MAX_VALUE,
    Built,
    Column,
    Saved,
    check_size,
    inexact,
    sound,
    unknown_objective,
)
from lab.text import _

OBJECTIVES = {
    "regression": ("squared_error", "identity"),
    "regression_l1": ("absolute_error", "identity"),
    "quantile": ("quantile", "identity"),
    "huber": ("", "identity"),
    "fair": ("", "identity"),
    "mape": ("", "identity"),
    "poisson": ("poisson", "log"),
    "gamma": ("", "log"),
    "tweedie": ("", "log"),
    "binary": ("log_loss", "logit"),
    "cross_entropy": ("log_loss", "logit"),
    "multiclass": ("log_loss", "softmax"),
}
ZERO = float(np.float32(1e-35))  # anything as near to 0 is 0
CATEGORY, DEFAULT_LEFT = 1, 2  # bits of a decision type; the next two say what counts as missing
NOTHING_MISSING, ZERO_MISSING, NAN_MISSING = range(3)

Fields = dict[str, str]


def read(text: str) -> Saved:
    body, end, tail = text.replace("\r\n", "\n").partition("\nend of trees")
    sound(end)
    check_size(body.count("\nTree="))
    head, *trees = map(_fields, body.split("\nTree="))
    knobs = dict(re.findall(r"^\[(\w+): (.*)\]$", tail, re.MULTILINE))
    _refuse_the_inexact(head, trees, knobs)
    outputs, columns = int(head["num_tree_per_iteration"]), _columns(head, knobs, tail)
    check_size(columns=len(columns), classes=outputs)
    sound(len(head.get("tree_sizes", "").split()) in (0, len(trees)))
    found, hessians, kinds = _nodes(trees)
    ours, places = nodes.trees(found, len(columns))
    sound(all(columns[found.feature[node]].is_category for node in found.members))
    categories = [place for place, each in enumerate(columns) if each.is_category]
    zeros = np.unique(found.feature[kinds == ZERO_MISSING])
    sound(not np.isin(found.feature[kinds == NAN_MISSING], zeros).any())

    def build(X: Floats) -> Floats:
        X = np.asfortranarray(np.where(np.abs(X) <= ZERO, 0, X))
        X[:, categories] = np.trunc(X[:, categories])
        X[:, zeros] = np.where(X[:, zeros] == 0, np.nan, X[:, zeros])
        return X

    intake = Intake(build, np.arange(len(columns)), len(columns), ())
    first = np.zeros(outputs if outputs > 1 else ())  # it is folded into the first trees
    return Saved(
        "lightgbm",
        columns,
        any(each.name != f"Column_{place}" for place, each in enumerate(columns)),
        Ensemble(first, intake, None, nodes.by_round(ours, outputs)),
        tuple(Built((place,)) for place in range(len(columns))),
        _objective(head.get("objective", "custom"), knobs),
        knobs=knobs,
        hessians=tuple(hessians[own] for own in places),
    )


def _fields(block: str) -> Fields:
    return dict(line.partition("=")[::2] for line in block.split("\n"))


def _refuse_the_inexact(head: Fields, trees: Sequence[Fields], knobs: Fields) -> None:
    if knobs.get("boosting") == "dart":
        raise inexact(_("DART's weights"))
    if "average_output" in head:
        raise inexact(_("LightGBM's random forest mode"))
    if any(each.get("is_linear") == "1" for each in trees):
        raise inexact(_("linear leaves"))


def _objective(line: str, knobs: Fields) -> Objective:
    name, *options = line.split()
    if name not in OBJECTIVES or "sqrt" in options:
        raise unknown_objective(line)
    scale = float(dict(each.partition(":")[::2] for each in options).get("sigmoid", 1))
    sound(0 < scale < 1e6)
    return Objective(name, *OBJECTIVES[name], float(knobs.get("alpha", 0.9)), scale)


def _columns(head: Fields, knobs: Fields, tail: str) -> tuple[Column, ...]:
    """The last line lists the levels of pandas' category columns, without saying whose they are."""
    names, infos = head["feature_names"].split(" "), head["feature_infos"].split(" ")
    sound(len(names) == len(infos) == int(head["max_feature_idx"]) + 1)
    seen = {n for n, info in enumerate(infos) if info != "none" and not info.startswith("[")}
    listed = {int(each) for each in re.findall(r"\d+", knobs.get("categorical_feature", ""))}
    places = sorted(seen | {place for place in listed if infos[place : place + 1] == ["none"]})
    levels = json.loads(tail.partition("\npandas_categorical:")[2].strip() or "null") or []
    known = dict(zip(places, levels, strict=True)) if len(levels) == len(places) else {}
    return tuple(
        Column(name, place in places, tuple(map(str, known.get(place, ()))))
        for place, name in enumerate(names)
    )


def _nodes(trees: Sequence[Fields]) -> tuple[nodes.Nodes, Floats, Ints]:
    """A tree's splits come first, and then its leaves. Also Hessians, and what is missing."""
    leaves = np.array([int(each["num_leaves"]) for each in trees])
    sound(leaves.min() > 0)
    check_size(nodes=2 * sum(leaves.tolist()))
    sizes = 2 * leaves - 1
    splits, roots = (leaves - 1).repeat(sizes), sizes.cumsum() - sizes
    asks = np.arange(len(splits)) - roots.repeat(sizes) < splits

    def joined(of_splits: str, of_leaves: str = "", kind: type = np.float64) -> Any:
        values: Any = np.zeros(len(asks), dtype=kind)
        for name, where, counts in ((of_splits, asks, leaves - 1), (of_leaves, ~asks, leaves)):
            if name:  # a tree with no split may leave its one leaf's weight out
                own = [each.get(name) or "0" * int(n == 1) for each, n in zip(trees, counts)]  # noqa: B905
                sound([each.count(" ") + bool(each) for each in own] == counts.tolist())
                values[where] = np.array(" ".join(own).split(), dtype=kind)
        return values

    def children(name: str) -> Ints:
        own = joined(name, kind=np.intp)
        return np.where(asks, np.where(own < 0, splits + ~own, own), LEAF)

    decision, threshold = joined("decision_type", kind=np.intp), joined("threshold")
    kinds, members = np.where(asks & (decision & CATEGORY == 0), decision >> 2, -1), {}
    missing_left = np.where(kinds == NOTHING_MISSING, threshold >= 0, decision & DEFAULT_LEFT > 0)
    for tree, root, size in zip(trees, roots.tolist(), sizes.tolist(), strict=True):
        sets = _sets(tree)
        for node in (root + np.flatnonzero(decision[root : root + size] & CATEGORY)).tolist():
            sound(threshold[node] >= 0)
            members[node] = sets[int(threshold[node])]
            threshold[node], missing_left[node] = np.nan, False
    found = nodes.Nodes(
        sizes,
        children("left_child"),
        children("right_child"),
        joined("split_feature", kind=np.intp),
        threshold,
        missing_left,
        joined("split_gain"),
        joined("internal_value", "leaf_value"),
        joined("internal_count", "leaf_count"),
        members,
    )
    hessians = joined("internal_weight", "leaf_weight")
    sound(np.abs(hessians).max() < MAX_VALUE)
    return found, hessians, kinds


def _sets(tree: Fields) -> list[Floats]:
    """Each is a run of 32-bit words, with a bit for each code."""
    ends = [int(each) for each in tree.get("cat_boundaries", "").split()]
    words = np.array(tree.get("cat_threshold", "").split(), dtype="<u4")
    sound(ends == sorted(ends) and ends[-1:] in ([], [len(words)]))
    bits = np.unpackbits(words.view(np.uint8), bitorder="little")
    return [np.flatnonzero(bits[32 * a : 32 * b]).astype(np.float64) for a, b in pairwise(ends)]
