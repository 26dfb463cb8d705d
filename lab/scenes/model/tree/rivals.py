"""The splits that a node could have taken instead, searched again on its rows."""

from bisect import bisect
from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.trees import exact
from algorithms.trees.gain import TINY
from algorithms.trees.tree import LEAF, Split
from lab.models.audit import Audit, knob
from lab.stage.scene import Step
from lab.stage.trees import cuts, diagram, offers
from lab.stage.trees.cuts import Cut
from lab.stage.trees.offers import Offers
from lab.stage.trees.panels import Action, Page, Ring
from lab.stage.trees.questions import ask
from lab.stage.trees.ranking import Ranker
from lab.text import _, number

CELLS = 500_000  # searched unasked


def pages(
    audit: Audit, rows: dict[int, Ints], nodes: list[int], chosen: int, pick: tuple[int, int] | None
) -> tuple[list[Page], Step | None]:
    """The chosen node is searched, and as many others as is quick."""
    X, subjects, searched, room = columns(audit), audit.inside.subjects, {chosen}, CELLS
    for node in [chosen, *nodes]:
        if (room := room - (len(rows[node]) + 200) * X.shape[1]) > 0:
            searched.add(node)
    ranker = Ranker(subjects, X, max(sum(len(rows[node]) for node in searched), 1))
    shown, picked = [], None
    for node in nodes:
        if len(rows[node]) < 2:
            shown.append(Page(_("Fewer than two of the table's rows come here.")))
            continue
        if node not in searched:
            action = Action(_("Find the runners-up"), "node", str(node))
            shown.append(Page(diagram.count(len(rows[node])), action=action))
            continue
        (found, slot), rings = search(audit, X, node, rows[node]), []
        if (feature := int(audit.tree.feature[node])) != LEAF:
            rings.append(Ring(feature, slot, _("taken")))
        if pick and node == chosen and found.has(*pick):
            rings.append(Ring(*pick, _("your pick"), "error"))
            cut = found.cut(*pick)
            caption = _("On this table's rows, “{question}” would gain {gain}.")
            caption = caption.format(question=ask(subjects, cut.split), gain=number(cut.split.gain))
            picked = Step("", caption, cuts.arithmetic(cut, audit.rule))
        says = "" if feature != LEAF else _("The tree asks nothing here.")
        page = ranker.page(found, rows[node], rings, says) if found.best() else Page(says)
        shown.append(page._replace(code=str(node)))
    return shown, picked


def columns(audit: Audit) -> Floats:
    """With a gap as NaN, wherever the library puts it."""
    X = np.where(np.abs(audit.X) < 1e38, audit.X, np.nan)
    X[:, list(audit.inside.idle)] = 0
    return X


def taken(audit: Audit, node: int) -> Cut:
    left, right = audit.tree.children(node)
    G, H, split = audit.G, audit.H_split, audit.tree.split(node)
    return Cut(
        split._replace(gain=float(audit.gains[node])),
        (G[left], H[left], G[right], H[right]),
        audit.rules.get(left, audit.rule),
    )


def search(audit: Audit, X: Floats, node: int, rows: Ints) -> tuple[Offers, int]:
    """Every threshold of every column, and a slot put in for the split that the node did take."""
    own, g, h, orders = X[rows], audit.g[rows], audit.h_split[rows], {}
    for column in audit.inside.grouped:  # the best group is a run of the levels, by their G / H
        levels, level_of = np.unique(np.nan_to_num(own[:, column], nan=np.inf), return_inverse=True)
        order = (np.bincount(level_of, g) / np.bincount(level_of, h).clip(TINY)).argsort()
        own[:, column], orders[column] = order.argsort()[level_of], levels[order]
    least = knob(audit.inside, "min_data_in_leaf", 1) if audit.inside.has_gains else 1
    light = min(1.0, audit.H_split[audit.nodes].min()) if not audit.inside.counts_rows else 0
    rule = replace(audit.rule, min_child_weight=max(light * (1 - 1e-6), 1e-10))
    finder = exact.SortedSearch(
        g, h, rule, learns_missing=True, min_samples_leaf=max(int(least), 1)
    )
    found = offers.read(finder.candidates(exact.sort(own)), rule, own.shape[1])
    made = audit.tree.split(node)
    if made.feature in orders:
        found.gains[made.feature, _repeats(found, taken(audit, node))] = -np.inf
    place = _place(found, made)
    gains = np.insert(found.gains, place, -np.inf, axis=1)
    if made.feature != LEAF:
        gains[made.feature, place] = audit.gains[node]

    def named(split: Split) -> Split:
        if split.feature not in orders:
            return split
        levels = orders[split.feature][: int(split.threshold) + 1]
        return split._replace(members=np.sort(levels[levels >= 0]))

    def cut(feature: int, slot: int) -> Cut:
        if slot == place:
            return taken(audit, node)
        return (own := found.cut(feature, slot - (slot > place)))._replace(split=named(own.split))

    def split(feature: int, slot: int) -> Split:
        if slot == place:
            return taken(audit, node).split
        return named(found.split(feature, slot - (slot > place)))

    return Offers(gains, split, cut), place


def _repeats(found: Offers, made: Cut) -> Ints:
    """The slots that part the rows as this cut does, either way round."""
    feature, sides = made.split.feature, np.reshape(made.sums, (2, 2))
    slots = np.flatnonzero(found.gains[feature] > -np.inf)
    lefts = np.reshape([found.cut(feature, slot).sums[:2] for slot in slots.tolist()], (-1, 1, 2))
    return slots[np.any(np.all(np.isclose(lefts, sides, atol=0), axis=2), axis=1)]


def _place(found: Offers, made: Split) -> int:
    """Where a split belongs among the others of its column."""
    slots = np.flatnonzero(found.gains[made.feature] > -np.inf).tolist() * (made.feature != LEAF)
    before = bisect(slots, made.threshold, key=lambda own: found.split(made.feature, own).threshold)
    return slots[before - 1] + 1 if before else 0
