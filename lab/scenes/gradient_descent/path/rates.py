"""A slider that marks the fastest rate and the one that diverges, and a rate that must fail."""

import numpy as np

from lab.stage.bowl import Bowl
from lab.stage.form import Form
from lab.text import _, number, rounded

# The address holds a share of the limit, so that a link means the same on any table.
SHARES = (0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 0.65, 1.0, 1.05, 1.15, 1.3, 1.6, 2.0)
CLASS_SHARES = (0.03, 0.1, 0.3, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)


def pick(form: Form, bowl: Bowl) -> float:
    """Log loss has no exact limit, so its slider has no marks."""
    curvature, quadratic = bowl.cost.curvature, not bowl.data.classes
    shares = SHARES if quadratic else CLASS_SHARES
    rates = {f"{share:g}": rounded(share * curvature.limit, 2) for share in shares}
    gauge = {}
    if quadratic:
        rates |= {"1": curvature.limit, "fastest": curvature.fastest}
        gauge["fastest"] = _("fastest {rate}").format(rate=number(curvature.fastest))
        gauge["1"] = _("diverges from {rate}").format(rate=number(curvature.limit))
    order = sorted(rates, key=rates.__getitem__)
    # Of rates that read the same, a marked one stays.
    kept = {number(rates[code]): code for code in sorted(order, key=gauge.__contains__)}
    steps = {code: number(rates[code]) for code in order if code in kept.values()}
    usual = "0.3" if quadratic else "1"
    if form.address.get("rate", usual) not in steps:
        (wanted,) = form.numbers("rate", (float(usual),), 0, 1e9)
        rate = wanted * curvature.limit
        form.address["rate"] = min(steps, key=lambda code: abs(rates[code] - rate))
    return rates[form.choice("rate", _("Learning rate"), steps, usual, "steps", gauge)]


def too_fast(bowl: Bowl) -> float:
    """A rate above 2 ÷ the steepest curvature at the minimum, where descent then cannot rest."""
    limit = 2 / np.linalg.eigvalsh(bowl.cost.hessian(bowl.best))[-1]
    # Log loss flattens further out, so it takes more to make the bouncing plain.
    return rounded(limit * (3 if bowl.data.classes else 1.15), 2)
