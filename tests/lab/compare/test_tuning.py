"""Tuning and the mean of the best: what is picked for a fold, and who has a say in it."""

import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from lab.compare import contenders, exports, folds, jobs, scores, tuning, work
from lab.compare.contenders import MEAN, Contender, contender
from lab.compare.outcome import compare
from lab.compare.training import Goal, Progress
from lab.data import samples
from lab.learners import LEARNERS, search
from lab.learners.calls import call
from tests.lab.compare.helpers import BOOSTERS, TIPS, daily, run


def tried(kind, count):
    return [contender(kind, search.settings(kind, n)) for n in range(count + 1)]


@pytest.mark.parametrize("kind", BOOSTERS)
def test_every_trial_is_new_and_within_its_learners_knobs(kind):
    trials = tried(kind, 10)
    assert len(set(trials)) == 11
    for n, own in enumerate(trials):
        for name, value in search.settings(kind, n).items():
            assert own.knobs[name] == pytest.approx(
                value, abs=0.5 * isinstance(own.knobs[name], int)
            )


def test_each_fold_gets_the_trial_that_is_best_on_the_others():
    *trials, tuned, _baseline = run(TIPS, *tried("gbm", 4), Contender("gbm", trials=4), cap=30).jobs
    weights = np.append(tuned.split.weights, 0)
    curves = np.array([[own.curve(30)[:, 0, 0] for own in each.progress[:5]] for each in trials])
    for place, result in enumerate([*tuned.results, tuned.final]):
        others = np.where(np.arange(6) == place, 0, weights)[:5]
        best = trials[(others @ curves).min(axis=1).argmin()]
        assert result.contender == best.contender
        assert result.answers.tolist() == best.progress[place].result.answers.tolist()
    assert tuned.final.contender != Contender("gbm")


def test_a_level_curve_far_behind_is_dropped_and_a_slow_one_is_not():
    rounds = np.arange(81.0)
    assert tuning.hopeless(2 + 0.8**rounds, bar=1.5)
    assert not tuning.hopeless(2 + 0.8**rounds, bar=2.1)
    assert not tuning.hopeless(1 + 2 * 0.98**rounds, bar=1.1)


def test_a_folds_own_curve_cannot_drop_a_trial_from_its_race():
    def flat(loss):
        return Progress(np.full((41, 3, 1), loss), [0.0] * 41)

    progress, split = [flat(9.0), *[flat(1.0)] * 4], folds.make(TIPS)
    assert tuning.race(split, 1_000, progress, 0, bar=1.5) == Goal(60)
    assert tuning.race(split, 1_000, progress, 1, bar=1.5) is None


def test_a_search_that_is_continued_ends_as_one_made_in_one_go():
    desk, split = jobs.Desk(), folds.make(TIPS)
    for trials in (1, 3):
        jobs.progress(asked := desk.ask([Contender("gbm", trials=trials)], split, 20), 120)
    whole = run(TIPS, Contender("gbm", trials=3), cap=20).jobs[0]
    assert asked[0].advice == whole.advice
    assert len(asked[0].search.trials) == 4


def test_on_a_shuffled_target_tuning_and_the_mean_score_at_the_baseline():
    line_up, ratios = [*(Contender(kind, trials=4) for kind in ("gbm", "lightgbm")), MEAN], []
    for seed in range(3):
        found = run(
            replace(TIPS, y=np.random.default_rng(seed).permutation(TIPS.y)), *line_up, cap=20
        )
        *field, baseline = found.entries
        assert not scores.verdict(field, baseline, found.split).beats_baseline
        ratios.append([entry.loss / baseline.loss for entry in field])
    assert np.mean(ratios, axis=0) == pytest.approx([1] * 3, abs=0.01)


def test_by_time_later_rows_pick_neither_a_folds_trial_nor_its_mean():
    data = daily()
    line_up = Contender("gbm", trials=4), "least-squares", "xgboost", "tree", MEAN
    first = run(data, *line_up, by="day", cap=20)
    later = np.arange(150) >= first.split.folds[2].test[0]
    second = run(replace(data, y=np.where(later, -9 * data.y, data.y)), *line_up, by="day", cap=20)
    for a, b in zip(first.entries, second.entries, strict=True):
        assert a.answers[:75].tolist() == b.answers[:75].tolist()


