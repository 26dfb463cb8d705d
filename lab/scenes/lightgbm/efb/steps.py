"""The greedy colouring of the conflict graph, told attempt by attempt."""

import numpy as np

from algorithms.arrays import Ints
from algorithms.boosting.efb import Attempt
from lab.arithmetic import added
from lab.scenes.lightgbm.sparse import Rules, Sparse, letter
from lab.stage.reel import Reel
from lab.stage.scene import Step
from lab.text import _, percent

ONE_BY_ONE = 12  # features whose every attempt gets a step


def timeline(table: Sparse, graph: Ints, rules: Rules) -> Reel:
    count = len(graph)
    reel = Reel(linked=0, homes=np.full(count, -1), feature=-1, bundle=-1, verdicts="", lit=0)
    reel.say(
        _("The table"),
        _(
            "{share} of the cells are zero. Two features can share a column only if they are "
            "seldom non-zero together."
        ).format(share=percent(1 - table.busy.mean())),
        _("{rows:,} rows × {count} features").format(rows=table.busy.shape[1], count=count),
    )
    for feature in range(count) if count <= ONE_BY_ONE else [count - 1]:
        reel.set(linked=feature + 1)
        reel.add(_edges(table.names[feature], rules.counted(graph[feature])))
    _colour(reel, table, graph, rules)
    reel.set(feature=-1, verdicts="", lit=0)
    reel.add(_summary(table, rules))
    return reel


def _edges(name: str, weights: Ints) -> Step:
    caption = _(
        "An edge joins two features that are non-zero in the same rows, and weighs the number "
        "of those rows."
    )
    degree = added(weights[weights > 0].tolist(), weights.sum(), most=8)
    sums = _("degree of {name}: {sum}")
    return Step(_("The graph"), caption, sums.format(name=name, sum=degree))


def _colour(reel: Reel, table: Sparse, graph: Ints, rules: Rules) -> None:
    count, bundles = len(graph), len(table.bundles.members)
    homes = np.full(count, -1)
    for tried, attempt in enumerate(table.attempts, 1):
        feature, bundle = attempt.feature, attempt.bundle
        if bundle == 0:  # every feature starts at the first bundle
            label = _("Feature {number} of {count}").format(number=sum(homes >= 0) + 1, count=count)
            verdicts, lit = [""] * bundles, [0] * bundles
        if attempt.joined:
            homes[feature], verdicts[bundle], lit[bundle] = bundle, "✓", 1
        else:
            verdicts[bundle], lit[bundle] = f"✗ {attempt.conflicts:,}", 2
        if attempt.joined or count <= ONE_BY_ONE:
            reel.set(homes=homes, feature=feature, bundle=bundle, verdicts=verdicts, lit=lit)
            reel.say(label, *_attempt(table, attempt, graph, rules))
            if not reel.opening and tried >= 0.6 * len(table.attempts):
                reel.open_here()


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
        "degree": rules.counted(graph[attempt.feature]).sum(),
        "conflicts": attempt.conflicts,
        "limit": rules.limit,
    }
    return words.format(**facts), sums.format(**facts)


def _summary(table: Sparse, rules: Rules) -> Step:
    members, count = table.bundles.members, len(table.names)
    columns = np.array([term.column for term in table.encoder.terms])
    features = {column: set(np.flatnonzero(columns == column).tolist()) for column in columns}
    whole = {column for column, own in features.items() if own in map(set, members)}
    if len(members) == count:
        caption = table.why_nothing(rules)
    elif not table.data.categorical:
        caption = _(
            "{count} features fit in {bundles} bundles, and each bundle will become one column."
        )
    elif len(whole) < len(features):
        caption = _(
            "{count} features fit in {bundles} bundles. Category columns that come back as a "
            "bundle of their own: {whole} of {categories}."
        )
    else:
        caption = _(
            "{count} features fit in {bundles} bundles, which exactly rediscover the table's own "
            "columns."
        )
    sizes = added([len(own) for own in members], count, most=20)
    words = caption.format(
        count=count,
        bundles=len(members),
        whole=len(whole & set(table.data.categorical)),
        categories=len(table.data.categorical),
    )
    return Step(_("The bundles"), words, sizes)
