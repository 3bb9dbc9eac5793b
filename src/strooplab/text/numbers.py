"""Numbers as people read them. Each format is here once, and a missing number is a dash."""

import math
import re
from decimal import ROUND_HALF_UP, Context, Decimal

from strooplab.text.locales import number_symbols

MISSING = "–"
_EXACT = Context(prec=400)  # enough digits for the largest float


class Numeral(str):
    """A number in its English spelling. A message or a table respells it for its language."""

    def in_language(self, code: str) -> str:
        point, thousands, before_percent = number_symbols(code)
        if point == ".":
            return str(self)
        # Only English leaves out the zero of 0.05, and a comma cannot part two such numbers.
        text = re.sub(r"(?<!\d)\.", "0.", self).replace(", ", "; ")
        signs = {".": point, ",": thousands, "%": f"{before_percent}%"}
        return text.translate(str.maketrans(signs))


def half_up(value: float, digits: int) -> float:
    """As at school: 41.125 becomes 41.13, where `round` would take the even neighbour."""
    if not math.isfinite(value):
        return value
    return float(Decimal(str(value)).quantize(Decimal(10) ** -digits, ROUND_HALF_UP, _EXACT))


def ends_beside(value: float, low: float, high: float, digits: int) -> list[float]:
    """A range's rounded ends. If the value lies outside them, it still does once it is rounded."""
    shown, step = half_up(value, digits), 10**-digits
    least = shown + step if value < low else -math.inf
    most = shown - step if value > high else math.inf
    return [half_up(min(max(end, least), most), digits) for end in (low, high)]


def rounded_beside(value: float, other: float, digits: int) -> float:
    """The value, rounded such that the rounded `other` less it is their rounded difference.

    Rounded each by itself, the three would not subtract in one case of four.
    """
    if not math.isfinite(other):
        return half_up(value, digits)
    return round(half_up(other, digits) - half_up(other - value, digits), digits)


def number(value: float, digits: int = 0) -> Numeral:
    if not math.isfinite(value):
        return Numeral(MISSING)
    # Adding 0.0 turns a rounded -0.0 into 0.0.
    return Numeral(f"{half_up(value, digits) + 0.0:,.{digits}f}".replace("-", "−"))


def ungrouped(value: float, digits: int = 0) -> Numeral:
    """With no mark between the thousands."""
    return Numeral(number(value, digits).replace(",", ""))


def tenths(value: float) -> Numeral:
    return number(value, 1)


def hundredths(value: float) -> Numeral:
    return number(value, 2)


def percent(share: float, digits: int = 1) -> Numeral:
    return Numeral(f"{number(100 * share, digits)}%" if math.isfinite(share) else MISSING)


def coefficient(value: float, digits: int = 2) -> Numeral:
    """APA style drops the leading zero of what cannot exceed 1."""
    return Numeral(re.sub(r"^(−?)0\.", r"\1.", number(value, digits)))


def p_value(p: float) -> Numeral:
    return Numeral("< .001" if p < 0.001 else "> .999" if p > 0.999 else coefficient(p, 3))


def p_is(p: float) -> Numeral:
    """For running text: "p = .048", or "p < .001"."""
    text = p_value(p)
    return Numeral(f"p {text}" if text[0] in "<>" else f"p = {text}")


def school_p(p: float) -> Numeral:
    """For pupils: with the leading zero of their textbooks, and spaces that do not break."""
    return Numeral("p\u00a0<\u00a00.001" if p < 0.001 else f"p\u00a0=\u00a0{number(p, 3)}")


def degrees(df: float) -> Numeral:
    return ungrouped(df, 0 if float(df).is_integer() else 1)


def interval(low: float, high: float, digits: int = 1) -> Numeral:
    if not (math.isfinite(low) and math.isfinite(high)):
        return Numeral(MISSING)
    return Numeral(f"[{ungrouped(low, digits)}, {ungrouped(high, digits)}]")


def coefficients(low: float, high: float) -> Numeral:
    """The interval of what cannot exceed 1."""
    ends = coefficient(low), coefficient(high)
    return Numeral(MISSING if MISSING in ends else "[{}, {}]".format(*ends))


def signed_ms(ms: float) -> Numeral:
    """A difference in whole ms, with its sign. A half goes to the even neighbour, as on phones."""
    return Numeral(f"{signed(ms)} ms")


def signed(value: float) -> Numeral:
    return Numeral(f"{round(value):+d}".replace("-", "−"))


def bayes(factor: float) -> Numeral:
    """A Bayes factor. Beyond a thousand its digits say nothing more."""
    return Numeral("> 1,000") if factor > 1000 else number(factor, 3 if factor < 0.1 else 2)
