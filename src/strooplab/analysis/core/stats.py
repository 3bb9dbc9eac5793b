"""Textbook statistics on arrays. scipy.special stands in for scipy.stats, which imports slowly."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import special

Floats = NDArray[np.float64]
Record = Mapping[Any, Any]  # one row of a table

ALPHA = 0.05
MAD_TO_SD = 1.4826
# A spread below this is rounding error, and dividing by it would give an absurd t.
NO_SPREAD = 1e-9
PRIOR_SCALE = 2**-0.5  # of the Cauchy prior on the standardised effect
LARGEST_BF = 1e300  # JSON has no infinity
_LOG_G = np.arange(-12, 40, 0.1)


def t_test(estimate: ArrayLike, se: ArrayLike, df: ArrayLike) -> dict[str, Floats]:
    """The 95% interval and two-sided test against zero. NaN where there is no spread."""
    estimate, se, df = (np.asarray(values, dtype=float) for values in (estimate, se, df))
    se = np.where(se > NO_SPREAD, se, np.nan)
    df = np.where(np.isnan(se), np.nan, df)
    margin = special.stdtrit(df, 0.975) * se
    t = estimate / se
    return {
        "ci_low": estimate - margin,
        "ci_high": estimate + margin,
        "t": t,
        "df": df,
        "p": 2 * special.stdtr(df, -np.abs(t)),
    }


def bayes_factor(t: ArrayLike, size: ArrayLike, df: ArrayLike) -> Floats:
    """The default (JZS) BF10 of a t test. `size` is n, or n1 n2 / (n1 + n2) for two groups.

    A Cauchy prior is a normal one whose variance g has an inverse gamma distribution. The
    integrand is smooth in log g, so a plain sum over that is exact to many digits.
    """
    t, size, df = (np.asarray(values, dtype=float)[..., None] for values in (t, size, df))
    g = np.exp(_LOG_G)
    prior = np.log(PRIOR_SCALE) - np.log(2 * np.pi * g) / 2 - PRIOR_SCALE**2 / (2 * g)
    wider = 1 + size * g
    ratio = (df + 1) * (np.log1p(t**2 / df) - np.log1p(t**2 / (wider * df))) - np.log(wider)
    total = special.logsumexp(prior + ratio / 2, axis=-1) + np.log(_LOG_G[1] - _LOG_G[0])
    return np.asarray(np.exp(np.minimum(total, np.log(LARGEST_BF))))


def one_sample(frame: pd.DataFrame, keys: list[str], value: str) -> pd.DataFrame:
    """A one-sample t test of `value` in each group, where a row is a participant.

    A group of one falls back on that row's own `se` and `df`, if the frame has them.
    """
    frame = frame.reindex(columns=[*keys, value, "se", "df"])
    frame.loc[frame[value].isna(), ["se", "df"]] = np.nan
    groups = frame.groupby(keys, observed=True)
    n, mean, sd = groups[value].count(), groups[value].mean(), groups[value].std()
    se = (sd / n**0.5).where(n > 1, groups["se"].first())
    df = (n - 1).where(n > 1, groups["df"].first())
    table = pd.DataFrame({"participants": n, "mean": mean, "sd": sd, **t_test(mean, se, df)})
    bf10 = bayes_factor(table["t"].where(n > 1), n, df)
    return table.assign(dz=mean / sd.where(sd > NO_SPREAD), bf10=bf10).reset_index()


def holm(p: ArrayLike) -> Floats:
    """Holm's step-down correction. A NaN is no test, and stays NaN."""
    p = np.asarray(p, dtype=float)
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    corrected = np.full(len(p), np.nan)
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1))
    return corrected.clip(max=1)


@dataclass(frozen=True)
class Interval:
    value: float = np.nan
    low: float = np.nan
    high: float = np.nan


def icc(scores: Floats) -> Interval:
    """ICC(2,1) of a people × sessions matrix, with its 95% interval."""
    n, k = scores.shape
    if n < 2:
        return Interval()
    people, sessions = scores.mean(axis=1), scores.mean(axis=0)
    msr, msc = k * people.var(ddof=1), n * sessions.var(ddof=1)
    residuals = scores - people[:, None] - sessions + scores.mean()
    mse = (residuals**2).sum() / ((n - 1) * (k - 1))
    total = msr + (k - 1) * mse + k * (msc - mse) / n
    if total < NO_SPREAD**2:
        return Interval()
    value = (msr - mse) / total
    with np.errstate(divide="ignore", invalid="ignore"):
        a = k * value / (n * (1 - value))
        b = 1 + a * (n - 1)
        df = (a * msc + b * mse) ** 2 / (
            (a * msc) ** 2 / (k - 1) + (b * mse) ** 2 / ((n - 1) * (k - 1))
        )
        f_low, f_high = special.fdtri(n - 1, df, 0.975), special.fdtri(df, n - 1, 0.975)
        rest = k * msc + (k * n - k - n) * mse
        low = n * (msr - f_low * mse) / (f_low * rest + n * msr)
        high = n * (f_high * msr - mse) / (rest + n * f_high * msr)
    return Interval(float(value), float(low), float(high))


def clustered_rate(events: Floats, chances: Floats) -> Interval:
    """A pooled proportion and its Wilson interval, from each participant's counts.

    People differ, so their trials are worth fewer than as many independent ones.
    """
    people, n = len(chances), float(chances.sum())
    rate = float(events.sum()) / n
    z = float(special.ndtri(0.975))
    if people > 1 and 0 < rate < 1:
        between = people / (people - 1) * ((events - rate * chances) ** 2).sum() / n**2
        between *= (special.stdtrit(people - 1, 0.975) / z) ** 2
        n = rate * (1 - rate) / max(between, rate * (1 - rate) / n)
    centre = (rate + z**2 / (2 * n)) / (1 + z**2 / n)
    margin = z * np.sqrt(rate * (1 - rate) / n + z**2 / (4 * n**2)) / (1 + z**2 / n)
    return Interval(
        rate, max(0.0, min(rate, centre - margin)), min(1.0, max(rate, centre + margin))
    )
