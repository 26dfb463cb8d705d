"""The pictures of the home page, each a frame of a real scene."""

from dataclasses import dataclass, field, replace

from lab.course import Stop
from lab.data import samples
from lab.data.dataset import Dataset
from lab.scenes.home import overview
from lab.stage import topic
from lab.stage.form import Form
from lab.stage.scene import Plot, Scene
from lab.text import _


@dataclass(frozen=True)
class Poster:
    sample: str
    panel: str
    step: int
    rows: int = 200
    address: dict[str, str] = field(default_factory=dict)
    scene: str = ""  # of the same page, for a card that has no plot of its own

    @property
    def data(self) -> Dataset:
        return samples.dataset(self.sample, self.rows)


POSTERS = {
    Stop("linear-regression", "fit"): Poster("line", "fit", 10, 20),
    Stop("linear-regression", "classes"): Poster("moons", "chance", -1, 40),
    Stop("gradient-descent", "path"): Poster("tips", "bowl", 9),
    Stop("trees", "split"): Poster("wave", "rows", -1, 30),
    Stop("trees", "grow"): Poster("moons", "greedy", 0, 80, {"cuts": "500500,1250400,1750600"}),
    Stop("trees", "depth"): Poster("wave", "errors", -1, 100),
    Stop("trees", "forest"): Poster("moons", "averaged", -1, 80),
    Stop("adaboost", "reweighting"): Poster("ten", "round", 7),
    Stop("gbm", "residuals"): Poster("wave", "model", 12, 70),
    Stop("xgboost", "curvature"): Poster("ten", "row", 3),
    Stop("xgboost", "gain"): Poster("wave", "rows", -1),
    Stop("lightgbm", "histograms"): Poster("flats", "rows", 3),
    Stop("catboost", "statistics"): Poster("gapminder", "way3", -1, scene="leakage"),
    Stop("data", ""): Poster("penguins", "rows", 0),
    Stop("compare", ""): Poster("wave", "curves", -1, scene="watch"),
    Stop("model", ""): Poster("tips", "rounds", 0, scene="forest"),
}


def pictured(data: Dataset, stop: Stop) -> Scene:
    own = POSTERS[stop]
    scene = own.scene or stop.scene
    return _played(data, stop.page, scene, own.address) if scene else overview.build(data)


def _played(data: Dataset, page: str, scene: str, address: dict[str, str]) -> Scene:
    script, form = topic.load(page, scene).script, Form(data, dict(address))
    options = script.controls(form)
    return script.build(form.data, options)


def hero(tips: Dataset) -> Scene:
    scene = _played(tips, "gradient-descent", "race", {})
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
