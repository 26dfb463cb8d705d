"""The pictures of the home page, each a frame of a real scene."""

from dataclasses import dataclass, field, replace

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
    scene: str
    panel: str
    step: int
    rows: int = 200
    address: dict[str, str] = field(default_factory=dict)

    @property
    def data(self) -> Dataset:
        return samples.dataset(self.sample, self.rows)


POSTERS = {
    "data": Poster("penguins", "", "rows", 0),
    "linear-regression": Poster("line", "fit", "fit", 10, 20),
    "gradient-descent": Poster("tips", "path", "bowl", 9),
    "schedules": Poster("tips", "optimisers", "map", 24),
    "adaboost": Poster("moons", "noise", "rows", 12, 120),
    "gbm": Poster("wave", "residuals", "model", 12, 70),
    "xgboost": Poster("moons", "buckets", "lanes", -1, 40),
    "lightgbm": Poster("baskets", "efb", "graph", -1, 40),
    "catboost": Poster("moons", "symmetric", "plane", 2),
    "compare": Poster("wave", "watch", "curves", -1),
}


def pictured(data: Dataset, page: str) -> Scene:
    own = POSTERS[page]
    return _played(data, page, own.scene, own.address) if own.scene else overview.build(data)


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
