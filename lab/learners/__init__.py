"""Everything that the app knows about each learner. Nothing outside asks which one it has."""

from typing import Any

from lab.learners import adaboost, catboost, descent, exact, gbm, lightgbm, xgboost
from lab.learners.learner import Learner

LEARNERS: dict[str, Learner[Any]] = {
    each.kind: each
    for each in (
        exact.LEARNER,
        *descent.LEARNERS,
        adaboost.LEARNER,
        gbm.LEARNER,
        xgboost.LEARNER,
        lightgbm.LEARNER,
        catboost.LEARNER,
    )
}
