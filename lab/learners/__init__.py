"""Everything that the app knows about each learner. Nothing outside asks which one it has."""

from typing import Any

from lab.learners import adaboost, catboost, descent, exact, gbm, lightgbm, trees, xgboost
from lab.learners.learner import Learner
from lab.learners.rescaled import rescaled

LEARNERS: dict[str, Learner[Any]] = {
    each.kind: each
    for each in (
        exact.LEARNER,
        *descent.LEARNERS,
        rescaled(trees.TREE),
        rescaled(trees.FOREST),
        *(rescaled(own.LEARNER) for own in (adaboost, gbm, xgboost, lightgbm, catboost)),
    )
}
