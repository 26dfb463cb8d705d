from fractions import Fraction

import numpy as np
import pytest

from lab.arithmetic import denoised, worked
from tests.scenes import sums
from tests.scenes.tables import small


@pytest.mark.parametrize(
    ("formula", "operands", "gives", "shown"),
    [
        ("{} − {}", (117.6, 38.1), 79.5, "117.6 − 38.1 = 79.5"),
        ("{} − {}", (1.0001, 0.999903), 0.000197, "1.0001 − 0.999903 = 0.000197"),
        ("{} + {} − {}", (0.1, 0.2, 0.3), 5.6e-17, "0.1 + 0.2 − 0.3 = 0"),
        ("{} × {}", (-2, -3), 6, "−2 × (−3) = 6"),
        ("{}²/{}", (-3, 2), 4.5, "(−3)²/2 = 4.5"),
        ("{}²/{}", (1000, 3), 1e6 / 3, "1,000²/3 ≈ 333,300"),
        ("1 ÷ {}", (Fraction(3, 10),), Fraction(10, 3), "1 ÷ (3/10) = 10/3"),
        ("{} − 2 × {}", ([1, 2], [0.5, 2]), [0, -2], "(1, 2) − 2 × (0.5, 2) = (0, −2)"),
    ],
)
def test_worked_by_hand(formula, operands, gives, shown):
    assert worked(formula, *operands, gives=gives) == shown


def test_random_sums_hold_as_printed():
    random = np.random.default_rng(0)
    for _ in range(300):
        a, b = random.normal(size=2) * 10.0 ** random.integers(-6, 8, 2)
        c = a * b * (1 + random.normal() * 10.0 ** random.integers(-7, 1))
        (found,) = sums.sums(worked("{} × {} − {}", a, b, c, gives=a * b - c))
        assert sums.holds(*found), found


@pytest.mark.parametrize(
    "line",
    [
        "determinant = 5 × 4.968 − 4.984² = 0.0004763; first",
        "one bar: 118 − 38 = 79.5",
        "1 − 1 = 0.000197",
        "θ ← (1, 2) − 0.5 × (2, 2) = (0, 1.01)",
        "α = ln((1 − 3/10) ÷ 3/10) = 0.85",
    ],
)
def test_the_reader_notices_a_wrong_sum(line):
    (found,) = sums.sums(line)
    assert not sums.holds(*found)


def test_only_noise_becomes_zero():
    assert denoised([-2.36e-15, 1e-6], 5.0).tolist() == [0, 1e-6]


def test_a_large_target_is_counted_in_a_stated_unit():
    table = small(x=[3, 1, 4, 1, 5, 9], price=[181e3, 95e3, 240e3, 130e3, 99e3, 410e3])
    data = table.for_scenes
    assert data.target == "price (thousands)"
    assert data.y.tolist() == [181, 95, 240, 130, 99, 410]
    assert (data.y * data.unit == table.dataset.y).all()
