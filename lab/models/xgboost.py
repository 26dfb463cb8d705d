"""XGBoost's JSON or UBJSON, once decoded."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import Any

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.boosting.ensemble import Ensemble
from algorithms.intake import Intake
from algorithms.trees.tree import LEAF, Tree
from lab.models import nodes, recovery
from lab.models.objectives import Objective
from lab.models.saved import (
    GAP,
    Built,
    Column,
    Saved,
    check_size,
    inexact,
    single,
    sound,
    unknown_objective,
)
from lab.text import _

OBJECTIVES = {
    "reg:squarederror": ("squared_error", "identity"),
    "reg:linear": ("squared_error", "identity"),
    "reg:absoluteerror": ("absolute_error", "identity"),
    "reg:quantileerror": ("quantile", "identity"),
    "reg:pseudohubererror": ("", "identity"),
    "reg:squaredlogerror": ("", "identity"),
    "count:poisson": ("poisson", "log"),
    "reg:gamma": ("", "log"),
    "reg:tweedie": ("", "log"),
    "reg:logistic": ("log_loss", "logit"),
    "binary:logistic": ("log_loss", "logit"),
    "binary:logitraw": ("log_loss", "logit"),
    "multi:softprob": ("log_loss", "softmax"),
    "multi:softmax": ("log_loss", "softmax"),
}


def read(document: dict[str, Any]) -> Saved:
    learner = document["learner"]
    shape, objective = learner["learner_model_param"], _objective(learner["objective"])
    model = _model(learner["gradient_booster"], shape)
    width, outputs = int(shape["num_feature"]), max(int(shape["num_class"]), 1)
    check_size(len(model["trees"]), columns=width, classes=outputs)
    columns = _columns(learner, model, width)
    found = _nodes(model["trees"], columns)
    trees = nodes.trees(found, width)[0]
    parallel = int(model["gbtree_model_param"].get("num_parallel_tree", 1))
    categories = [place for place, each in enumerate(columns) if each.is_category]

    def build(X: Floats) -> Floats:
        X = single(X)
        X[:, categories] = np.nan_to_num(np.floor(X[:, categories]), nan=GAP)
        return X

    best = learner.get("attributes", {}).get("best_iteration")
    first, intake = _first(shape, objective, outputs), Intake(build, np.arange(width), width, ())
    weight = learner["objective"].get("reg_loss_param", {}).get("scale_pos_weight", 1)
    return Saved(
        "xgboost",
        columns,
        bool(learner.get("feature_names")),
        Ensemble(first, intake, None, _rounds(trees, list(model["tree_info"]), outputs, parallel)),
        tuple(Built((place,)) for place in range(width)),
        objective,
        best=None if best is None else (int(best) + 1) * parallel,
        parallel=parallel,
        knobs=recovery.settings(trees) | {"scale_pos_weight": float(weight)},
    )


def _model(booster: dict[str, Any], shape: dict[str, str]) -> dict[str, Any]:
    if booster["name"] == "dart" or "weight_drop" in booster:
        raise inexact(_("DART's weights"))
    if booster["name"] == "gblinear":
        raise inexact(_("a linear booster in place of trees"))
    if int(shape.get("num_target", 1)) > 1:
        raise inexact(_("several targets"))
    if any(int(each["tree_param"]["size_leaf_vector"]) > 1 for each in booster["model"]["trees"]):
        raise inexact(_("leaves that hold a vector"))
    return booster["model"]


def _objective(saved: dict[str, Any]) -> Objective:
    if (name := saved["name"]) not in OBJECTIVES:
        raise unknown_objective(name)
    alpha = _numbers(saved.get("quantile_loss_param", {}).get("quantile_alpha", "0.5"))[0]
    return Objective(name, *OBJECTIVES[name], alpha=alpha)


def _numbers(text: str) -> Floats:
    return single(np.array(text.strip("[]()").rstrip(",").split(","), dtype=np.float64))


def _first(shape: dict[str, str], objective: Objective, outputs: int) -> Floats:
    """The file holds the first answer, and not its raw score."""
    first = np.broadcast_to(_numbers(shape["base_score"]), outputs)
    if objective.link == "log":
        first = np.log(first)
    elif objective.link == "logit" and objective.name != "binary:logitraw":
        first = np.log(first / (1 - first))
    return np.array(first if outputs > 1 else first[0])


def _columns(learner: dict[str, Any], model: dict[str, Any], width: int) -> tuple[Column, ...]:
    names = learner.get("feature_names") or [f"f{place}" for place in range(width)]
    kinds = learner.get("feature_types") or [""] * width
    levels = model.get("cats", {}).get("enc") or [{"values": []}] * width
    sound(len(names) == width > 0)
    return tuple(
        Column(str(name), kind == "c", _levels(own))
        for name, kind, own in zip(names, kinds, levels, strict=True)
    )


def _levels(saved: dict[str, Any]) -> tuple[str, ...]:
    if "offsets" not in saved:
        return tuple(map(str, saved["values"]))
    letters, offsets = bytes(each % 256 for each in saved["values"]), list(saved["offsets"])
    sound(offsets == sorted(offsets))
    words = [letters[start:end] for start, end in pairwise(offsets)]
    # The library counts letters where it should count bytes, and so garbles all but ASCII.
    return tuple(each.decode() for each in words) if letters.isascii() else ()


def _nodes(trees: Sequence[dict[str, Any]], columns: Sequence[Column]) -> nodes.Nodes:
    sizes = [len(each["left_children"]) for each in trees]
    check_size(nodes=sum(sizes))

    def joined(name: str, kind: type = np.float64) -> Any:
        sound([len(each[name]) for each in trees] == sizes)
        values: Any = np.fromiter(
            chain.from_iterable(each[name] for each in trees), kind, sum(sizes)
        )
        return single(values) if kind is np.float64 else values

    left, right = joined("left_children", np.intp), joined("right_children", np.intp)
    number, missing_left = joined("split_conditions"), joined("default_left", bool)
    feature, members = joined("split_indices", np.intp), _members(trees, sizes)
    threshold = np.nextafter(number, -np.inf)  # the library asks "less than", and we "at most"
    for node in members:  # the library sends its members right, and we send ours left
        sound(left[node] == LEAF or columns[feature[node]].is_category)
        left[node], right[node], threshold[node] = right[node], left[node], np.nan
        missing_left[node] = not missing_left[node]
        members[node] = np.append(members[node], [GAP] * int(missing_left[node]))
    return nodes.Nodes(
        np.array(sizes),
        left,
        right,
        feature,
        threshold,
        missing_left,
        joined("loss_changes"),
        np.where(left == LEAF, number, joined("base_weights")),
        joined("sum_hessian"),
        members,
    )


def _members(trees: Sequence[dict[str, Any]], sizes: Sequence[int]) -> dict[int, Floats]:
    found, root = {}, 0
    for tree, size in zip(trees, sizes, strict=True):
        parts = (tree.get(f"categories_{name}", ()) for name in ("nodes", "segments", "sizes"))
        for node, start, count in zip(*parts, strict=True):
            codes = np.array(list(tree["categories"][start : start + count]), dtype=np.float64)
            sound(node in range(size) and len(codes) == count and (codes >= 0).all())
            found[root + int(node)] = codes
        root += size
    return found


def _rounds(
    trees: Sequence[Tree], classes: Ints | list[int], outputs: int, parallel: int
) -> tuple[tuple[Tree, ...], ...]:
    """Trees that were grown side by side are stored class by class."""
    order = np.arange(len(trees)).reshape(-1, outputs, parallel).transpose(0, 2, 1).ravel()
    sound((np.array(classes)[order] == np.arange(len(trees)) % outputs).all())
    return nodes.by_round([trees[place] for place in order.tolist()], outputs)
