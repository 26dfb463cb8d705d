"""GBM: fitting residuals, other losses, shrinkage, and one tree in detail."""

from pages import catalogue

SCENES = (
    "residuals",
    "losses",
    "shrinkage",
    "tree",
)


def page() -> None:
    catalogue.teach("gbm", SCENES, "gbm")
