"""LightGBM: bundling features, sampling rows, histograms and leaf-wise growth."""

from itertools import product

from algorithms.boosting import efb as bundling
from algorithms.boosting import goss as sampling
from algorithms.trees import histograms as sums
from algorithms.trees import leafwise
from lab.compare.contenders import Contender, contender
from lab.data.dataset import Dataset
from lab.player.component import Event
from lab.scenes.lightgbm import sparse
from lab.scenes.lightgbm.efb import scene as efb
from lab.scenes.lightgbm.goss import run as goss_run
from lab.scenes.lightgbm.goss import scene as goss
from lab.scenes.lightgbm.histograms import scene as histograms
from lab.scenes.lightgbm.leaf_wise import scene as leaf_wise
from lab.scenes.lightgbm.merge import run as merge_run
from lab.scenes.lightgbm.merge import scene as merge
from lab.scenes.lightgbm.sparse import Rules
from lab.text import _
from lab.widgets import controls
from lab.widgets.drill import pick_choices
from lab.widgets.lesson import Broken, Run, Topic
from lab.widgets.memory import remember
from lab.widgets.source import pick_class, pick_columns
from pages import catalogue


def _rules(data: Dataset) -> Rules:
    limits = sparse.limits(data)
    limit = controls.ladder(
        "conflicts",
        _("Conflicts allowed (rows)"),
        limits,
        0 if data.categorical else max(n for n in limits if n <= min(len(data.y) / 13, 10)),
    )
    kinds = {"budget": _("A budget for each bundle"), "edge": _("A cut-off for each edge")}
    return Rules(limit, controls.choice("limit", _("Counted as"), kinds) == "edge")


def _bundler(data: Dataset, rules: Rules) -> Contender:
    return contender("lightgbm", {"max_conflict_rate": round(rules.limit / len(data.y), 4)})


def _efb(data: Dataset) -> Run:
    rules = _rules(data)
    return Run(efb.build, data, (rules,), contenders=[_bundler(data, rules)])


def _merge(data: Dataset) -> Run:
    data, rules = pick_class(data), _rules(data)
    bundle = controls.choice("bundle", _("Bundle"), remember(merge_run.mergeable, data, rules))
    return Run(merge.build, data, (rules, int(bundle)), contenders=[_bundler(data, rules)])


def _shares() -> tuple[float, float]:
    return (
        controls.ladder("a", _("a: the share of rows kept"), goss_run.TOPS, 0.2),
        controls.ladder("b", _("b: the share of rows drawn"), goss_run.OTHERS, 0.1),
    )


def _goss(data: Dataset) -> Run:
    data, (a, b) = pick_class(data), _shares()

    def choose(click: Event) -> None:
        for key, share in zip(
            "ab", list(product(goss_run.TOPS, goss_run.OTHERS))[click.item], strict=True
        ):
            controls.keep(key, [share])

    return Run(
        goss.build,
        data,
        (a, b, remember(goss_run.losses, data)),
        {"rates": choose},
        contenders=[
            contender("lightgbm", {"data_sample_strategy": "goss", "top_rate": a, "other_rate": b})
        ],
    )


def _no_multiplier(data: Dataset) -> Run:
    return Run(goss.unmultiplied, pick_class(data), _shares())


def _histograms(data: Dataset) -> Run:
    data = pick_class(data)
    columns = pick_columns(data, 2, labels=(_("Column to split"), _("Column to subtract")))
    bins = controls.ladder("bins", _("Most bins"), (5, 8, 12, 16, 24, 32), 12)
    return Run(
        histograms.build,
        data,
        (columns, bins),
        contenders=[contender("lightgbm", {"max_bin": bins})],
    )


def _leaf_wise(data: Dataset) -> Run:
    leaves = controls.whole("leaves", _("Leaves"), leaf_wise.FEWEST, leaf_wise.MOST, 6)
    choices, listeners = pick_choices(data)
    return Run(
        leaf_wise.build,
        data,
        (leaves, choices),
        listeners,
        contenders=[contender("lightgbm", {"num_leaves": leaves})],
    )


def topics() -> dict[str, Topic]:
    return {
        "efb": Topic(
            _("Bundling"),
            _(
                "Features that are rarely non-zero together can share a column. Finding them is "
                "graph colouring."
            ),
            "baskets",
            _efb,
            (bundling.conflict_graph, bundling.colour),
            rows=40,
        ),
        "merge": Topic(
            _("Merging"),
            _("Offsets let one column hold several features, and still tell them apart."),
            "baskets",
            _merge,
            (bundling.merge, bundling.Bundles),
            rows=200,
        ),
        "goss": Topic(
            _("GOSS"),
            _(
                "Keep the rows with most to learn, and sample the rest. The sample here is "
                "unbalanced, where that pays."
            ),
            "fraud",
            _goss,
            (sampling.draw, sampling.Sample),
            rows=goss_run.ROWS,
            broken=Broken(
                _("no multiplier"),
                _("the drawn rows are not multiplied up, so the small gradients count too little."),
                _no_multiplier,
                (goss_run.without_multiplier,),
            ),
        ),
        "histograms": Topic(
            _("Histograms"),
            _(
                "Most of LightGBM's speed comes from here: a search reads a few bars in place of "
                "every row."
            ),
            "flats",
            _histograms,
            (sums.build, sums.running, leafwise.grow),
        ),
        "leaf-wise": Topic(
            _("Leaf-wise growth"),
            _("With only so many leaves to spend, spend each where it gains most."),
            "moons",
            _leaf_wise,
            (leafwise.grow,),
        ),
    }


def page() -> None:
    catalogue.teach("lightgbm", topics(), "lightgbm")
