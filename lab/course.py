"""The short path: the scenes that lead from a line to CatBoost, each building on those before."""

from typing import NamedTuple

from lab.text import _


class Stop(NamedTuple):
    """A scene, named as in the address."""

    page: str
    scene: str


LINES = (
    Stop("linear-regression", "fit"),
    Stop("linear-regression", "classes"),
    Stop("gradient-descent", "path"),
)
TREES = tuple(Stop("trees", scene) for scene in ("split", "grow", "depth", "forest"))
BOOSTING = (
    Stop("adaboost", "reweighting"),
    Stop("gbm", "residuals"),
    Stop("xgboost", "curvature"),
    Stop("xgboost", "gain"),
    Stop("lightgbm", "histograms"),
    Stop("catboost", "statistics"),
)
PATH = (*LINES, *TREES, *BOOSTING)
HANDS_ON = {*LINES[:2], *TREES[:2]}  # these wait for the reader, and the others tell a story


def chapters() -> dict[str, tuple[Stop, ...]]:
    return {
        _("Start with one line, and how to find it"): LINES,
        _("Then ask questions, and grow a tree"): TREES,
        _("Then add up many small trees"): BOOSTING,
    }


def number(stop: Stop) -> int | None:
    """Counted from 1. Scenes that go deeper have none."""
    return PATH.index(stop) + 1 if stop in PATH else None


def query(stop: Stop) -> dict[str, str]:
    """On the path, a story is told from its start."""
    return {"scene": stop.scene} | ({} if stop in HANDS_ON else {"step": "0"})
