"""What a learner must say of itself. Workers load this, so no learner may import pandas."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from enum import Enum, auto
from operator import attrgetter
from typing import Any, Generic, NamedTuple, TypeVar

from algorithms.arrays import Floats
from algorithms.boosting.ensemble import Ensemble
from algorithms.boosting.vote import Vote
from algorithms.linear.model import LinearModel
from algorithms.stepping import Stop
from algorithms.trees.tree import Split, Tree
from lab.data.dataset import Dataset
from lab.stage.marks import RUN_COLOURS
from lab.stage.trees.questions import Subject
from lab.text import _

Settings = TypeVar("Settings")
Value = bool | int | float | str
Model = LinearModel | Ensemble | Vote | None  # None is the baseline

BOOSTERS = ("adaboost", "gbm", "xgboost", "lightgbm", "catboost")
COLOURS = dict(zip(("least-squares", *BOOSTERS, "batch", "mini-batch"), RUN_COLOURS, strict=True))
COLOURS |= {"sgd": COLOURS["least-squares"], "mean": "ink", "baseline": "muted"}
COLOURS |= {"tree": COLOURS["mini-batch"], "forest": COLOURS["batch"]}


@dataclass(frozen=True)
class Knob:
    """A setting: a number between two ends, one of some words, or on and off."""

    default: Value
    ends: tuple[float, float] = (0, 1e15)
    words: tuple[str, ...] = ()
    usual: bool = True  # Compare shows these first
    help: Callable[[], str] | None = None

    def read(self, text: str) -> Value:
        if isinstance(self.default, bool):
            return {"True": True, "False": False}.get(text, self.default)
        if isinstance(self.default, str):
            return text if text in self.words else self.default
        try:
            value = min(self.ends[1], max(self.ends[0], float(text)))
        except ValueError:
            return self.default
        return round(value) if isinstance(self.default, int) else float(value)


RATE, SHARE = Knob(0.1, (0.001, 3)), Knob(1.0, (0.05, 1))
SECOND_CLASS = Knob(
    1.0,
    (0.001, 1_000),
    usual=False,
    help=lambda: _("For two classes: how many times a row of the second counts."),
)
WHOLE = 0, 2**31 - 1  # the libraries hold a seed or a count in 32 bits


def depth_knob(default: int, deepest: int) -> Knob:
    return Knob(default, (0, deepest), help=lambda: _("0 is no limit."))


def every_knob(library: Any, **own: Knob) -> dict[str, Knob]:
    """These, and one at the library's default for each other setting, so that none can be lost."""
    rest = {
        name: Knob(value, WHOLE if isinstance(value, int) else Knob.ends, usual=False)
        for name, value in asdict(library).items()
        if name not in (*own, "rounds", "loss", "categorical")
    }
    return own | rest


class Pace(Enum):
    AT_ONCE = auto()
    UNTIL_CONVERGED = auto()
    BY_ROUNDS = auto()  # it would overfit, so held-out rows choose its last


class Stepper(NamedTuple):
    first: Any  # a frozen state, with a `stop`
    step: Callable[[Any], tuple[Any, Any]]  # to the next state, and a record
    model: Callable[[Any], Model] = attrgetter("model")


@dataclass(frozen=True)
class Solved:
    """The state of a learner that is done in one step."""

    model: Model = None
    stop: Stop | None = None


class Footprint(NamedTuple):
    work: float  # about the cells that one round, pass or solution reads
    numbers: float  # held at the peak, on the safe side


def of_trees(data: Dataset, width: int, leaves: int, bins: int, tallies: float) -> Footprint:
    """`tallies` is how many numbers a booster keeps for each leaf, column and bin."""
    rows = len(data.y)
    sums = tallies * min(leaves, rows) * width * min(bins, rows)
    return Footprint(rows * width * data.outputs, 8 * rows * width + sums)


@dataclass(frozen=True, eq=False)
class Pairing:
    """Ours ready to run, beside what the real library made of the same columns."""

    ours: Stepper
    theirs: Floats  # raw scores on the training rows; for AdaBoost and linear models, answers
    rounds: Sequence[Sequence[Tree]] = ()  # the library's trees
    subjects: Sequence[Subject] = ()  # what the trees ask about
    scores: Callable[[Any], Floats] = attrgetter("scores")  # ours, from the last state
    trees: Callable[[Any], Sequence[Tree]] = attrgetter("trees")  # ours, from a record
    draws: Callable[[Any], bool] = lambda _state: False  # whether this round draws rows at random
    other_bins: bool = False
    # Whether the library's ordered residuals have by now seen their own rows' labels.
    peeks: Callable[[Any], bool] = lambda _state: False
    # For a library that reports no gains: its split at this node, with the gain that we give it.
    scored: Callable[[Any, Any, int, Split], Split] = lambda _state, _record, _node, split: split


@dataclass(frozen=True, eq=False)
class Learner(Generic[Settings]):
    kind: str  # in addresses
    title: Callable[[bool], str]  # given whether the target is a class
    pace: Pace
    knobs: Mapping[str, Knob]
    settings: Callable[[Mapping[str, Any], Dataset, int], Settings]  # from knobs, table and rounds
    begin: Callable[[Settings, Dataset], Stepper]
    footprint: Callable[[Settings, Dataset], Footprint]
    twin: Callable[[Settings, Dataset, bool], Pairing]  # given whether to share bins
    script: Callable[[Settings, Dataset], tuple[str, dict[str, Any]]]  # its function and options
    library: str = "sklearn"
    knobs_of: Callable[[Settings], Mapping[str, Any]] = vars  # `settings` undone
    # Its step for several states at once, if that is quicker on small tables.
    step_together: Callable[[Sequence[Any]], list[tuple[Any, Any]]] | None = None

    @property
    def colour(self) -> str:
        return COLOURS[self.kind]
