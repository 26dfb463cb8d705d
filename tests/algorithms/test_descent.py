from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.preprocessing import StandardScaler

from algorithms.checks import Fault, InputError
from algorithms.linear import descent, lbfgs, newton, search
from algorithms.linear.descent import Settings
from algorithms.linear.problem import pose
from algorithms.linear.schedules import Constant
from algorithms.stepping import Stop, finish


def houses(seed, rows=60):
    """Columns of very different sizes, and a rare indicator."""
    random = np.random.default_rng(seed)
    X = np.column_stack(
        [random.uniform(800, 4000, rows), random.integers(1, 6, rows), np.arange(rows) < 4]
    )
    return X, 50_000 + X @ [130, 9_000, 70_000] + random.normal(0, 20_000, rows)


def labelled(classes, seed=0):
    random = np.random.default_rng(seed)
    y = np.arange(90) % classes
    return (random.normal(size=(90, 3)) + np.eye(3)[y]) * [1, 100, 0.01], y


def problems():
    return [
        pose(*houses(0), l2=0.1),
        pose(*labelled(2), loss="log_loss", l2=0.1),
        pose(*labelled(3), loss="log_loss", l2=0.1),
    ]


@pytest.mark.parametrize("cost", [problem.cost for problem in problems()])
def test_gradient_and_hessian_match_finite_differences(cost):
    size = 1e5 if cost.factor == 2 else 1
    theta = np.random.default_rng(0).normal(0, size, cost.zeros().shape)
    nudges = np.eye(theta.size).reshape(-1, *theta.shape) * 1e-5 * size
    slopes = [(cost.value(theta + d) - cost.value(theta - d)) / (2e-5 * size) for d in nudges]
    bends = [
        (cost.gradient(theta + d) - cost.gradient(theta - d)).ravel() / (2e-5 * size)
        for d in nudges
    ]
    assert cost.gradient(theta).ravel() == pytest.approx(slopes, rel=1e-6, abs=1e-9)
    assert cost.hessian(theta) == pytest.approx(np.array(bends), abs=1e-8)
    rows = [cost.gradient(theta, np.array([row])) for row in range(cost.rows)]
    assert np.mean(rows, axis=0) == pytest.approx(cost.gradient(theta))


@pytest.mark.parametrize("cost", [problem.cost for problem in problems()[:2]])
def test_the_map_of_a_cost_is_the_cost(cost):
    thetas = np.random.default_rng(0).normal(size=(5, 4))
    assert cost.values(thetas) == pytest.approx([cost.value(theta) for theta in thetas])


def test_one_step_by_hand():
    # Errors at θ = 0 are −(1, 3, 5), so the gradient is (2/3)·(−9, −13).
    cost = pose([[0], [1], [2]], [1, 3, 5], standardise=False).cost
    state, update = descent.step(descent.start_at(np.zeros(2), descent.Plan(cost, 0.1, 10)))
    assert update.gradient == pytest.approx([-6, -26 / 3])
    assert state.theta == pytest.approx([0.6, 2.6 / 3])


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("batch_size", "closeness"), [(None, 1e-4), (7, 2e-2), (1, 2e-2)])
def test_defaults_converge_on_unscaled_data_in_its_own_units(batch_size, closeness, seed):
    X, y = houses(seed)
    model, exact = (
        descent.fit(X, y, Settings(batch_size=batch_size, seed=seed)),
        LinearRegression().fit(X, y),
    )
    assert model.stop is Stop.CONVERGED
    assert model.coefficients == pytest.approx(exact.coef_, rel=closeness)
    assert model.predict(X) == pytest.approx(exact.predict(X), rel=closeness / 4)


@pytest.mark.parametrize("classes", [2, 3])
def test_classes_match_scikit_learn(classes):
    X, y = labelled(classes)
    scaled = StandardScaler().fit_transform(X)
    oracle = LogisticRegression(C=1 / (descent.CLASS_PENALTY * len(y)), tol=1e-12, max_iter=10_000)
    expected = oracle.fit(scaled, y).predict_proba(scaled)
    settings = Settings(loss="log_loss")
    problem = descent.prepare(X, y, settings)
    assert problem.model(newton.minimum(problem.cost)).predict_proba(X) == pytest.approx(
        expected, abs=1e-6
    )
    assert descent.fit(X, y, settings).predict_proba(X) == pytest.approx(expected, abs=1e-4)
    for size in (1, 16):
        assert descent.fit(X, y, replace(settings, batch_size=size)).predict_proba(
            X
        ) == pytest.approx(expected, abs=1e-2)


def test_separable_classes_have_a_minimum_and_keep_their_labels():
    model = descent.fit([[0], [1], [5], [6]], ["no", "no", "yes", "yes"], Settings(loss="log_loss"))
    assert model.stop is Stop.CONVERGED
    assert model.predict([[-1], [7]]).tolist() == ["no", "yes"]


