"""Repeat a Gradient Lens comparison with the real libraries, on the same folds.

    pip install pandas scikit-learn xgboost lightgbm catboost
    python compare.py

table.csv holds the features, the target, and each row's part in each fold. comparison.json holds
each contender's settings, and the number of rounds that it got in each fold: the best on the other
folds or, by time, on the earlier ones. "rounds_on_all_rows" is for a final model. A mean lists
its "members" for each fold, and last for a final model.

Where a library breaks ties, makes bins or samples rows in its own way, a score differs a little
from the one on screen. One deep tree on a small table can differ by a fifth, as it does from itself
under another seed. Gradient descent is replaced by the exact fit that it approaches. "settings"
also lists those that the libraries lack: resample, proposal, level_wise and max_conflict_rate.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn import ensemble, linear_model, tree

Array = NDArray[Any]
Options = dict[str, Any]

LEVELS = 32  # the commonest values of a category get an indicator each


@dataclass
class Fold:
    X: pd.DataFrame
    y: Array  # numbers, or the codes of classes
    classes: int  # 0 for numbers
    train: Array
    test: Array

    @property
    def labels(self) -> Array:
        """The libraries want the classes that occur in training numbered from 0."""
        y = self.y[self.train]
        return np.unique(y, return_inverse=True)[1] if self.classes else y

    def estimator(self, library: Any, name: str, **options: Any) -> Any:
        return getattr(library, name + ("Classifier" if self.classes else "Regressor"))(**options)

    def answers(self, model: Any, X: Any) -> Array:
        model.fit(X[self.train], self.labels)
        return (model.predict_proba if self.classes else model.predict)(X[self.test])

    def baseline(self) -> Array:
        """The mean, or each class's share. A class that training lacks counts as half a row."""
        if not self.classes:
            return np.full(self.test.sum(), self.labels.mean())
        counts = np.bincount(self.y[self.train], minlength=self.classes).clip(0.5)
        return np.tile(counts / counts.sum(), (self.test.sum(), 1))

    def encoded(self, fill: bool = True, intercept: bool = False) -> Array:
        """Means and levels come from the training rows. An intercept stands for the commonest."""
        columns = []
        for _name, column in self.X.items():
            if column.dtype != "category":
                mean = np.nan_to_num(column[self.train].mean())
                columns.append((column.fillna(mean) if fill else column).to_numpy())
                continue
            codes = column.cat.codes.to_numpy()
            levels, counts = np.unique(codes[self.train], return_counts=True)
            first = int(intercept and 1 < len(levels) <= LEVELS)
            commonest = levels[np.argsort(-counts, kind="stable")]
            columns += [codes == level for level in sorted(commonest[first:LEVELS])]
        return np.column_stack(columns).astype(float)


def linear(fold: Fold, options: Options, rounds: int) -> Array:
    X = fold.encoded(intercept=True)
    known = X[fold.train]
    varies, indicator = np.ptp(known, axis=0) > 0, np.isin(known, [0, 1]).all(axis=0)
    X = (X - known.mean(axis=0)) * varies / np.where(indicator | ~varies, 1, known.std(axis=0))
    penalty = options["l2"] * len(known)
    if fold.classes:
        model = linear_model.LogisticRegression(C=1 / penalty, tol=1e-8, max_iter=5_000)
    elif penalty:
        model = linear_model.Ridge(penalty / 2)
    else:
        model = linear_model.LinearRegression(tol=1e-10)
    return fold.answers(model, X)


class Draws(np.random.RandomState):
    """For numbers, AdaBoost draws rows by their weights. These are the draws of the app."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.first, self.made = seed, 0

    def choice(self, *_rows: Any, **how: Any) -> Any:
        spins = np.random.default_rng((self.first, self.made)).random(how["size"])
        self.made += 1
        return np.searchsorted(how["p"].cumsum()[:-1], np.sort(spins), side="right")


def adaboost(fold: Fold, options: Options, rounds: int) -> Array:
    model = fold.estimator(
        ensemble,
        "AdaBoost",
        estimator=fold.estimator(tree, "DecisionTree", max_depth=options["max_depth"]),
        n_estimators=rounds,
        learning_rate=options["learning_rate"],
        random_state=Draws(options["seed"]),
    )
    answers = fold.answers(model, X := fold.encoded())
    if not fold.classes:
        return answers
    # scikit-learn's chances stay close to even, so they are made anew from the votes.
    says = model.estimator_weights_
    votes = [each.predict(X[fold.test])[:, None] == model.classes_ for each in model.estimators_]
    shares = np.tensordot(says[: len(votes)], votes, 1) / says.sum()
    return calibrated(fold, shares, *options["calibration"])


def calibrated(fold: Fold, shares: Array, sharpness: float, prior: float) -> Array:
    """Each class's share of a vote, turned into a chance as it was on screen."""
    odds = np.exp(sharpness * shares) * np.bincount(fold.labels) ** prior
    return odds / odds.sum(axis=1, keepdims=True)


def averaged(fold: Fold, library: Any, name: str, options: Options) -> Array:
    calibration = options.pop("calibration")
    answers = fold.answers(fold.estimator(library, name, **options), fold.encoded())
    return calibrated(fold, answers, *calibration) if fold.classes else answers


def decision_tree(fold: Fold, options: Options, rounds: int) -> Array:
    return averaged(fold, tree, "DecisionTree", options)


