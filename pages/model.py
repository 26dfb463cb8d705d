"""Your model: one that was trained elsewhere or in Compare, replayed down to its arithmetic."""

import streamlit as st

from lab.widgets import models
from pages import catalogue

SCENES = (
    "rounds",
    "forest",
    "tree",
    "explain",
)


def page() -> None:
    with st.sidebar:
        models.uploader()
    catalogue.teach(
        "model",
        SCENES,
        "xgboost",
        shared=("of", "target"),
        compares_in="score",
        names_sample=not models.is_own_shown(),
    )
    with st.sidebar:
        models.more()
