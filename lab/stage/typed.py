"""Reading what a visitor types into an `Asked` control, and refusing it."""

import pandas as pd

from lab.data import numbers
from lab.stage.controls import Changes
from lab.stage.form import Form
from lab.text import shorten


def as_number(text: str) -> float:
    """NaN if it is none."""
    cells = pd.Series([text], dtype="string[pyarrow]")
    fits = numbers.fits(digits := numbers.bare(cells))
    decimal = max(fits, key=lambda mark: fits[mark].any())
    return float(numbers.parse(cells, digits, decimal).iloc[0])


def refuse(form: Form, message: str, text: str) -> Changes:
    form.visit.typed["refusal"] = message.format(text=shorten(text, 40))
    return {}


def refusals(form: Form) -> list[str]:
    """Why what was just typed changed nothing."""
    return [refusal] if (refusal := form.visit.typed.pop("refusal", "")) else []
