"""The pictures of bundling. `homes` holds each feature's bundle in each frame, or −1."""

import numpy as np

from algorithms.arrays import Floats, Ints
from lab.scenes.lightgbm.efb.steps import Frame
from lab.scenes.lightgbm.sparse import Rules, Sparse, letter
from lab.stage.marks import CLASS_COLOURS, Boxes, ByStep, Field, Mark, Points, Segments, Text
from lab.stage.scene import Axis, Plot, Sheet
from lab.text import _, number, shorten

MOST_VERTICES = 25  # beyond this the graph is drawn as a matrix
MOST_ROWS, MOST_MATRICES = 120, 30
COLOURS = (*CLASS_COLOURS[:7], "rows-of-data")
UNPLACED = 7


def _tones(homes: Ints) -> Ints:
    return np.where(homes < 0, UNPLACED, homes % UNPLACED)


def non_zeros(table: Sparse, homes: Ints, edges: Ints) -> Plot:
    busy = table.busy[:, :MOST_ROWS]
    (width, height), tones = busy.shape, _tones(homes)
    marks: list[Mark] = []
    if width <= MOST_VERTICES:
        feature, row = np.nonzero(busy)
        shared = np.vstack([np.zeros(height), busy[edges[:, 0]] & busy[edges[:, 1]]])
        hover = {_("Row"): table.data.rows[row], _("Feature"): np.array(table.names)[feature]}
        marks += [
            Boxes(
                feature + 0.08,
                -row - 0.92,
                feature + 0.92,
                -row - 0.08,
                colour=COLOURS,
                tone=ByStep(tones[:, feature]),
                hover=hover,
            ),
            Boxes(
                0,
                -np.arange(height) - 1,
                width,
                -np.arange(height),
                colour="error",
                fill=0.3,
                outline=1,
                opacity=ByStep(shared, hovered=True),
            ),
            Text(
                np.arange(width) + 0.5,
                0.03 * height,
                [str(n + 1) for n in range(width)],
                size=10,
                colour="muted",
                room=1.3,
            ),
        ]
    else:
        kept = _some(len(tones))
        marks.append(
            Field(
                ByStep(
                    32 * tones[kept, None] + 31 * busy.T[::-1],
                    _nearest(kept, len(tones)),
                    smooth=False,
                ),
                width,
                0,
                -height,
                width,
                0,
                colour=COLOURS,
            )
        )
    return Plot(
        _("Non-zero cells"),
        Axis(_("features"), 0, width, ticks={}),
        Axis(_("rows"), -height, 0.06 * height, ticks={}),
        marks,
    )


def _some(frames: int) -> Ints:
    """The frames at which a large picture is redrawn."""
    return np.unique(np.linspace(0, frames - 1, MOST_MATRICES).astype(int))


def _nearest(kept: Ints, frames: int) -> Ints:
    return kept.searchsorted(np.arange(frames), side="right") - 1


