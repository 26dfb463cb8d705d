import pytest

from lab.data import samples
from lab.scenes.gradient_descent.race import scene as race
from lab.scenes.gradient_descent.scaling import scene as scaling
from lab.scenes.gradient_descent.search import scene as search
from lab.stage import bowl, quizzes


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


@pytest.mark.parametrize("data", ["tips", "moons", "penguins", "iris"])
def test_the_broken_rate_never_settles_where_a_sound_one_does(visit, data):
    _, sound = visit("gradient-descent", data=data, steps="300")
    _, broken = visit("gradient-descent", data=data, broken="1")
    assert "converged" in sound["steps"][-1]["caption"]
    assert any(word in broken["steps"][-1]["caption"] for word in ("diverged", "bouncing"))


@pytest.mark.parametrize(("share", "answer"), [(0.25, 1), (1.0, 2)])
def test_doubling_the_raw_rate_is_late_or_diverges(share, answer):
    assert scaling.build(samples.dataset("flats"), (0, 1), share).quiz.answer == answer


@pytest.mark.parametrize("seed", range(4))
def test_the_race_quiz_agrees_with_the_other_clock(seed):
    tips = samples.dataset("tips")
    for by_rows, moment in ((False, race.STEPS), (True, len(tips.y))):
        clock, field = race.race(bowl.of(tips, 0), race.Settings(by_rows, seed=seed))
        leader = min(field, key=lambda runner: runner.distances[clock.tolist().index(moment)])
        quiz = race.build(tips, 0, race.Settings(not by_rows, seed=seed)).quiz
        assert quiz.options[quiz.answer] == leader.name


def test_no_search_wins_when_no_trial_converges():
    quiz = search.build(samples.dataset("tips"), search.Settings(3, 1e-4, 20)).quiz
    assert quiz.options[quiz.answer] == "No single winner"


def test_a_ranking_quiz_offers_the_winner_and_admits_a_tie():
    values = {"a": 5, "b": 4, "c": 3, "d": 2, "e": 1}
    quiz = quizzes.lowest("", values, "")
    assert (quiz.options[:3], quiz.answer) == (["c", "d", "e"], 2)
    assert quizzes.lowest("", values | {"a": 1 + 1e-9}, "").answer == 3
    assert quizzes.lowest("", {"a": 1}, "") is None
