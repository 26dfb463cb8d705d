"""Sorted blocks: the sorting that they save, and what they cost in the cache."""

from algorithms.trees import exact
from algorithms.trees.cache import simulate
from lab.compare.contenders import Contender
from lab.data.dataset import Dataset
from lab.scenes.xgboost import runs
from lab.scenes.xgboost.blocks import cache, sorting
from lab.stage import picks
from lab.stage.form import Form
from lab.stage.scene import Scene
from lab.stage.topic import Code, Script, Topic
from lab.text import _

Options = cache.Options | None  # the sorting has none


def controls(form: Form) -> Options:
    picks.two_classes(form)
    part = form.buttons("part", _("Look at"), {"sorting": _("Sorting"), "cache": _("The cache")})
    return cache.controls(form) if part == "cache" else None


def build(data: Dataset, options: Options) -> Scene:
    return cache.build(data, options) if options else sorting.build(data)


def code(_data: Dataset, options: Options) -> Code:
    return (simulate, exact.sort) if options else (exact.sort, exact.Columns.halves)


def contenders(data: Dataset, options: Options) -> list[Contender]:
    return [] if options else runs.sent(data, sorting.SETTINGS)


def topic() -> Topic:
    return Topic(
        _("Blocks"),
        _(
            "Sort each column once and never again. The price is that gradients are read out of "
            "order."
        ),
        "flats",
        Script(controls, build, code, contenders=contenders),
    )
