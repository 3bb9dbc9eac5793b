"""The step in which a tag's number is spoken of, such as an hour, by its name and its size."""

import math
import re
from dataclasses import dataclass

import pandas as pd

_SLEEP = re.compile(
    r"(total )?(minutes |hours |time )?(of )?"
    r"(a?sleep|slept|schlaf(dauer)?|sommeil|sueño|slaap(duur)?)( duration| time| dur)?"
    r"( in)?( h| hours| min| minutes)?|duration|dauer|durée|duración|duur"
)
_CLOCK = re.compile(
    r"bed ?time( start| end)?|wake( up)? time|(start|end) time|sleep (start|end|onset)|wake onset"
    r"|schlafenszeit|aufstehzeit"
)
_MINUTES = re.compile(r".*\b(min|minutes|minuten|minutos)\b.*|time in bed")
_HOURS = re.compile(r".*\b(h|hours|stunden|heures|horas|uren|need)\b.*")
_SECONDS = re.compile(r".*\b(sleep|awake) (duration|time|dur|latency)|total bedtime|time in bed")
_A_NIGHT = (3, 14)  # hours


@dataclass(frozen=True)
class TagUnit:
    kind: str  # hour, minutes (ten of them), later (by an hour on the clock) or step
    step: float  # how much of the tag's number that is
    per_hour: float = 1  # how much of the number an hour is, if it is a time
    is_sleep: bool = False  # the length of the night


def unit_of(name: str, values: pd.Series) -> TagUnit:
    words = " ".join(re.findall(r"[^\W_]+", name.removesuffix(" (joined)")))
    usual, spread = values.median(), values.std()
    if _CLOCK.fullmatch(words) and values.max() < 48:
        return TagUnit("later", 1)
    for per_hour in (1, 60, 3600) if _SLEEP.fullmatch(words) else ():
        if _A_NIGHT[0] <= usual / per_hour <= _A_NIGHT[1]:
            return TagUnit("hour", per_hour, per_hour, is_sleep=True)
    fitting = {
        3600: _SECONDS.fullmatch(words) and values.max() > 24 * 60,
        60: _MINUTES.fullmatch(words),
        1: _HOURS.fullmatch(words),
    }
    for per_hour in filter(fitting.get, fitting):
        if spread < per_hour / 2:
            return TagUnit("minutes", per_hour / 6, per_hour)
        return TagUnit("hour", per_hour, per_hour)
    step = 10 ** math.floor(math.log10(2 * spread)) if spread > 0 else 1
    return TagUnit("step", max(step, 1) if (values.dropna() % 1 == 0).all() else step)
