"""Values fall into bins, gradients add up into bars, and a sibling's bars come by subtraction."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Floats, Ints, paired
from algorithms.boosting import lightgbm
from algorithms.trees import histograms
from lab.arithmetic import added, denoised, worked
from lab.compare.contenders import Contender, running
from lab.data.axes import as_axes
from lab.data.dataset import Dataset, UnsuitableError, sampled
from lab.learners.lightgbm import LEARNER, for_table
from lab.stage import picks, rows
from lab.stage.canvas import SIGNS
from lab.stage.form import Form
from lab.stage.marks import Boxes, ByStep, Line, Mark, Points, Rule, Text
from lab.stage.reel import Reel
from lab.stage.scene import Axis, Plot, Quiz, Scene
from lab.stage.topic import Script, Topic
from lab.stage.trees import cuts
from lab.stage.trees.cuts import Cut
from lab.stage.trees.questions import ask, subjects
from lab.text import _, number, percent

ROWS = 200


@dataclass(frozen=True)
class Options:
    columns: tuple[int, ...]
    max_bin: int


def controls(form: Form) -> Options:
    picks.two_classes(form)
    return Options(
        picks.columns(form, 2, labels=(_("Column to split"), _("Column to subtract")), edit=ROWS),
        form.ladder("bins", _("Most bins"), (5, 8, 12, 16, 24, 32), 12),
    )


def contenders(data: Dataset, options: Options) -> list[Contender]:
    return [running(LEARNER, _settings(sampled(data, ROWS), max_bin=options.max_bin))]


def topic() -> Topic:
    return Topic(
        _("Histograms"),
        _("Trying every threshold is slow. Add the rows up into a few bars, and read only those."),
        "flats",
        Script(controls, build, (histograms.build, histograms.running), contenders=contenders),
    )


def _settings(data: Dataset, max_bin: int, min_data_in_bin: int = 3) -> lightgbm.Settings:
    own = lightgbm.Settings(max_bin=max_bin, min_data_in_bin=min_data_in_bin, enable_bundle=False)
    return for_table(own, data)


def _cuts(state: lightgbm.State) -> list[Cut]:
    """The root's candidates in the first column, from left to right."""
    (task,), search = lightgbm.sampled_derivatives(state), state.search
    sums = histograms.running(histograms.build(search.bins, paired(task.g, task.h)))
    found = cuts.read(search.candidates(sums, len(task.g)), search.number_rule)
    return sorted(
        (each for each in found if each.split.feature == 0), key=lambda each: each.split.threshold
    )


def build(data: Dataset, options: Options) -> Scene:
    data = as_axes(sampled(data, ROWS), options.columns)
    state = lightgbm.start(data.X, data.y, _settings(data, options.max_bin))
    if not (found := _cuts(state)):
        raise UnsuitableError(_("This column has too few rows or values to split. Choose another."))
    (task,) = lightgbm.sampled_derivatives(state)
    bins, other = state.search.bins, len(options.columns) - 1
    pairs, best = paired(task.g, task.h), max(found, key=lambda each: each.split.gain)
    goes_left = best.split.sends_left(data.X[:, 0])
    visited = np.flatnonzero(goes_left != (goes_left.mean() > 0.5))
    parent, smaller = histograms.build(bins, pairs), histograms.build(bins, pairs[visited], visited)
    filled = [np.unique(codes) for codes in bins.codes]  # zero's bin is often empty
    family = np.array([parent[0], smaller[0], (parent - smaller)[0]])[:, other, filled[other]].real
    family = denoised(family, np.abs(task.g).sum())
    across, sums = rows.column_axis(data, 0), parent[0, 0, filled[0]].real
    edges = np.concatenate([[across.low], bins.edges[0, filled[0][:-1]], [across.high]])
    codes = filled[0].searchsorted(bins.codes[0])

    reel = Reel(cut=found[0].split.threshold, scanning=False, scanned=-1, lanes=0)
    _bin(reel, data.X[:, 0], task.g, codes, edges, sums)
    _scan(reel, data, found, best)
    _subtract(reel, data, best, family, len(visited))

    cursor, inset = Rule(x=reel.cut, opacity=reel.scanning), np.diff(edges) * 0.06
    marks = [
        Rule(x=edges[1:-1], colour="muted", opacity=reel.edges),
        Boxes(
            edges[:-1] + inset,
            0,
            edges[1:] - inset,
            reel.bars,
            colour=SIGNS,
            tone=sums < 0,
            fill=0.45,
            hover={"G": sums, _("Rows"): np.bincount(codes)},
        ),
        Points(reel.x, reel.y, size=2.2, colour="rows-of-data", opacity=reel.dots),
        cursor,
    ]
    heights = Axis.around(_("gradient"), reel.each("y"), 0)
    thresholds, gains = np.array([(each.split.threshold, each.split.gain) for each in found]).T
    curve = [cursor, Line(thresholds, gains, upto=reel.scanned, dots=True, colour="model")]
    return Scene(
        {
            "rows": Plot(reel.title, replace(across, title=""), heights, marks, gutter=7),
            "gains": Plot(
                "", across, Axis.around(_("gain"), gains, 0, pad=0.12), curve, gutter=7, height=150
            ),
            "family": _family(family, data.features[other].name, reel.each("lanes")),
        },
        reel.steps,
        layout=["rows family", "gains family"],
        widths=(1.6, 1),
        heights=(1.7, 1),
        opening=reel.opening,
        seconds=1.3,
        notes=data.notes,
        quiz=_quiz(data, best, len(found), reel.opening),
    )


