"""The surface on which points are edited: which panel it lies over, and what its axes mean."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from algorithms.arrays import Floats
from lab.data import drawing, edits
from lab.data.axes import as_axes
from lab.data.dataset import Feature
from lab.data.drawing import Drawing
from lab.data.edits import Edit, Editing, Scale
from lab.stage import rows
from lab.stage.controls import Changes
from lab.stage.form import Form
from lab.stage.marks import CLASS_COLOURS, CLASS_SHAPES, ByStep, Mark, Points
from lab.stage.scene import Axis, Plot, Scene, Step
from lab.stage.topic import Event
from lab.text import _, ngettext

NAME = "points"  # of the key in the address, the player's event, and the pad's own panel
HALO = 0.25  # the opacity of a scene's rows under the pad's, when their sizes say something


@dataclass(frozen=True)
class Dimension:
    title: str
    scale: Scale
    names: Sequence[str] = ()  # of categories, in their order along the axis
    codes: Sequence[int] = ()  # of each name, in an edit
    scatter: float = 0.0  # how far from its category a point may be drawn


@dataclass(frozen=True, eq=False)
class Pad:
    """The first two dimensions go across and up. The last is the target."""

    stamp: str
    dimensions: Sequence[Dimension]
    edits: Sequence[Edit]
    most_edits: int
    most_points: int
    # The points before any edit: number, whether held out, and a value for each dimension.
    points: Floats = field(default_factory=lambda: np.empty((0, 5)))
    over: str = NAME
    own: Plot | None = None  # to set in or beside the scene, if no panel of it has these axes
    radius: float = 4.0
    ringed: Sequence[int] = ()  # points, numbered as in the browser
    role: str = "scene"  # or "refused" or "drawing", in which the pad is all there is


def offer(form: Form, columns: Sequence[int], limit: int) -> None:
    """Let these columns' points be edited, in a scene that takes up to `limit` rows."""
    if not form.editable:
        return
    form.editing = own = Editing(form.data, tuple(columns), limit, form.address.get(NAME, ""))
    if own.is_foreign:
        form.notices.append(_("Points that were edited on other rows or columns are set aside."))
    if own.edits:
        form.data = own.applied()


def changes(event: Event) -> Changes:
    return {NAME: in_address(event.code)}


def in_address(code: str) -> str | None:
    """A stamp with no edits after it is left out."""
    return code if code.partition("_")[2] else None


def over(scene: Scene, editing: Editing) -> Pad:
    """On the first panel that draws the rows against the edited columns."""
    own = _plot(editing)
    data = editing.before
    ups = {own.y.title}
    if len(editing.columns) == 1 and len(data.classes) == 2:
        ups.add(rows.target_axis(data).title)
    for name, plot in scene.panels.items():
        if (
            isinstance(plot, Plot)
            and (plot.x.title, bool(plot.x.levels)) == (own.x.title, bool(own.x.levels))
            and plot.y.title in ups
            and (drawn := list(filter(_are_rows, plot.marks)))
        ):
            filled = (mark.hover[_("Row")] for mark in drawn if not _is_hollow(mark))
            trained = np.hstack(list(map(np.asarray, filled)))
            deleted = [row for row, values in editing.edits if not values]
            pad = _pad(editing, plot, np.append(trained, deleted), fills=True)
            return replace(pad, over=name)
    pad, ringed = _pad(editing, own, data.rows, fills=False), _as_points(scene.ringed, editing)
    return replace(pad, own=own, over=scene.gives_way or NAME, ringed=ringed)


def _as_points(numbers: Sequence[int], editing: Editing) -> list[int]:
    """The browser knows an added row by its edit's place, counting down from −1."""
    added = [-1 - place for place, edit in enumerate(editing.edits) if edit.row == edits.ADDED]
    new = np.setdiff1d(editing.applied().rows, editing.before.rows) if numbers and added else ()
    known = dict(zip(new, added, strict=False))
    return [known.get(row, row) for row in numbers]


def refused(editing: Editing, reason: str) -> tuple[Scene, Pad]:
    """In place of a scene that the edits have left with nothing to show."""
    step = Step("", reason, _("Add points, or press Undo."))
    scene = Scene({NAME: _plot(editing)}, [step], [NAME])
    return scene, replace(over(scene, editing), own=None, role="refused")


