"""Any tree with its stored gains and covers and, given the table, its sums redone."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Ints
from algorithms.trees.gain import Rule
from algorithms.trees.tree import LEAF, Tree
from lab.data.dataset import Dataset
from lab.models import audit, replay
from lab.models.audit import Audit
from lab.models.inside import Inside
from lab.scenes.model import asking
from lab.scenes.model.tree import rivals, words
from lab.stage import quizzes
from lab.stage.controls import Changes, by_place
from lab.stage.form import Form
from lab.stage.marks import ByStep
from lab.stage.scene import Panel, Quiz, Scene
from lab.stage.topic import Code, Event, Script, Topic
from lab.stage.trees import diagram
from lab.stage.trees.diagram import Diagram
from lab.stage.trees.panels import Ranking
from lab.stage.trees.questions import asked
from lab.text import _, number

STEPS = 63  # nodes; a click on any other adds it


@dataclass(frozen=True)
class Options:
    inside: Inside
    round: int
    output: int
    node: int
    row: int | None
    pick: tuple[int, int] | None  # a rival of that node, by its feature and slot


def controls(form: Form) -> Options:
    inside = asking.model(form)
    chosen, output, row = form.whole("round", _("Round"), 1, len(inside.rounds), 1), 0, None
    if len(inside.rounds[0]) > 1 or inside.rounds[0][0].value.ndim == 2:
        output = int(form.choice("tree", _("Class to follow"), by_place(inside.classes)))
    if inside.data:
        row = form.entry("row", _("Light the path of row"), 1, int(inside.data.rows.max()))
    feature, slot = map(round, form.numbers("pick", (-1, -1), -1, 1e9))
    pick = (feature, slot) if min(feature, slot) >= 0 else None
    return Options(inside, chosen, output, form.item("node") or 0, row, pick)


def clicked(options: Options, click: Event) -> Changes:
    if click.name != "pick":
        return {"node": click.code or str(click.item), "pick": None, "step": None}
    node, _dot, place = click.code.partition(".")
    again = options.pick and (node, place) == (str(options.node), "{}.{}".format(*options.pick))
    return {"node": node, "pick": None if again else place.replace(".", ","), "step": None}


def topic() -> Topic:
    return Topic(
        _("One tree"),
        _("Any tree as it is stored. With the training table, its sums are worked out again."),
        asking.SAMPLE,
        Script(controls, build, _code, clicked, asking.sent),
        every_row=True,
    )


def _audited(inside: Inside) -> bool:
    return bool(inside.data and audit.possible(inside, inside.data))


def _code(_data: Dataset, options: Options) -> Code:
    return (audit.of, Rule.score, Rule.leaf) if _audited(options.inside) else ()


def build(_data: Dataset, options: Options) -> Scene:
    inside, tree = options.inside, options.inside.tree(options.round, options.output)
    every = [*tree.splits(), *tree.leaves()]
    chosen = options.node if options.node in every else 0
    nodes = list(dict.fromkeys([*every[:STEPS], chosen]))
    labels = [words.node_label(every.index(node), len(every)) for node in nodes]
    title = _("Round {round:,}'s tree").format(round=options.round)
    picture, notes = _picture(inside, tree, nodes, options.row)
    panels: dict[str, Panel] = {}
    quiz, whole = None, len(nodes) == len(every)
    if inside.data and _audited(inside):
        run = replay.replayed(inside.data, inside)
        own = audit.of(inside, run, options.round, options.output)
        steps = [words.redone(own, node, label) for node, label in zip(nodes, labels, strict=True)]
        rows = tree.route(own.X)
        pages, picked = rivals.pages(own, rows, nodes, chosen, options.pick)
        whole &= not any(page.action for page in pages)  # or a click goes to the server for them
        if picked:
            steps[nodes.index(chosen)] = replace(picked, label=labels[nodes.index(chosen)])
        heading = _("What else could it have asked?")
        panels["rivals"] = Ranking(heading, pages, ByStep(np.arange(len(nodes))), _("gain"), "pick")
        short, full = words.verdict(own, run.sampled)
        hover = {**picture.hover, _("Rows"): tree.totals(own.ends), "G": own.G, "H": own.H}
        picture = replace(picture, hover=hover, spreads=diagram.spreads(-own.g, _all(tree, rows)))
        title, quiz = f"{title}: {short}", _quiz(own)
        notes += [full, words.settings(own), words.how_searched(inside), *run.data.notes]
    else:
        steps = [words.stored(inside, tree, *each) for each in zip(nodes, labels, strict=True)]
        notes.append(words.why_not_redone(inside))
    panels = {
        "tree": diagram.draw(title, replace(picture, event=None if whole else "node"))
    } | panels
    return Scene(
        panels,
        steps,
        [" ".join(panels)],
        widths=(2.2, 1)[: len(panels)],
        opening=nodes.index(chosen),
        seconds=1.8,
        subject=chosen,
        notes=list(dict.fromkeys([*notes, *inside.notes])),
        quiz=quiz,
    )


def _all(tree: Tree, rows: dict[int, Ints]) -> dict[int, Ints]:
    """Pruning leaves nodes that nothing leads to."""
    return {node: rows.get(node, rows[0][:0]) for node in range(len(tree.left))}


def _picture(
    inside: Inside, tree: Tree, nodes: list[int], row: int | None
) -> tuple[Diagram, list[str]]:
    assert tree.cover is not None
    asks, every = tree.feature != LEAF, range(len(tree.left))
    said = [] if inside.adds else [words.value(inside, tree, node) for node in every]
    picture = diagram.whole(tree, asked(inside.subjects, tree), said)
    goto, parents = np.full(len(asks), -1), diagram.parents(tree)
    goto[nodes] = np.arange(len(nodes))
    for node in every:  # parents come first
        goto[node] = goto[node] if goto[node] >= 0 else goto[parents[node]]
    gain, gains = _("gain {gain}"), asks & inside.has_gains
    gappy = np.ones(len(inside.subjects), dtype=bool)
    path, notes = [], []
    if (data := inside.data) and inside.model:
        gappy = np.asarray(np.isnan(data.X).any(axis=0))[inside.model.prepare.sources]
        if row in data.rows:
            path = diagram.path_of(tree, inside.model.prepare(data.X[data.rows == row])[0])
        elif row is not None:
            notes.append(_("Row {row} is not among the training rows.").format(row=row))
    picture = replace(
        picture,
        asking=np.broadcast_to(asks, (len(nodes), len(asks))),
        details=[gain.format(gain=number(tree.gain[n])) if gains[n] else "" for n in every],
        sizes=[words.cover(inside, own) for own in tree.cover],
        hover={
            **picture.hover,
            **({_("Gain"): np.where(asks, tree.gain, np.nan)} if gains.any() else {}),
        },
        focus=nodes,
        goto=goto,
        path=path,
        gappy=gappy & inside.routes_gaps,
    )
    return picture, notes


def _quiz(own: Audit) -> Quiz:
    sizes = own.tree.totals(own.ends)[own.tree.leaves()]
    small = int((sizes < replay.FEW).sum())
    because = _("{small:,} of {leaves:,} leaves, counted on the {rows:,} rows of this table.")
    return quizzes.how_many(
        _("How many of this tree's leaves hold under {few} rows?").format(few=replay.FEW),
        small,
        len(sizes),
        because.format(small=small, leaves=len(sizes), rows=len(own.ends)),
        shown=0,
    )
