"""“Work it out”: one number of the next step, for the reader to find."""

import math
import re
from fractions import Fraction
from string import Formatter

from lab.arithmetic import READABLE, digits_for, worked, written
from lab.stage.scene import Exercise
from lab.text import rounded

CLOSE = 0.01  # of the answer
DECIMAL = r"\d{0,20}\.?\d{1,20}"
TYPED = re.compile(rf"([-+]?{DECIMAL}(?:e[-+]?\d\d?)?)(?:/({DECIMAL}))?")


def pose(
    question: str, rule: str, formula: str, gives: float, shown: int, **given: float | Fraction
) -> Exercise:
    """`question` and `formula` name the numbers given; `rule` is the formula in words.

    The question has them with the digits of the working, which are enough for the answer.
    """
    operands = [given[name] for _text, name, *_rest in Formatter().parse(formula) if name]
    formula = re.sub(r"\{\w+\}", "{}", formula)
    digits = digits_for(formula, *operands, gives=gives)
    for name, value in given.items():  # not `format`: a column's name may hold braces
        question = question.replace(f"{{{name}}}", written(value, digits))
    working = f"{rule} = {worked(formula, *operands, gives=gives)}"
    return Exercise(question, rule, float(gives), working, shown - 1, shown)


def read(typed: str) -> float | None:
    """−0.25, 1,200, 0,5 or 1/6."""
    text = "".join(typed.lower().split())
    if not re.fullmatch(r"[-−+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text):
        text = text.replace(",", ".")
    found = TYPED.fullmatch(text.replace("×10", "e").translate(READABLE))
    below = float(found[2] or 1) if found else 0
    return float(found[1]) / below if found and below else None


def is_right(guess: float, answer: float) -> bool:
    """Close, or the answer rounded to two digits."""
    return math.isclose(guess, answer, rel_tol=CLOSE, abs_tol=1e-12) or guess == rounded(answer, 2)
