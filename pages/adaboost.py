"""AdaBoost: reweighting, the vote, resampling and noisy labels."""

from pages import catalogue

SCENES = (
    "reweighting",
    "vote",
    "resampling",
    "noise",
)


def page() -> None:
    catalogue.teach("adaboost", SCENES, "adaboost")
