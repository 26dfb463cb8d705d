import pytest

from lab.data import samples
from lab.scenes import bowl
from lab.scenes.descent import race, scaling


@pytest.mark.parametrize(
    ("rate", "ending"),
    [
        ("0.01", "run out"),
        ("fastest", "converged"),
        ("1", "never settles"),
        ("1.05", "diverged"),
        ("2", "diverged"),
    ],
)
def test_the_last_caption_says_how_the_run_ended(visit, rate, ending):
    assert ending in visit("gradient-descent", rate=rate)[1]["steps"][-1]["caption"]


def test_standardising_is_quicker_and_ends_at_the_same_model():
    raw, scaled = scaling.sides(samples.dataset("flats"), 1.0)
    assert raw.steps > 10 * scaled.steps
    assert raw.thetas[-1] * raw.spreads == pytest.approx(scaled.thetas[-1], rel=0.005)


@pytest.mark.parametrize("seed", range(5))
def test_batch_wins_by_steps_and_loses_by_rows(seed):
    tips = bowl.of(samples.dataset("tips"), 0)
    _, (batch, *others) = race.race(tips, race.Settings(seed=seed))
    assert all(batch.distances[-1] < other.distances[-1] for other in others)
    clock, (batch, *others) = race.race(tips, race.Settings(by_rows=True, seed=seed))
    one_pass = clock.tolist().index(244)
    assert [runner.rows_read(one_pass) for runner in (batch, *others)] == [244] * 3
    assert all(other.distances[one_pass] < batch.distances[one_pass] for other in others)
