from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from algorithms import losses
from algorithms.boosting import catboost
from lab.data import dataset, features, roles, samples
from lab.data.reading import read_table
from lab.libraries import real_catboost

SEEDS = range(5)
BANK = Path(__file__).parents[3] / "shared" / "tables" / "bank.csv"


def gap(data, settings, **more):
    ours, theirs = (
        catboost.fit(data.X, data.y, settings),
        real_catboost.train_catboost(data.X, data.y, settings, **more),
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
