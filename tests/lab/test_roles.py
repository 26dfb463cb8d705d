from dataclasses import replace

import numpy as np
import pytest

from lab.data import roles, samples
from lab.data.reading import Reading, read_table
from lab.data.roles import Roles, Task
from tests.lab.helpers import table

N = np.arange(60)
NOISE = np.random.default_rng(0).normal(size=60)


def test_a_target_that_no_name_marks_is_a_guess_and_the_likely_come_first():
    cars = table(km=NOISE, selling_price=N * 7 % 11, seats=N % 4, train=N % 2)
    assert roles.suggest(cars).guessed
    assert roles.likely_targets(cars) == ["selling_price", "seats", "km", "train"]
    assert not roles.suggest(table(Label=N % 2, x=NOISE)).guessed
    assert not roles.suggest(table(x=NOISE, Price=N * 7 % 11)).guessed
    assert roles.suggest(table(Status=["good", "bad"] * 30, x=NOISE, Price=N * 7 % 11)).guessed
    many = np.arange(600)
    countries = table(pop=many**2 % 97, life=many % 41, iso=[f"c{n % 150}" for n in many])
    assert roles.likely_targets(countries)[-1] == "iso"


@pytest.mark.parametrize(
    ("header", "codes", "task"),
    [
        ("", 3, Task.MULTICLASS),
        ("", 12, Task.NUMBER),
        ("x,class_label\n", 12, Task.MULTICLASS),
        ("x,rooms\n", 3, Task.NUMBER),
    ],
)
def test_a_few_whole_codes_suggest_classes(header, codes, task):
    text = header + "".join(f"{x:.2f},{n % codes}\n" for n, x in enumerate(NOISE))
    assert roles.suggest(read_table(text.encode(), "t")).task is task


def test_rising_whole_numbers_are_an_id_unless_they_are_years_or_one_trend_of_many():
    rising = 1_000 + N**2
    assert roles.suggest(table(ticket=rising, x=NOISE, y=N % 3)).left_out == {"ticket"}
    assert not roles.suggest(table(year=1950 + N, x=NOISE, y=N % 3)).left_out
    assert not roles.suggest(table(people=rising, output=7 + N**3, x=NOISE, y=N % 3)).left_out


def test_roles_outlast_another_reading():
    text = "größe,n,sorte\n" + "".join(
        f"{n % 7},{n % 5},{['süß', 'herb', 'mild'][n % 3]}\n" for n in N
    )
    old, coded, garbled = (
        read_table(text.encode(), "t", asked)
        for asked in (Reading(), Reading(missing=("4",)), Reading(encoding="cp1252"))
    )
    chosen = Roles("sorte", Task.BINARY, frozenset({"größe"}), "süß")
    assert roles.carried(chosen, old, coded) == chosen
    moved = roles.carried(chosen, old, garbled)
    assert moved == replace(chosen, left_out=frozenset({"grÃ¶ÃŸe"}), positive="sÃ¼ÃŸ")


@pytest.mark.parametrize(
    ("code", "target", "task"),
    [
        ("penguins", "species", Task.MULTICLASS),
        ("flats", "rent", Task.NUMBER),
        ("moons", "class", Task.BINARY),
    ],
)
def test_suggestions(code, target, task):
    assert roles.suggest(samples.load(code)[0]) == Roles(target, task)


def test_counters_constants_and_free_text_start_switched_off():
    n = np.arange(30)
    rows = table(no=n + 1, same=n * 0, note=[f"n{k}" for k in n], x=n % 7, out=n % 5)
    assert roles.suggest(rows).left_out == {"no", "same", "note"}


def test_giveaways_start_switched_off_and_a_strong_column_stays_on():
    random = np.random.default_rng(0)
    a, b, other = random.integers(500, size=(3, 100))
    rows = table(
        userId=random.permutation(100) + 7,
        a=a,
        again=a,
        b=b,
        other=other,
        rescaled=1.8 * (a + b) + 32,
        near=a + b + random.normal(0, 9, 100),
        y=a + b,
    )
    left_out = roles.suggest(rows).left_out
    assert left_out >= {"userId", "a", "b", "rescaled"}
    assert not left_out & {"other", "near"}
    relabelled = table(x=a, code=b % 3, y=np.array(list("pqr"))[b % 3])
    assert roles.suggest(relabelled).left_out == {"code"}
