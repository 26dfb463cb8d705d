"""Answers, shares and reasons as the reader sees them."""

from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Floats, Ints
from lab.arithmetic import denoised
from lab.data.dataset import Dataset, Feature
from lab.text import _, number, shorten

MAIN = 3  # reasons


def answer(data: Dataset, value: float) -> str:
    if not data.classes:
        return number(value)
    return "<0.01%" if value < 0.01 else ">99.9%" if value > 99.9 else f"{number(value)}%"


def signed(data: Dataset, share: float) -> str:
    """Points of chance need no more than two decimals."""
    share = round(share, 2) if data.classes and abs(share) < 1 else share
    return "+" * bool(share > 0) + number(share)


def quantity(data: Dataset, output: int) -> str:
    if data.classes:
        return _("chance of {name}").format(name=shorten(data.classes[output]))
    return shorten(data.target, 40)


def effect(data: Dataset, output: int) -> str:
    words = _("effect on the {quantity}, in points") if data.classes else _("effect on {quantity}")
    return words.format(quantity=quantity(data, output))


def cell(feature: Feature, value: float) -> str:
    return f"{shorten(feature.shown_name, 32)} = {shorten(feature.show(value), 20)}"


def in_full(feature: Feature, value: float) -> str:
    """With every digit that the table had."""
    if feature.levels or feature.is_date or np.isnan(value):
        return feature.show(value)
    return f"{feature.rescaling.undo(np.asarray(value)):.15g}"


def truth(data: Dataset, row: int) -> str:
    known = data.classes and np.isfinite(data.y[row])
    return shorten(data.classes[int(data.y[row])]) if known else number(data.y[row], 4)


def main(shares: Floats, base: float) -> Ints:
    """The columns with the largest shares, either way. One with no share is no reason."""
    sizes = np.abs(denoised(shares, abs(base) + np.abs(shares).sum()))
    order = np.argsort(-sizes, kind="stable")[:MAIN]
    return np.asarray(order[sizes[order] > 0])


def sentence(
    data: Dataset, name: str, row: str, values: Floats, base: float, shares: Floats, output: int
) -> str:
    if data.classes:
        whole = _("{name} puts the {quantity} at {answer} for {row}, from {base}: {reasons}.")
        adds, takes = _("{cell} adds {amount} points"), _("{cell} takes off {amount} points")
    else:
        whole = _("{name} predicts {quantity} = {answer} for {row}, from {base}: {reasons}.")
        adds, takes = _("{cell} adds {amount}"), _("{cell} takes off {amount}")
    reasons = [
        (adds if shares[column] > 0 else takes).format(
            cell=cell(data.features[column], values[column]), amount=number(abs(shares[column]))
        )
        for column in main(shares, base)
    ]
    return whole.format(
        name=name,
        quantity=quantity(data, output),
        answer=answer(data, base + shares.sum()),
        row=row,
        base=_("a typical {answer}").format(answer=answer(data, base)),
        reasons=", ".join(reasons) or _("no column moves it"),
    )


def cautions(data: Dataset, sampled: Sequence[str]) -> list[str]:
    points = _(
        "Effects are in points of chance: Shapley values of the raw score, scaled so that they add "
        "up to the chance."
    )
    median = _(
        "The effects of {names} are sampled, not exact: for numbers, AdaBoost takes a median and "
        "not a sum."
    )
    return [points] * bool(data.classes) + [median.format(names=", ".join(sampled))] * bool(sampled)
