"""A table at a glance: its two most informative columns."""

from lab.data.axes import as_axes, ranked
from lab.data.dataset import Dataset
from lab.stage import rows
from lab.stage.scene import Plot, Scene, Step


def build(data: Dataset) -> Scene:
    data = as_axes(data, ranked(data)[:2])
    axes = rows.column_axis(data, 0), rows.column_axis(data, 1)
    return Scene(
        {"rows": Plot("", *axes, [rows.points(data, *data.X.T)])}, [Step("", "", "")], ["rows"]
    )
