"""Compare: any contenders side by side, scored fairly, and checked against the real libraries."""

from lab.compare import decisions
from pages import catalogue

SCENES = (
    "watch",
    "score",
    "tune",
    "diagnose",
    "explain",
    "verify",
)


def page() -> None:
    catalogue.teach("compare", SCENES, shared=("rounds", "score", *decisions.KEYS))
