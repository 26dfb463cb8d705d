"""The learning rate, as a control and in a leaf's arithmetic."""

from lab.data.dataset import Dataset
from lab.stage.form import Form
from lab.text import _, number

RATES = (0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.8, 1.0)


def ask(form: Form, default: float, key: str = "rate") -> float:
    return form.ladder(key, _("Learning rate"), RATES, default)


def in_a_leaf(rate: float, data: Dataset) -> str:
    """K classes have K trees to share the work, so each leaf takes (K − 1)/K of its step."""
    classes = len(data.classes)
    return number(rate) + (f" × {classes - 1}/{classes}" if classes > 2 else "")
