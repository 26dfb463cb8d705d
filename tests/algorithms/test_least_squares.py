import json
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge

from algorithms import encoding
from algorithms.linear import least_squares, normal_equation, polynomial
from tests.shared import TABLES

NIST = TABLES / "nist"
CERTIFIED = json.loads((NIST / "certified.json").read_text()) if NIST.exists() else {}


def theta(model):
    return np.append(model.intercept, model.coefficients)


@pytest.mark.skipif(not CERTIFIED, reason="needs ../shared/tables/nist")
@pytest.mark.parametrize("name", CERTIFIED or ["absent"])
def test_seven_digits_on_nist(name):
    table, right = np.loadtxt(NIST / name, skiprows=60), CERTIFIED[name]["coefficients"]
    X = table[:, 1:] if table.shape[1] > 2 else table[:, 1:] ** np.arange(1, len(right))
    assert theta(least_squares.fit(X, table[:, 0])) == pytest.approx(right, rel=1e-7, abs=0)


def test_blocks_of_rows_give_the_fit_of_all_rows_in_little_memory(monkeypatch):
    random = np.random.default_rng(0)
    X, y = random.integers(20, size=(12_000, 6)).astype(float), random.normal(size=12_000)
    monkeypatch.setattr(encoding, "BLOCK", 2**14)
    tracemalloc.start()
    fitted = least_squares.fit(X, y, least_squares.Settings(categorical=range(6))).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    design = np.column_stack([X[:, n] == level for n in range(6) for level in range(20)]) * 1.0
    assert fitted == pytest.approx(design @ np.linalg.lstsq(design, y)[0], abs=1e-10)
    assert peak < design.nbytes / 4


def test_a_small_spread_on_a_large_offset_keeps_its_digits():
    x = 1.7e15 + np.arange(50.0)
    model = least_squares.fit(x[:, None], 3 * np.arange(50.0) + (-1) ** np.arange(50))
    assert model.coefficients == pytest.approx(3 - 25 / 10412.5, rel=1e-12)


def test_no_digit_depends_on_the_width_of_longdouble():
    folder = Path(least_squares.__file__).parent
    assert not [file for file in folder.glob("*.py") if "longdouble" in file.read_text("utf-8")]


def test_an_ill_conditioned_polynomial_is_recovered():
    X = np.arange(21.0)[:, None] ** np.arange(1, 7)
    assert theta(least_squares.fit(X, 1 + X.sum(axis=1))) == pytest.approx(np.ones(7), rel=1e-7)


@given(st.integers(1, 12), st.integers(1, 12), st.integers(0, 99))
def test_any_shape_fits_as_well_as_the_pseudo_inverse(rows, columns, seed):
    random = np.random.default_rng(seed)
    X, y = random.normal(5, 2, (rows, columns)), random.normal(size=rows)
    design = np.column_stack([np.ones(rows), X])
    assert least_squares.fit(X, y).predict(X) == pytest.approx(
        design @ np.linalg.pinv(design) @ y, abs=1e-8
    )


def test_copies_share_a_weight_and_a_constant_gets_none():
    x = np.array([0.0, 1, 2, 5, 7, 3, 4])
    model = least_squares.fit(np.column_stack([x, x, np.full(7, 0.1)]), 3 + 4 * x)
    assert theta(model) == pytest.approx([3, 2, 2, 0])


def test_ridge_matches_scikit_learn():
    random = np.random.default_rng(0)
    X, y = random.normal(size=(30, 4)) * [1, 10, 100, 0.1], random.normal(size=30)
    oracle = Ridge(alpha=0.2 * 30 / 2).fit(X / X.std(axis=0), y)
    model = least_squares.fit(X, y, least_squares.Settings(l2=0.2))
    assert model.coefficients == pytest.approx(oracle.coef_ / X.std(axis=0))


def test_the_normal_equation_by_hand():
    X, y = np.array([[1.0, 0], [1, 1], [1, 2]]), np.array([1.0, 3, 8])
    working = normal_equation.work(X, y)
    assert (working.gram.tolist(), working.moment.tolist()) == ([[3, 3], [3, 5]], [12, 19])
    assert working.inverse == pytest.approx(np.array([[5, -3], [-3, 3]]) / 6)
    assert working.theta == pytest.approx([0.5, 3.5]) == normal_equation.solve(X, y)
    assert normal_equation.work(np.column_stack([X, 0.1 * X[:, 1]]), y).inverse is None


def test_multiplications_by_hand():
    # Solving two equations: one multiplier, two products to eliminate, three to substitute.
    assert normal_equation.multiplications(m=10, n=2, steps=5) == (30, 20, 6, 100, 100)


@pytest.mark.parametrize("degree", [1, 4, 9])
def test_polynomials_match_numpy(degree):
    x, y = np.random.default_rng(0).normal(2_000, 5, (2, 40))
    assert polynomial.fit(x, y, degree).predict(x) == pytest.approx(
        np.polynomial.Polynomial.fit(x, y, degree)(x), abs=1e-7
    )
