"""Trees: one split, a tree by hand, depth, and many trees."""

from pages import catalogue

SCENES = (
    "split",
    "grow",
    "depth",
    "forest",
)


def page() -> None:
    catalogue.teach("trees", SCENES, "tree")
