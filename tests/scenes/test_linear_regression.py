import numpy as np
import pytest

from lab.compare.contenders import contender
from lab.stage.controls import Button
from lab.stage.form import Form
from tests.scenes.playing import answer, play
from tests.scenes.tables import small

PAGE = "linear-regression"


def test_a_duplicated_column_has_no_inverse_and_shares_its_weight():
    once, twice = (
        play(PAGE, "normal-equation", x=0, matrix=each).scene for each in ("one", "copy")
    )
    slope = float(once.panels["theta"].cells.values[-1][1, 0])
    _, a, b = twice.panels["theta"].cells.values[-1].ravel()
    assert a == b
    assert abs(2 * float(a) - slope) < 1e-3 * slope
    assert any("no inverse" in step.caption for step in twice.steps)


def test_a_high_degree_overfits_and_ridge_tames_it():
    for seed in range(10):
        free, ridge = (
            play(PAGE, "polynomial", ridge=l2, seed=seed).scene.panels["errors"].marks
            for l2 in (0, 1e-4)
        )
        assert (free[0].y[1:] <= free[0].y[:-1] + 1e-9).all()
        assert free[1].y[-1] > free[1].y.min()
        assert ridge[1].y[-1] < free[1].y[-1]


def test_compare_is_sent_the_ridge_penalty():
    played = play(PAGE, "polynomial", ridge=0.01)
    sent = played.script.contenders(played.form.data, played.options)
    assert sent == [contender("least-squares", {"l2": 0.01})]


def test_times_appear_once_they_are_measured():
    played = play(PAGE, "cost", rows=100)
    form, script = played.form, played.script

    def drawn(rows):
        options = script.controls(Form(form.data, {"rows": rows}, form.visit))
        marks = script.build(form.data, options).panels["times"].marks
        return [type(mark).__name__ for mark in marks]

    assert drawn("100") == ["Text"]
    next(each for each in played.controls if isinstance(each, Button)).does()
    assert list(form.visit.timings) == [(100, n) for n in (2, 5, 10, 20, 50)]
    assert all(timing.exact > 0 and timing.step > 0 for timing in form.visit.timings.values())
    assert drawn("100") == ["Rule", "Line", "Line"]
    assert drawn("200") == ["Text"]


def test_the_broken_preset_opens_where_the_inverse_fails():
    sound, broken = (play(PAGE, "normal-equation", broken=flag).scene for flag in (False, True))
    assert not any("no inverse" in step.caption for step in sound.steps)
    assert "no inverse" in broken.steps[broken.opening].caption
    assert answer(broken).startswith("Half")


@pytest.mark.parametrize("address", [{}, {"line": "0.35,0.7"}, {"line": "1,1"}])
def test_the_quiz_counts_the_squares_that_shrink(address):
    played = play(PAGE, "fit", **address)
    data, scene = played.form.data, played.scene
    x, line = data.X[:, 0], scene.panels["fit"].marks[2]
    mine, best = np.interp(x, line.x, line.y.values[0]), np.polyval(np.polyfit(x, data.y, 1), x)
    shrunk = (np.abs(data.y - best) < np.abs(data.y - mine)).sum()
    assert f"{shrunk} of the 20" in scene.quiz.because
    assert scene.quiz.answer == np.digitize(shrunk, [1, 11, 20])


def test_the_handles_stay_where_they_are_dragged():
    changes = play(PAGE, "fit").click("line", shares=(0.25, 0.75))
    assert changes == {"line": "0.25,0.75"}
    plot = play(PAGE, "fit", **changes).scene.panels["fit"]
    assert plot.marks[3].y.values[0] == pytest.approx([plot.y.at(0.25), plot.y.at(0.75)])


@pytest.mark.parametrize(("grow", "answer"), [("rows", 0), ("columns", 2)])
def test_doubling_columns_costs_more_than_doubling_rows(grow, answer):
    assert play(PAGE, "cost", grow=grow, steps=10).scene.quiz.answer == answer


def test_classes_that_share_a_value_are_not_said_to_be_parted_cleanly():
    table = small(x=[0.0] * 4 + [1.0] * 6, y=list("nnnnnnnyyy"))
    caption = play(PAGE, "classes", table).scene.steps[-1].caption
    assert "mix at only one value" in caption
    assert "log loss of 0.42;" in caption  # just above 6 × ln 2 ÷ 10


def test_the_pad_rings_the_rows_of_the_matrices():
    stamp = play(PAGE, "normal-equation").form.editing.stamp
    sent = play(PAGE, "normal-equation", points=f"{stamp}_7..900_0.2000.100").sent
    rows = ", ".join(str(245 if each == -2 else each) for each in sent["pad"]["ringed"])
    assert sent["notes"][0] == f"The matrices use rows {rows}."
    assert {7, -2} < set(sent["pad"]["ringed"])
