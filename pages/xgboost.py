"""XGBoost: its gain, its buckets, missing values, and the system behind them."""

from pages import catalogue

SCENES = (
    "curvature",
    "gain",
    "tree",
    "missing",
    "buckets",
    "proposals",
    "blocks",
    "out-of-core",
)


def page() -> None:
    catalogue.teach("xgboost", SCENES, "xgboost", opens="buckets")