def forest(fold: Fold, options: Options, rounds: int) -> Array:
    return averaged(fold, ensemble, "RandomForest", options | {"n_estimators": rounds})


def gbm(fold: Fold, options: Options, rounds: int) -> Array:
    model = fold.estimator(ensemble, "GradientBoosting", n_estimators=rounds, **options)
    return fold.answers(model, fold.encoded())


def xgboost(fold: Fold, options: Options, rounds: int) -> Array:
    import xgboost

    model = fold.estimator(xgboost, "XGB", n_estimators=rounds, **options)
    return fold.answers(
        model, fold.X if options["enable_categorical"] else fold.encoded(fill=False)
    )


def lightgbm(fold: Fold, options: Options, rounds: int) -> Array:
    import lightgbm

    model = fold.estimator(lightgbm, "LGBM", n_estimators=rounds, verbose=-1, **options)
    return fold.answers(model, fold.X)


def catboost(fold: Fold, options: Options, rounds: int) -> Array:
    import catboost

    names = list(fold.X.select_dtypes("category"))
    X = fold.X.assign(**{name: fold.X[name].cat.codes for name in map(str, names)})
    # Target statistics depend on the order of the rows. This is the shuffle of the app.
    order = np.random.default_rng((options["random_seed"], 0)).permutation(fold.train.sum())
    order = np.sort(order) if options["has_time"] else order
    model = fold.estimator(catboost, "CatBoost", **options | {"has_time": True})
    model.fit(X[fold.train].iloc[order], fold.labels[order], cat_features=names)
    return (model.predict_proba if fold.classes else model.predict)(X[fold.test])


LEARNERS: dict[str, Callable[[Fold, Options, int], Array]] = {
    learner.__name__: learner
    for learner in (linear, decision_tree, forest, adaboost, gbm, xgboost, lightgbm, catboost)
}


def at_a_handy_size(
    fold: Fold, learner: Callable[[Fold, Options, int], Array], options: Options, rounds: int
) -> Array:
    """The libraries' float32 would lose a tiny, huge or far-off target."""
    if "target" not in options:
        return learner(fold, options, rounds)
    origin, unit = options.pop("target")
    answers = learner(replace(fold, y=(fold.y - origin) / unit), options, rounds)
    return np.asarray(origin + unit * answers.astype(float))


def predict(fold: Fold, learner: str, options: Options, rounds: int) -> Array:
    """For the fold's test rows: numbers, or a column of chances for each class."""
    answers = fold.baseline()
    if rounds and np.ptp(fold.y[fold.train]):
        own = at_a_handy_size(fold, LEARNERS[learner], dict(options), rounds)
        if fold.classes:
            seen = np.unique(fold.y[fold.train])
            answers[:, seen] = own * answers[0, seen].sum()
        else:
            answers = own
    return answers


def loss(fold: Fold, answers: Array) -> float:
    """RMSE or log loss."""
    truth = fold.y[fold.test]
    if not fold.classes:
        return float(np.sqrt(np.mean((truth - answers) ** 2)))
    return float(-np.log(answers[np.arange(len(truth)), truth].clip(1e-15)).mean())


def read_folds(folder: Path, plan: Options) -> list[Fold]:
    """Columns are found by their places, so their names can be anything."""
    table = pd.read_csv(folder / "table.csv", dtype=str, na_filter=False)
    columns, width = [column for _name, column in table.items()], plan["features"]

    def categories(column: pd.Series) -> pd.Series:
        # An apostrophe in front only keeps a spreadsheet from running the cell.
        levels = sorted(set(column) - {""}, key=lambda level: (level.removeprefix("'"), level))
        codes = column.map({level: n for n, level in enumerate(levels)}).fillna(-1).astype(int)
        return pd.Series(pd.Categorical.from_codes(codes.tolist(), pd.RangeIndex(len(levels))))

    X = pd.DataFrame(
        {
            f"x{n}": categories(column)
            if n in plan["categories"]
            else column.replace("", "nan").astype(float)
            for n, column in enumerate(columns[:width])
        }
    )
    target, classes = columns[width], plan["classes"]
    y = (target.map(classes.index) if classes else target.astype(float)).to_numpy()
    return [
        Fold(X, y, len(classes), parts.eq("train").to_numpy(), parts.eq("test").to_numpy())
        for parts in columns[width + 1 :]
    ]


def main() -> None:
    folder = Path(__file__).parent
    plan = json.loads((folder / "comparison.json").read_text(encoding="utf-8"))
    folds, score = read_folds(folder, plan), "log loss" if plan["classes"] else "RMSE"
    answers: dict[str, list[Array]] = {}
    for name, own in (plan["contenders"] | plan["means"]).items():
        if "members" in own:
            answers[name] = [
                np.mean([answers[member][n] for member in members], axis=0)
                for n, members in enumerate(own["members"][:-1])
            ]
        else:
            pairs = zip(folds, own["folds"], strict=True)
            answers[name] = [predict(fold, **each) for fold, each in pairs]
        losses = list(map(loss, folds, answers[name]))
        mean = np.average(losses, weights=[fold.test.sum() for fold in folds])
        print(f"{name}: {score} {mean:.6g}, on screen {own['on_screen']:.6g}")
    for name in plan["unfinished"]:
        print(f"{name}: had not finished when this was downloaded")


if __name__ == "__main__":
    main()
