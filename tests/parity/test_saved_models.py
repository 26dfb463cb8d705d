"""Files written by the real libraries, against their own scores and SHAP values."""

import json
import pickle
import re

import numpy as np
import pandas as pd
import pytest

from lab.data.reading import read_table
from lab.models import hashing
from lab.models.reading import ModelError, is_model, read_model
from tests.parity.trained import (
    catboost,
    saved,
    spelt,
    table,
    train_catboost,
    train_lightgbm,
    train_xgboost,
    xgboost,
)
from tests.shared import TABLES, needs_shared

pytestmark = needs_shared


def awkward(frame, model):
    """Rows with gaps in every column, and numbers on, and a hair either side of, thresholds."""
    random, rows = np.random.default_rng(1), frame.sample(160, random_state=0).copy()
    trees = [tree for own in model.saved.whole.rounds for tree in own]
    feature = np.concatenate([getattr(t, "features", getattr(t, "feature", 0)) for t in trees])
    cut = np.concatenate([getattr(t, "thresholds", getattr(t, "threshold", 0)) for t in trees])
    for place, name in enumerate(frame):
        own = cut[(feature == place) & (np.abs(cut) < 1e30)]
        if len(own) and frame[name].dtype.kind in "if":
            on = random.choice(own, len(rows))
            near = [
                on,
                np.nextafter(on, np.inf),
                np.nextafter(on, -np.inf),
                0 * on,
                on * (1 + 1e-8),
            ]
            rows[name] = np.choose(random.integers(6, size=len(rows)), [*near, rows[name]])
    return rows.mask(random.random(rows.shape) < 0.1)


def agree(model, rows, scores, shares):
    size = np.abs(scores).max()
    assert model.scores(rows).shape == scores.shape
    assert np.abs(model.scores(rows) - scores).max() < 1e-5 * size
    assert model.contributions(rows).shape == shares.shape
    assert np.abs(model.contributions(rows) - shares).max() < 1e-5 * size


def check_xgboost(theirs, frame, form="json", **options):
    model = read_model(bytes(theirs.save_raw(form)), f"model.{form}")
    rows = awkward(frame, model)
    data = xgboost.DMatrix(rows, enable_categorical=True, nthread=1)
    scores = theirs.predict(data, output_margin=True, **options)
    agree(model, rows, scores, theirs.predict(data, pred_contribs=True, **options))
    return model


@pytest.mark.parametrize(
    ("task", "form", "options"),
    [
        ("number", "json", {}),
        ("number", "ubj", {"tree_method": "exact", "gamma": 4}),
        ("number", "json", {"objective": "count:poisson"}),
        ("number", "json", {"objective": "reg:gamma"}),
        ("number", "json", {"objective": "reg:absoluteerror"}),
        ("number", "json", {"objective": "reg:quantileerror", "quantile_alpha": 0.8}),
        ("two", "ubj", {"objective": "binary:logistic"}),
        ("two", "json", {"objective": "binary:logitraw", "grow_policy": "lossguide"}),
        ("many", "ubj", {"objective": "multi:softprob", "num_class": 3}),
        ("many", "json", {"objective": "multi:softmax", "num_class": 3, "num_parallel_tree": 2}),
    ],
)
def test_xgboost(task, form, options):
    frame, y = table(task)
    check_xgboost(train_xgboost(frame, y, **options), frame, form)


def test_xgboost_predicts_up_to_its_best_round():
    frame, y = table("number")
    theirs = xgboost.XGBRegressor(n_jobs=1, learning_rate=0.8, early_stopping_rounds=5)
    theirs.fit(frame[:600], y[:600], eval_set=[(frame[600:], y[600:])], verbose=False)
    model = check_xgboost(
        theirs.get_booster(), frame, iteration_range=(0, theirs.best_iteration + 1)
    )
    assert model.saved.best == len(model.saved.whole.rounds) - 5
    assert model.scores(frame) == pytest.approx(theirs.predict(frame), abs=1e-5)


def test_xgboost_sends_an_unseen_category_as_it_does_an_unknown_code():
    frame, y = table("two")
    theirs = train_xgboost(frame, y, objective="binary:logistic")
    codes = frame.apply(
        lambda own: own.cat.codes.where(own.notna()) if own.dtype == "category" else own
    )
    data = xgboost.DMatrix(codes.assign(month=40).to_numpy(), feature_names=list(frame))
    ours = read_model(bytes(theirs.save_raw()), "m").scores(frame.assign(month="never"))
    assert ours == pytest.approx(theirs.predict(data, output_margin=True), abs=1e-5)