def test_the_mean_is_of_the_three_best_and_lists_them():
    found = run(samples.dataset("moons"), "least-squares", "gbm", "xgboost", "lightgbm", MEAN)
    _line, *boosters, mean, _baseline = found.entries
    assert mean.answers == pytest.approx(np.mean([each.answers for each in boosters], axis=0))
    finals = [each.final.fitted.answers(found.data.X) for each in boosters]
    assert mean.final.fitted.answers(found.data.X) == pytest.approx(np.mean(finals, axis=0))
    plan = json.loads(zipfile.ZipFile(io.BytesIO(exports.bundle(found))).read("comparison.json"))
    assert sorted(plan["means"][mean.name]["members"][-1]) == ["GBM", "LightGBM", "XGBoost"]


@pytest.fixture(scope="module")
def race():
    return run(TIPS, "gbm", "xgboost", MEAN, cap=20)


@pytest.mark.parametrize(
    ("losses", "wanted"),
    [
        ([1.01, 0.99, 1.02, 1.0, 1.01], "Mean of the best"),
        ([1.01, 1.01, 1.01, 1.01, 1.01], "GBM"),  # clearly behind
        ([1.5, 0.7, 1.4, 0.8, 1.1], "GBM"),  # perhaps by luck, but far behind
    ],
)
def test_the_mean_is_recommended_in_a_close_race(race, losses, wanted):
    gbm, _other, mean, baseline = race.entries
    field = [
        replace(entry, scores=np.array([own]), overall=np.array([np.mean(own)]))
        for entry, own in ((gbm, [1.0] * 5), (mean, losses))
    ]
    assert scores.recommended([*field, baseline], race.split).name == wanted


def test_tuned_settings_take_the_place_of_the_usual_and_survive_a_link():
    tuned = contender("gbm", {"max_depth": 2, "trials": 10})
    line_up = contenders.promoted(contenders.read("mean,gbm~max_depth:5,gbm,sgd"), [tuned])
    assert contenders.write(line_up) == "gbm~max_depth:5,gbm~max_depth:2~trials:10,sgd,mean"
    assert list(contenders.read(contenders.write(line_up))) == line_up


@pytest.mark.parametrize("kind", BOOSTERS)
@pytest.mark.parametrize("sample", ["wave", "moons"])
def test_the_call_to_copy_leaves_out_only_the_librarys_defaults(kind, sample):
    data, made = samples.dataset(sample), {}
    settings = tried(kind, 4)[4].settings(data, 30)
    exec(call(LEARNERS[kind], settings, data), made)
    short = made["model"].fit(data.X, data.y)
    assert short.score(data.X, data.y) > 0.5
    if kind != "adaboost":  # whose script has options of its own
        options = short.get_params() | LEARNERS[kind].script(settings, data)[1]
        whole = type(short)(**options).fit(data.X, data.y)
        answer = "predict_proba" if data.classes else "predict"
        assert getattr(short, answer)(data.X) == pytest.approx(getattr(whole, answer)(data.X))


@pytest.mark.parametrize("kind", BOOSTERS)
@pytest.mark.parametrize("sample", ["tips", "moons", "iris"])
def test_every_swept_value_and_both_ends_of_every_knob_are_accepted(kind, sample):
    data = samples.dataset(sample)
    for name, knob in LEARNERS[kind].knobs.items():
        for value in (*search.sweep(name, knob, 8), *knob.ends):
            own = contender(kind, search.needed([name]) | {name: value})
            assert work.cost(own, data, 20).memory > 0


@pytest.mark.usefixtures("few_rounds")
def test_compare_tunes_every_booster_and_adds_their_mean():
    random = np.random.default_rng(0)
    rows = "".join(f"{n % 4},{n % 4 + random.normal():.2f}\n" for n in range(40))
    found = compare(f"x,y\n{rows}".encode(), "t.csv", "y", trials=1)
    assert list(found.scores.index[-3:]) == ["CatBoost, tuned", "Mean of the best", "Baseline"]
    assert found.scores.notna().all(axis=None)
    assert len(found.predict(b"x\n1\n2\n", "new.csv")) == 2
