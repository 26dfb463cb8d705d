"""The encoded values of each class, in training and held out, with the stump's cut."""

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from lab.data.dataset import Dataset
from lab.scenes.catboost.leakage.run import Trial
from lab.stage.marks import CLASS_COLOURS, CLASS_SHAPES, ByStep, Points, Rule
from lab.stage.scene import Axis, Plot
from lab.text import _, shorten

DOTS = 200


def shapes(data: Dataset) -> str:
    no, yes = data.classes
    return _("Circles are “{no}”, and triangles “{yes}”.").format(no=no, yes=yes)


def strip(
    name: str, data: Dataset, held: Bools, own: list[Trial], at: Ints, columns: list[str]
) -> Plot:
    shown = np.random.default_rng(0).permutation(np.flatnonzero(own[0].trained | held))[:DOTS]
    jitter = np.random.default_rng(0).uniform(-0.35, 0.35, len(shown))
    lanes = 2.4 * ~held[shown] + data.y[shown] + jitter
    places = np.array([_places(trial.values[shown], trial.threshold) for trial in own])
    x, cuts = places[:, :-1], places[:, -1]
    values = ByStep([trial.values[shown] for trial in own], at)
    marks = [
        Points(
            ByStep(x, at),
            lanes,
            size=2.4,
            opacity=0.7,
            colour=CLASS_COLOURS,
            shape=CLASS_SHAPES,
            tone=data.y[shown],
            hover={_("Row"): data.rows[shown], _("Encoded as"): values},
        ),
        Rule(x=ByStep(cuts, at, smooth=False), colour="muted", label=_("stump")),
    ]
    across = Axis(_("encoded value, lowest to highest"), -0.08, 1.08, ticks={})
    return Plot(
        ByStep([f"{name}: {shorten(column)}" for column in columns], at),
        across,
        Axis("", -0.6, 4, ticks={0.5: _("held out"), 2.9: _("training")}),
        marks,
        height=150,
    )


def _places(values: Floats, cut: float) -> Floats:
    """Each column has its own scale: on a constant, the classes differ in the fourth digit."""
    both, span = np.append(values, cut), np.ptp(values)
    return (both - values.min()) / span if span > 1e-12 else 0.5 + 0 * both
