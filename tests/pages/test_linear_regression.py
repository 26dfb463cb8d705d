from lab.data import samples
from lab.scenes.regression import normal_equation, polynomial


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
    app.button[0].click().run()
    timings = app.session_state["timings"]
    assert list(timings) == [(100, n) for n in (2, 5, 10, 20, 50)]
    assert all(timing.exact > 0 and timing.step > 0 for timing in timings.values())
