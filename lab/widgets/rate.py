"""A learning-rate slider that marks the fastest rate, and the rate at which descent diverges."""

import html

import streamlit as st

from algorithms.linear.cost import Curvature
from lab.text import _, number, rounded
from lab.widgets import controls

# The address holds a share of the limit, so that a link means the same on any table.
SHARES = (0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 0.65, 1.0, 1.05, 1.15, 1.3, 1.6, 2.0)
CLASS_SHARES = (0.03, 0.1, 0.3, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)


def pick_rate(curvature: Curvature, *, quadratic: bool) -> float:
    """Log loss has no exact limit, so its slider has no marks."""
    rates = {
        f"{share:g}": rounded(share * curvature.limit, 2)
        for share in (SHARES if quadratic else CLASS_SHARES)
    }
    if quadratic:
        rates |= {"1": curvature.limit, "fastest": curvature.fastest}
    order = sorted(rates, key=rates.__getitem__)
    labels = {
        number(rates[code]): code for code in sorted(order, key=("1", "fastest").__contains__)
    }
    options = {code: number(rates[code]) for code in order if code in labels.values()}
    code = controls.steps("rate", _("Learning rate"), options, "0.3" if quadratic else "1")
    if quadratic:
        fastest, limit = (
            100 * list(options).index(c) / (len(options) - 1) for c in ("fastest", "1")
        )
        words = (
            _("fastest {rate}").format(rate=options["fastest"]),
            _("diverges from {rate}").format(rate=options["1"]),
        )
        st.html(
            f'<div class="gl-gauge" style="--fastest:{fastest}%;--limit:{limit}%">'
            f"<span>{html.escape(words[0])}</span><span>{html.escape(words[1])}</span></div>"
        )
    return rates[code]
