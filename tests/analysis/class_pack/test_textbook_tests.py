"""The worked tests, against SciPy and against the exact distributions."""

from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from strooplab.analysis.class_pack import textbook_tests as tests
from strooplab.analysis.class_pack.class_scores import class_scores
from strooplab.analysis.class_pack.teacher_sheets import teacher_sheets
from strooplab.analysis.core import evidence
from strooplab.analysis.results.evidence_table import evidence_table
from strooplab.analysis.results.summary import summarise
from support.trials import written

SCORES = st.lists(st.integers(-20, 40), min_size=4, max_size=30).filter(lambda x: len(set(x)) > 3)


@settings(max_examples=20)
@given(SCORES, SCORES)
def test_every_statistic_is_scipys(first, second):
    for own, theirs in (
        (tests.paired_t(first), stats.ttest_1samp(first, 0)),
        (tests.two_sample_t(first, second), stats.ttest_ind(first, second)),
    ):
        assert (own.t, own.df, own.p) == pytest.approx((theirs.statistic, theirs.df, theirs.pvalue))
    assert min(tests.wilcoxon(first).sides) == stats.wilcoxon(first, method="approx").statistic
    assert tests.mann_whitney(first, second).sides[0] == stats.mannwhitneyu(first, second).statistic


def test_a_case_worked_by_hand_with_a_zero_and_a_tie():
    differences = [5, -5, 0, 2, 9, 12]
    ranked, signs = tests.wilcoxon(differences), tests.sign_test(differences)
    assert (ranked.ranks, ranked.sides) == ([2.5, 2.5, None, 1, 4, 5], (12.5, 2.5))
    assert (signs.n, signs.sides, signs.p) == (5, (4, 1), pytest.approx(12 / 32))
    assert ranked.critical is signs.critical is None


def largest_significant(values):
    rare = [k for k in set(values) if 2 * sum(v <= k for v in values) / len(values) <= 0.05]
    return max(rare, default=None)


@pytest.mark.parametrize("n", [5, 6, 9, 12])
def test_critical_values_are_those_of_every_possible_outcome(n):
    scores, signs = range(1, n + 1), list(product((0, 1), repeat=n))
    sums = [sum(rank * sign for rank, sign in zip(scores, own, strict=True)) for own in signs]
    assert tests.sign_test(scores).critical == largest_significant(list(map(sum, signs)))
    assert tests.wilcoxon(scores).critical == largest_significant(sums)
    us = [sum(ranks) - 10 for ranks in combinations(range(1, n + 5), 4)]
    assert tests.mann_whitney([1, 2, 3, 4], scores).critical == largest_significant(us)


def test_scores_that_allow_no_test_get_none():
    assert tests.paired_t([3, 3]) is tests.sign_test([0, 0, 1]) is tests.wilcoxon([0, 0]) is None
    assert tests.two_sample_t([1], [2, 3]) is tests.mann_whitney([2, 2], [2, 2]) is None


@settings(max_examples=40)
@given(SCORES, SCORES)
def test_each_p_of_a_rank_test_is_the_reports(first, second):
    one, other = np.array(first, float), np.array(second, float)
    assert tests.sign_test(first).p == evidence.sign_test(one).p
    assert tests.wilcoxon(first).p == evidence.wilcoxon(one).p
    assert tests.mann_whitney(first, second).p == evidence.mann_whitney(one, other).p


@pytest.mark.parametrize(
    "costs",
    [
        [10, 10, 20, 30, 40, 50],  # tied, where SciPy's default p is .031 and R's is .036
        [5, 5, 5, 9, -9, 12, 20, 31],
        [0.4, 10, 20, 30, 40, 50],  # rounding takes the first to zero, and p from .031 to over .05
    ],
)
def test_the_workbook_has_the_reports_verdicts(costs):
    summary = summarise(
        written(
            *[
                (condition, 1, 500 + extra, {"participant": f"p{n}"})
                for n, cost in enumerate(costs)
                for condition, extra in (("congruent", 0), ("incongruent", cost))
            ]
        )
    )
    (row,) = evidence_table(summary).to_dict("records")
    sheet, _ = teacher_sheets(class_scores(summary, "en"), [])
    verdicts = [line.cells[0].lower() for line in sheet.lines if line.kind == "strong"]
    significant = [row[name] < 0.05 for name in ("p", "p_sign", "p_wilcoxon")]
    assert ["not significant" not in verdict for verdict in verdicts] == significant
