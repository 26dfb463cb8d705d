"""Sums that a reader can redo: their digits are chosen here, and nowhere else."""

import ast
import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Floats
from lab.text import number, operand, percent, rounded, vector

Operand = ArrayLike | Fraction

NOISE = 1e-11  # of the numbers that a result was made from
SINGLE = 1e-6  # the same, for a learner that rounds to single precision as its library does
MOST_DIGITS = 16
LONG = (1e4, 1e9)  # results whose every digit would ask too many of their operands

PYTHON = {"×": "*", "÷": "/", "−": "-", "²": "**2", "^": "**", "√": "sqrt"}
READABLE = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",")
FUNCTIONS = {"ln": np.log, "exp": np.exp, "sqrt": np.sqrt}
OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}


def denoised(values: ArrayLike, scale: ArrayLike) -> Floats:
    """0 for whatever is only the rounding left by numbers of this size."""
    return np.where(np.abs(values) <= NOISE * np.abs(scale), 0.0, values)


def worked(
    formula: str, *operands: Operand, gives: Operand, digits: int = 3, as_percent: bool = False
) -> str:
    """`worked("{} − {}", 117.6, 38.1, gives=79.5)` is "117.6 − 38.1 = 79.5".

    The operands get as many digits as the result needs. They are numbers, fractions or vectors.
    A formula may use + − × ÷ / ² ^ √( ) ln( ) exp( ), brackets and whole numbers.
    """
    places, sign, answer = _solve(formula, operands, gives, digits, as_percent)
    pieces = formula.split("{}")
    shown = [
        written(each, places, bracketed=not _stands_alone(each, before, after))
        for each, before, after in zip(operands, pieces, pieces[1:], strict=False)
    ]
    return f"{formula.format(*shown)} {sign} {answer}"


def digits_for(formula: str, *operands: Operand, gives: Operand) -> int:
    """The digits that `worked` would give the operands, for a sum that has words in it."""
    return _solve(formula, operands, gives, 3, as_percent=False)[0]


def added(values: Sequence[Operand] | Floats, gives: Operand, most: int = 5) -> str:
    """The values and their total. A long sum shows only its first few terms."""
    if len(values) <= 1:
        return written(gives, 3)
    if len(values) <= most:
        return worked(terms("{}", len(values)), *values, gives=gives)
    first = (written(each, 3, bracketed=place > 0) for place, each in enumerate(values[:most]))
    return f"{' + '.join(first)} + … = {written(gives, 3)}"


def terms(term: str, count: int) -> str:
    """A formula that adds up `count` of these."""
    return " + ".join([term] * count)


def _solve(
    formula: str, operands: Sequence[Operand], gives: Operand, digits: int, as_percent: bool
) -> tuple[int, str, str]:
    """The digits for the operands, the sign to put before the result, and the result."""
    tree = _parsed(formula)
    exact = [np.asarray(each, dtype=float) for each in operands]
    with np.errstate(all="ignore"):
        value, size = _evaluate(tree, exact), _evaluate(tree, exact, cancelling=False)
        run = np.asarray(gives, dtype=float)
        slack = SINGLE * size + NOISE * max(np.abs(each).max() for each in exact)
        result = np.where(np.abs(value - run) <= slack, denoised(value, size), run)
        spelt_out = (np.abs(result) >= LONG[0]) & (np.abs(result) < LONG[1])
        long = not as_percent and bool(np.any(spelt_out & (result % 1 != 0)))

        def write(values: Floats) -> str:
            if long:
                values = np.vectorize(rounded)(values, max(digits, 4))
            return percent(values) if as_percent else written(values, digits)

        def holds(places: int) -> bool:
            typed = [_as_read(each, places) for each in operands]
            redone = _evaluate(tree, typed)
            # Thirds never cancel, however many digits they get.
            if cancels:
                redone = np.where((result == 0) & (np.abs(redone) < 1e-4 * size), 0.0, redone)
            return any(write(redone * tie) == answer for tie in (1 - 1e-13, 1 + 1e-13))

        answer, cancels = write(result), not result.all()
        places = next(filter(holds, range(digits, MOST_DIGITS + 1)), digits)
    return places, "≈" if long else "=", str(gives) if isinstance(gives, Fraction) else answer


def _stands_alone(value: Operand, before: str, after: str) -> bool:
    """Whether a minus sign, or a fraction's stroke, could not be misread here."""
    if after.startswith(("²", "^")):
        return False
    if isinstance(value, Fraction) and value >= 0:
        return not before.rstrip().endswith(("÷", "/", "^"))
    return not before or before.endswith("(")


def written(value: Operand, digits: int, bracketed: bool = False) -> str:
    """An operand, as `worked` prints it."""
    if isinstance(value, Fraction):
        plain = value >= 0 and value.denominator == 1
        return f"({value})" if bracketed and not plain else str(value)
    values = np.asarray(value, dtype=float)
    if values.ndim:
        return vector(values, digits)
    return (operand if bracketed else number)(float(values), digits)


def _as_read(value: Operand, digits: int) -> Floats:
    """What a reader would type, on seeing it with this many digits."""
    values = np.asarray(value, dtype=float)
    if isinstance(value, Fraction) or not all(map(math.isfinite, each := values.ravel().tolist())):
        return values
    texts = (number(own, digits).replace("×10", "e") for own in each)
    return np.array([float(text.translate(READABLE)) for text in texts]).reshape(values.shape)


@lru_cache(maxsize=256)
def _parsed(formula: str) -> ast.expr:
    named = formula.format(*(f"x{place}" for place in range(formula.count("{}"))))
    return ast.parse(named.translate(str.maketrans(PYTHON)), mode="eval").body


def _evaluate(node: ast.expr, values: Sequence[Floats], cancelling: bool = True) -> Any:
    """Without `cancelling` everything adds up, which gives the size of the numbers involved."""
    match node:
        case ast.Constant(constant):
            return constant
        case ast.Name(name):
            return values[int(name[1:])] if cancelling else np.abs(values[int(name[1:])])
        case ast.UnaryOp(ast.USub(), inner):
            return (-1 if cancelling else 1) * _evaluate(inner, values, cancelling)
        case ast.Call(ast.Name(name), [inner]):
            value = FUNCTIONS[name](_evaluate(inner, values))
            return value if cancelling else np.abs(value)
        case ast.BinOp(left, sign, right):
            act = operator.add if isinstance(sign, ast.Sub) and not cancelling else None
            sides = (_evaluate(side, values, cancelling) for side in (left, right))
            return (act or OPERATORS[type(sign)])(*sides)
    raise ValueError(ast.unparse(node))
