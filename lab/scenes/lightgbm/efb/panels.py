"""The pictures of bundling. `homes` holds each feature's bundle at each step, or −1."""

import numpy as np

from algorithms.arrays import Floats, Ints
from lab.scenes.lightgbm.sparse import Rules, Sparse, letter
from lab.stage.marks import CLASS_COLOURS, Boxes, ByStep, Field, Mark, Points, Segments, Text
from lab.stage.reel import Reel, evenly
from lab.stage.scene import Axis, Plot, Sheet
from lab.text import _, number, shorten

MOST_VERTICES = 25  # beyond this the graph is drawn as a matrix
MOST_ROWS, MOST_MATRICES = 120, 30
COLOURS = (*CLASS_COLOURS[:7], "rows-of-data")
UNPLACED = 7


def _tones(homes: Ints) -> Ints:
    return np.where(homes < 0, UNPLACED, homes % UNPLACED)


def non_zeros(table: Sparse, homes: Ints, edges: Ints) -> Plot:
    drawn = evenly(len(table.data.y), MOST_ROWS)  # a sorted file's first rows are all alike
    busy = table.busy[:, drawn]
    (width, height), tones = busy.shape, _tones(homes)
    marks: list[Mark] = []
    if width <= MOST_VERTICES:
        feature, row = np.nonzero(busy)
        shared = np.vstack([np.zeros(height), busy[edges[:, 0]] & busy[edges[:, 1]]])
        hover = {
            _("Row"): table.data.rows[drawn[row]],
            _("Feature"): np.array(table.names)[feature],
        }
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
                size=11,
                colour="muted",
                room=1.3,
            ),
        ]
    else:
        kept, at = _some(len(tones))
        cells = ByStep(32 * tones[kept, None] + 31 * busy.T[::-1], at, smooth=False)
        marks.append(Field(cells, width, 0, -height, width, 0, colour=COLOURS))
    return Plot(
        _("Non-zero cells"),
        Axis(_("features"), 0, width, ticks={}),
        Axis(_("rows"), -height, 0.06 * height, ticks={}),
        marks,
    )


def _some(steps: int) -> tuple[Ints, Ints]:
    """The steps at which a large picture is redrawn, and which of those each step shows."""
    kept = evenly(steps, MOST_MATRICES)
    return kept, kept.searchsorted(np.arange(steps), side="right") - 1


def ring(table: Sparse, graph: Ints, edges: Ints, reel: Reel, rules: Rules) -> Plot:
    count, homes = len(graph), reel.each("homes")
    angles = 2 * np.pi * (np.arange(count) + 0.5) / count
    x, y = np.sin(angles), np.cos(angles)
    (a, b), weights = edges.T, graph[tuple(edges.T)]
    linked, current, bundle = (reel.each(name)[:, None] for name in ("linked", "feature", "bundle"))
    drawn = a < linked
    into = ((a == current) & (homes[:, b] == bundle)) | ((b == current) & (homes[:, a] == bundle))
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
            size=ByStep(np.where(np.arange(count) == current, 13, 9)),
            colour=COLOURS,
            tone=ByStep(_tones(homes)),
            hover={_("Feature"): names, _("Degree"): rules.counted(graph).sum(axis=1)},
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
    count = len(graph)
    kept, at = _some(len(homes))
    strength = np.where(graph > 0, 14 + 17 * np.sqrt(graph / max(graph.max(), 1)), 0)
    pictures: list[Floats] = []
    for own in homes[kept]:
        order = np.argsort(np.where(own < 0, count, own), kind="stable")
        together = (own[:, None] == own) & (own >= 0)
        cells = np.where(together & (graph == 0), 32 * _tones(own) + 31, 32 * UNPLACED + strength)
        pictures.append(cells[np.ix_(order[::-1], order)].astype(np.uint8))
    legend = _("in conflict"), _("one bundle")
    marks = [
        Field(ByStep(pictures, at, smooth=False), count, 0, 0, count, count, colour=COLOURS),
        Boxes([], [], [], [], colour=("rows-of-data", "class0"), key=legend),
    ]
    across = Axis(_("features, sorted by bundle"), 0, count, ticks={})
    return Plot(
        _("Conflicts, pair by pair"), across, Axis.hidden(0, count), marks, aspect=1, height=320
    )


def bundles(table: Sparse, reel: Reel) -> Sheet:
    places = range(len(table.bundles.members))
    cells = [
        [[*_members(table, homes, bundle), verdicts[bundle]] for bundle in places]
        for homes, verdicts in zip(reel.each("homes"), reel.each("verdicts"), strict=True)
    ]
    return Sheet(
        _("Bundles"),
        ["", _("Features"), _("Conflicts")],
        ByStep(cells),
        ByStep(reel.each("lit").repeat(3, axis=1)),
        [COLOURS[n % UNPLACED] for n in places],
    )


def _members(table: Sparse, homes: Ints, bundle: int) -> tuple[str, str]:
    """A bundle's letter, once it is open, and what it holds."""
    features = np.flatnonzero(homes == bundle).tolist()
    sources = table.sources(features)
    holds = ", ".join(sources)
    if len(sources) < len(features):
        holds = _("{count} of {columns}").format(count=len(features), columns=holds)
    return letter(bundle) if features else "", shorten(holds, 34)
