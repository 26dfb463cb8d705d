import pytest

from lab.compare.contenders import contender
from lab.data import samples
from lab.scenes.gradient_descent.race import scene as race
from lab.scenes.gradient_descent.scaling.runs import sides
from lab.stage import bowl, glossary, quizzes
from tests.scenes.playing import play
from tests.scenes.tables import DEGENERATE

PAGE = "gradient-descent"


def raced(**address):
    played = play(PAGE, "race", x=0, **address)
    return race.race(bowl.of(played.form.data, 0), played.options)


def offered(played):
    return played.script.contenders(played.form.data, played.options)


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
def test_the_last_caption_says_how_the_run_ended(rate, ending):
    assert ending in play(PAGE, "path", rate=rate).scene.steps[-1].caption


def test_standardising_is_quicker_and_ends_at_the_same_model():
    raw, scaled = sides(samples.dataset("flats"), 1.0)
    assert raw.steps > 10 * scaled.steps
    assert raw.thetas[-1] * raw.spreads == pytest.approx(scaled.thetas[-1], rel=0.005)


@pytest.mark.parametrize("seed", range(5))
def test_batch_wins_by_steps_and_loses_by_rows(seed):
    _, (batch, *others) = raced(seed=seed)
    assert all(batch.distances[-1] < other.distances[-1] for other in others)
    clock, (batch, *others) = raced(count="rows", seed=seed)
    one_pass = clock.tolist().index(244)
    assert [runner.rows_read(one_pass) for runner in (batch, *others)] == [244] * 3
    assert all(other.distances[one_pass] < batch.distances[one_pass] for other in others)


@pytest.mark.parametrize("data", ["tips", "moons", "penguins", "iris"])
def test_the_broken_rate_never_settles_where_a_sound_one_does(data):
    sound, broken = play(PAGE, "path", data, steps=300), play(PAGE, "path", data, broken=True)
    assert "converged" in sound.scene.steps[-1].caption
    assert any(word in broken.scene.steps[-1].caption for word in ("diverged", "bouncing"))


@pytest.mark.parametrize(("share", "answer"), [(0.25, 1), (1.0, 2)])
def test_doubling_the_raw_rate_is_late_or_diverges(share, answer):
    assert play(PAGE, "scaling", rate=share).scene.quiz.answer == answer


@pytest.mark.parametrize("seed", range(4))
def test_the_race_quiz_is_answered_at_the_frame_that_it_reveals(seed):
    for count, moment in (("steps", race.STEPS), ("rows", 244)):
        clock, field = raced(count=count, seed=seed)
        leader = min(field, key=lambda runner: runner.distances[clock.tolist().index(moment)])
        quiz = play(PAGE, "race", x=0, count=count, seed=seed).scene.quiz
        assert (quiz.before, clock[quiz.shown]) == (0, moment)
        assert quiz.options[quiz.answer] == leader.name


def test_no_search_wins_when_no_trial_converges():
    quiz = play(PAGE, "search", trials=3, tolerance=1e-4, steps=20).scene.quiz
    assert quiz.options[quiz.answer] == "No single winner"


def test_a_ranking_quiz_offers_the_winner_and_admits_a_tie():
    values = {"a": 5, "b": 4, "c": 3, "d": 2, "e": 1}
    quiz = quizzes.lowest("", values, "")
    assert (quiz.options[:3], quiz.answer) == (["c", "d", "e"], 2)
    assert quizzes.lowest("", values | {"a": 1 + 1e-9}, "").answer == 3
    assert quizzes.lowest("", {"a": 1}, "") is None


def test_the_slider_marks_two_rates_only_where_the_limit_is_exact():
    numbers, classes = (
        next(each for each in play(PAGE, "path", data).controls if each.key == "rate")
        for data in ("tips", "moons")
    )
    assert list(numbers.gauge.items()) == [
        ("fastest", f"fastest {numbers.options['fastest']}"),
        ("1", f"diverges from {numbers.options['1']}"),
    ]
    assert not classes.gauge


@pytest.mark.parametrize(("name", "broken"), [("path", False), ("path", True), ("race", False)])
def test_a_click_moves_the_start(name, broken):
    changes = play(PAGE, name, broken=broken).click("start", shares=(0.9, 0.2))
    assert changes == {"start": "0.9,0.2"}
    plot = play(PAGE, name, broken=broken, **changes).scene.panels["bowl"]
    path = plot.marks[1]
    assert (path.x[0], path.y[0]) == pytest.approx((plot.x.at(0.9), plot.y.at(0.2)), abs=0.01)


def test_compare_is_sent_the_rates_and_batches_on_screen():
    path = play(PAGE, "path", rate="fastest")
    assert offered(path) == [contender("batch", {"learning_rate": path.options.rate})]
    sent = offered(play(PAGE, "race", x=0, batch=4, boost=0.5))
    _, field = raced(batch=4, boost=0.5)
    assert [each.knobs["learning_rate"] for each in sent] == [each.plan.rate for each in field]
    assert sent[1].knobs["batch_size"] == 4
    search = play(PAGE, "search")
    (best,) = offered(search)
    assert f"rate, {best.knobs['learning_rate']}, converges" in search.scene.steps[-1].caption


def test_compare_is_sent_the_rate_of_the_standardised_run():
    # Two standardised columns curve the MSE by 2 ± 2r, so the fastest rate is 2 ÷ 4.
    half = play(PAGE, "scaling", rate=0.5)
    assert offered(half) == [contender("batch", {"learning_rate": 0.25})]
    classes = play(PAGE, "scaling", "moons")
    (sent,) = offered(classes)
    assert str(sent.knobs["learning_rate"]) == classes.scene.panels["table"].cells.values[0][1][3]
    assert offered(play(PAGE, "scaling", DEGENERATE["one feature"])) == []


def test_a_search_with_no_slope_sends_no_rate():
    assert offered(play(PAGE, "search", DEGENERATE["no signal"])) == []


def test_a_frame_is_not_taken_for_a_cover():
    notes = play("gradient-descent", "race", count="rows").scene.notes
    assert any("late frame" in note for note in notes)
    assert "term-cover" not in glossary.marked(" ".join(notes))


@pytest.mark.parametrize(("rate", "end"), [("9999", -1), ("-1", 0)])
def test_a_rate_beyond_the_slider_goes_to_its_end(rate, end):
    controls = play("gradient-descent", "path", rate=rate).controls
    (slider,) = [each for each in controls if getattr(each, "key", "") == "rate"]
    assert slider.value == list(slider.options)[end]
