"""A table as feature bundling sees it: one-hot columns, in bins, mostly zero."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from algorithms import encoding
from algorithms.arrays import Bools, Floats, Ints
from algorithms.boosting import efb, lightgbm
from algorithms.trees.binning import Bins
from lab.data.axes import narrowed
from lab.data.dataset import Dataset
from lab.learners.lightgbm import for_table
from lab.stage.form import Form
from lab.stage.trees.questions import subjects
from lab.text import _, shorten

WIDTH = 130
ROWS = 40  # of the sample
KEYS = ("conflicts", "limit")  # in the address: Merging goes on with the bundles of Bundling
SETTINGS = lightgbm.Settings(
    rounds=30, learning_rate=0.2, num_leaves=8, max_bin=16, min_data_in_bin=1
)


@dataclass(frozen=True)
class Rules:
    limit: int = 0
    per_edge: bool = False

    def counted(self, graph: Ints) -> Ints:
        return efb.counted(graph, self.limit, self.per_edge)


@dataclass(frozen=True, eq=False)
class Sparse:
    data: Dataset
    encoder: encoding.Encoding
    bins: Bins
    attempts: list[efb.Attempt]

    @cached_property
    def busy(self) -> Bools:
        return efb.non_zero(self.bins)

    @cached_property
    def bundles(self) -> efb.Bundles:
        return efb.merge(self.bins, self.attempts)

    @cached_property
    def names(self) -> list[str]:
        return [subject.name for subject in subjects(self.data, self.encoder.terms)]

    def columns(self, data: Dataset) -> Floats:
        return self.encoder.apply(data.X)

    def sources(self, features: list[int]) -> list[str]:
        """The table's own columns that these features came from."""
        places = dict.fromkeys(self.encoder.terms[feature].column for feature in features)
        return [shorten(self.data.features[place].name, 16) for place in places]

    def why_nothing(self, rules: Rules) -> str:
        graph = efb.conflict_graph(self.busy)
        if len(graph) < 2:
            return _("Nothing can be bundled, because the table has only one feature.")
        least = graph[np.triu_indices(len(graph), 1)].min()
        words = _(
            "Nothing can be bundled: every two features are non-zero together in {least:,} or more "
            "rows, and {limit:,} are allowed."
        )
        return words.format(least=least, limit=rules.limit)


def controls(form: Form) -> Rules:
    offered, few = limits(form.data), min(len(form.data.y) / 13, 10)
    usual = 0 if form.data.categorical else max(n for n in offered if n <= few)
    kinds = {"budget": _("A budget for each bundle"), "edge": _("A cut-off for each edge")}
    return Rules(
        form.ladder("conflicts", _("Conflicts allowed (rows)"), offered, usual),
        form.choice("limit", _("Counted as"), kinds) == "edge",
    )


def settings(data: Dataset, rules: Rules) -> lightgbm.Settings:
    """The limit becomes a share. Half a row is added, because the learner rounds down."""
    rate = round((rules.limit + 0.5) / len(data.y), 5) if rules.limit else 0.0
    return for_table(replace(SETTINGS, max_conflict_rate=rate), data)


def of(data: Dataset, rules: Rules) -> Sparse:
    data = narrowed(data, WIDTH)
    encoder = encoding.learn(data.X, data.categorical, baseline=False, fill=False)
    if data.categorical:
        data = data.noting(_("Categories are one-hot encoded."))
    bins, _levels = lightgbm.binned(encoder.apply(data.X), settings(data, rules))
    widths = efb.bins_in_use(bins).sum(axis=1)
    attempts = efb.colour(efb.non_zero(bins), widths, rules.limit, rules.per_edge)
    return Sparse(data, encoder, bins, list(attempts))


def limits(data: Dataset) -> list[int]:
    """The numbers of conflicts worth offering for a table of this size."""
    most = max(len(data.y) // 4, 1)
    return [limit for limit in (0, 1, 2, 3, 5, 10, 20, 50, 100, 200, 500) if limit <= most]


def letter(bundle: int) -> str:
    """A to Z, then A2 to Z2, and so on. A feature with no bundle yet has none."""
    if bundle < 0:
        return ""
    lap, place = divmod(bundle, 26)
    return chr(ord("A") + place) + (str(lap + 1) if lap else "")
