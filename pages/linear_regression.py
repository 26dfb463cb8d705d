"""Linear regression: a line by hand, the normal equation, polynomials, and the cost of solving."""

from pages import catalogue

SCENES = (
    "fit",
    "classes",
    "normal-equation",
    "polynomial",
    "cost",
)


def page() -> None:
    catalogue.teach("linear-regression", SCENES, "least-squares")
