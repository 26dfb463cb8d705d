"""The pictures of the home page, each a real run on a sample."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from algorithms.boosting import adaboost, gbm
from lab.compare.contenders import USUAL
from lab.data.dataset import Dataset
from lab.scenes.adaboost.noise import scene as noise
from lab.scenes.catboost.symmetric import scene as symmetric
from lab.scenes.compare.watch import scene as watch
from lab.scenes.gbm.residuals import scene as residuals
from lab.scenes.gradient_descent.path import scene as path
from lab.scenes.gradient_descent.race import scene as race
from lab.scenes.home import overview
from lab.scenes.lightgbm.efb import scene as efb
from lab.scenes.lightgbm.sparse import Rules
from lab.scenes.linear_regression.fit import scene as fit
from lab.scenes.schedules.optimisers import scene as optimisers
from lab.scenes.xgboost.buckets import scene as buckets
from lab.stage import bowl
from lab.stage.scene import Plot, Scene
from lab.stage.trees.drill import Choices
from lab.text import _


@dataclass(frozen=True)
class Poster:
    sample: str
    build: Callable[[Dataset], Scene]
    panel: str
    step: int
    rows: int = 200


POSTERS = {
    "data": Poster("penguins", overview.build, "rows", 0),
    "linear-regression": Poster(
        "line", lambda data: fit.build(data, 0, fit.START), "fit", 10, rows=20
    ),
    "schedules": Poster(
        "tips",
        lambda data: optimisers.build(data, "ravine", 0, (0.05, 0.8), 1, "plain", False),
        "map",
        24,
    ),
    "adaboost": Poster(
        "moons",
        lambda data: noise.build(data, (0, 1), adaboost.Settings(rounds=12), ()),
        "rows",
        12,
        rows=120,
    ),
    "gbm": Poster(
        "wave",
        lambda data: residuals.build(data, (0,), gbm.Settings(3, 0.5, max_depth=2), 0),
        "model",
        12,
        rows=70,
    ),
    "xgboost": Poster("moons", lambda data: buckets.build(data, 0, 10, 1), "lanes", -1, rows=40),
    "lightgbm": Poster("baskets", lambda data: efb.build(data, Rules(3)), "graph", -1, rows=40),
    "catboost": Poster(
        "moons", lambda data: symmetric.build(data, (0, 1), 3, Choices()), "plane", 2
    ),
    "compare": Poster(
        "wave", lambda data: watch.build(data, (0,), USUAL, False, None), "curves", -1
    ),
    "gradient-descent": Poster(
        "tips", lambda data: path.build(data, 0, 0.3, bowl.START, 40, False), "bowl", 9
    ),
}


def hero(tips: Dataset) -> Scene:
    scene = race.build(tips, 0, race.Settings())
    titles = {
        "bowl": _("Three kinds of descent look for the lowest error…"),
        "fit": _("…and each one moves a line through the data"),
    }
    panels = {
        name: replace(panel, title=titles[name], event=None, aspect=None)
        for name, panel in scene.panels.items()
        if name in titles and isinstance(panel, Plot)
    }
    flat = panels["bowl"]
    panels["bowl"] = replace(
        flat,
        x=replace(flat.x, title=_("the line's height")),
        y=replace(flat.y, title=_("its slope")),
    )
    caption = _("Before each step, Batch reads every row, Mini-batch a handful and SGD just one.")
    steps = [replace(step, caption=caption) for step in scene.steps]
    return replace(scene, steps=steps, panels=panels, layout=["bowl fit"], widths=(), heights=())
