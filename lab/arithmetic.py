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
Sum = Callable[[Sequence[float]], float]  # from its operands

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


@np.errstate(all="ignore")
def _solve(
    formula: str, operands: Sequence[Operand], gives: Operand, digits: int, as_percent: bool
) -> tuple[int, str, str]:
    """The digits for the operands, the sign to put before the result, and the result."""
    value_of, size_of = _compiled(formula)
    given, run = [_parts(each) for each in operands], _parts(gives)
    is_vector = any(np.asarray(each).ndim for each in (gives, *operands))
    exact = _by_component([*given, run])  # a vector is worked out as so many sums
    largest, result, sizes = max(abs(own) for each in given for own in each), [], []
    for *own, ran in exact:
        value, size = value_of(own), size_of(own)
        agrees = abs(value - ran) <= SINGLE * size + NOISE * largest
        result.append((0.0 if abs(value) <= NOISE * abs(size) else value) if agrees else ran)
        sizes.append(size)
    long = not as_percent and any(LONG[0] <= abs(own) < LONG[1] and own % 1 for own in result)

    def write(values: list[float]) -> str:
        if long:
            values = [rounded(own, max(digits, 4)) for own in values]
        if is_vector:
            return vector(values, digits)
        return percent(values[0]) if as_percent else number(values[0], digits)

    def holds(places: int) -> bool:
        typed = [
            own if isinstance(each, Fraction) else [_as_read(part, places) for part in own]
            for each, own in zip(operands, given, strict=True)
        ]
        redone = [value_of(own) for own in _by_component([*typed, run])]
        # Thirds never cancel, however many digits they get.
        redone = [
            0.0 if wanted == 0 and abs(own) < 1e-4 * size else own
            for own, wanted, size in zip(redone, result, sizes, strict=True)
        ]
        return any(write([own * tie for own in redone]) == answer for tie in (1 - 1e-13, 1 + 1e-13))

    answer = write(result)
    places = next(filter(holds, range(digits, MOST_DIGITS + 1)), digits)
    return places, "≈" if long else "=", str(gives) if isinstance(gives, Fraction) else answer


def _parts(value: Operand) -> list[Any]:
    """numpy's numbers, which divide by 0 without raising."""
    return [np.float64(value)] if isinstance(value, float) else [*np.asarray(value, float).flat]


def _by_component(values: list[list[float]]) -> list[list[float]]:
    count = max(map(len, values))
    return [[own[n if len(own) > 1 else 0] for own in values] for n in range(count)]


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


def _as_read(value: float, digits: int) -> float:
    """What a reader would type, on seeing it with this many digits."""
    if not math.isfinite(value):
        return value
    return np.float64(number(value, digits).replace("×10", "e").translate(READABLE))


@lru_cache(maxsize=256)
def _compiled(formula: str) -> tuple[Sum, Sum]:
    """The formula, and the same with nothing cancelling, which gives the size of its numbers."""
    named = formula.format(*(f"x{place}" for place in range(formula.count("{}"))))
    tree = ast.parse(named.translate(str.maketrans(PYTHON)), mode="eval").body
    return _function(tree, cancelling=True), _function(tree, cancelling=False)


def _function(node: ast.expr, cancelling: bool) -> Sum:
    match node:
        case ast.Constant(int(constant) | float(constant)):
            return lambda _values: constant
        case ast.Name(name):
            pick = operator.itemgetter(int(name[1:]))
            return pick if cancelling else lambda values: abs(pick(values))
        case ast.UnaryOp(ast.USub(), inner):
            own = _function(inner, cancelling)
            return (lambda values: -own(values)) if cancelling else own
        case ast.Call(ast.Name(name), [inner]):
            call, own, sign = FUNCTIONS[name], _function(inner, True), float if cancelling else abs
            return lambda values: np.float64(sign(call(own(values))))
        case ast.BinOp(left, kind, right):
            adds = isinstance(kind, ast.Sub) and not cancelling
            act = operator.add if adds else OPERATORS[type(kind)]
            first, second = _function(left, cancelling), _function(right, cancelling)
            return lambda values: act(first(values), second(values))
    raise ValueError(ast.unparse(node))
