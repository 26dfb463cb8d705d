"""CatBoost: symmetric trees, target statistics and their leaks, and ordered boosting."""

from pages import catalogue

SCENES = (
    "statistics",
    "leakage",
    "shift",
    "ordered",
    "symmetric",
)


def page() -> None:
    catalogue.teach("catboost", SCENES, "catboost", opens="symmetric")
