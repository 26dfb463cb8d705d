"""CatBoost's JSON, once decoded."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from algorithms.arrays import Floats
from algorithms.boosting.ensemble import Ensemble
from algorithms.intake import Intake
from algorithms.trees.symmetric import SymmetricTree
from algorithms.trees.tree import LEAF, Tree
from lab.models import counters, nodes
from lab.models.counters import Counts, Part
from lab.models.objectives import Objective
from lab.models.saved import (
    MAX_VALUE,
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
    "RMSE": ("squared_error", "identity"),
    "MAE": ("absolute_error", "identity"),
    "Quantile": ("quantile", "identity"),
    **dict.fromkeys(("Huber", "Lq", "Expectile", "MAPE", "LogCosh"), ("", "identity")),
    "Poisson": ("poisson", "log"),
    "Tweedie": ("", "log"),
    "Logloss": ("log_loss", "logit"),
    "CrossEntropy": ("log_loss", "logit"),
    "MultiClass": ("log_loss", "softmax"),
}
Json = dict[str, Any]


class Question(NamedTuple):
    """Is this built column greater than the border?"""

    feature: int
    border: float


@dataclass(frozen=True, eq=False)
class Features:
    """The built columns: the model's own, then its indicators, then its statistics."""

    columns: tuple[Column, ...]
    built: tuple[Built, ...]
    questions: list[Question]  # by the file's "split_index"
    build: Callable[[Floats], Floats]


def read(document: Json) -> Saved:
    info, features = document["model_info"], _features(document)
    objective = _objective(info["params"]["loss_function"])
    scale, bias = document["scale_and_bias"]
    first: Floats = np.array(bias, dtype=np.float64).reshape(-1)
    first = first if len(first) > 1 else first.reshape(())
    symmetric = "oblivious_trees" in document
    saved = document["oblivious_trees" if symmetric else "trees"]
    check_size(len(saved), classes=first.size)
    trees = (_symmetric if symmetric else _uneven)(saved, features, float(scale), first.shape)
    width = len(features.columns)
    groups: list[tuple[int, ...]] = [(place,) for place in range(width)]
    groups += dict.fromkeys(each.columns for each in features.built if len(each.columns) > 1)
    place_of = {group: place for place, group in enumerate(groups)}
    sources = np.array([place_of[each.columns] for each in features.built])
    intake = Intake(lambda X: features.build(X[:, :width]), sources, len(groups), ())
    return Saved(
        "catboost",
        features.columns,
        any(each.name != str(place) for place, each in enumerate(features.columns)),
        Ensemble(first, intake, None, tuple((each,) for each in trees)),
        features.built,
        objective,
        tuple(map(str, info.get("class_params", {}).get("class_names", ()))),
        knobs=_knobs(info["params"]),
        combinations=tuple(groups[width:]),
    )


def _objective(saved: Json) -> Objective:
    if (name := saved["type"]) not in OBJECTIVES:
        raise unknown_objective(name)
    return Objective(name, *OBJECTIVES[name], float(saved["params"].get("alpha", 0.5)))


def _knobs(params: Json) -> dict[str, object]:
    trees, table = params["tree_learner_options"], params["data_processing_options"]
    knobs = {
        **params["boosting_options"],
        **trees,
        **trees["bootstrap"],
        "bootstrap_type": trees["bootstrap"]["type"],
        "border_count": table["float_features_binarization"]["border_count"],
        "auto_class_weights": table.get("auto_class_weights"),
        "one_hot_max_size": params.get("cat_feature_params", {}).get("one_hot_max_size"),
        "scale_pos_weight": params.get("flat_params", {}).get("scale_pos_weight"),
        "seed": params["random_seed"],
    }
    return {
        name: float(f"{value:.7g}") if isinstance(value, float) else value  # 0.1 was a float32
        for name, value in knobs.items()
        if isinstance(value, int | float | str)
    }