def for_drawing(drawn: Drawing) -> tuple[Scene, Pad]:
    names, (x, y, *tones) = list(drawing.COLUMNS[drawn.kind]), drawn.values
    dimensions = list(map(Dimension, names, drawn.scales))
    points = Points(x / 100, y / 100, colour="rows-of-data")
    cells = [points.x, points.y, *(np.array(drawing.CLASSES)[each] for each in tones)]
    if tones:
        dimensions[2] = _classes(names[2], drawn.scales[2], drawing.CLASSES, 0.0)
        points = replace(points, colour=CLASS_COLOURS, shape=CLASS_SHAPES, tone=tones[0])
    columns = dict(zip(names, cells, strict=True))
    marks = [replace(points, hover={_("Row"): np.arange(len(x)) + 1, **columns})] * bool(len(x))
    count = ngettext("{count} point of {most}", "{count} points of {most}", len(x))
    step = Step(
        "",
        drawn.lack or _("This drawing is a table, with a row for each point."),
        count.format(count=len(x), most=drawing.MOST),
    )
    across, up = (Axis(name, -0.2, 10.2) for name in names[:2])
    scene = Scene({NAME: Plot(_("Drawing"), across, up, marks, height=320)}, [step], [NAME])
    added = [Edit(edits.ADDED, point) for point in drawn.points]
    return scene, Pad(drawn.kind, dimensions, added, drawing.MOST, drawing.MOST, role="drawing")


def opacity_under(pad: Pad, mark: Mark) -> float | None:
    """The pad draws the rows itself, and a scene's handles cannot be reached through it."""
    if not isinstance(mark, Points):
        return None
    if mark.handle or any(each.scatter for each in pad.dimensions[:2]):
        return 0.0
    return HALO * isinstance(mark.size, ByStep) if _are_rows(mark) else None


def _are_rows(mark: Mark) -> bool:
    return isinstance(mark, Points) and _("Row") in mark.hover


def _is_hollow(mark: Mark) -> bool:
    return isinstance(mark, Points) and mark.hollow


def _plot(editing: Editing) -> Plot:
    """Its axes hold every edit, with room for more."""
    data, axes = as_axes(editing.before, editing.columns), []
    for place, scale in enumerate(editing.scales[:2]):
        if place == len(editing.columns):
            data = replace(data, X=data.y[:, None], features=(Feature(data.target, data.classes),))
        axis = rows.column_axis(data, column := place % len(editing.columns))
        if not axis.levels:
            steps = (values[place] for _row, values in editing.edits if values)
            moved = [scale.value(each) for each in steps if each is not None]
            wide = Axis.around("", data.X[:, column], moved, pad=0.12)
            axis = replace(axis, low=wide.low, high=wide.high)
        axes.append(axis)
    return Plot(_("The points that it trains on"), axes[0], axes[1], [])


def _classes(title: str, scale: Scale, names: Sequence[str], scatter: float) -> Dimension:
    return Dimension(title, scale, names, range(len(names)), scatter)


def _pad(editing: Editing, plot: Plot, trained: np.ndarray, *, fills: bool) -> Pad:
    """`fills` shows a row with a gap at its column's mean, as the scene's own panel does."""
    data, dimensions, values = editing.before, [], []
    for column, scale, axis in zip(editing.columns, editing.scales, (plot.x, plot.y), strict=False):
        feature, own = data.features[column], data.X[:, column]
        levels = [*feature.levels, feature.level(np.nan)]
        codes = [levels.index(name) for name in axis.levels]
        dimensions.append(Dimension(feature.name, scale, axis.levels, codes, 0.3 * bool(codes)))
        gap = len(feature.levels) if codes else np.nanmean(own) if fills else np.nan
        values.append(np.where(np.isnan(own), gap, own))
    in_lanes = len(editing.columns) == 1 and bool(plot.y.levels)
    dimensions.append(_classes(data.target, editing.scales[-1], data.classes, 0.3 * in_lanes))
    points = np.column_stack([data.rows, ~np.isin(data.rows, trained), *values, data.y])
    return Pad(
        editing.stamp,
        dimensions,
        editing.edits,
        edits.MOST,
        editing.most_rows,
        points,
        radius=max(rows.radius(data), 2.5),
    )