def test_xgboost_with_categories_that_are_not_ascii():
    frame, y = table("many")
    frame = frame.assign(island=frame.island.cat.rename_categories(["Île", "꿈", "Tor"]))
    theirs = train_xgboost(frame[["island"]], y)
    data = xgboost.DMatrix(frame[["island"]], enable_categorical=True)
    ours = read_model(bytes(theirs.save_raw()), "m").scores(frame)
    assert ours == pytest.approx(theirs.predict(data), abs=1e-5)


@pytest.mark.parametrize(
    "options",
    [
        {"learning_rate": 0.3, "reg_lambda": 1, "reg_alpha": 0, "max_depth": 6},
        {"learning_rate": 0.05, "reg_lambda": 12.5, "reg_alpha": 0.7, "max_depth": 3},
        {"learning_rate": 1, "reg_lambda": 0, "reg_alpha": 0, "max_depth": 1},
    ],
)
@pytest.mark.parametrize(
    ("task", "loss"), [("number", "reg:squarederror"), ("two", "binary:logistic")]
)
def test_xgboosts_settings_are_recovered_from_its_trees(task, loss, options):
    theirs = train_xgboost(*table(task), 15, objective=loss, subsample=0.8, **options)
    knobs = read_model(bytes(theirs.save_raw()), "m").saved.knobs
    assert {name: knobs.get(name) for name in options} == options


def test_no_rate_is_claimed_for_leaves_that_were_refitted():
    theirs = train_xgboost(*table("number"), objective="reg:absoluteerror", base_score=5.5)
    assert "learning_rate" not in read_model(bytes(theirs.save_raw()), "m").saved.knobs


@pytest.mark.parametrize(
    ("task", "options"),
    [
        ("number", {}),
        ("number", {"objective": "poisson", "zero_as_missing": True}),
        ("number", {"objective": "quantile", "use_missing": False}),
        ("number", {"min_data_in_leaf": 1_000}),  # no split at all
        ("two", {"objective": "binary", "bagging_fraction": 0.7, "bagging_freq": 1}),
        ("many", {"objective": "multiclass", "num_class": 3}),
    ],
)
def test_lightgbm(task, options):
    frame, y = table(task)
    theirs = train_lightgbm(frame, y, **options)
    model = read_model(theirs.model_to_string().encode(), "model.txt")
    rows = awkward(frame, model)
    for name in rows.select_dtypes("category"):
        rows[name] = rows[name].cat.add_categories("never").mask(rows.index % 7 == 0, "never")
    scores, shares = theirs.predict(rows, raw_score=True), theirs.predict(rows, pred_contrib=True)
    agree(model, rows, scores, shares.reshape(*scores.shape, -1))
    answers = model.saved.objective.answers(model.scores(rows))
    assert (answers[:, 1] if task == "two" else answers) == pytest.approx(theirs.predict(rows))


@pytest.mark.parametrize(
    ("task", "form", "options"),
    [
        ("number", "json", {}),
        ("number", "json", {"loss_function": "Poisson", "nan_mode": "Max", "learning_rate": 0.03}),
        ("number", "json", {"loss_function": "MAE", "grow_policy": "Lossguide"}),
        ("two", "cbm", {"loss_function": "Logloss", "max_ctr_complexity": 4, "rounds": 40}),
        ("two", "json", {"loss_function": "RMSE", "one_hot_max_size": 5, "max_ctr_complexity": 3}),
        ("many", "json", {"loss_function": "MultiClass"}),
        ("number", "json", {"loss_function": "MultiClass", "grow_policy": "Depthwise"}),
    ],
)
def test_catboost(task, form, options, tmp_path):
    frame, y = table(task)
    theirs = train_catboost(frame, y, **options)
    model = read_model(saved(theirs, tmp_path, form), f"model.{form}")
    rows, words = spelt(awkward(frame, model))
    rows.loc[rows.index % 7 == 0, words[::2]] = "never"
    pool = catboost.Pool(rows, cat_features=words)
    shares = theirs.get_feature_importance(pool, type="ShapValues", thread_count=1)
    agree(model, rows, theirs.predict(pool, "RawFormulaVal"), shares)
    assert bool(model.saved.combinations) == (form == "cbm")


def test_catboost_with_uneven_trees_on_categories(tmp_path):
    """Here the library's own SHAP values do not add up to its scores, so they are no oracle."""
    frame, y = table("many")
    theirs = train_catboost(frame, y, grow_policy="Depthwise")
    model, scores = read_model(saved(theirs, tmp_path), "m"), theirs.predict(spelt(frame)[0])
    assert model.scores(frame) == pytest.approx(scores, abs=1e-9)
    assert model.contributions(frame).sum(axis=1) == pytest.approx(scores, abs=1e-9)