def _features(document: Json) -> Features:
    info = document["features_info"]
    if info.get("text_features") or info.get("embedding_features"):
        raise inexact(_("text or embedding columns"))
    numbers, categories = info.get("float_features", []), info.get("categorical_features", [])
    own = sorted([*numbers, *categories], key=lambda each: each["flat_feature_index"])
    check_size(columns=len(own))
    sound(own and [each["flat_feature_index"] for each in own] == list(range(len(own))))
    high = [n for n, each in enumerate(own) if each.get("nan_value_treatment") == "AsTrue"]
    built = [Built((place,), missing_high=place in high) for place in range(len(own))]
    questions = [
        Question(int(each["flat_feature_index"]), float(border))
        for each in numbers
        for border in each["borders"] or ()
    ]
    seen: dict[int, set[int]] = {int(each["flat_feature_index"]): set() for each in categories}
    for place, each in zip(seen, categories, strict=True):
        for code in map(int, each.get("values", ())):
            questions.append(Question(len(built), 0.5))
            built.append(Built((place,), "indicator", code))
    indicators, tables, statistics = built[len(own) :], dict[str, Counts](), []
    for each in info.get("ctrs", ()):
        if (name := each["identifier"]) not in tables:
            parts = [_part(element, numbers, categories) for element in each["elements"]]
            tables[name] = counters.counts(parts, document["ctr_data"][name])
            seen[parts[0].column].update(tables[name].codes())
        kind = "frequency" if counters.is_frequency(each) else "statistic"
        questions += [Question(len(built), float(border)) for border in each["borders"]]
        whole = [part.column for part in tables[name].parts if part == Part(part.column)]
        others = {part.column for part in tables[name].parts}.difference(whole)
        built.append(Built(tuple(whole), kind, within=tuple(sorted(others))))
        statistics.append((name, counters.statistic(tables[name], each)))
    sound(not np.isnan([each.border for each in questions]).any())

    def build(X: Floats) -> Floats:
        X = single(X)
        X[:, high] = np.where(np.isnan(X[:, high]), np.inf, X[:, high])
        return X

    def with_categories(X: Floats) -> Floats:
        plain = build(X)
        plain[:, list(seen)] = X[:, list(seen)]  # a hash has more digits than float32
        places = {name: table.places(plain) for name, table in tables.items()}
        more = [plain[:, each.columns[0]] == each.code for each in indicators]
        more += [values[places[name]] for name, values in statistics]
        return np.array([*plain.T, *more]).T

    columns = tuple(
        Column(
            str(each.get("feature_id") or place),
            place in seen,
            hashes=frozenset(seen[place]) if place in seen else None,
        )
        for place, each in enumerate(own)
    )
    return Features(columns, tuple(built), questions, with_categories if seen else build)


def _part(saved: Json, numbers: Sequence[Json], categories: Sequence[Json]) -> Part:
    if saved["combination_element"] == "float_feature":
        column = numbers[saved["float_feature_index"]]["flat_feature_index"]
        return Part(int(column), above=float(saved["border"]))
    column = categories[saved["cat_feature_index"]]["flat_feature_index"]
    return Part(int(column), code=int(saved["value"]) if "value" in saved else None)


def _question(split: Json, features: Features) -> Question:
    sound(split["split_index"] >= 0)
    found = features.questions[split["split_index"]]
    sound(split.get("border", found.border) == found.border)
    return found


def _symmetric(
    saved: Sequence[Json], features: Features, scale: float, shape: tuple[int, ...]
) -> Sequence[SymmetricTree | Tree]:
    """The library's first question is a leaf's lowest bit, and ours is its highest."""
    check_size(nodes=2 * sum(len(each["leaf_weights"]) for each in saved))
    trees = []
    for each in saved:
        asked = [_question(split, features) for split in each["splits"] or ()]
        cover = np.array(each["leaf_weights"], dtype=np.float64)
        sound(cover.shape == (2 ** len(asked),) and cover.min() >= 0 and cover.max() < MAX_VALUE)
        value = scale * np.array(each["leaf_values"], np.float64).reshape(len(cover), *shape)
        sound(np.abs(value).max() < MAX_VALUE)
        order = np.arange(len(cover)).reshape((2,) * len(asked)).T.ravel()
        feature, border = np.array(asked).reshape(-1, 2).T
        gains = np.zeros(len(asked))
        trees.append(
            SymmetricTree(feature.astype(np.intp), border, gains, value[order], cover[order])
        )
    return trees


def _uneven(
    saved: Sequence[Json], features: Features, scale: float, shape: tuple[int, ...]
) -> Sequence[SymmetricTree | Tree]:
    """Trees grown depthwise or by loss are nested, and only their leaves have weights."""
    sizes, lefts, asked, values, covers = [], list[int](), [], [], []
    for root in saved:
        flat, first = [root], len(lefts)
        for node in flat:
            asks = "split" in node
            lefts.append(len(flat) if asks else LEAF)
            asked.append(_question(node["split"], features) if asks else Question(LEAF, 0))
            values.append(np.zeros(shape) if asks else np.reshape(node["value"], shape))
            covers.append(0.0 if asks else float(node["weight"]))
            flat += [node["left"], node["right"]] if asks else []
        for place in reversed(range(first, len(lefts))):
            if (left := lefts[place]) != LEAF:
                covers[place] = covers[first + left] + covers[first + left + 1]
        sizes.append(len(flat))
        check_size(nodes=len(lefts))
    feature, border = np.array(asked).T
    found = nodes.Nodes(
        np.array(sizes),
        np.array(lefts),
        np.array(lefts) + 1,
        feature.astype(np.intp),
        border,
        np.ones(len(lefts), dtype=bool),
        np.zeros(len(lefts)),
        scale * np.array(values, dtype=np.float64),
        np.array(covers),
    )
    return nodes.trees(found, len(features.built))[0]
