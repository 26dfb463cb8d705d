from dataclasses import replace

import numpy as np
import pytest
from catboost import CatBoost

from algorithms import losses
from algorithms.boosting import catboost
from lab.data import dataset, features, roles, samples
from lab.data.reading import read_table
from lab.libraries import real_catboost
from tests.shared import TABLES

SEEDS = range(5)
SHORT = replace(catboost.TEXTBOOK, rounds=10, learning_rate=0.2, depth=3, has_time=True)
BANK = TABLES / "bank.csv"


def gap(data, settings, weights=None, **more):
    ours, theirs = (
        catboost.fit(data.X, data.y, settings, weights),
        real_catboost.train_catboost(data.X, data.y, settings, weights=weights, **more),
    )
    return np.abs(ours.scores(data.new) - theirs.scores(data.new)).max()


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize(("missing", "score"), [(0, "Cosine"), (0.15, "Cosine"), (0, "L2")])
def test_plain_boosting(made_up, seed, classes, missing, score):
    data = made_up(seed, classes, missing, levels=30)
    assert (
        gap(
            data,
            replace(
                catboost.TEXTBOOK,
                rounds=25,
                learning_rate=0.2,
                depth=3,
                loss=data.loss,
                score_function=score,
            ),
        )
        < 1e-6
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_many_values_given_our_borders(made_up, seed, tmp_path):
    data, settings = (
        made_up(seed),
        replace(catboost.TEXTBOOK, rounds=25, learning_rate=0.2, depth=3, border_count=32),
    )
    edges = catboost.start(data.X, data.y, settings).bins.edges
    (file := tmp_path / "borders").write_text(
        "".join(f"{f}\t{edge:.17g}\n" for f, own in enumerate(edges) for edge in own[:-1])
    )
    assert gap(data, settings, input_borders=str(file)) < 1e-6


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("classes", "rows"), [(0, 400), (2, 1_000)])
def test_ordered_boosting_in_the_rows_own_order(made_up, seed, classes, rows):
    data = made_up(seed, classes, levels=30, rows=rows)
    settings = replace(
        catboost.TEXTBOOK,
        rounds=25,
        learning_rate=0.2,
        depth=3,
        loss=data.loss,
        boosting_type="Ordered",
        has_time=True,
    )
    assert gap(data, settings) < 1e-6


def test_on_three_classes_the_librarys_ordered_scores_see_their_own_labels(made_up, monkeypatch):
    """That is the whole difference: once each served row joins its leaf's sums, the two agree."""
    honest = catboost.update_prefixes

    def peeking(state, leaf_of_row, leaves):
        prefixes, values = honest(state, leaf_of_row, leaves)
        for old, new in zip(state.prefixes, prefixes, strict=True):
            R, H = np.zeros((leaves, 3)), np.tile(3 * np.eye(3), (leaves, 1, 1))
            for row, p in enumerate(losses.softmax(old.scores)):
                R[leaf := leaf_of_row[row]] += state.y[row] - p
                H[leaf] += np.diag(p) - np.outer(p, p)
                if row >= old.length:
                    step = state.rate * np.linalg.solve(H[leaf], R[leaf])
                    new.scores[row] = old.scores[row] + step
        return prefixes, values

    data = made_up(0, 3, levels=30)
    settings = replace(SHORT, loss=data.loss, boosting_type="Ordered")
    assert gap(data, settings) > 0.01
    monkeypatch.setattr(catboost, "update_prefixes", peeking)
    assert gap(data, settings) < 1e-6


@pytest.mark.parametrize("classes", [0, 2])
@pytest.mark.parametrize("first", [0, 1])
def test_in_ordered_boosting_no_weight_is_like_a_tiny_one(made_up, classes, first):
    data, weights = made_up(0, classes, levels=10), np.random.default_rng(0).integers(0, 4, 500)
    settings, weights[0] = replace(SHORT, loss=data.loss, boosting_type="Ordered"), first
    ours = catboost.fit(data.X, data.y, settings, weights).scores(data.new)
    theirs = real_catboost.train_catboost(data.X, data.y, settings, weights=weights + 1e-7)
    assert ours == pytest.approx(theirs.scores(data.new), abs=1e-6)
    assert (gap(data, settings, weights) < 1e-6) == bool(first or classes)


CHANGES = [
    {},
    {"leaf_estimation_iterations": 5},
    {"categorical": (0, 1)},
    {"categorical": (0,), "one_hot_max_size": 60},
]


