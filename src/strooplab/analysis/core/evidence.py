"""The test of equivalence, and the sign, Wilcoxon and Mann-Whitney tests."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from strooplab.analysis.core.stats import ALPHA, NO_SPREAD, Floats

_MOST_EXACT = 50  # from this many values on, rank tests use the normal approximation, as R does


def equivalence(
    estimate: ArrayLike, se: ArrayLike, df: ArrayLike, margin: float
) -> dict[str, Floats]:
    """Two one-sided tests that the value lies within ±margin, and their 90% interval."""
    estimate, se, df = (np.asarray(values, dtype=float) for values in (estimate, se, df))
    se = np.where(se > NO_SPREAD, se, np.nan)
    half = special.stdtrit(df, 1 - ALPHA) * se
    return {
        "ci90_low": estimate - half,
        "ci90_high": estimate + half,
        "p_equivalence": special.stdtr(df, (np.abs(estimate) - margin) / se),
    }


@dataclass(frozen=True)
class RankTest:
    statistic: float = np.nan
    p: float = np.nan
    exact: bool = False


def sign_test(differences: Floats) -> RankTest:
    """The statistic is the number above zero. Zeros are left out."""
    signs = np.sign(_nonzero(differences))
    if not len(signs):
        return RankTest()
    above = int((signs > 0).sum())
    p = 2 * special.bdtr(min(above, len(signs) - above), len(signs), 0.5)
    return RankTest(above, min(float(p), 1), exact=True)


def wilcoxon(differences: Floats) -> RankTest:
    """The signed-rank test. The statistic is V, the sum of the ranks of those above zero."""
    # Imported late, since it takes longer than the whole analysis of a small study.
    from scipy import stats

    values = _nonzero(differences)
    if not len(values):
        return RankTest()
    untied = len(np.unique(np.abs(values))) == len(values) == np.isfinite(differences).sum()
    exact = bool(untied and len(values) < _MOST_EXACT)
    method: Any = "exact" if exact else "asymptotic"
    found = stats.wilcoxon(values, correction=True, method=method)
    above = stats.rankdata(np.abs(values))[values > 0].sum()
    return RankTest(float(above), float(found.pvalue), exact)


def mann_whitney(first: Floats, second: Floats) -> RankTest:
    """The statistic is U: in how many pairs the first group's value is the larger."""
    from scipy import stats

    one, other = _rounded(first), _rounded(second)
    distinct = len(np.unique(np.concatenate([one, other])))
    if not (len(one) and len(other) and distinct > 1):
        return RankTest()
    exact = distinct == len(one) + len(other) and max(len(one), len(other)) < _MOST_EXACT
    found = stats.mannwhitneyu(one, other, method="exact" if exact else "asymptotic")
    return RankTest(float(found.statistic), float(found.pvalue), exact)


def _rounded(values: Floats) -> Floats:
    """Means that are equal on paper can differ in their last digits, and must still tie."""
    return np.asarray(np.round(values[np.isfinite(values)], 9))


def _nonzero(differences: Floats) -> Floats:
    values = _rounded(differences)
    return np.asarray(values[values != 0])
