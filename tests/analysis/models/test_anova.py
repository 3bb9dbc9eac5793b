import json
import subprocess

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from strooplab.analysis import anova as anova_of_trials
from strooplab.analysis import follow_ups
from strooplab.analysis.models.anova import GroupedScores, anova
from strooplab.analysis.models.follow_ups import ContrastFamily, contrast_tests, mean_with_interval
from support.factorial import null_study, random_design

RNG = np.random.default_rng(0)
SCORES = RNG.normal(size=(11, 1)) + RNG.normal(size=(11, 6)) * [1, 2, 3, 1, 2, 5] + np.arange(6)
GROUPS = np.repeat(["a", "b", "c"], [2, 4, 5])


def test_one_factor_gives_scipys_tests():
    paired = anova(SCORES[:, :2], {"x": 2})["x"]
    due = stats.ttest_rel(*SCORES[:, :2].T)
    assert (paired.F, paired.p, paired.p_gg) == pytest.approx((due[0] ** 2, due[1], due[1]))
    between = anova(SCORES[:, 0], {}, {"g": GROUPS})["g"]
    due = stats.f_oneway(*(SCORES[name == GROUPS, 0] for name in "abc"))
    assert (between.F, between.p, between.df1, between.df2) == pytest.approx((*due, 2, 8))


def test_each_group_weighs_the_same_whatever_its_size():
    differences = np.array([9.0, 11, -11, -9, -11, -9, -11, -9])
    terms = anova(np.c_[np.zeros(8), differences], {"x": 2}, {"g": [*"aabbbbbb"]})
    assert pytest.approx(0, abs=1e-20) == terms["x"].F
    assert pytest.approx(20**2 / (8 / 6 * (1 / 2 + 1 / 6))) == terms["g:x"].F


def test_the_order_of_factors_and_people_changes_nothing():
    first = anova(SCORES, {"x": 2, "y": 3}, {"g": GROUPS})
    turned = SCORES.reshape(11, 2, 3).transpose(0, 2, 1).reshape(11, 6)[::-1]
    second = anova(turned, {"y": 3, "x": 2}, {"g": GROUPS[::-1]})
    assert set(first) == {"x", "y", "g", "x:y", "g:x", "g:y", "g:x:y"}
    for name, term in first.items():
        assert vars(second[name]) == pytest.approx(vars(term))


def test_scores_with_no_spread_have_no_test():
    for term in anova(np.zeros((5, 3)), {"x": 3}, {"g": [*"aabbb"]}).values():
        assert np.isnan([term.F, term.p_gg, term.ges, term.pes]).all()


@pytest.mark.parametrize(
    "between",
    [{"g": [*"abcd"]}, {"g": [*"aaaa"]}, {"g": [*"aabb"], "h": [*"xxyy"]}],
)
def test_a_design_with_no_error_term_or_an_empty_group_is_refused(between):
    with pytest.raises(ValueError, match=r"needs"):
        anova(SCORES[:4], {"x": 6}, between)


def test_a_contrast_has_the_error_of_the_groups_that_it_involves():
    data = GroupedScores.of(SCORES[:, :2], {"x": 2}, {"g": GROUPS})
    own = [np.diff(SCORES[name == GROUPS, :2]).ravel() for name in "abc"]
    simple = contrast_tests(data, ContrastFamily(("x",), ("g",)))
    assert simple["p"] == pytest.approx([stats.ttest_1samp(each, 0).pvalue for each in own])
    assert simple["p_holm"].min() == pytest.approx(min(1, 3 * simple["p"].min()))
    crossed = contrast_tests(data, ContrastFamily(("x", "g"), ()))
    assert crossed["t"][2] == pytest.approx(stats.ttest_ind(own[2], own[1]).statistic)
    welch = stats.ttest_ind(own[2], own[1], equal_var=False)
    assert crossed["p_welch"][2] == pytest.approx(welch.pvalue)
    whole = contrast_tests(data, ContrastFamily(("x",), ()))
    assert whole["t"][0] ** 2 == pytest.approx(anova(SCORES[:, :2], {"x": 2}, {"g": GROUPS})["x"].F)