@pytest.mark.parametrize("changes", CHANGES, ids=str)
@pytest.mark.parametrize(
    ("classes", "kind"), [(0, "Plain"), (2, "Plain"), (3, "Plain"), (0, "Ordered"), (2, "Ordered")]
)
def test_weighted_rows_with_leaf_steps_and_the_usual_statistics(made_up, classes, kind, changes):
    data, weights = made_up(0, classes, levels=10), np.random.default_rng(0).integers(1, 9, 500) / 4
    assert gap(data, replace(SHORT, loss=data.loss, boosting_type=kind, **changes), weights) < 1e-6


@pytest.mark.parametrize(
    ("classes", "changes"),
    [
        (2, {"scale_pos_weight": 3}),
        (2, {"auto_class_weights": "Balanced"}),
        (3, {"auto_class_weights": "SqrtBalanced"}),
    ],
)
def test_class_weights(made_up, classes, changes):
    """The rows' weights are whole, since the library rounds each class's total down."""
    data, weights = made_up(1, classes, levels=30), np.random.default_rng(0).integers(0, 4, 500)
    assert gap(data, replace(SHORT, loss=data.loss, **changes), weights) < 1e-6


@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize(
    ("rows", "changes"), [(500, {"rounds": 200}), (60, {"rounds": 40}), (60, {"l2_leaf_reg": 5})]
)
def test_what_is_left_at_none_is_chosen_as_the_library_does(made_up, classes, rows, changes):
    data = made_up(0, classes, rows=rows)
    settings = replace(catboost.Settings(10, loss=data.loss, depth=1, border_count=4), **changes)
    model = CatBoost(real_catboost.catboost_options(settings, classes)).fit(data.X, data.y)
    ours, theirs = catboost.start(data.X, data.y, settings).settings, model.get_all_params()
    for name in ("learning_rate", "bootstrap_type", "subsample", "leaf_estimation_iterations"):
        assert getattr(ours, name) == pytest.approx(theirs.get(name)), name


@pytest.mark.parametrize(
    "draws",
    [
        {"random_strength": 20},
        {"bootstrap_type": "MVS", "subsample": 0.1},
        {"bootstrap_type": "Bernoulli", "subsample": 0.05},
        {"bootstrap_type": "Bayesian", "bagging_temperature": 4},
        {"rsm": 0.2},
    ],
    ids=str,
)
def test_a_draw_costs_as_much_fit_as_in_the_library(made_up, draws):
    data, plain = made_up(0, levels=30), replace(SHORT, rounds=20)

    def error(fit, settings):
        return np.std(fit(data.X, data.y, settings).scores(data.X) - data.y)

    ours, theirs = (
        np.mean([error(fit, replace(plain, seed=seed, **draws)) for seed in range(12)])
        for fit in (catboost.fit, real_catboost.train_catboost)
    )
    least = error(catboost.fit, plain)
    assert ours - least == pytest.approx(theirs - least, rel=0.25)


@pytest.fixture(scope="module", params=["gapminder", "bank"])
def data(request):
    if request.param == "gapminder":
        return samples.dataset("gapminder")
    if not BANK.exists():
        pytest.skip("needs ../shared/tables/bank.csv")
    table = read_table(BANK.read_bytes(), "bank.csv")
    return features.from_table(table, roles.suggest(table))


@pytest.mark.parametrize("boosting_type", ["Plain", "Ordered"])
def test_categories_reach_the_same_loss(data, boosting_type):
    """Both get one and the same permutation; by default the library averages over several."""
    totals = np.zeros(2)
    for seed in SEEDS:
        shuffled = data.take(np.random.default_rng(seed).permutation(len(data.y)))
        held = dataset.held_out(shuffled, seed=seed)
        train, test = shuffled.take(~held), shuffled.take(held)
        settings = replace(
            catboost.TEXTBOOK,
            rounds=60,
            learning_rate=0.15,
            depth=4,
            border_count=64,
            loss=data.loss,
            categorical=data.categorical,
            boosting_type=boosting_type,
            has_time=True,
        )
        loss, truth, _ = losses.named(data.loss, test.y, len(test.y))
        models = (
            catboost.fit(train.X, train.y, settings),
            real_catboost.train_catboost(train.X, train.y, settings),
        )
        totals += [loss.value(truth, model.scores(test.X)).mean() for model in models]
    assert totals[0] == pytest.approx(totals[1], rel=0.03)
