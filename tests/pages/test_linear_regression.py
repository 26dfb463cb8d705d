import numpy as np
import pytest

from lab.data import samples
from lab.scenes.linear_regression.cost import scene as cost
from lab.scenes.linear_regression.fit import scene as fit
from lab.scenes.linear_regression.normal_equation import scene as normal_equation
from lab.scenes.linear_regression.polynomial import scene as polynomial


def test_a_duplicated_column_has_no_inverse_and_shares_its_weight():
    once, twice = (
        normal_equation.build(samples.dataset("tips"), (0,), repeat) for repeat in (False, True)
    )
    slope = float(once.panels["theta"].cells.values[-1][1, 0])
    _, a, b = twice.panels["theta"].cells.values[-1].ravel()
    assert a == b
    assert abs(2 * float(a) - slope) < 1e-3 * slope
    assert any("no inverse" in step.caption for step in twice.steps)


def test_a_high_degree_overfits_and_ridge_tames_it():
    for seed in range(10):
        free, ridge = (
            polynomial.build(samples.dataset("wave"), 0, l2, 50, seed).panels["errors"].marks
            for l2 in (0, 1e-4)
        )
        assert (free[0].y[1:] <= free[0].y[:-1] + 1e-9).all()
        assert free[1].y[-1] > free[1].y.min()
        assert ridge[1].y[-1] < free[1].y[-1]


def test_times_appear_once_they_are_measured(visit):
    app, scene = visit("linear-regression", scene="cost", rows="100")
    assert [mark["kind"] for mark in scene["panels"]["times"]["marks"]] == ["Text"]
    next(button for button in app.button if "Measure" in button.label).click().run()
    timings = app.session_state["timings"]
    assert list(timings) == [(100, n) for n in (2, 5, 10, 20, 50)]
    assert all(timing.exact > 0 and timing.step > 0 for timing in timings.values())


def test_the_broken_preset_opens_where_the_inverse_fails(visit):
    sound, broken = (
        visit("linear-regression", scene="normal-equation", broken=flag)[1] for flag in "01"
    )
    assert not any("no inverse" in step["caption"] for step in sound["steps"])
    assert "no inverse" in broken["steps"][broken["opening"]]["caption"]
    assert broken["quiz"]["options"][broken["quiz"]["answer"]].startswith("Half")


@pytest.mark.parametrize("heights", [fit.START, (0.35, 0.7), (1, 1)])
def test_the_quiz_counts_the_squares_that_shrink(heights):
    data = samples.dataset("line", 20)
    scene = fit.build(data, 0, heights)
    x, line = data.X[:, 0], scene.panels["fit"].marks[2]
    mine, best = np.interp(x, line.x, line.y.values[0]), np.polyval(np.polyfit(x, data.y, 1), x)
    shrunk = (np.abs(data.y - best) < np.abs(data.y - mine)).sum()
    assert f"{shrunk} of the 20" in scene.quiz.because
    assert scene.quiz.answer == np.digitize(shrunk, [1, 11, 20])


@pytest.mark.parametrize(("grow_rows", "other", "answer"), [(True, 50, 0), (False, 5_000, 2)])
def test_doubling_columns_costs_more_than_doubling_rows(grow_rows, other, answer):
    assert cost.build(samples.dataset("tips"), grow_rows, other, 10, []).quiz.answer == answer
