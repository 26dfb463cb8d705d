"""From a sparse table to a conflict graph, and from its colouring to bundles."""

from dataclasses import replace

import numpy as np

from algorithms.boosting import efb
from lab.compare.contenders import Contender, running
from lab.data.dataset import Dataset
from lab.learners.lightgbm import LEARNER
from lab.scenes.lightgbm import sparse
from lab.scenes.lightgbm.efb import panels
from lab.scenes.lightgbm.efb.panels import MOST_ROWS, MOST_VERTICES
from lab.scenes.lightgbm.efb.steps import timeline
from lab.scenes.lightgbm.sparse import Rules, Sparse
from lab.stage.scene import Quiz, Scene
from lab.stage.topic import Script, Topic
from lab.text import _


def contenders(data: Dataset, rules: Rules) -> list[Contender]:
    return [running(LEARNER, sparse.settings(data, rules))]


def topic() -> Topic:
    return Topic(
        _("Bundling"),
        _(
            "Features that are rarely non-zero together can share a column. Finding them is "
            "graph colouring."
        ),
        "baskets",
        Script(sparse.controls, build, (efb.conflict_graph, efb.colour), contenders=contenders),
        rows=sparse.ROWS,
    )


def build(data: Dataset, rules: Rules) -> Scene:
    table = sparse.of(data, rules)
    graph = efb.conflict_graph(table.busy)
    reel = timeline(table, graph, rules)
    homes = reel.each("homes")
    small = len(graph) <= MOST_VERTICES
    edges = np.argwhere(np.triu(graph) > 0) if small else np.zeros((0, 2), dtype=int)
    notes = list(table.data.notes)
    if len(table.data.y) > MOST_ROWS:
        note = _("{rows} evenly spaced rows are drawn; conflicts are counted on all.")
        notes.append(note.format(rows=MOST_ROWS))
    return Scene(
        {
            "table": panels.non_zeros(table, homes, edges),
            "graph": panels.ring(table, graph, edges, reel, rules)
            if small
            else panels.matrix(graph, homes),
            "bundles": panels.bundles(table, reel),
        },
        reel.steps,
        layout=["table graph bundles"],
        widths=(0.75, 1.3, 1.05),
        opening=reel.opening,
        seconds=1.4 if small else 0.35,
        notes=notes,
        quiz=_quiz(data, table, rules),
    )


def _quiz(data: Dataset, table: Sparse, rules: Rules) -> Quiz:
    other = replace(rules, limit=0 if rules.limit else sparse.limits(data)[-1])
    now, then = (len(each.bundles.members) for each in (table, sparse.of(data, other)))
    count = len(table.names)
    guesses = dict.fromkeys([then, now, count, (now + count) // 2, (now + 1) // 2, 1, 2])
    options = sorted(list(guesses)[:4])
    question = _(
        "If the conflicts allowed were {other:,} in place of {limit:,}, how many bundles would "
        "these features need?"
    )
    because = _(
        "Bundles needed: {then} with a limit of {other:,}, and {now} with {limit:,}. Move "
        "“Conflicts allowed”, and go to the last step."
    )
    facts = {"limit": rules.limit, "other": other.limit, "now": now, "then": then}
    return Quiz(
        question.format(**facts),
        [str(each) for each in options],
        options.index(then),
        because.format(**facts),
    )
