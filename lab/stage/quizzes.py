"""Two shapes of quiz that many scenes ask: which is lowest, and how many of them."""

from collections.abc import Mapping

from lab.stage.scene import Quiz
from lab.text import _, number

DIGITS = 4  # figures that read the same are a tie
OFFERED = 3


def lowest(
    question: str, values: Mapping[str, float], because: str, shown: int = -1
) -> Quiz | None:
    """The lowest few are offered in their own order. With no rival there is nothing to ask."""
    if len(values) < 2:
        return None
    ranking = sorted(values, key=values.__getitem__)
    names = [name for name in values if name in ranking[:OFFERED]]
    first, second = (number(values[name], DIGITS) for name in ranking[:2])
    answer = len(names) if first == second else names.index(ranking[0])
    return Quiz(question, [*names, _("No single winner")], answer, because, shown=shown)


def listed(values: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {number(value, DIGITS)}" for name, value in values.items())


def how_many(question: str, count: int, total: int, because: str, shown: int = -1) -> Quiz:
    options = [_("None"), _("Some, up to half"), _("Most, but not all"), _("All")]
    answer = (count > 0) + (2 * count > total) + (count == total)
    return Quiz(question, options, answer, because, shown=shown)
