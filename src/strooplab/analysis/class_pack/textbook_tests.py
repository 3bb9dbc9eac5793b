"""The four tests of school textbooks, with each figure that a pupil works out on the way.

All are two-sided, and each p comes from the function that gives the report's.
A critical value is that of a printed table at 5%, which knows of no ties.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from statistics import mean, stdev

import numpy as np
from scipy import stats

from strooplab.analysis.core import evidence
from strooplab.analysis.core.stats import ALPHA, t_test

_LARGEST_TABLE = 100  # people. Printed tables end long before


@dataclass(frozen=True)
class WorkedT:
    estimate: float
    sd: float  # of the differences, or pooled over the two groups
    se: float
    df: int
    t: float
    critical: float
    p: float


@dataclass(frozen=True)
class WorkedRanks:
    """The sign, Wilcoxon or Mann-Whitney test. Its statistic is the smaller of the two `sides`."""

    n: int
    sides: tuple[float, float]
    critical: int | None  # the largest statistic that is significant, if any is and it is tabled
    p: float
    ranks: Sequence[float | None] = ()  # in the order of the values. A zero difference has none


def paired_t(differences: Sequence[float]) -> WorkedT | None:
    if len(set(differences)) < 2:
        return None
    n, sd = len(differences), stdev(differences)
    return _worked_t(mean(differences), sd, sd / math.sqrt(n), n - 1)


def two_sample_t(first: Sequence[float], second: Sequence[float]) -> WorkedT | None:
    """Student's, as textbooks have it. The projector and the report lead with Welch's."""
    if min(len(first), len(second)) < 2 or max(len(set(first)), len(set(second))) < 2:
        return None
    df = len(first) + len(second) - 2
    sd = math.sqrt(sum((len(own) - 1) * stdev(own) ** 2 for own in (first, second)) / df)
    se = sd * math.sqrt(1 / len(first) + 1 / len(second))
    return _worked_t(mean(first) - mean(second), sd, se, df)


def sign_test(differences: Sequence[float]) -> WorkedRanks | None:
    above, below = sum(d > 0 for d in differences), sum(d < 0 for d in differences)
    if (n := above + below) < 2:
        return None
    critical = _critical([math.comb(n, k) for k in range(n + 1)]) if n <= _LARGEST_TABLE else None
    return WorkedRanks(
        n, (above, below), critical, evidence.sign_test(np.array(differences, float)).p
    )


def wilcoxon(differences: Sequence[float]) -> WorkedRanks | None:
    signed = [d for d in differences if d]
    if (n := len(signed)) < 2:
        return None
    sizes = [abs(d) for d in signed]
    rank = dict(zip(sizes, stats.rankdata(sizes).tolist(), strict=True))
    sides = sum(rank[d] for d in signed if d > 0), sum(rank[-d] for d in signed if d < 0)
    critical = _critical(_signed_rank_counts(n)) if n <= _LARGEST_TABLE else None
    p = evidence.wilcoxon(np.array(differences, float)).p
    return WorkedRanks(n, sides, critical, p, [rank.get(abs(d)) for d in differences])


def mann_whitney(first: Sequence[float], second: Sequence[float]) -> WorkedRanks | None:
    m, n = len(first), len(second)
    if min(m, n) < 2 or len({*first, *second}) < 2:
        return None
    ranks = stats.rankdata([*first, *second]).tolist()
    test = evidence.mann_whitney(np.array(first, float), np.array(second, float))
    critical = _critical(_u_counts(m, n)) if m + n <= _LARGEST_TABLE else None
    return WorkedRanks(m + n, (test.statistic, m * n - test.statistic), critical, test.p, ranks)


def _worked_t(estimate: float, sd: float, se: float, df: int) -> WorkedT:
    test, critical = t_test(estimate, se, df), float(stats.t.ppf(1 - ALPHA / 2, df))
    return WorkedT(estimate, sd, se, df, float(test["t"]), critical, float(test["p"]))


def _critical(counts: Sequence[int]) -> int | None:
    """`counts` says in how many ways chance gives the statistic 0, 1, 2 and so on."""
    total = sum(counts)
    rare = sum(2 * ways / total <= ALPHA for ways in accumulate(counts))
    return rare - 1 if rare else None


def _signed_rank_counts(n: int) -> list[int]:
    counts = [1]
    for rank in range(1, n + 1):
        counts = [a + b for a, b in zip(counts + [0] * rank, [0] * rank + counts, strict=True)]
    return counts


def _u_counts(m: int, n: int) -> list[int]:
    """The coefficients of the product of (1 - q^(n + i)) / (1 - q^i), for i from 1 to m."""
    counts = [1] + [0] * (m * n)
    for i in range(1, m + 1):
        for u in range(m * n, n + i - 1, -1):
            counts[u] -= counts[u - n - i]
        for u in range(i, m * n + 1):
            counts[u] += counts[u - i]
    return counts
