"""The controls of λ and γ."""

from lab.stage.form import Form
from lab.text import _, number, rounded

LADDER = (0.0, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0)


def reg_lambda(form: Form) -> float:
    return form.ladder("lambda", _("λ: the penalty on leaf values"), LADDER, 1.0)


def gamma(form: Form, gain: float, shares: tuple[float, ...], default: float) -> float:
    """Gains are in the target's units, so the choices are shares of a gain on this table."""
    values = {f"{share:g}": rounded(share * (gain if gain > 1e-6 else 1), 2) for share in shares}
    words = {code: number(value) for code, value in values.items()}
    label = _("γ: the least gain to keep a split")
    return values[form.choice("gamma", label, words, f"{default:g}", "steps")]