def test_categories_of_every_length_hash_as_in_catboost(tmp_path):
    names = [("aé꿈 bcdefghij"[n % 5 :] * 30)[:n] for n in range(150)]
    pool = catboost.Pool([[name] for name in names * 2], list(range(300)), cat_features=[0])
    theirs = catboost.CatBoost({"iterations": 1, "verbose": False, "allow_writing_files": False})
    theirs.fit(pool).save_model(tmp_path / "model", format="json", pool=pool)
    found = json.loads((tmp_path / "model").read_bytes())["features_info"]["cat_features_hash"]
    assert {each["value"]: each["hash"] for each in found} == {
        name: hashing.code_of(name) % 2**32 for name in names
    }


def test_dummies_are_made_from_the_table_as_we_read_it():
    content = (TABLES / "bank.csv").read_bytes()
    frame = pd.read_csv(TABLES / "bank.csv", sep=";")
    dummies = pd.get_dummies(frame.drop(columns="y").astype({"day": "category"}), drop_first=True)
    ours = read_table(content, "bank.csv").frame.iloc[:40, ::-1]  # which lacks some levels
    theirs = train_lightgbm(dummies, frame.y == "yes", 20)
    scores = read_model(theirs.model_to_string().encode(), "m").scores(ours)
    assert scores == pytest.approx(theirs.predict(dummies[:40]))


def test_what_cannot_be_computed_exactly_is_refused_by_name(tmp_path):
    frame, y = table("number")
    ranker = xgboost.XGBRanker(n_estimators=1, n_jobs=1).fit(frame, y, qid=np.zeros(len(y)))
    files = {
        "ranking objective “rank:ndcg”": ranker.get_booster().save_raw(),
        "DART": train_xgboost(frame, y, 2, booster="dart").save_raw(),
        "linear booster": train_xgboost(frame, y, 1, booster="gblinear", max_depth=None).save_raw(),
        "several targets": train_xgboost(frame, np.c_[y, y], 1).save_raw(),
        "dump": json.dumps(train_lightgbm(frame, y, 1).dump_model()).encode(),
        "DART's": train_lightgbm(frame, y, 2, boosting="dart").model_to_string().encode(),
        "linear leaves": train_lightgbm(frame, y, 2, linear_tree=True).model_to_string().encode(),
        "regression sqrt": train_lightgbm(frame, y, 1, reg_sqrt=True).model_to_string().encode(),
        "RMSEWithUncertainty": saved(
            train_catboost(frame, y, 1, loss_function="RMSEWithUncertainty"), tmp_path
        ),
        "never loaded.*save_model": pickle.dumps(ranker),
    }
    for words, content in files.items():
        assert is_model(bytes(content), "model")
        with pytest.raises(ModelError, match=words):
            read_model(bytes(content), "model")


@pytest.fixture(scope="module")
def small_files(tmp_path_factory):
    frame, y = table("many")
    ours = train_xgboost(frame, y, 1, objective="multi:softprob", num_class=3)
    folder, few = tmp_path_factory.mktemp("models"), frame[["island", "sex", "bill_depth_mm"]]
    files = [
        ours.save_raw("json"),
        ours.save_raw("ubj"),
        train_lightgbm(frame, y, 2, num_leaves=5).model_to_string().encode(),
    ]
    for options in ({"max_ctr_complexity": 2}, {"grow_policy": "Lossguide"}):
        whole = json.loads(saved(train_catboost(few, y, 3, depth=3, **options), folder))
        whole["model_info"] = {"params": whole["model_info"]["params"]}
        whole["model_info"]["params"]["data_processing_options"].pop("text_processing_options")
        files.append(json.dumps(whole).encode())
    return list(map(bytes, files))


WILD = (
    b"-1 0 1 2 7 99 -9 4294967296 1e999 NaN 1e300 0.5 null [] {} true 99999999999999999999".split()
)


def damage(content, random):
    start, kind = random.integers(len(content)), random.integers(6)
    if kind == 0:
        return content[:start] + content[start + random.choice([1, 9, 200, 10**6]) :]
    if kind == 1 or content.startswith(b"{L"):
        return content[:start] + random.bytes(1) + content[start + 1 :]
    numbers = list(re.finditer(rb"-?\d[\d.eE+-]*", content))
    start, end = numbers[random.integers(len(numbers))].span()
    return content[:start] + WILD[random.integers(len(WILD))] + content[end:]


def test_a_damaged_file_is_refused_or_is_a_model_that_works(small_files, tries=40):
    random, rows, refused = np.random.default_rng(0), table("many")[0][:4], 0
    for content in small_files * tries:
        try:
            model = read_model(damage(content, random), "model")
            scores, shares = model.scores(rows), model.contributions(rows)
        except ModelError:
            refused += 1
            continue
        assert np.isfinite(scores).all()
        assert shares.shape == (*scores.shape, len(model.columns) + 1)
    assert 0.2 < refused / tries / len(small_files) < 0.8
