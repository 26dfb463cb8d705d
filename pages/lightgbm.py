"""LightGBM: bundling features, sampling rows, histograms and leaf-wise growth."""

from pages import catalogue

SCENES = (
    "efb",
    "merge",
    "goss",
    "histograms",
    "leaf-wise",
)


def page() -> None:
    catalogue.teach("lightgbm", SCENES, "lightgbm")
