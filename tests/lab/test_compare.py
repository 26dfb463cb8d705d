import io
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics as oracle

from algorithms import metrics
from benchmarks import scores as published
from lab.compare import contenders, exports, folds, jobs, learners, scores, training, verify, worker
from lab.compare.contenders import BASELINE, KNOBS, Contender, contender
from lab.data import dataset, features, roles, samples
from lab.data.reading import from_frame, read_table

SHARED = Path(__file__).parents[3] / "shared" / "tables"
EVERYONE = list(map(Contender, KNOBS))
TIPS = replace(samples.dataset("tips"), private=True)


def made(**columns):
    table = from_frame(pd.DataFrame(columns), "t")
    return features.from_table(table, roles.suggest(table))


def shared(name):
    table = read_table((SHARED / name).read_bytes(), name)
    return features.from_table(table, roles.suggest(table))


def run(data, line_up, marker=None, rounds=40):
    split = folds.make(data, marker)
    asked = jobs.Desk().ask([*line_up, BASELINE], data, split, marker, rounds)
    jobs.progress(asked, patience=600)
    return split, asked, scores.entries(data, split, asked)


def test_metrics_match_scikit_learn():
    random = np.random.default_rng(0)
    y, chances, numbers = (
        random.integers(3, size=90) * 1.0,
        random.dirichlet([1] * 3, 90),
        random.normal(size=90),
    )
    assert metrics.rmse(y, numbers) == pytest.approx(oracle.root_mean_squared_error(y, numbers))
    assert metrics.mae(y, numbers) == pytest.approx(oracle.mean_absolute_error(y, numbers))
    assert metrics.r_squared(y, numbers) == pytest.approx(oracle.r2_score(y, numbers))
    assert metrics.log_loss(y, chances) == pytest.approx(oracle.log_loss(y, chances))
    assert metrics.balanced_accuracy(y, chances) == pytest.approx(
        oracle.balanced_accuracy_score(y, chances.argmax(axis=1))
    )
    assert metrics.mean_auc(y, chances) == pytest.approx(
        oracle.roc_auc_score(y, chances, multi_class="ovr")
    )


@pytest.mark.parametrize("k", [2, 3, 5, 10])
def test_the_corrected_t_test_matches_scipy(k):
    differences = np.random.default_rng(k).normal(1, 1, k)
    t = differences.mean() / np.sqrt(differences.var(ddof=1) * (1 / k + 0.25))
    assert metrics.corrected_t_test(differences, 0.25) == pytest.approx(
        2 * stats.t.sf(abs(t), k - 1)
    )


def test_a_line_up_survives_its_address_and_bad_values_are_held_in_range():
    line_up = (
        contender("gbm", {"max_depth": 5, "loss": "huber"}),
        contender("catboost", {"boosting_type": "Ordered"}),
    )
    assert contenders.read(contenders.write(line_up)) == line_up
    first, _ = contenders.read("gbm~max_depth:1e9~subsample:nan~learning_rate:x~eval:1,nothing")
    assert first.settings == {"learning_rate": 0.1, "max_depth": 8, "subsample": 0.05}
    assert len(contenders.read(",".join(["gbm"] * 99))) == 6


def test_folds_are_stratified_and_keep_copies_together():
    x = np.random.default_rng(0).normal(size=200)
    data = made(x=np.tile(x, 2), y=np.tile(np.where(x > 1, "a", "b"), 2))
    split = folds.make(data)
    assert sorted(scores.scored_rows(split)) == list(range(400))
    for fold in split.folds:
        fitted = np.setdiff1d(fold.train, fold.stop)
        assert not set(data.X[fold.test, 0]) & set(data.X[fold.train, 0])
        assert not set(data.X[fold.stop, 0]) & set(data.X[fitted, 0])
        assert set(fold.stop) < set(fold.train)
        assert data.y[fold.test].mean() == pytest.approx(data.y.mean(), abs=0.03)


