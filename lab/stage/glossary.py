"""The one glossary: each term's spellings, its meaning in a line, and the scene that shows it."""

import re
from dataclasses import dataclass

from lab.course import Stop
from lab.stage import topic
from lab.text import _, once_a_language

# Formulas, code, links, quoted words and italics stay as they are. Bold words are taken whole.
KEPT = r"\$\$.*?\$\$|\$.*?\$|`.*?`|\[.*?\]\(.*?\)|“.*?”|\*\*(?P<bold>.+?)\*\*|\*\S.*?\*"


@dataclass(frozen=True)
class Term:
    spellings: str  # with | between them
    meaning: str
    place: str  # page/scene

    @property
    def stop(self) -> Stop:
        return Stop(*self.place.split("/"))

    @property
    def pattern(self) -> str:
        """For Python and JavaScript alike. An s may follow a term, and so may a Korean particle."""
        words = self.spellings.replace(" ", r"\s+")
        return f"(?<![a-z가-힣_-])(?:{words})s?(?![a-z_-])"


@once_a_language
def terms() -> dict[str, Term]:
    """Longest first, so that "gradient descent" is not taken for "gradient"."""
    every = _of_lines() | _of_trees() | _of_boosting() | _of_scores()
    return dict(sorted(every.items(), key=lambda each: -len(each[1].spellings)))


def _of_lines() -> dict[str, Term]:
    fit, classes = "linear-regression/fit", "linear-regression/classes"
    path = "gradient-descent/path"
    return {
        "target": Term(_("target"), _("The column that a model tries to predict."), fit),
        "residual": Term(
            _("residual"), _("How far a model misses one row: actual minus predicted."), fit
        ),
        "mse": Term(
            _("MSE|mean squared error"), _("Square each row's miss, and take the mean."), fit
        ),
        "loss": Term(_("loss"), _("A number for how wrong a model is. Lower is better."), fit),
        "log-odds": Term(
            _("log-odds"),
            _("A chance on an endless scale: 0 is 50%, 2 is 88%, and −2 is 12%."),
            classes,
        ),
        "sigmoid": Term(
            _("sigmoid"), _("The S-shaped curve that turns log-odds into a chance."), classes
        ),
        "log-loss": Term(
            _("log loss"),
            _("What a row costs for the chance given to its true class: the less, the dearer."),
            classes,
        ),
        "descent": Term(
            _("gradient descent"), _("Improving a model by small steps downhill on its loss."), path
        ),
        "gradient": Term(
            _("gradient"),
            _("The slope of the loss. It points uphill, so a step goes the other way."),
            path,
        ),
        "rate": Term(
            _("learning rate"), _("The number that each step is multiplied by: its size."), path
        ),
        "converge": Term(
            _("converged|converge"), _("To settle, so that further steps change little."), path
        ),
        "sgd": Term(
            _("SGD"),
            _("Stochastic gradient descent: each step looks at just one row."),
            "gradient-descent/race",
        ),
    }


def _of_trees() -> dict[str, Term]:
    split, grow, depth = "trees/split", "trees/grow", "trees/depth"
    return {
        "threshold": Term(
            _("threshold"),
            _("The value at which a yes-or-no question cuts the rows in two."),
            split,
        ),
        "gain": Term(_("gain"), _("How much error a split removes."), split),
        "impurity": Term(
            _("Gini impurity|impurity"),
            _("How mixed a group is: the chance that two of its rows differ in class."),
            split,
        ),
        "stump": Term(_("stump"), _("A tree with a single question."), split),
        "leaf": Term(_("leaf"), _("An end of a tree. All its rows get the same answer."), grow),
        "node": Term(_("node"), _("A place in a tree, with the rows that reach it."), grow),
        "held-out": Term(
            _("held-out|held out"), _("Rows kept from training, to test a model fairly."), grow
        ),
        "depth": Term(_("depth"), _("The most questions that a tree asks of any row."), depth),
        "overfitting": Term(
            _("overfitting|overfit"),
            _("Learning the luck in the training rows, and so doing worse on new ones."),
            depth,
        ),
        "boosting": Term(
            _("gradient boosting|boosting"),
            _("Adding up small trees, each trained to mend the mistakes of those before it."),
            "trees/forest",
        ),
        "forest": Term(
            _("random forest|forest"),
            _("The mean of many deep trees, each grown on a random draw of the rows."),
            "trees/forest",
        ),
    }


def _of_boosting() -> dict[str, Term]:
    statistics = "catboost/statistics"
    return {
        "hessian": Term(
            _("Hessian|curvature"),
            _("How fast the loss's slope changes. The larger it is, the shorter the best step."),
            "xgboost/curvature",
        ),
        "cover": Term(
            _("cover"),
            _("The sum of a node's Hessians. For squared error, that is its number of rows."),
            "xgboost/tree",
        ),
        "bucket": Term(
            _("bucket"),
            _("A run of sorted rows. Splits are tried only between such runs."),
            "xgboost/buckets",
        ),
        "histogram": Term(
            _("histogram"),
            _("A column cut into a few ranges, with one bar for the sum of each range's rows."),
            "lightgbm/histograms",
        ),
        "statistic": Term(
            _("target statistic"),
            _("A category's name replaced by a number: the mean target of its rows."),
            statistics,
        ),
        "one-hot": Term(
            _("one-hot"), _("A column of 0s and 1s for each value of a category."), statistics
        ),
        "prior": Term(
            _("prior"), _("The guess for a category before any of its rows are seen."), statistics
        ),
        "leak": Term(
            _("leakage|leaked|leak"),
            _("A row's answer slipping into its own inputs, which flatters the model."),
            statistics,
        ),
    }


def _of_scores() -> dict[str, Term]:
    return {
        "fold": Term(
            _("fold"),
            _("One of several parts of the rows, which take turns at being held out."),
            "compare/score",
        ),
        "auc": Term(
            _("AUC"),
            _("How often a yes is ranked above a no: 0.5 is guessing, and 1 is perfect."),
            "catboost/leakage",
        ),
    }


@once_a_language
def marked(markdown: str) -> str:
    """The first use of each term as a link to `#term-<key>`, which the player explains."""
    known, seen = terms(), set()
    anywhere = re.compile("|".join(f"({each.pattern})" for each in known.values()), re.I)

    def link(found: re.Match[str]) -> str:
        term = anywhere.search(found["bold"]) if found["bold"] else anywhere.fullmatch(found[0])
        if not term or (key := list(known)[(term.lastindex or 1) - 1]) in seen:
            return found[0]
        seen.add(key)
        return f"[{found[0]}](#term-{key})"

    return re.sub(f"{KEPT}|{anywhere.pattern}", link, markdown, flags=re.I | re.S)


@once_a_language
def for_player(here: Stop) -> list[dict[str, str]]:
    """On its own scene, a term has no link."""
    return [
        {
            "key": key,
            "pattern": term.pattern,
            "meaning": term.meaning,
            "address": "" if term.stop == here else "{}?scene={}".format(*term.stop),
            "invitation": _("See it in “{scene}”").format(scene=topic.load(*term.stop).title),
        }
        for key, term in terms().items()
    ]