def test_a_within_person_interval_of_two_cells_is_that_of_their_difference_over_root_two():
    cells = mean_with_interval(SCORES[:, :2] + RNG.normal(0, 100, (11, 1)))
    low, high = stats.ttest_rel(*SCORES[:, :2].T).confidence_interval()
    assert cells["ci_high"] - cells["ci_low"] == pytest.approx([(high - low) / 2**0.5] * 2)


def test_a_null_is_rejected_about_one_time_in_twenty():
    rng = np.random.default_rng(1)
    studies = (null_study(rng, [8, 14], (3,), trials=20) for _ in range(1000))
    terms = (anova(scores["rt_ms"], {"x": 3}, {"g": groups}) for scores, groups in studies)
    rates = pd.DataFrame({name: t.p_gg < 0.05 for name, t in own.items()} for own in terms).mean()
    assert rates.between(0.03, 0.07).all(), rates


def test_the_welch_type_test_is_welchs_for_one_df_and_the_corrected_one_for_one_group():
    own = [np.diff(SCORES[name == GROUPS, :2]).ravel() for name in "bc"]
    term = anova(SCORES[2:, :2], {"x": 2}, {"g": GROUPS[2:]})["g:x"]
    due = stats.ttest_ind(*own, equal_var=False)
    assert (term.F_welch, term.df1_welch, term.df2_welch, term.p_welch) == pytest.approx(
        (due.statistic**2, 1, due.df, due.pvalue)
    )
    for term in anova(SCORES, {"x": 2, "y": 3}).values():
        assert (term.F_welch, term.p_welch) == pytest.approx((term.F, term.p_gg))


def test_a_group_of_one_has_no_spread_of_its_own_so_the_pooled_test_leads():
    term = anova(SCORES[1:, :2], {"x": 2}, {"g": GROUPS[1:]})["g:x"]
    assert np.isnan(term.p_welch)
    assert term.p_leading == term.p_gg < 1


def test_the_leading_test_holds_its_level_where_the_smaller_group_is_more_spread():
    rng = np.random.default_rng(1)
    studies = (null_study(rng, [10, 30], (3,), trials=10, noisier_first=2) for _ in range(800))
    terms = [anova(scores["rt_ms"], {"x": 3}, {"g": groups}) for scores, groups in studies]
    leading, pooled = (
        pd.DataFrame({n: getattr(t, p) < 0.05 for n, t in own.items()} for own in terms).mean()
        for p in ("p_leading", "p_gg")
    )
    assert leading.between(0.025, 0.075).all(), leading
    assert (pooled > 0.12).all(), pooled


# The statistic in its textbook form, with one projection matrix over all groups and cells.
WELCH = """
suppressMessages({library(jsonlite); library(Matrix)})
given <- fromJSON(file("stdin"))
rows <- split(as.data.frame(given$scores), given$groups)
n <- sapply(rows, nrow)
cells <- ncol(given$scores)
m <- unlist(lapply(rows, colMeans))
V <- as.matrix(bdiag(lapply(rows, function(own) cov(own) / nrow(own))))
mean_of <- function(k) matrix(1 / k, k, k)
centred <- function(k) diag(k) - mean_of(k)
trace <- function(x) sum(diag(x))
test <- function(groups, within) {
  H <- groups %x% within
  own <- (diag(diag(groups)) %x% within) %*% V
  error <- trace(H %*% V)
  F <- drop(m %*% H %*% m) / error
  df1 <- error^2 / trace(H %*% V %*% H %*% V)
  df2 <- error^2 / trace(own %*% own %*% diag(rep(1 / (n - 1), each = cells)))
  c(F, df1, df2, pf(F, df1, df2, lower.tail = FALSE))
}
two <- t.test(rows$c[[2]] - rows$c[[1]], rows$b[[2]] - rows$b[[1]])
cat(toJSON(digits = NA, list(
  g = test(centred(3), mean_of(cells)), x = test(mean_of(3), centred(cells)),
  `g:x` = test(centred(3), centred(cells)),
  two = unname(c(two$statistic, two$parameter, two$p.value, two$conf.int)))))
"""


