"""What is said of a node, and of a tree whose sums were redone."""

import numpy as np

from algorithms.trees.tree import LEAF, Tree
from lab.arithmetic import denoised, worked
from lab.models.audit import Audit
from lab.models.inside import Inside
from lab.scenes.model.tree import rivals
from lab.stage.scene import Step
from lab.stage.trees import cuts, diagram
from lab.stage.trees.questions import ask
from lab.text import _, apart, number


def cover(inside: Inside, value: float) -> str:
    if inside.counts_rows and value % 1 == 0:
        return diagram.count(int(value))
    return _("cover {cover}").format(cover=number(value))


def value(inside: Inside, tree: Tree, node: int) -> str:
    if inside.votes:
        return inside.classes[int(tree.value[node])]
    return "+" * bool(inside.adds and tree.value[node] > 0) + number(tree.value[node])


def stored(inside: Inside, tree: Tree, node: int, label: str) -> Step:
    assert tree.cover is not None
    whole = tree.cover[node]
    if tree.feature[node] == LEAF:
        if inside.adds:
            caption = _("This leaf adds {value} to the score of any row that reaches it.")
        else:
            caption = _("This leaf answers {value} for any row that reaches it.")
        return Step(label, caption.format(value=value(inside, tree, node)), cover(inside, whole))
    caption = _("This node asks “{question}”.")
    if inside.has_gains:
        caption = _("This node asks “{question}”, for a stored gain of {gain}.")
    question, sides = ask(inside.subjects, tree.split(node)), tree.cover[list(tree.children(node))]
    return Step(
        label,
        caption.format(question=question, gain=number(tree.gain[node], 4)),
        _("cover = left + right = {sum}").format(sum=worked("{} + {}", *sides, gives=sides.sum())),
    )


def redone(audit: Audit, node: int, label: str) -> Step:
    inside, tree = audit.inside, audit.tree
    said = stored(inside, tree, node, label)
    if not audit.sums_agree[node]:
        own, theirs = apart(audit.redone[node], audit.stored[node])
        verdict = _("The table's rows give it a cover of {own}, not the stored {stored}.")
        verdict = verdict.format(own=own, stored=theirs)
    elif not audit.results_agree[node]:
        verdict = _("The table's rows give the stored cover, but the formula gives another result.")
    elif audit.rate is None or not (inside.has_gains or tree.feature[node] == LEAF):
        verdict = _("The table's rows give the stored cover.")
    else:
        verdict = _("The table's rows give the same.")
    return Step(label, f"{said.caption} {verdict}", arithmetic(audit, node))


def arithmetic(audit: Audit, node: int) -> str:
    G, H = denoised(audit.G[node], np.abs(audit.G).max()), audit.H[node]
    sides = audit.H_split[list(audit.tree.children(node))] if audit.tree.left[node] > 0 else H
    if audit.rate is None or min(H, np.min(sides)) + audit.rule.reg_lambda <= 0:
        return f"G = {number(G, 4)}, H = {number(H, 4)}"
    if audit.tree.feature[node] != LEAF:
        return cuts.arithmetic(rivals.taken(audit, node), audit.rule)
    rule = audit.rules.get(node, audit.rule)
    operands = audit.rate, rule.shrunk(G), H, rule.reg_lambda
    if audit.offset:
        sums = worked("{} − {} × {} ÷ ({} + {})", audit.offset, *operands, gives=audit.values[node])
        return _("first score − rate × G ÷ (H + λ) = {sums}").format(sums=sums)
    return cuts.leaf_arithmetic(*operands, audit.values[node])


def verdict(audit: Audit, sampled: bool) -> tuple[str, str]:
    """In a few words, and in full."""
    if sampled:
        full = _("The table is too large to replay whole, so the stored sums cannot be checked.")
        return _("sums of a sample"), full
    nodes = audit.nodes
    facts = {"nodes": len(nodes), "sums": audit.sums_agree[nodes].sum()}
    facts["results"] = audit.results_agree[nodes].sum()
    if facts["sums"] < len(nodes):
        full = _(
            "The recomputed covers agree with the stored ones at {sums:,} of {nodes:,} nodes. This "
            "is not the training table, or training drew or weighted its rows, or put statistics "
            "of categories in an order of its own. Only the stored figures are the model's."
        )
        return _("the recomputed sums differ"), full.format(**facts)
    if facts["results"] < len(nodes):
        full = _(
            "Every recomputed cover agrees with the stored one, and the gain or value agrees at "
            "{results:,} of {nodes:,} nodes. Either the target is not the one that it learned, or "
            "the library did more than this formula, such as several Newton steps."
        )
        return _("covers agree, results differ"), full.format(**facts)
    full = _("The recomputed sums agree with the stored ones at all {nodes:,} nodes.")
    return _("the recomputed sums agree"), full.format(**facts)


def settings(audit: Audit) -> str:
    if audit.rate is None:
        return _("The file does not give away the rate or λ, so rivals are ranked with λ = 1.")
    words = _("Rate {rate}, λ = {reg_lambda}.")
    if audit.inside.recovered:
        words = _("Rate {rate} and λ = {reg_lambda} were recovered from the stored weights.")
    return words.format(rate=number(audit.rate, 4), reg_lambda=number(audit.rule.reg_lambda, 4))


def how_searched(inside: Inside) -> str:
    if not inside.has_gains:
        return _(
            "CatBoost stores no gains, and picks its questions by a score of its own. The gains "
            "here are worked out for each node alone."
        )
    return _(
        "Rivals are every threshold of every column. Training may have tried only the edges of "
        "bins, or a draw of the columns, so a rival can gain more than the split that was taken."
    )


def why_not_redone(inside: Inside) -> str:
    if inside.data and np.isfinite(inside.data.y).any():
        return _("Sums are redone only for gradient boosting on squared error or log loss.")
    return _("These are the stored figures. With the training table, the sums are redone too.")


def node_label(place: int, nodes: int) -> str:
    if place < (splits := nodes // 2):
        return _("Split {number} of {count}").format(number=place + 1, count=splits)
    return _("Leaf {number} of {count}").format(number=place - splits + 1, count=splits + 1)
