"""One decision tree and a random forest, beside scikit-learn's."""

from collections.abc import Callable, Mapping
from typing import Any

from algorithms import decision_tree, forest
from algorithms.arrays import Floats
from lab.data.dataset import Dataset
from lab.learners.gbm import encoded_subjects, limit_knobs, limits, limits_undone
from lab.learners.learner import Footprint, Knob, Learner, Pace, Pairing, Stepper, every_knob
from lab.libraries import real_sklearn
from lab.libraries.twin import Twin
from lab.text import _

TREES = forest.Settings().rounds  # more never overfit, so nothing else would end a run
FEATURES = {"auto": "auto", "sqrt": "sqrt", "log2": "log2", "half": 0.5, "all": None}
DEEPEST = 30


def _tree_settings(knobs: Mapping[str, Any], data: Dataset, _rounds: int) -> decision_tree.Settings:
    return decision_tree.Settings(loss=data.loss, categorical=data.categorical, **limits(knobs))


def _forest_settings(knobs: Mapping[str, Any], data: Dataset, rounds: int) -> forest.Settings:
    own: dict[str, Any] = limits(knobs) | {"max_features": FEATURES[knobs["max_features"]]}
    return forest.Settings(min(rounds, TREES), data.loss, categorical=data.categorical, **own)


def _forest_knobs(settings: forest.Settings) -> dict[str, Any]:
    words = {value: word for word, value in FEATURES.items()}
    return limits_undone(settings) | {"max_features": words.get(settings.max_features, "all")}


def _begin_tree(settings: decision_tree.Settings, data: Dataset) -> Stepper:
    return Stepper(decision_tree.start(data.X, data.y, settings), decision_tree.step)


def _begin_forest(settings: forest.Settings, data: Dataset) -> Stepper:
    return Stepper(forest.start(data.X, data.y, settings), forest.step)


def _footprint(data: Dataset, trees: int, scanned: int) -> Footprint:
    """A tree may have two nodes for each row, and takes about as long as ten shallow ones."""
    rows, width = len(data.y), data.encoded_width
    kept = 2 * rows * (6 + len(data.classes)) * trees
    work = 10 * rows * scanned * data.outputs
    return Footprint(work, 8 * rows * width + work + kept)


def _forest_footprint(settings: forest.Settings, data: Dataset) -> Footprint:
    return _footprint(data, settings.rounds, settings.limits.features(data.encoded_width))


def _pairing(
    ours: Stepper, data: Dataset, train: Callable[[Floats, Floats, Any], Twin], draws: bool
) -> Pairing:
    twin = train(ours.first.X, data.y, ours.first.settings)
    return Pairing(
        ours,
        twin.scores(ours.first.X),
        twin.rounds,
        encoded_subjects(data),
        lambda state: state.model.scores(data.X),
        lambda record: [record.tree],
        lambda _state: draws,
    )


def _tree_twin(settings: decision_tree.Settings, data: Dataset, _share_bins: bool) -> Pairing:
    draws = settings.max_features is not None
    return _pairing(_begin_tree(settings, data), data, real_sklearn.train_tree, draws)


def _forest_twin(settings: forest.Settings, data: Dataset, _share_bins: bool) -> Pairing:
    draws = settings.bootstrap or settings.limits.max_features is not None
    return _pairing(_begin_forest(settings, data), data, real_sklearn.train_forest, draws)


TREE = Learner(
    "tree",
    lambda _classes: _("Decision tree"),
    Pace.BY_ROUNDS,  # it has only one, but held-out rows also turn its shares into chances
    every_knob(decision_tree.Settings(), **limit_knobs(0, DEEPEST)),
    _tree_settings,
    _begin_tree,
    lambda _settings, data: _footprint(data, 1, data.encoded_width),
    _tree_twin,
    lambda settings, _data: ("decision_tree", real_sklearn.tree_options(settings)),
    knobs_of=limits_undone,
)

FOREST = Learner(
    "forest",
    lambda _classes: _("Random forest"),
    Pace.BY_ROUNDS,
    every_knob(
        forest.Settings(),
        **limit_knobs(0, DEEPEST) | {"max_features": Knob("auto", words=tuple(FEATURES))},
    ),
    _forest_settings,
    _begin_forest,
    _forest_footprint,
    _forest_twin,
    lambda settings, _data: ("forest", real_sklearn.forest_options(settings)),
    knobs_of=_forest_knobs,
)
