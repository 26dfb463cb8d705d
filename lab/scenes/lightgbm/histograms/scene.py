"""Values fall into bins, gradients add up into bars, and a sibling's bars come by subtraction."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.boosting import lightgbm
from algorithms.trees import histograms
from lab.data.axes import as_axes
from lab.data.dataset import Dataset, UnsuitableError, sampled
from lab.scenes.lightgbm.sparse import scaled
from lab.stage import rows
from lab.stage.canvas import SIGNS
from lab.stage.marks import Boxes, ByStep, Line, Mark, Points, Rule, Text
from lab.stage.scene import Axis, Plot, Quiz, Scene, Step
from lab.stage.trees import cuts
from lab.stage.trees.cuts import Cut
from lab.stage.trees.questions import ask, subjects
from lab.text import _, number, operand, percent

ROWS = 200
VALUES, EDGES, FALL, SUM = range(4)


def _start(data: Dataset, settings: lightgbm.Settings) -> lightgbm.State:
    return lightgbm.start(data.X, data.y, scaled(replace(settings, enable_bundle=False), data))


def _cuts(state: lightgbm.State) -> list[Cut]:
    """The root's candidates in the first column, from left to right."""
    (task,), search = lightgbm.sampled_derivatives(state), state.search
    sums = histograms.running(histograms.build(search.bins, histograms.paired(task.g, task.h)))
    found = cuts.read(search.candidates(sums, [len(task.g)]), search.number_rule)
    return sorted(
        (each for each in found if each.split.feature == 0), key=lambda each: each.split.threshold
    )


def build(data: Dataset, columns: tuple[int, ...], max_bin: int) -> Scene:
    data = as_axes(sampled(data, ROWS), columns)
    state = _start(data, lightgbm.Settings(max_bin=max_bin))
    (task,), bins, x = lightgbm.sampled_derivatives(state), state.search.bins, data.X[:, 0]
    pairs, other = histograms.paired(task.g, task.h), len(columns) - 1
    parent, found = histograms.build(bins, pairs), _cuts(state)
    if not found:
        raise UnsuitableError(_("This column has too few rows or values to split. Choose another."))
    best = max(found, key=lambda each: each.split.gain)
    goes_left = best.split.sends_left(x)
    side = int(goes_left.sum() > len(x) / 2)
    visited = np.flatnonzero(goes_left != bool(side))
    smaller = histograms.build(bins, pairs[visited], visited)
    filled = [np.unique(codes) for codes in bins.codes]  # zero's bin is often empty
    family = np.array([parent[0], smaller[0], (parent - smaller)[0]])[:, other, filled[other]].real
    frames = np.arange(SUM + len(found) + 4)
    scanned, chosen = (frames - SUM - 1).clip(-1, len(found) - 1), SUM + len(found) + 1
    across = rows.column_axis(data, 0)
    edges = np.concatenate([[across.low], bins.edges[0, filled[0][:-1]], [across.high]])
    thresholds, gains = np.array([(each.split.threshold, each.split.gain) for each in found]).T
    cursor = Rule(
        x=ByStep(np.where(frames >= chosen, best.split.threshold, thresholds[scanned.clip(0)])),
        opacity=ByStep(frames > SUM),
    )
    curve = [cursor, Line(thresholds, gains, upto=ByStep(scanned), dots=True, colour="model")]
    steps = [
        *_binning(data, task.g, bins.codes[0].astype(int), len(filled[0])),
        *(_candidate(data, each, n, len(found)) for n, each in enumerate(found)),
    ]
    return Scene(
        {
            "rows": _rows(
                data,
                task.g,
                parent[0, 0, filled[0]].real,
                filled[0].searchsorted(bins.codes[0]),
                edges,
                frames,
                cursor,
            ),
            "gains": Plot(
                "", across, Axis.around(_("gain"), gains, 0, pad=0.12), curve, gutter=7, height=150
            ),
            "family": _family(family, data.features[other].name, frames - chosen),
        },
        [*steps, *_subtracting(data, best, family, len(visited))],
        layout=["rows family", "gains family"],
        widths=(1.6, 1),
        heights=(1.7, 1),
        opening=SUM + found.index(best) + 1,
        seconds=1.3,
        notes=data.notes,
        quiz=_quiz(data, best, len(found)),
    )


def _quiz(data: Dataset, best: Cut, tried: int) -> Quiz:
    every = _cuts(_start(data, lightgbm.Settings(max_bin=2 * ROWS, min_data_in_bin=1)))
    exact = max(each.split.gain for each in (best, *every))
    kept = round(best.split.gain / exact, 3) if exact > 1e-12 else 1.0
    because = _(
        "The peak of the gain curve is {binned}, which is {share} of exact search's {exact}. "
        "Cuts tried: {tried} in place of {every}."
    )
    return Quiz(
        _(
            "Exact search would try every gap between values. How much of its best gain do the "
            "bins keep?"
        ),
        [_("Less than nine tenths"), _("At least nine tenths, but not all"), _("All of it")],
        int(kept >= 0.9) + int(kept >= 1),
        because.format(
            binned=number(best.split.gain),
            share=percent(kept),
            exact=number(exact),
            tried=tried,
            every=len(every),
        ),
    )