@pytest.mark.r
def test_the_welch_type_tests_agree_with_r():
    given = json.dumps({"scores": SCORES.tolist(), "groups": GROUPS.tolist()})
    done = subprocess.run(["Rscript", "-e", WELCH], input=given, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    due = json.loads(done.stdout)
    for name, t in anova(SCORES, {"x": 6}, {"g": GROUPS}).items():
        assert [t.F_welch, t.df1_welch, t.df2_welch, t.p_welch] == pytest.approx(due[name])
    data = GroupedScores.of(SCORES[:, :2], {"x": 2}, {"g": GROUPS})
    tests = contrast_tests(data, ContrastFamily(("x", "g"), ()))
    ours = [tests[f"{name}_welch"][2] for name in ("t", "df", "p", "ci_low", "ci_high")]
    assert ours == pytest.approx(due["two"])


AFEX = """
suppressMessages({library(afex); library(emmeans); library(jsonlite)})
answer <- function(design) {
  trials <- read.csv(design$file)
  trials$log_rt <- log(trials$rt_ms)
  trials$error <- 1 - trials$correct
  fit <- function(measure) suppressWarnings(suppressMessages(aov_ez(
    "participant", measure, if (measure == "error") trials else trials[trials$correct == 1, ],
    within = unlist(design$within), between = unlist(design$between), fun_aggregate = mean)))
  table <- function(measure) {
    own <- function(...) suppressWarnings(anova(model, ...))
    model <- fit(measure)
    plain <- own(correction = "none", es = "pes")
    corrected <- own(correction = "GG", es = "ges")
    data.frame(effect = rownames(plain), measure = measure, F = plain$F, df1 = plain$`num Df`,
      df2 = plain$`den Df`, p = plain$`Pr(>F)`, p_gg = corrected$`Pr(>F)`, ges = corrected$ges,
      pes = plain$pes, mse = plain$MSE)
  }
  means <- suppressMessages(emmeans(fit("rt_ms"), design$first, model = "multivariate"))
  list(anova = do.call(rbind, lapply(c("rt_ms", "log_rt", "error"), table)),
    pairs = as.data.frame(pairs(means, reverse = TRUE, adjust = "holm")))
}
designs <- fromJSON(file("stdin"), simplifyVector = FALSE)
cat(toJSON(lapply(designs, answer), digits = NA))
"""


@pytest.mark.r
def test_random_unbalanced_designs_agree_with_afex_and_emmeans(tmp_path):
    rng, designs, frames = np.random.default_rng(2), [], []
    shapes = [(w, b) for w in range(5) for b in range(5) if 1 <= w + b <= 4]
    for number, shape in enumerate(shapes * 2):
        trials, within, between = random_design(rng, *shape)
        trials.to_csv(file := tmp_path / f"{number}.csv", index=False)
        first = [*within, *between][0]
        designs.append({"file": str(file), "within": within, "between": between, "first": first})
        frames.append(trials)
    (tmp_path / "afex.R").write_text(AFEX)
    done = subprocess.run(
        ["Rscript", tmp_path / "afex.R"], input=json.dumps(designs), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    for design, trials, theirs in zip(designs, frames, json.loads(done.stdout), strict=True):
        due = pd.DataFrame(theirs["anova"])
        due["effect"] = [":".join(sorted(name.split(":"))) for name in due["effect"]]
        due = due.set_index(["effect", "measure"]).sort_index()
        ours = anova_of_trials(trials, design["within"], design["between"])
        ours = ours.set_index(["effect", "measure"]).sort_index()[due.columns]
        pd.testing.assert_frame_equal(ours, due, check_dtype=False, rtol=1e-7, atol=1e-12)
        contrasts = follow_ups(trials, design["within"], design["between"])
        own = contrasts[
            (contrasts["effect"] == design["first"]) & (contrasts["measure"] == "rt_ms")
        ]
        pairs = pd.DataFrame(theirs["pairs"])
        assert list(own["difference"]) == pytest.approx(list(pairs["estimate"]))
        # For two of three groups, emmeans pools the error of all three.
        if design["within"] or len(own) == 1:
            assert list(own["p_holm"]) == pytest.approx(list(pairs["p.value"]))
