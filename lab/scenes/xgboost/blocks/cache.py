"""Gradients read in a block's order, through a simulated cache, with and without prefetching."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.trees import cache, exact
from algorithms.trees.cache import Machine, Read
from lab.data.axes import as_axes
from lab.data.dataset import Dataset, sampled
from lab.stage import picks
from lab.stage.form import Form
from lab.stage.marks import Boxes, ByStep, Mark, Text
from lab.stage.scene import Axis, Plot, Quiz, Scene, Sheet, Step
from lab.text import _, number

ROWS, LINES_ACROSS = 64, 4


@dataclass(frozen=True)
class Options:
    column: int
    machine: Machine
    buffer: int


def controls(form: Form) -> Options:
    return Options(
        picks.columns(form, 1, edit=0)[0],
        Machine(form.ladder("lines", _("Lines that the cache holds"), (2, 4, 8, 16), 4)),
        form.ladder("buffer", _("Rows to prefetch at once"), (2, 4, 8, 16), 8),
    )


def build(data: Dataset, options: Options) -> Scene:
    data = as_axes(sampled(data, ROWS), [options.column])
    machine, buffer = options.machine, options.buffer
    order = exact.sort(data.X).order[0].tolist()
    runs = {
        _("One at a time"): cache.simulate(order, machine),
        _("Prefetching {rows}").format(rows=buffer): cache.simulate(order, machine, buffer),
        _("In row order, for comparison"): cache.simulate(range(len(order)), machine),
    }
    plain, ahead, _in_order = runs.values()
    header = ["", _("Hits"), _("Misses"), _("Ticks waiting"), _("Ticks in all")]
    cells = [
        [[name, *map(number, totals(reads[: n + 1]))] for name, reads in runs.items()]
        for n in range(len(order))
    ]
    note = _(
        "A simulation: the cache holds {lines} lines of {rows} rows, a fetch takes {ticks} ticks "
        "and an addition one."
    ).format(lines=machine.lines, rows=machine.rows_a_line, ticks=machine.latency)
    table = Sheet("", header, ByStep(cells))
    return Scene(
        {"memory": _memory(plain, machine), "time": _time(runs), "table": table},
        [_step(plain, ahead, n) for n in range(len(order))],
        layout=["memory time", "table table"],
        widths=(1, 1.2),
        heights=(1, 0),
        opening=len(order) // 3,
        seconds=0.5,
        notes=[note, *data.notes],
        quiz=_quiz(order, machine, buffer),
    )


def _quiz(order: list[int], machine: Machine, buffer: int) -> Quiz:
    larger = replace(machine, lines=2 * machine.lines)
    plain, ahead, roomy = (
        cache.simulate(order, *how)[-1].done
        for how in ((machine, 1), (machine, buffer), (larger, 1))
    )
    because = _(
        "One at a time takes {plain} ticks, and prefetching {ahead}: see the table's last step. "
        "With {lines} lines in the cache, one at a time takes {roomy}."
    )
    return Quiz(
        _("Which would save more time?"),
        [_("Prefetching"), _("A cache twice as large"), _("They tie")],
        2 if ahead == roomy else int(roomy < ahead),
        because.format(plain=plain, ahead=ahead, lines=larger.lines, roomy=roomy),
    )


def totals(reads: list[Read]) -> tuple[int, int, int, int]:
    hits = sum(read.hit for read in reads)
    return hits, len(reads) - hits, sum(read.waited for read in reads), reads[-1].done


def _memory(reads: list[Read], machine: Machine) -> Plot:
    rows = np.arange(len(reads))
    line, within = np.divmod(rows, machine.rows_a_line)
    x, y = line % LINES_ACROSS * (machine.rows_a_line + 0.5) + within, -(line // LINES_ACROSS)
    tones = [np.where(rows == read.row, 3 - read.hit, np.isin(line, read.cached)) for read in reads]
    cells = Boxes(
        x,
        y - 0.4,
        x + 0.94,
        y + 0.4,
        colour=("rows-of-data", "model", "held", "error"),
        tone=ByStep(tones),
        fill=ByStep(np.take([0.08, 0.3, 0.7, 0.7], tones), smooth=False),
        key=("", _("in the cache"), _("hit"), _("miss")),
        label=[str(row + 1) for row in rows],
    )
    across, up = Axis.hidden(-0.1, x.max() + 1), Axis.hidden(y.min() - 0.5, 0.5)
    return Plot(_("Gradients in memory, by row"), across, up, [cells], height=170)


def _time(runs: dict[str, list[Read]]) -> Plot:
    marks: list[Mark] = []
    for lane, (name, reads) in enumerate(runs.items()):
        done, waited = np.array([(read.done, read.waited) for read in reads]).T
        seen = ByStep(np.tri(len(reads), dtype=bool))
        waiting = Boxes(done - 1 - waited, -lane - 0.5, done - 1, -lane, colour="error", fill=0.35)
        adding = Boxes(done - 1, -lane - 0.5, done, -lane, colour="model", fill=1)
        marks += [
            replace(waiting, opacity=seen, key=_("waiting") * (lane == 0)),
            replace(adding, opacity=seen, key=_("adding") * (lane == 0)),
            Text(0, 0.17 - lane, name, align="left", size=12),
        ]
    across = Axis(_("ticks"), 0, 1.01 * max(reads[-1].done for reads in runs.values()))
    return Plot(_("Simulated time"), across, Axis.hidden(-2.6, 0.4), marks, height=200)


def _step(plain: list[Read], ahead: list[Read], n: int) -> Step:
    _hits, misses, waited, _ticks = totals(plain[: n + 1])
    if n == len(plain) - 1:
        words = _(
            "Prefetching has the same {misses} misses, but their waits overlap: {short} ticks in "
            "place of {long}."
        )
    elif plain[n].hit:
        words = _(
            "The next value in the block belongs to row {row}, whose gradient is already in the "
            "cache: a hit."
        )
    else:
        words = _(
            "The next value in the block belongs to row {row}, whose gradient must be fetched from "
            "memory: a miss."
        )
    caption = words.format(
        row=plain[n].row + 1, misses=misses, short=ahead[-1].done, long=plain[-1].done
    )
    sums = _("one at a time: {reads} additions + {waited} ticks of waiting = {ticks} ticks").format(
        reads=n + 1, waited=waited, ticks=plain[n].done
    )
    return Step(_("Read {number} of {count}").format(number=n + 1, count=len(plain)), caption, sums)
