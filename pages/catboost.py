"""CatBoost: symmetric trees, target statistics and their leaks, and ordered boosting."""

from pages import catalogue

SCENES = (
    "symmetric",
    "statistics",
    "leakage",
    "shift",
    "ordered",
)


def page() -> None:
    catalogue.teach("catboost", SCENES, "catboost")
