"""Find the sums in a scene's words and redo them, as a reader with a calculator would."""

import re
from decimal import Decimal

import numpy as np

PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",")
NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?(?!\d)(?:×10⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)?%?"
TOKEN = rf"{NUMBER}|ln(?=\()|exp(?=\()|, |[-+−×÷/²^√()]| (?! )"
LEFT = re.compile(rf"(?:^|(?<=[:;=←] )|(?<=  )|(?<=[a-z] )(?=[\d(−]))(?:{TOKEN})+$")
RIGHT = re.compile(rf"(?:[a-z]+ )?(−?{NUMBER}(?:/\d+)?|\((?:−?{NUMBER}(?:, )?)+\))(?![\w²/^…])")
NOISE = re.compile(r"×10⁻(?:¹[³⁴⁵⁶⁷⁸⁹]|[²³][⁰¹²³⁴⁵⁶⁷⁸⁹])")
VERIFIED = "largest difference"  # Verify reports rounding on purpose


def figure(text):
    value = Decimal(text.rstrip("%").replace("×10", "e").translate(PLAIN))
    return value.scaleb(-2) if text.endswith("%") else value


def calculate(text, adding=False):
    code = re.sub(NUMBER, lambda found: f"n({figure(found[0]):f})", text)
    code = re.sub(r"(n\(\d+\)/n\(\d+\))(?!²)", r"(\1)", code)  # a fraction is one number
    code = re.sub(r"\(((?:−?n\([\d.]+\), )+−?n\([\d.]+\))\)", r"n([\1])", code)
    signs = {"×": "*", "÷": "/", "−": "+" if adding else "-", "²": "**2", "^": "**", "√": "root"}
    code = re.sub(r"√(n\([\d.]+\))", r"√(\1)", code).translate(str.maketrans(signs))
    with np.errstate(all="ignore"):
        return eval(code, {"n": np.float64, "ln": np.log, "exp": np.exp, "root": np.sqrt})


def leeway(text, about):
    """Half of the last printed digit. "0.5" stands for 0.500, and "≈ 12,000" for 12,000 ± 5."""
    value = figure(text)
    last = min(value.as_tuple().exponent, value.adjusted() - 2)
    if about:
        last = max(last, value.adjusted() - 3)
    return 0.5 * 10.0**last * (1 + 1e-9)


def sums(words):
    """Each sum of plain numbers, with the result that is printed after it."""
    for line in words.split("\n"):
        for sign in re.finditer(" [=≈] ", line):
            left, right = LEFT.search(line[: sign.start()]), RIGHT.match(line[sign.end() :])
            if not left or not right or re.match(" [-+−×÷]", line[sign.end() + right.end() :]):
                continue
            formula = left[0].strip()
            if re.search(r"[\d)⁰¹²³⁴⁵⁶⁷⁸⁹] ?(?:[+−÷/^]|× )", formula) and formula[0] not in "+×÷":
                yield formula, sign[0], right[1]


def holds(formula, sign, result):
    try:
        value, size = calculate(formula), calculate(formula, adding=True)
    except (SyntaxError, TypeError):
        return True  # it goes on from words or letters
    if "/" in result:
        return bool(np.isclose(value, calculate(result), rtol=5e-3))
    printed = re.findall(f"−?{NUMBER}", result)
    return all(
        abs(own - float(figure(text)))
        <= (leeway(text, "≈" in sign) if figure(text) else 1e-4 * big)
        for own, big, text in zip(np.ravel(value), np.abs(np.ravel(size)), printed, strict=True)
    )


def faults(scene):
    """Of a scene as it is sent: the sums that do not hold, and the lines with rounding noise."""
    lines = {step[part] for step in scene["steps"] for part in ("caption", "arithmetic")}
    lines |= {each["because"] for each in (scene["quiz"], *scene["exercises"]) if each}
    wrong = ["".join(each) for line in lines for each in sums(line) if not holds(*each)]
    return sorted(wrong) + sorted(
        line for line in lines if NOISE.search(line) and VERIFIED not in line
    )