def ring(
    table: Sparse, graph: Ints, edges: Ints, frames: list[Frame], homes: Ints, rules: Rules
) -> Plot:
    count = len(graph)
    angles = 2 * np.pi * (np.arange(count) + 0.5) / count
    x, y = np.sin(angles), np.cos(angles)
    (a, b), weights = edges.T, graph[tuple(edges.T)]
    drawn = np.array([a < frame.linked for frame in frames]).reshape(len(frames), -1)
    current = np.array(
        [
            table.attempts[frame.tried - 1].feature
            if frame.tried > 0 and frame is not frames[-1]
            else -1
            for frame in frames
        ]
    )
    bundle = np.array([table.attempts[frame.tried - 1].bundle for frame in frames])[:, None]
    into = ((a == current[:, None]) & (homes[:, b] == bundle)) | (
        (b == current[:, None]) & (homes[:, a] == bundle)
    )
    faint = 0.15 if rules.per_edge else 0.4
    names = np.array(table.names)
    along = 0.36 + 0.07 * (np.arange(len(a)) % 5)  # off centre, where diameters would cross
    marks = [
        Segments(
            x[a],
            y[a],
            x[b],
            y[b],
            width=0.8 + 3.2 * weights / weights.max(initial=1),
            opacity=ByStep(drawn * np.where(into, 1, np.where(weights > rules.limit, 0.4, faint))),
            colour=("rows-of-data", "error"),
            tone=ByStep(into),
            spotlight=True,
            hover={_("Feature"): names[a], _("and"): names[b], _("Rows in common"): weights},
        ),
        Text(
            x[a] + along * (x[b] - x[a]),
            y[a] + along * (y[b] - y[a]),
            [number(weight) for weight in weights],
            size=11,
            opacity=ByStep(drawn & (into | (len(edges) <= 26))),
            colour=("muted", "error"),
            tone=ByStep(into),
        ),
        Points(
            x,
            y,
            size=ByStep(np.where(np.arange(count) == current[:, None], 13, 9)),
            colour=COLOURS,
            tone=ByStep(_tones(homes)),
            hover={_("Feature"): names, _("Degree"): graph.sum(axis=1)},
        ),
        Text(
            x,
            y,
            ByStep([[letter(home) for home in own] for own in homes]),
            size=12,
            colour="paper",
            rim=False,
        ),
    ]
    labels = np.array([f"{n + 1} {name}" for n, name in enumerate(names)])
    for side, align in ((x >= -1e-9, "left"), (x < -1e-9, "right")):
        marks.append(
            Text(
                x[side] * 1.06 + (0.1 if align == "left" else -0.1),
                y[side] * 1.14,
                labels[side].tolist(),
                align=align,
                size=11,
                bold=False,
                room=1.74 - np.abs(x[side]) * 1.06,
            )
        )
    return Plot(
        _("Conflicts: hover on an edge"),
        Axis.hidden(-1.85, 1.85),
        Axis.hidden(-1.28, 1.28),
        marks,
        height=300,
    )


def matrix(graph: Ints, homes: Ints) -> Plot:
    count, kept = len(graph), _some(len(homes))
    strength = np.where(graph > 0, 14 + 17 * np.sqrt(graph / max(graph.max(), 1)), 0)
    pictures: list[Floats] = []
    for own in homes[kept]:
        order = np.argsort(np.where(own < 0, count, own), kind="stable")
        together = (own[:, None] == own) & (own >= 0)
        cells = np.where(together & (graph == 0), 32 * _tones(own) + 31, 32 * UNPLACED + strength)
        pictures.append(cells[np.ix_(order[::-1], order)].astype(np.uint8))
    marks = [
        Field(
            ByStep(pictures, _nearest(kept, len(homes)), smooth=False),
            count,
            0,
            0,
            count,
            count,
            colour=COLOURS,
        ),
        Boxes(
            [],
            [],
            [],
            [],
            colour=("rows-of-data", "class0"),
            key=(_("in conflict"), _("one bundle")),
        ),
    ]
    across = Axis(_("features, sorted by bundle"), 0, count, ticks={})
    return Plot(
        _("Conflicts, pair by pair"), across, Axis.hidden(0, count), marks, aspect=1, height=320
    )


def bundles(table: Sparse, frames: list[Frame], homes: Ints) -> Sheet:
    count, cells, lit = len(table.bundles.members), [], []
    for frame, own in zip(frames, homes, strict=True):
        last = table.attempts[frame.tried - 1] if frame.tried and frame is not frames[-1] else None
        tried = {
            each.bundle: each
            for each in table.attempts[: frame.tried]
            if last and each.feature == last.feature
        }
        rows = []
        for bundle in range(count):
            features = np.flatnonzero(own == bundle).tolist()
            sources = table.sources(features)
            holds = (
                ", ".join(sources)
                if len(sources) == len(features)
                else _("{count} of {columns}").format(
                    count=len(features), columns=", ".join(sources)
                )
            )
            verdict = (
                ""
                if bundle not in tried
                else "✓"
                if tried[bundle].joined
                else f"✗ {tried[bundle].conflicts:,}"
            )
            rows.append([letter(bundle) if features else "", shorten(holds, 34), verdict])
        cells.append(rows)
        lit.append(
            [
                [0 if bundle not in tried else 1 if tried[bundle].joined else 2] * 3
                for bundle in range(count)
            ]
        )
    return Sheet(
        _("Bundles"),
        ["", _("Features"), _("Conflicts")],
        ByStep(cells),
        ByStep(lit),
        [COLOURS[n % UNPLACED] for n in range(count)],
    )
