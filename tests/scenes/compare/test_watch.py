"""Watch: contenders side by side, round by round."""

from tests.scenes.playing import play
from tests.scenes.tables import USABLE


def test_watch_names_all_that_share_the_lowest_loss():
    step = play("compare", "watch", "four", **{"with": "least-squares,tree"}).scene.steps[-1]
    assert step.arithmetic == "RMSE:  Least squares\u00a01      Decision tree\u00a01"
    assert step.caption.endswith("shared: Least squares · Decision tree.")


def test_watch_says_when_it_trains_fewer_rounds():
    scene = play("compare", "watch", USABLE["classes"], **{"with": "gbm,tree"}).scene
    assert scene.steps[-1].label == "Round 22"
    assert "With 4 classes a round is more work, so 22 rounds are trained." in scene.notes
