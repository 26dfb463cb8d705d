import numpy as np
import pytest

from algorithms.linear import descent, landscapes, schedules

SHAPES = [landscapes.RAVINE, landscapes.SADDLE, landscapes.PLATEAU, landscapes.ROSENBROCK]


@pytest.mark.parametrize(
    ("schedule", "shares"),
    [
        (schedules.Constant(), [1, 1, 1, 1, 1]),
        (schedules.Power(2), [1, 1 / 4, 1 / 9, 1 / 16, 1 / 25]),
        (schedules.Step(2), [1, 1, 0.5, 0.5, 0.25]),
        (schedules.Exponential(2), [1, 0.5**0.5, 0.5, 0.5**1.5, 0.25]),
        (schedules.Cosine(4, warm_up=2), [0.5, 1, 1, 0.5, 0]),
    ],
)
def test_schedules_by_hand(schedule, shares):
    assert [schedule(t) for t in range(1, 6)] == pytest.approx(shares)


@pytest.mark.parametrize(
    ("optimiser", "first", "second"),
    [
        # On a²/2 from a = 2 at rate 0.1, the gradient is a itself.
        ("plain", 1.8, 1.62),
        ("momentum", 1.8, 1.8 - 0.1 * (0.9 * 2 + 1.8)),
        ("adagrad", 1.9, 1.9 - 0.1 * 1.9 / (4 + 3.61) ** 0.5),
        ("rmsprop", 1.683772, 1.683772 - 0.1 * 1.683772 / (0.36 + 0.2835089) ** 0.5),
        ("adam", 1.9, 1.9 - 0.1 * (0.37 / 0.19) / (0.007606 / 0.001999) ** 0.5),
    ],
)
def test_optimisers_by_hand(optimiser, first, second):
    state = descent.start_at(
        np.array([2.0, 0]), descent.Plan(landscapes.RAVINE, 0.1, 9, optimiser=optimiser)
    )
    for expected in (first, second):
        state, _ = descent.step(state)
        assert state.theta == pytest.approx([expected, 0], abs=1e-6)


@pytest.mark.parametrize("shape", SHAPES)
def test_landscape_gradients_match_finite_differences(shape):
    for theta in np.random.default_rng(0).normal(size=(5, 2)):
        slopes = [
            (shape.value(theta + d) - shape.value(theta - d)) / 2e-6 for d in 1e-6 * np.eye(2)
        ]
        assert shape.gradient(theta) == pytest.approx(slopes, rel=1e-6, abs=1e-8)
    assert [shape.value(np.array(point)) for point in shape.minima] == [0] * len(shape.minima)


def test_the_wave_is_an_average_over_rows_and_its_runs_are_separate():
    u = np.linspace(-1, 1, 30)
    wave, omega = landscapes.wave(u, np.sin(5 * u), runs=3), np.array([1.0, 6, 11])
    slopes = (wave.values(omega + 1e-6) - wave.values(omega - 1e-6)) / 2e-6
    by_row = [wave.gradient(omega, np.array([row])) for row in range(30)]
    assert wave.gradient(omega) == pytest.approx(slopes, abs=1e-7) == np.mean(by_row, axis=0)
    alone = landscapes.Wave(wave.u[:, 2:], wave.y[:, 2:], wave.phase)
    together, single = (
        descent.step(descent.start_at(theta, descent.Plan(cost, 0.3, 1, batch_size=2)))[0].theta
        for cost, theta in ((wave, omega), (alone, omega[2:]))
    )
    assert together[2] == pytest.approx(single[0])


def test_basins():
    assert landscapes.basins(np.array([3.0, 1, 2, 5, 3, 0])).tolist() == [1, 1, 1, 1, 5, 5]