def _bin(reel: Reel, x: Floats, g: Floats, codes: Ints, edges: Floats, sums: Floats) -> None:
    values, bins = len(np.unique(x)), len(sums)
    reel.set(title=_("The rows"), x=x, y=g, dots=0.8, edges=0, bars=0 * sums)
    reel.say(
        _("The rows"),
        _(
            "Each row has a value and a gradient, and exact search would try every gap between "
            "values."
        ),
        _("{values} distinct values").format(values=values),
    )
    reel.set(edges=0.45)
    sizes = np.bincount(codes)
    if sizes.max() <= 2 * sizes.min():
        caption = _(
            "Once, before any tree, the column is cut into bins that hold about equal numbers of "
            "rows."
        )
    else:
        caption = _(
            "Once, before any tree, the column is cut into bins. Equal values share a bin and zero "
            "has its own, so they hold from {least} to {most} rows."
        )
    reel.say(
        _("The bins"),
        caption.format(least=sizes.min(), most=sizes.max()),
        _("rows ÷ bins = {sum} on average").format(
            sum=worked("{} ÷ {}", len(g), bins, gives=len(g) / bins)
        ),
    )
    reel.set(x=((edges[:-1] + edges[1:]) / 2)[codes])
    reel.say(
        _("Falling in"),
        _("From now on a row is known only by its bin's number, which fits in one byte."),
        _("{values} values → {bins} bins").format(values=values, bins=bins),
    )
    # Each bin's gradients are laid end to end, and scaled down so that single rows stay visible.
    scale, stacked, first = round(len(g) / bins), np.zeros(len(g)), g[codes == 0]
    for code in range(bins):
        stacked[codes == code] = g[codes == code].cumsum()
    title = _("The histogram: each bin's G, drawn at 1/{scale}").format(scale=scale)
    reel.set(title=title, y=stacked / scale, bars=sums / scale)
    total = denoised(first.sum(), np.abs(first).sum())
    reel.say(
        _("Adding up"),
        _("One pass adds up each bin's gradients and Hessians: that is the histogram."),
        _("first bin: G = {sum}").format(sum=added(first, total)),
    )


def _scan(reel: Reel, data: Dataset, found: list[Cut], best: Cut) -> None:
    caption = _(
        "The bars on each side of “{question}” add up to its G and H, with no row read again."
    )
    reel.set(dots=0.3, scanning=True)
    for n, cut in enumerate(found):
        reel.set(cut=cut.split.threshold, scanned=n)
        reel.say(
            _("Candidate {number} of {count}").format(number=n + 1, count=len(found)),
            caption.format(question=ask(subjects(data), cut.split)),
            cuts.arithmetic(cut),
        )
        if cut is best:
            reel.open_here()


def _subtract(reel: Reel, data: Dataset, best: Cut, family: Floats, visited: int) -> None:
    whole, small, large = family[:, np.abs(family[1]).argmax()]
    reel.set(cut=best.split.threshold, lanes=1)
    reel.say(
        _("The split"),
        _(
            "“{question}” is this column's best, and now both children need histograms of "
            "every column."
        ).format(question=ask(subjects(data), best.split)),
        cuts.arithmetic(best),
    )
    reel.set(lanes=2)
    reel.say(
        _("The smaller child"),
        _("Only the smaller child's histogram is added up from its rows."),
        _("rows read: {visited} of {rows}").format(visited=visited, rows=len(data.y)),
    )
    reel.set(lanes=3)
    reel.say(
        _("The larger child"),
        _(
            "Take the smaller child's bars from the parent's, and the larger child's are left. Its "
            "{rows} rows are never read."
        ).format(rows=len(data.y) - visited),
        _("one bar: {sum}").format(sum=worked("{} − {}", whole, small, gives=large)),
    )


def _quiz(data: Dataset, best: Cut, tried: int, frame: int) -> Quiz:
    every = _cuts(lightgbm.start(data.X, data.y, _settings(data, 2 * ROWS, 1)))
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
        before=1,  # the bins, with no gain yet
        shown=frame,
    )


def _family(family: Floats, name: str, lanes: Ints) -> Plot:
    x, scale = np.arange(family.shape[1]), 0.36 / (np.abs(family).max() or 1)
    labels = [_("Parent"), _("− smaller child, from its rows"), _("= larger child, by subtraction")]
    marks: list[Mark] = []
    for lane, (sums, label) in enumerate(zip(family, labels, strict=True)):
        seen = lanes > lane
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
