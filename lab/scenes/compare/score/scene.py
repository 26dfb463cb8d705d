"""Score: every contender on the same folds."""

from algorithms import metrics
from lab.compare import folds, protocol
from lab.scenes.compare.score import board, leak
from lab.stage.form import Form
from lab.stage.topic import Broken, Script, Topic
from lab.text import _


def _leaky(form: Form) -> board.Board:
    form.data = leak.leaked(form.data)
    return board.ask(form)


def topic() -> Topic:
    return Topic(
        _("Score"),
        _("Which is best on all rows and columns? Every contender gets the same folds."),
        "gappy",
        Script(board.ask, board.build, (folds.make, protocol.choose, metrics.corrected_t_test)),
        every_row=True,
        broken=Broken(
            _("a leaked target"),
            _("the target is also a column, so the scores are too good to be true."),
            Script(_leaky, leak.build, (leak.leaked, leak.on_new_rows)),
        ),
    )