def test_dates_and_repeated_ids_are_suspects_and_their_folds_respect_them():
    n = np.random.default_rng(0).permutation(120)
    data = made(
        day=pd.Timestamp("2025-01-01") + pd.to_timedelta(n // 2, "D"),
        patient_id=n % 17,
        x=n % 5,
        y=n % 7,
    )
    assert [(each.name, each.is_time, each.suspect) for each in data.markers] == [
        ("day", True, True),
        ("patient_id", False, True),
    ]
    day, patient = (each.values for each in data.markers)
    for fold in folds.make(data, 0).folds:
        assert day[np.setdiff1d(fold.train, fold.stop)].max() < day[fold.stop].min()
        assert day[fold.train].max() < day[fold.test].min()
    assert all(
        not set(patient[fold.train]) & set(patient[fold.test]) for fold in folds.make(data, 1).folds
    )


@pytest.mark.parametrize("sample", ["tips", "penguins"])
def test_on_a_shuffled_target_nobody_beats_the_baseline(sample):
    data = samples.dataset(sample)
    ids = np.random.default_rng(1).integers(100, size=len(data.y))  # bait for target statistics
    features = (*data.features, dataset.Feature("code", tuple(map(str, range(100)))))
    data = replace(
        data,
        X=np.column_stack([data.X, ids]),
        features=features,
        y=np.random.default_rng(0).permutation(data.y),
    )
    split, _, (*field, baseline) = run(data, EVERYONE)
    assert len(field) == len(EVERYONE)
    assert not scores.verdict(field, baseline, split).beats_baseline
    assert min(entry.scores[0].mean() for entry in field) > 0.99 * baseline.scores[0].mean()


@pytest.mark.parametrize("each", EVERYONE, ids=lambda each: each.kind)
def test_the_scored_rows_have_no_say_in_a_fit(each):
    fold = folds.make(TIPS).folds[0]
    scored = np.isin(np.arange(len(TIPS.y)), fold.test)
    altered = replace(
        TIPS, y=np.where(scored, 99.0, TIPS.y), X=np.where(scored[:, None], 0.0, TIPS.X)
    )
    a, b = (training.train(each, data, fold, 30).fitted.answers(TIPS.X) for data in (TIPS, altered))
    assert a.tolist() == b.tolist()


def test_verdicts():
    split, _, (line, trees, baseline) = run(
        samples.dataset("wave"), [Contender("least-squares"), Contender("gbm")], rounds=100
    )
    assert scores.verdict([line, trees], baseline, split)[::2] == (trees, [])
    split, _, (*twins, baseline) = run(TIPS, [Contender("least-squares"), Contender("batch")])
    assert scores.verdict(twins, baseline, split).level


def test_a_cap_is_flagged_and_a_failure_takes_nobody_else_down():
    line_up = [
        contender("gbm", {"learning_rate": 0.001}),
        contender("batch", {"learning_rate": 99}),
        contender("gbm", {"learning_rate": 1}),
    ]
    _, asked, (slow, fast, _) = run(TIPS, line_up)
    assert all(result.capped for result in slow.results)
    assert not any(result.capped for result in fast.results)
    assert "diverged" in asked[1].problem


def test_calibration_improves_adaboosts_chances():
    data = samples.dataset("moons", 1_000)
    fold = folds.make(data).folds[0]
    fitted, test = (
        training.train(Contender("adaboost"), data, fold, 50).fitted,
        data.take(fold.test),
    )
    assert (
        learners.loss(test, fitted.answers(test.X))
        < learners.loss(test, fitted.model.predict_proba(test.X)) / 2
    )


def test_jobs_are_kept_can_be_cancelled_and_are_shared_only_on_samples():
    gate = threading.Event()
    desk, split, line_up = jobs.Desk(gate.wait), folds.make(TIPS), [Contender("gbm")]
    (job,) = desk.ask(line_up, TIPS, split, None, 20)
    desk.cancel()
    gate.set()
    jobs.progress([job], 60)
    assert job.problem == "cancelled"
    assert desk.ask(line_up, TIPS, split, None, 20) == [job]
    desk.resume()
    (again,) = desk.ask(line_up, TIPS, split, None, 20)
    jobs.progress([again], 60)
    assert again.results
    assert desk.ask([Contender("batch"), *line_up], TIPS, split, None, 20)[1] is again
    assert again not in jobs.Desk.shared.values()


def test_an_exact_fit_does_not_wait_behind_a_booster(monkeypatch):
    gate, train = threading.Event(), training.train
    monkeypatch.setattr(
        training,
        "train",
        lambda who, *rest: (who.kind != "gbm" or gate.wait()) and train(who, *rest),
    )
    line_up = [Contender("gbm"), Contender("least-squares")]
    booster, linear = jobs.Desk().ask(line_up, TIPS, folds.make(TIPS), None, 2)
    ended = jobs.progress([linear], 60), jobs.progress([booster])
    gate.set()
    assert ended == (1, 0)
    assert jobs.progress([booster], 60) == 1


def test_another_cap_on_rounds_trains_only_the_boosters_again():
    desk, split = jobs.Desk(), folds.make(TIPS)
    line_up = [Contender("least-squares"), Contender("gbm")]
    linear, booster = desk.ask(line_up, TIPS, split, None, 2)
    jobs.progress([linear, booster], 60)
    again = desk.ask(line_up, TIPS, split, None, 3)
    jobs.progress(again, 60)
    assert again[0] is linear
    assert [job.results[0].rounds for job in (booster, again[1])] == [2, 3]


@pytest.mark.parametrize("sample", ["wave", "moons"])
@pytest.mark.parametrize("kind", ["least-squares", "xgboost", "lightgbm", "catboost"])
def test_verify_finds_a_match(sample, kind):
    found = verify.check(Contender(kind), samples.dataset(sample), share_bins=True)
    assert found.matches or found.parting.cause is verify.Cause.TIE


@pytest.mark.parametrize(
    ("each", "cause"),
    [
        (contender("gbm", {"subsample": 0.5}), "draws"),
        (contender("lightgbm", {"data_sample_strategy": "goss"}), "draws"),
        (Contender("xgboost"), "bins"),
        (Contender("catboost"), "bins"),
    ],
)
def test_verify_names_the_cause(each, cause):
    found = verify.check(each, samples.dataset("flats", 1_500), share_bins=False)
    assert (found.matches, found.parting.cause) == (False, cause)


def test_verify_claims_no_match_for_a_learner_that_is_wrong(monkeypatch):
    monkeypatch.setattr("algorithms.trees.gain.Rule.leaf", lambda _rule, G, H: -G / (H + 5))
    assert not verify.check(Contender("xgboost"), samples.dataset("wave"), share_bins=True).matches


def awkward():
    random = np.random.default_rng(0)
    x, kind = random.normal(size=150), random.choice(["=1+1", "-a", '"; import os #', None], 150)
    labels = np.where(x + (kind == "-a") + random.normal(0, 0.5, 150) > 0, "@yes", "+no")
    labels[0] = "rare"
    return made(**{"=cmd()": np.where(x > 1.5, np.nan, x), "![x](y) {z}\n": kind, "y": labels})


@pytest.mark.parametrize(
    "data",
    [TIPS, awkward(), *([shared("small/awkward-names.csv")] if SHARED.exists() else [])],
    ids=lambda data: data.name,
)
def test_the_exported_script_repeats_the_comparison(data):
    split, line_up = folds.make(data), [*published.LINE_UP, Contender("adaboost")]
    theirs = published.theirs(data, split, line_up, 40)
    ours = [published.ours(data, split, each, 40) for each in line_up]
    assert len(theirs) == len(line_up)
    assert theirs[0] == pytest.approx(ours[0], rel=0.03)
    assert theirs[1:-1] == pytest.approx(ours[1:-1], rel=0.15)
    assert "cmd" not in exports.script(data, split, line_up, 40)


def test_downloads_keep_row_numbers_and_formulas_stay_text():
    data = replace(awkward(), rows=np.arange(150) + 1_000)
    split, _, entries = run(data, [Contender("gbm")], rounds=5)
    files = (
        exports.out_of_fold(data, split, entries),
        exports.cleaned_table(data, split),
        exports.score_table(data, entries),
    )
    frames = [pd.read_csv(io.BytesIO(file)) for file in files]
    assert frames[0]["Row"].tolist() == data.rows.tolist()
    assert frames[0]["y"].str.lstrip("'").tolist() == [data.classes[int(code)] for code in data.y]
    for frame in frames:
        words = [*frame.columns, *frame.select_dtypes(exclude="number").to_numpy().ravel()]
        assert not [word for word in words if isinstance(word, str) and word[0] in "=+-@"]


def test_a_second_table_is_matched_by_name_and_by_category():
    data = made(size=[1, 2, 5], town=["a", "12", "c"], y=[1, 2, 4])
    new = read_table(b"extra,town,size\n0,C,7\n0,zz,\n0,12,1\n", "new.csv")
    np.testing.assert_equal(features.like(data, new), [[7, 2], [np.nan, -1], [1, 0]])
    with pytest.raises(dataset.UnsuitableError, match="lacks these columns: size"):
        features.like(data, read_table(b"town,b\na,1\n", "new.csv"))


def test_giveaways_start_switched_off_and_a_strong_column_stays_on():
    random = np.random.default_rng(0)
    a, b, other = random.integers(500, size=(3, 100))
    columns = {
        "userId": random.permutation(100) + 7,
        "a": a,
        "again": a,
        "b": b,
        "other": other,
        "rescaled": 1.8 * (a + b) + 32,
        "near": a + b + random.normal(0, 9, 100),
        "y": a + b,
    }
    assert roles.suggest(from_frame(pd.DataFrame(columns), "t")).left_out >= {
        "userId",
        "a",
        "b",
        "rescaled",
    }
    assert not roles.suggest(from_frame(pd.DataFrame(columns), "t")).left_out & {"other", "near"}
    relabelled = from_frame(
        pd.DataFrame({"x": a, "code": b % 3, "y": np.array(list("pqr"))[b % 3]}), "t"
    )
    assert roles.suggest(relabelled).left_out == {"code"}


if SHARED.exists():

    def test_repeated_wines_no_longer_flatter_xgboost():
        _, _, (trees, _) = run(
            shared("winequality-red.csv"), [contender("xgboost", {"learning_rate": 0.3})]
        )
        assert trees.scores[2].mean() < 0.36

    def test_bike_rentals_are_harder_forward_in_time():
        data = shared("bike_day.csv")
        assert not {"instant", "casual", "registered"} & {feature.name for feature in data.features}
        shuffled, forward = (
            run(data, [Contender("gbm")], marker, 100)[2][0].scores[0].mean()
            for marker in (None, 0)
        )
        assert forward > 1.4 * shuffled


def test_the_scripts_least_squares_copes_with_categories_that_a_fold_never_saw():
    data, line = samples.dataset("gapminder"), Contender("least-squares")
    split = folds.make(data, [each.name for each in data.markers].index("country"))
    (theirs,) = published.theirs(data, split, [line], 5)
    assert theirs == pytest.approx(published.ours(data, split, line, 5), rel=0.03)


def test_the_script_ignores_a_column_that_is_constant_in_the_past():
    n = np.arange(90)
    data = made(
        day=pd.date_range("2025-01-01", periods=90),
        level=np.where(n < 70, 0.1, 0.7),
        y=n % 7 + n / 10,
    )
    split, line = folds.make(data, 0), Contender("least-squares")
    assert published.theirs(data, split, [line], 5) == pytest.approx(
        [published.ours(data, split, line, 5)], abs=1e-4
    )


@pytest.mark.parametrize("kind", contenders.BOOSTERS)
def test_a_fold_trained_in_another_process_is_the_same(kind):
    data = samples.dataset("penguins")
    job = Contender(kind), data, folds.make(data).folds[0], 6
    here, there = training.train(*job), worker.train(*job)
    np.testing.assert_array_equal(here.answers, there.answers)
    np.testing.assert_array_equal(here.fitted.answers(data.X), there.fitted.answers(data.X))


def test_a_worker_starts_without_pandas():
    script = "import sys, lab.compare.worker; print('pandas' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=worker.ROOT) == b"False\n"


def test_a_large_tables_boosters_run_apart_and_can_be_stopped(monkeypatch):
    monkeypatch.setattr(jobs, "LARGE", 0)
    monkeypatch.setattr(training, "train", None)
    data = replace(TIPS, name="apart", private=True)
    (job,) = jobs.Desk().ask([Contender("gbm")], data, split := folds.make(data), None, 3)
    jobs.progress([job], 120)
    assert len(job.results) == 5
    with pytest.raises(training.CancelledError):
        worker.train(job.contender, data, split.folds[0], 3, iter([False, True]).__next__)
