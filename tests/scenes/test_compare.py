from dataclasses import replace

import numpy as np
import pytest

from lab.compare import contenders, decisions, folds, jobs, outcome, scores
from lab.compare.contenders import Contender
from lab.data import samples
from lab.scenes.compare.asking import Standing
from lab.scenes.compare.diagnose import columns, errors, worst
from lab.scenes.compare.score import board, leak, notes, verdict
from lab.stage import topic
from lab.stage.form import Form
from lab.visit import Visit
from tests.scenes.playing import Played, check, play
from tests.scenes.tables import USABLE, small


def finished(data):
    found = outcome.run(folds.make(data), [Contender("least-squares"), Contender("gbm")], 50)
    return found.split, list(found.standing)


def scored(split, done):
    return board.Board(Standing(split, done), (board.Progress(),) * len(done))


@pytest.mark.parametrize("data", ["tips", "penguins"])
@pytest.mark.parametrize(
    "query",
    [
        {"scene": "diagnose", "view": "columns"},
        {"scene": "diagnose", "view": "rows", "row": "9"},
        {"scene": "diagnose", "residuals": "1"},
        {"scene": "score", "past": "1"},
        {"scene": "tune"},
        {"scene": "tune", "view": "sweep", "who": "1", "against": "max_features"},
        {"scene": "verify"},
        {"pair": "1", "a": "2", "b": "3"},
        {"clock": "seconds"},
    ],
)
def test_every_view_with_eight_contenders(data, query):
    line_up = {"with": "sgd,adaboost,tree,forest~trials:1,xgboost,lightgbm,catboost,mean"}
    check(play("compare", table=data, **{"scene": "watch"} | line_up | query).sent)


@pytest.mark.parametrize("name", ["tips", "moons"])
def test_a_leak_scores_better_and_predicts_new_rows_worse(name):
    data = samples.dataset(name)
    leaky = leak.leaked(data)
    split, done = finished(leaky)
    sound = scores.entries(*finished(data))[:-1]
    for honest, cheat in zip(sound, scores.entries(split, done)[:-1], strict=True):
        assert 3 * cheat.loss < honest.loss
        assert leak.on_new_rows(leaky, split, cheat) > honest.loss


def test_the_score_quiz_counts_the_folds_won():
    tips = samples.dataset("tips")
    split, done = finished(tips)
    squares = [
        [np.mean((tips.y[fold.test] - job.results[n].answers) ** 2) for job in done]
        for n, fold in enumerate(split.folds)
    ]
    wins = (np.argmin(squares, axis=1) == np.sqrt(squares).mean(axis=0).argmin()).sum()
    quiz = board.build(tips, scored(split, done)).quiz
    assert f"{wins} of the 5" in quiz.because
    assert quiz.answer == np.digitize(wins, [1, 3, 5])


def test_no_quiz_is_asked_while_the_only_rival_is_running():
    tips = samples.dataset("tips")
    split, done = finished(tips)
    done[1] = jobs.Job(done[1].contender, split, 50).status()
    for build in (board.build, leak.build):
        assert build(tips, scored(split, done)).quiz is None
    assert errors.build(tips, Standing(split, done), False).quiz is None
    assert columns.build(tips, Standing(split, done), (0, 0)).quiz is None


@pytest.mark.parametrize(
    ("build", "settings"),
    [(errors.build, False), (columns.build, (0, 0)), (worst.build, (0, None))],
)
def test_diagnose_names_those_that_have_not_finished(build, settings):
    tips = samples.dataset("tips")
    split, done = finished(tips)
    assert not any(
        "not shown" in note for note in build(tips, Standing(split, done), settings).notes
    )
    done[1] = jobs.Job(done[1].contender, split, 50).status()
    assert (
        build(tips, Standing(split, done), settings).notes[0] == "Not finished, so not shown: GBM."
    )


def test_the_many_class_roc_gives_the_baseline_no_skill_and_has_scores_area():
    data = samples.dataset("penguins")
    found = outcome.run(folds.make(data.select([0, 4])), [Contender("least-squares")])
    for entry in found.entries:
        false, true = errors.mean_roc(found.split, entry)
        assert np.trapezoid(true, false) == pytest.approx(entry.overall[-1], abs=0.003)
    assert found.scores.loc["Baseline", "AUC"] == 0.5


def test_a_click_on_a_listed_row_replaces_a_typed_one():
    played = play("compare", "diagnose", "tips", view="rows", row=9)
    assert played.click("worst", 3) == {"row": None, "worst": "3"}


def column(sheet, place):
    return list(sheet.cells[place :: len(sheet.header)])


