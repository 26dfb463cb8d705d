"""From a sparse table to a conflict graph, and from its colouring to bundles."""

from dataclasses import replace

import numpy as np

from algorithms.boosting import efb
from lab.data.dataset import Dataset
from lab.scenes.lightgbm import sparse
from lab.scenes.lightgbm.efb import panels as efb_panels
from lab.scenes.lightgbm.efb.panels import MOST_ROWS, MOST_VERTICES
from lab.scenes.lightgbm.efb.steps import timeline
from lab.scenes.lightgbm.sparse import Rules, Sparse
from lab.stage.scene import Quiz, Scene
from lab.text import _


def build(data: Dataset, rules: Rules) -> Scene:
    table = sparse.of(data, rules)
    graph = efb.conflict_graph(table.busy)
    frames = timeline(table, graph, rules)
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
            "table": efb_panels.non_zeros(table, homes, edges),
            "graph": efb_panels.ring(table, graph, edges, frames, homes, rules)
            if small
            else efb_panels.matrix(graph, homes),
            "bundles": efb_panels.bundles(table, frames, homes),
        },
        [frame.step for frame in frames],
        layout=["table graph bundles"],
        widths=(0.75, 1.3, 1.05),
        opening=sum(frame.tried < 0.6 * len(table.attempts) for frame in frames),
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
