"""Schedules: decaying rates, escaping local minima, and update rules that adapt."""

from pages import catalogue

SCENES = (
    "decay",
    "local-minima",
    "optimisers",
)


def page() -> None:
    catalogue.teach("schedules", SCENES, "mini-batch")