@pytest.mark.parametrize(("code", "place", "sign"), [("log-loss", 1, 1), ("accuracy", 2, -1)])
def test_the_deciding_score_orders_score_diagnose_and_the_downloads(code, place, sign):
    played = play("compare", "score", "moons", score=code)
    names, shown = (column(played.scene.panels["table"], n) for n in (0, place))
    assert (np.diff(sign * np.array(shown, dtype=float)) >= 0).all()
    assert played.scene.steps[0].caption.startswith(f"Use {names[0]}:")
    assert played.form.comparison.recommended.name == names[0]
    assert played.form.visit.deciding == code
    panels = play("compare", "diagnose", "moons", score=code).scene.panels
    assert [each.title for each in panels.values()][:6] == names[:6]


def test_curves_run_on_to_the_cap_only_when_asked():
    def last(**address):
        own = {"with": "least-squares,gbm~learning_rate:0.5", "rounds": 200} | address
        return play("compare", "score", "tips", **own).options.progress[1].curve

    stopped, whole = last(), last(past=1)
    assert stopped.rounds[-1] < whole.rounds[-1] == 200
    assert whole.held[: len(stopped.held)] == pytest.approx(stopped.held)


def test_those_at_work_are_ranked_for_now_and_those_in_the_queue_are_waiting():
    played = play("compare", "score", "moons", **{"with": "gbm,xgboost,lightgbm"})
    standing, known = played.options.standing, played.options.progress
    busy = [replace(job, done=False, results=[], final=None) for job in standing.jobs[:-1]]
    early = board.Board(
        replace(standing, jobs=(*busy, standing.jobs[-1])),
        (board.Progress(began=False), *known[1:]),
    )
    scene = board.build(played.form.data, early)
    leader = "XGBoost" if known[1].curve.held.min() < known[2].curve.held.min() else "LightGBM"
    assert scene.steps[0].caption.startswith(f"{leader} leads so far.")
    assert column(scene.panels["table"], 6) == ["running…", "running…", "", "waiting…"]


def test_tuned_settings_join_the_line_up_with_the_score_that_tune_showed():
    visit, address = Visit(), {"with": "least-squares,adaboost", "rounds": "20", "budget": "3"}

    def look(scene):
        script, form = (
            topic.load("compare", scene).script,
            Form(samples.dataset("moons"), address, visit),
        )
        return Played(script, form, script.controls(form))

    look("tune").form.actions[0].does()
    tuned = look("tune")
    address |= tuned.click("join", 0)
    (best,) = (history[-1].best for history in tuned.options.searches)
    assert address["with"] == f"least-squares,{best.code}~trials:3"
    assert column(look("tune").scene.panels["table"], 6) == ["✓"]
    table = look("score").scene.panels["table"]
    assert table.cells[:2] == ["AdaBoost, tuned", *column(tuned.scene.panels["table"], 2)]


def test_a_sweep_of_depth_shows_overfitting():
    played = play(
        "compare", "tune", "tips", view="sweep", **{"with": "gbm~learning_rate:0.3,least-squares"}
    )
    trained, held, _unsteady = np.transpose(played.options.ends)
    assert (np.diff(trained) < 0).all()
    caption = played.scene.steps[0].caption
    assert f"lowest at max_depth {held.argmin() + 1}. At max_depth 8 it overfits" in caption
    joined = contenders.read(played.form.afterwards[0].does["with"])[-1]
    assert joined.changes == (("learning_rate", 0.3), ("max_depth", held.argmin() + 1))


def test_a_run_that_blows_up_is_not_said_to_underfit():
    own = {"with": "gbm,least-squares", "along": "learning_rate", "rounds": 20}
    played = play("compare", "tune", "wave", view="sweep", **own)
    assert played.options.ends[-1].trained > played.options.ends[0].trained
    assert "At learning_rate 0.0033 it underfits" in played.scene.steps[0].caption


def test_a_swept_setting_gets_what_it_needs_to_have_an_effect():
    own = {"with": "lightgbm,least-squares", "along": "bagging_fraction", "rounds": 20}
    played = play("compare", "tune", "tips", view="sweep", **own)
    assert len(set(played.options.ends)) == 8
    assert "bagging_freq is set to 1" in played.scene.notes[1]


def test_a_link_to_a_tuned_contender_shows_its_search_and_goes_on_from_it():
    played = play("compare", "tune", "tips", **{"with": "tree~trials:3,least-squares"})
    assert column(played.scene.panels["table"], 4) == ["3"]
    assert list(played.scene.panels["trials0"].x.ticks) == [0, 1, 2, 3]
    played.form.actions[0].does()
    assert list(played.form.visit.trials.values()) == [13]


@pytest.mark.parametrize("scene", ["score", "tune", "verify"])
def test_results_have_no_play_button(scene):
    played = play("compare", scene, "tips", **{"with": "least-squares,tree"})
    assert not played.sent["timeline"]


