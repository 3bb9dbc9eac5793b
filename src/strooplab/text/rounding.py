"""Rounding as it is taught at school, for figures that pupils check by hand."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal

_EXACT = Context(prec=400)  # enough digits for the largest float


def half_up(value: float, digits: int) -> float:
    """41.125 becomes 41.13, where `round` would take the even neighbour."""
    if not math.isfinite(value):
        return value
    return float(Decimal(str(value)).quantize(Decimal(10) ** -digits, ROUND_HALF_UP, _EXACT))