def _rows(
    data: Dataset, g: Floats, sums: Floats, codes: Ints, edges: Floats, frames: Ints, cursor: Rule
) -> Plot:
    """From SUM onwards, each bin's gradients are laid end to end, so that the last ends at G.

    The sums are drawn to a smaller scale, or single rows would be too small to see.
    """
    scale = round(len(g) / len(sums))
    middles, stacked = (edges[:-1] + edges[1:]) / 2, np.zeros(len(g))
    for code in range(len(sums)):
        own = np.flatnonzero(codes == code)
        stacked[own] = g[own].cumsum()
    x = np.where(frames[:, None] >= FALL, middles[codes], data.X[:, 0])
    y = np.where(frames[:, None] >= SUM, stacked / scale, g)
    inset = np.diff(edges) * 0.06
    marks = [
        Rule(x=edges[1:-1], colour="muted", opacity=ByStep(0.45 * (frames >= EDGES))),
        Boxes(
            edges[:-1] + inset,
            0,
            edges[1:] - inset,
            ByStep(np.outer(frames >= SUM, sums / scale)),
            colour=SIGNS,
            tone=sums < 0,
            fill=0.45,
            hover={"G": sums, _("Rows"): np.bincount(codes)},
        ),
        Points(
            ByStep(x),
            ByStep(y),
            size=2.2,
            colour="rows-of-data",
            opacity=ByStep(np.where(frames > SUM, 0.3, 0.8)),
        ),
        cursor,
    ]
    return Plot(
        ByStep(
            np.where(
                frames >= SUM,
                _("The histogram: each bar is G ÷ {scale}").format(scale=scale),
                _("The rows"),
            )
        ),
        replace(rows.column_axis(data, 0), title=""),
        Axis.around(_("gradient"), y, 0),
        marks,
        gutter=7,
    )


def _family(family: Floats, name: str, since: Ints) -> Plot:
    x, scale = np.arange(family.shape[1]), 0.36 / (np.abs(family).max() or 1)
    labels = [_("Parent"), _("− smaller child, from its rows"), _("= larger child, from no rows")]
    marks: list[Mark] = []
    for lane, (sums, label) in enumerate(zip(family, labels, strict=True)):
        seen = since >= lane
        marks += [
            Boxes(
                x + 0.08,
                -lane,
                x + 0.92,
                ByStep(np.outer(seen, sums * scale) - lane),
                colour=SIGNS,
                tone=sums < 0,
                hover={"G": sums},
            ),
            Rule(y=-lane, colour="muted", opacity=0.4),
            Text(
                0, 0.44 - lane, label, align="left", size=12, opacity=ByStep(np.where(seen, 1, 0.3))
            ),
        ]
    return Plot(
        _("Histograms for the next split"),
        Axis(_("bins of {column}").format(column=name), 0, len(x), ticks={}),
        Axis.hidden(-2.42, 0.55),
        marks,
    )


def _binning(data: Dataset, g: Floats, codes: Ints, bins: int) -> list[Step]:
    values, own = len(np.unique(data.X[:, 0])), g[codes == codes.min()]
    terms = " + ".join(map(operand, own[:5])) + " + …" * (len(own) > 5)
    return [
        Step(
            _("The rows"),
            _(
                "Each row has a value and a gradient, and exact search would try every gap between "
                "values."
            ),
            _("{values} distinct values").format(values=values),
        ),
        Step(
            _("The bins"),
            _(
                "Once, before any tree, the column is cut into bins that hold about equal numbers "
                "of rows."
            ),
            _("{rows} rows ÷ {bins} bins ≈ {each} each").format(
                rows=len(g), bins=bins, each=number(len(g) / bins, 2)
            ),
        ),
        Step(
            _("Falling in"),
            _("From now on a row is known only by its bin's number, which fits in one byte."),
            _("{values} values → {bins} bins").format(values=values, bins=bins),
        ),
        Step(
            _("Adding up"),
            _("One pass adds up each bin's gradients and Hessians: that is the histogram."),
            _("first bin: G = {terms} = {total}").format(terms=terms, total=number(own.sum())),
        ),
    ]


def _candidate(data: Dataset, option: Cut, n: int, count: int) -> Step:
    caption = _(
        "The bars on each side of “{question}” add up to its G and H, with no row read again."
    )
    return Step(
        _("Candidate {number} of {count}").format(number=n + 1, count=count),
        caption.format(question=ask(subjects(data), option.split)),
        cuts.arithmetic(option),
    )


def _subtracting(data: Dataset, best: Cut, family: Floats, visited: int) -> list[Step]:
    whole, small, large = family[:, np.abs(family[1]).argmax()]
    return [
        Step(
            _("The split"),
            _(
                "“{question}” is this column's best, and now both children need histograms of "
                "every column."
            ).format(question=ask(subjects(data), best.split)),
            cuts.arithmetic(best),
        ),
        Step(
            _("The smaller child"),
            _("Only the smaller child's histogram is added up from its rows."),
            _("rows read: {visited} of {rows}").format(visited=visited, rows=len(data.y)),
        ),
        Step(
            _("The larger child"),
            _(
                "The larger child's is the parent's less its sibling's, bar by bar, so {rows} rows "
                "are never read."
            ).format(rows=len(data.y) - visited),
            _("one bar: {whole} − {small} = {large}").format(
                whole=number(whole), small=operand(small), large=number(large)
            ),
        ),
    ]
