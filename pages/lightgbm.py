"""LightGBM: bundling features, sampling rows, histograms and leaf-wise growth."""

from lab.scenes.lightgbm import sparse
from pages import catalogue

SCENES = (
    "histograms",
    "leaf-wise",
    "goss",
    "efb",
    "merge",
)


def page() -> None:
    catalogue.teach("lightgbm", SCENES, "lightgbm", shared=sparse.KEYS, opens="efb")
