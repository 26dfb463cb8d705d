"""A node's split beside the reader's: which candidates are ringed, and what can be done next."""

from dataclasses import dataclass

from algorithms.arrays import Ints
from algorithms.trees.tree import Split
from lab.stage.trees import overrules
from lab.stage.trees.cuts import Cut
from lab.stage.trees.offers import Offers
from lab.stage.trees.overrules import Place
from lab.stage.trees.panels import Action, Page, Ring
from lab.stage.trees.ranking import Ranker
from lab.text import _


@dataclass(frozen=True, eq=False)
class Verdict:
    page: Page
    best: Cut
    made: Cut | None  # none at a leaf
    picked: Cut | None
    yours: bool  # the split that was made is the reader's


def of(
    ranker: Ranker,
    offers: Offers,
    rows: Ints,
    node: tuple[int, int, str],
    split: Split | None,
    pick: Place | None,
    taken: Place | None,
    says: str = "",
) -> Verdict:
    """`node` is a round, an output and a path. `taken` is the reader's split here, if any."""
    best = offers.best()
    assert best
    own = taken[3:] if taken else offers.find(split) if split else None
    rings = [Ring(*(own or best), _("taken") if own else _("not taken"))]
    action, picked = None, None
    if taken:
        rings = [Ring(*best, _("the best")), Ring(*taken[3:], _("yours"), "error")][best == own :]
        action = Action(_("Let the algorithm choose"), "restore", overrules.code(taken))
    if pick and pick.node == node and pick[3:] != (own or best) and offers.has(*pick[3:]):
        rings = [ring for ring in rings if ring[:2] != pick[3:]]
        rings.append(Ring(*pick[3:], _("your pick"), "error"))
        picked = offers.cut(*pick[3:])
        if split:
            action = Action(_("Use this split instead"), "overrule", overrules.code(pick))
    if split and not action:
        says = _("Click a candidate to try it.")
    page = ranker.page(offers, rows, rings, says)._replace(code=overrules.code(node), action=action)
    made = offers.cut(*own)._replace(split=split) if own and split else None
    return Verdict(
        page, made if made and own == best else offers.cut(*best), made, picked, bool(taken)
    )
