"""From a sparse table to a conflict graph, and from its colouring to bundles."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.boosting import efb
from algorithms.boosting.efb import Attempt
from lab.data.dataset import Dataset
from lab.scenes.lightgbm import sparse
from lab.scenes.lightgbm.sparse import Rules, Sparse
from lab.scenes.marks import CLASS_COLOURS, Boxes, ByStep, Field, Mark, Points, Segments, Text
from lab.scenes.scene import Axis, Plot, Scene, Sheet, Step
from lab.text import _, number, percent, shorten

MOST_VERTICES = 25  # beyond this the graph is drawn as a matrix
ONE_BY_ONE = 12  # features whose every attempt gets a step
MOST_ROWS, MOST_MATRICES = 120, 30
COLOURS = (*CLASS_COLOURS[:7], "rows-of-data")
UNPLACED = 7


@dataclass(frozen=True)
class Frame:
    step: Step
    linked: int  # vertices whose edges are drawn
    tried: int = 0  # attempts made


def build(data: Dataset, rules: Rules) -> Scene:
    table = sparse.of(data, rules)
    graph = efb.conflict_graph(table.busy)
    frames = _frames(table, graph, rules)
    homes = np.full((len(frames), len(graph)), -1)
    for own, frame in zip(homes, frames, strict=True):
        for attempt in table.attempts[: frame.tried]:
            own[attempt.feature] = attempt.bundle if attempt.joined else -1
    small = len(graph) <= MOST_VERTICES
    edges = np.argwhere(np.triu(graph) > 0) if small else np.zeros((0, 2), dtype=int)
    notes = list(table.data.notes)
    if len(table.data.y) > MOST_ROWS:
        notes.append(
            _("The first {rows} rows are drawn; conflicts are counted on all.").format(
                rows=MOST_ROWS
            )
        )
    return Scene(
        {
            "table": _table(table, homes, edges),
            "graph": _graph(table, graph, edges, frames, homes, rules)
            if small
            else _matrix(graph, homes),
            "bundles": _bundles(table, frames, homes),
        },
        [frame.step for frame in frames],
        layout=["table graph bundles"],
        widths=(0.75, 1.3, 1.05),
        opening=sum(frame.tried < 0.6 * len(table.attempts) for frame in frames),
        seconds=1.4 if small else 0.35,
        notes=notes,
    )


def _tones(homes: Ints) -> Ints:
    return np.where(homes < 0, UNPLACED, homes % UNPLACED)


def _table(table: Sparse, homes: Ints, edges: Ints) -> Plot:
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


def _graph(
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


def _matrix(graph: Ints, homes: Ints) -> Plot:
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


def letter(bundle: int) -> str:
    return (
        "" if bundle < 0 else chr(65 + bundle % 26) + (str(bundle // 26 + 1) if bundle > 25 else "")
    )


def _bundles(table: Sparse, frames: list[Frame], homes: Ints) -> Sheet:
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


def _frames(table: Sparse, graph: Ints, rules: Rules) -> list[Frame]:
    count, names = len(graph), table.names
    zeros = _(
        "{share} of the cells are zero, so some features may never be in use at the same time."
    ).format(share=percent(1 - table.busy.mean()))
    frames = [
        Frame(
            Step(
                _("The table"),
                zeros,
                _("{rows:,} rows × {count} features").format(rows=table.busy.shape[1], count=count),
            ),
            0,
        )
    ]
    for feature in range(count) if count <= ONE_BY_ONE else [count - 1]:
        caption = _(
            "An edge joins two features that are non-zero in the same rows, and weighs the number "
            "of those rows."
        )
        terms = " + ".join(map(str, graph[feature][graph[feature] > 0][:8])) + " + …" * bool(
            (graph[feature] > 0).sum() > 8
        )
        sums = _("degree of {name} = {terms} = {degree:,}").format(
            name=names[feature], terms=terms or 0, degree=graph[feature].sum()
        )
        frames.append(Frame(Step(_("The graph"), caption, sums), feature + 1))
    placed = 0
    for tried, attempt in enumerate(table.attempts, 1):
        label = _("Feature {number} of {count}").format(number=placed + 1, count=count)
        placed += attempt.joined
        if attempt.joined or count <= ONE_BY_ONE:
            frames.append(Frame(Step(label, *_attempt(table, attempt, graph, rules)), count, tried))
    return [*frames, Frame(_summary(table, rules), count, len(table.attempts))]


def _attempt(table: Sparse, attempt: Attempt, graph: Ints, rules: Rules) -> tuple[str, str]:
    opens = table.bundles.members[attempt.bundle][0] == attempt.feature
    if attempt is table.attempts[0]:
        words = _(
            "Features are placed in order of degree, so {name} goes first, and opens bundle "
            "{bundle}."
        )
    elif opens:
        words = _("No bundle will take {name}, so it opens bundle {bundle}.")
    elif attempt.joined:
        words = _("Bundle {bundle} accepts {name}: their conflicts are within the limit.")
    elif attempt.fits:
        words = _("Bundle {bundle} refuses {name}: they are non-zero together too often.")
    else:
        words = _("Bundle {bundle} refuses {name}: it has no bins to spare.")
    if opens:
        sums = _("its degree is {degree:,}")
    elif not rules.limit:
        sums = _("rows shared with one of the bundle's features: {conflicts:,}; none are allowed")
    elif rules.per_edge:
        sums = _("heaviest edge into the bundle: {conflicts:,}; allowed: {limit:,}")
    else:
        sums = _("the bundle's conflicts in all, with it: {conflicts:,}; the budget: {limit:,}")
    facts = {
        "name": table.names[attempt.feature],
        "bundle": letter(attempt.bundle),
        "degree": graph[attempt.feature].sum(),
        "conflicts": attempt.conflicts,
        "limit": rules.limit,
    }
    return words.format(**facts), sums.format(**facts)


def _summary(table: Sparse, rules: Rules) -> Step:
    members, count = table.bundles.members, len(table.names)
    mixed = [letter(n) for n, features in enumerate(members) if len(table.sources(features)) > 1]
    if len(members) == count:
        caption = table.why_nothing(rules)
    elif not table.data.categorical:
        caption = _(
            "{count} features fit in {bundles} bundles, and each bundle will become one column."
        )
    elif mixed:
        caption = _(
            "{count} features fit in {bundles} bundles, which largely rediscover the categories; "
            "these mix columns: {mixed}."
        )
    else:
        caption = _(
            "{count} features fit in {bundles} bundles, which exactly rediscover the table's own "
            "columns."
        )
    sizes = " + ".join(str(len(features)) for features in members[:20]) + " + …" * (
        len(members) > 20
    )
    words = caption.format(
        count=count, bundles=len(members), mixed=", ".join(mixed[:8]) + "…" * (len(mixed) > 8)
    )
    return Step(_("The bundles"), words, f"{sizes} = {count}")
