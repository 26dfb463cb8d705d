"""XGBoost: its gain, its buckets, missing values, and the system behind them."""

from pages import catalogue

SCENES = (
    "buckets",
    "curvature",
    "gain",
    "proposals",
    "missing",
    "tree",
    "blocks",
    "out-of-core",
)


def page() -> None:
    catalogue.teach("xgboost", SCENES, "xgboost")