def test_scaling_does_not_move_the_penalised_minimum():
    X, y = labelled(2)
    raw, scaled = (pose(X, y, loss="log_loss", l2=0.1, standardise=flag) for flag in (False, True))
    assert raw.model(newton.minimum(raw.cost)).coefficients == pytest.approx(
        scaled.model(newton.minimum(scaled.cost)).coefficients
    )


def test_the_marked_rates_are_the_limit_and_the_fastest():
    X, y = houses(0)
    curvature = pose(X, y).cost.curvature

    def run(rate):
        return finish(descent.start(X, y, Settings(learning_rate=rate)), descent.step)

    assert run(0.995 * curvature.limit).stop is Stop.CONVERGED
    assert run(1.005 * curvature.limit).stop is Stop.DIVERGED
    steps = [run(share * curvature.fastest).updates for share in (0.8, 1, 1.02)]
    assert steps[1] == min(steps)


@pytest.mark.parametrize("batch_size", [None, 1])
def test_divergence_stays_finite_and_fit_refuses_it(batch_size):
    settings = Settings(learning_rate=1e6, batch_size=batch_size)
    state = finish(descent.start(*houses(0), settings), descent.step)
    assert state.stop is Stop.DIVERGED
    assert np.isfinite([state.value, *state.theta]).all()
    with pytest.raises(InputError) as error:
        descent.fit(*houses(0), settings)
    assert error.value.fault is Fault.DIVERGED


def test_a_pass_reads_each_row_once_however_it_is_cut_into_steps():
    first = descent.start(*houses(0), Settings(batch_size=7, schedule=Constant()))
    state, seen = first, []
    for _ in range(first.plan.batches):
        state, update = descent.step(state, 1)
        seen += update.rows.tolist()
    assert sorted(seen) == list(range(60))
    assert state.theta.tolist() == descent.step(first)[0].theta.tolist()


def test_gaps_categories_and_constant_columns():
    X = np.array(
        [[1, 0, 0.1], [2, 1, 0.1], [np.nan, 2, 0.1], [3, 0, 0.1], [2, 2, 0.1], [2, 0, 0.1]]
    )
    y = 2 * np.nan_to_num(X[:, 0], nan=2) + np.array([0, 10, -5])[X[:, 1].astype(int)]
    model = descent.fit(X, y, Settings(categorical=[1]))
    assert model.coefficients == pytest.approx([2, 10, -5, 0], abs=1e-3)


@pytest.mark.parametrize(
    ("X", "y", "settings", "fault"),
    [
        ([1, 2], [1, 2], {}, Fault.SHAPE),
        ([[1], [2]], [1], {}, Fault.SHAPE),
        ([[1], [np.inf]], [1, 2], {}, Fault.NOT_FINITE),
        ([[1], [2]], [1, np.nan], {}, Fault.NOT_FINITE),
        ([[1], [2]], [1, 1], {"loss": "log_loss"}, Fault.ONE_CLASS),
        ([[1], [2]], [1, 1.5], {"loss": "log_loss"}, Fault.NOT_CLASSES),
        ([[1], [2]], [1, 2], {"learning_rate": -1}, Fault.SETTING),
        ([[1], [2]], [1, 2], {"batch_size": 0}, Fault.SETTING),
        ([[1], [2]], [1, 2], {"categorical": [3]}, Fault.SETTING),
    ],
)
def test_bad_input_is_refused(X, y, settings, fault):
    with pytest.raises(InputError) as error:
        descent.fit(X, y, Settings(**settings))
    assert error.value.fault is fault


def test_trials_converge_crawl_or_blow_up():
    start = descent.start(*houses(0), Settings(rounds=400))
    trials = [search.trial(start, rate) for rate in (1e-4, 0.3, 0.7, 5)]
    assert [trial.stop for trial in trials] == [
        Stop.CAP,
        Stop.CONVERGED,
        Stop.CONVERGED,
        Stop.DIVERGED,
    ]
    assert search.best(trials) is trials[2]
    assert search.best(trials[3:]) is None
    assert search.grid_rates(0.01, 1, 3) == pytest.approx([0.01, 0.1, 1])
    assert np.median(search.random_rates(0.01, 1, 2_000, seed=0)) == pytest.approx(0.1, rel=0.15)


@pytest.mark.parametrize("classes", [2, 3, 40])
def test_lbfgs_finds_scikit_learns_logistic_fit(classes):
    random = np.random.default_rng(classes)
    y = random.integers(classes, size=600)
    X = random.normal(size=(classes, 4))[y] + random.normal(size=(600, 4))
    problem = descent.prepare(X, y, descent.Settings(loss="log_loss"))
    theta, stop = lbfgs.minimum(problem.cost)
    scaled = problem.cost.X[:, 1:]
    oracle = LogisticRegression(C=1 / 0.6, tol=1e-10, max_iter=5_000).fit(scaled, y)
    assert stop == "converged"
    assert problem.model(theta).predict_proba(X) == pytest.approx(
        oracle.predict_proba(scaled), abs=1e-5
    )
