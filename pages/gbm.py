"""GBM: fitting residuals, other losses, shrinkage, and one tree in detail."""

from pages import catalogue

SCENES = (
    "residuals",
    "tree",
    "shrinkage",
    "losses",
)


def page() -> None:
    catalogue.teach("gbm", SCENES, "gbm")
