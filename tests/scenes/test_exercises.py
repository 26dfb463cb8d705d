import re

import pytest

from lab.stage import exercises
from tests.scenes import sums
from tests.scenes.playing import play
from tests.scenes.tables import USABLE

WORKED = [
    ("gradient-descent", "path"),
    ("adaboost", "reweighting"),
    ("gbm", "residuals"),
    ("xgboost", "gain"),
    ("catboost", "statistics"),
]


@pytest.mark.parametrize("place", WORKED)
@pytest.mark.parametrize("kind", ["sample", *USABLE])
@pytest.mark.parametrize("seed", [0, 3])
def test_the_working_holds_and_its_answer_is_in_the_next_step(place, kind, seed):
    scene = play(*place, USABLE.get(kind), draw=seed).scene
    assert scene.exercises
    for each in scene.exercises:
        *_, (formula, sign, result) = sums.sums(each.because)
        assert sums.holds(formula, sign, result)
        assert exercises.is_right(sums.calculate(formula), each.answer), each
        assert "{" not in each.question
        assert each.shown == each.before + 1 > 0
        printed = re.findall(f"−?{sums.NUMBER}(?:/\\d+)?", scene.steps[each.shown].arithmetic)
        assert any(exercises.is_right(sums.calculate(own), each.answer) for own in printed), each


@pytest.mark.parametrize("place", WORKED)
def test_a_seed_gives_fresh_rows_and_the_same_ones_again(place):
    def answers(seed):
        return tuple(each.answer for each in play(*place, draw=seed).scene.exercises)

    assert len({answers(seed) for seed in (0, 1, 2, 1)}) == 3


def test_the_textbooks_first_round():
    say, weight, *_ = play("adaboost", "reweighting").scene.exercises
    assert "e is 3/10" in say.question
    assert say.because == "α = ln((1 − e) ÷ e) = ln((1 − 3/10) ÷ (3/10)) = 0.847"
    assert weight.answer == pytest.approx(1 / 6)


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        (" −0.25", -0.25),
        (".5", 0.5),
        ("1,200.5", 1200.5),
        ("0,125", 0.125),
        ("-1 / 4", -0.25),
        ("2E-3", 0.002),
        ("2.1×10⁻⁷", 2.1e-7),
        *((bad, None) for bad in ("", "half", "1/0", "nan", "1e999", "1..2", "9" * 400)),
    ],
)
def test_a_typed_number(typed, value):
    assert exercises.read(typed) == value


def test_an_answer_may_be_rounded_to_two_digits():
    assert [exercises.is_right(guess, 0.1249) for guess in (0.125, 0.12, 0.13, 0.1, -0.125)] == [
        True,
        True,
        False,
        False,
        False,
    ]
