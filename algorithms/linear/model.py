"""A fitted linear or logistic model, in the data's own units."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .. import checks
from ..arrays import Floats, Labels
from ..encoding import Encoding
from ..losses import probabilities
from ..stepping import Stop


@dataclass(frozen=True)
class LinearModel:
    """`coefficients` has a row for each of `encoding.terms`; under softmax, a column a class."""

    intercept: Floats
    coefficients: Floats
    encoding: Encoding
    classes: Labels | None = None
    stop: Stop = Stop.CONVERGED
    names: checks.Names = ()

    def scores(self, X: ArrayLike) -> Floats:
        table, size = checks.features(X, order=self.names), self.encoding.block
        blocks = np.split(table, range(size, len(table), size))
        return self.intercept + np.concatenate(
            [self.encoding.apply(block) @ self.coefficients for block in blocks]
        )

    def predict(self, X: ArrayLike) -> Labels:
        if self.classes is None:
            return self.scores(X)
        return np.asarray(self.classes[self.predict_proba(X).argmax(axis=1)])

    def predict_proba(self, X: ArrayLike) -> Floats:
        checks.setting(self.classes is not None, "loss", "squared_error", "log_loss")
        return probabilities(self.scores(X))