def test_a_click_on_a_row_of_verify_shows_that_contender():
    own = {"with": "least-squares,tree"}
    own |= play("compare", "verify", "tips", **own).click("who", 1)
    scene = play("compare", "verify", "tips", **own).scene
    assert scene.steps[scene.opening].label == "Decision tree"


@pytest.mark.parametrize("classes", [10, 13])
def test_a_confusion_matrix_leaves_no_row_out(classes):
    rows = range(20 * classes)
    table = small(x=[n % classes + n % 7 / 4 for n in rows], y=[f"c{n % classes}" for n in rows])
    scene = play("compare", "diagnose", table, **{"with": "least-squares,tree"}).scene
    cells = scene.panels["errors0"].marks[-1].hover
    assert cells["Rows"].sum() == len(rows)
    assert ("others" in cells["Actual"]) == (classes > 10)


def test_a_row_is_said_to_move_by_trees_only_if_it_does():
    tips = samples.dataset("tips")
    split, (line, gbm, baseline) = finished(tips)
    for done, moves in (((line, baseline), False), ((line, gbm, baseline), True)):
        scene = worst.build(tips, Standing(split, done), (0, None))
        assert ("a tree at a time" in scene.steps[0].caption) == moves


def test_the_dependence_on_a_date_is_drawn_against_dates():
    own = {"with": "least-squares,tree", "view": "columns", "x": 3}
    across = play("compare", "diagnose", USABLE["number"], **own).scene.panels["dependence"].x
    assert (across.title, list(across.ticks.values())[1]) == ("day", "2025-03-01")


def test_watch_names_all_that_share_the_lowest_loss():
    step = play("compare", "watch", "four", **{"with": "least-squares,tree"}).scene.steps[-1]
    assert step.arithmetic == "RMSE:  Least squares\u00a01      Decision tree\u00a01"
    assert step.caption.endswith("shared: Least squares · Decision tree.")


def test_a_contender_that_trails_in_every_fold_is_not_called_close():
    split, done = finished(samples.dataset("line"))
    best, other, baseline = scores.entries(split, done)

    def caption(*times):
        worse = best.scores * times
        behind = replace(other, scores=worse, overall=worse.mean(axis=1))
        return verdict.given(Standing(split, tuple(done)), [best, behind, baseline]).caption

    assert "against GBM it is too close to call" in caption(0.98, 1.0, 1.1, 1.02, 1.2)
    assert caption(1.14, 1.15, 2.08, 1.2, 1.16) == (
        "Use Least squares: it is the best here. Behind in every fold, but too unevenly for the "
        "test to be sure: GBM."
    )


def test_the_threshold_follows_the_visitor_for_one_table_and_target():
    def address(table, **query):
        quick = {"with": "least-squares,tree"}
        return play("compare", "score", table, visit=visit, **quick | query).form.address

    visit, table = Visit(), USABLE["yes/no"]
    address(table, miss=5, yes=0)
    assert decisions.read(address(table)) == decisions.Policy(miss=5, yes=0)
    assert "miss" not in address("moons")
    address(table, yes=1)
    assert decisions.read(address(table)) == decisions.EVEN


def test_watch_says_when_it_trains_fewer_rounds():
    scene = play("compare", "watch", USABLE["classes"], **{"with": "gbm,tree"}).scene
    assert scene.steps[-1].label == "Round 22"
    assert "With 4 classes a round is more work, so 22 rounds are trained." in scene.notes


def test_the_gaps_follow_from_the_table_and_a_winning_baseline_is_the_one_that_leads():
    random = np.random.default_rng(0)
    noise = small(**{name: random.normal(size=30) for name in "abcdefy"})
    played = play("compare", "score", noise, **{"with": "least-squares,sgd"})
    assert played.scene.steps[0].arithmetic.startswith("Baseline leads ")
    split, (line, _descent, baseline) = (found := played.form.comparison).split, found.entries
    gap = scores.gap(line, baseline, baseline, split)
    assert gap.size == pytest.approx(line.loss / baseline.loss - 1, rel=1e-12)


@pytest.mark.parametrize(
    ("names", "shown"),
    [
        ("class_0 class_1", "0 1"),
        ("Iris-setosa Iris-virginica", "setosa virginica"),
        ("-1 -2",) * 2,
    ],
)
def test_a_confusion_matrix_drops_the_words_that_all_classes_begin_with(names, shown):
    assert errors._telling(names.split()) == shown.split()


def test_score_names_a_booster_that_a_fold_left_at_round_zero():
    split, done = finished(samples.dataset("tips"))
    line, gbm, _baseline = scores.entries(split, done)
    idle = replace(gbm, results=[replace(gbm.results[0], rounds=0), *gbm.results[1:]])
    said = [notes.of(split.data, Standing(split, done), [line, own]) for own in (gbm, idle)]
    (more,) = set(said[1]) - set(said[0])
    assert more.endswith("round 0 was chosen: GBM.")
