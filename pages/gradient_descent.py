"""Gradient descent: the path, scaling, the race and the search for a rate."""

from pages import catalogue

SCENES = (
    "path",
    "scaling",
    "race",
    "search",
)


def page() -> None:
    catalogue.teach("gradient-descent", SCENES, "batch")
