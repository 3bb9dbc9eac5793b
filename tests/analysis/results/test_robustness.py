"""The specification curve, and the test of the delta plot's slope."""

import json
import subprocess

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from strooplab.analysis import Options, report_table
from strooplab.analysis.core.design import AnalysisDesign, Asked
from strooplab.analysis.measures.resampled_scores import people_scores
from strooplab.analysis.presentation.json_output import as_json
from strooplab.analysis.presentation.sentences.robustness import conclusions
from strooplab.analysis.presentation.writing import write_report
from strooplab.analysis.results.summary import plans_of, summarise
from strooplab.data.readers import read
from support.studies import simulate_in

CONDITIONS = ["congruent", "neutral", "incongruent"]


def invented(people=14, trials=90, effect=60, seed=0):
    """Two sessions each, with slow lapses, and with a few people who make many errors."""
    rng, frames = np.random.default_rng(seed), []
    for person in range(people):
        own, wrong = effect * rng.normal(1, 0.6), 0.26 if person % 5 == 0 else 0.06
        for session in "12":
            condition = rng.permuted(np.resize(CONDITIONS, trials))
            rt = rng.lognormal(6.4, 0.2, trials) + own * (condition == "incongruent")
            rt += 2500 * (rng.random(trials) < 0.02)
            who = {"participant": f"p{person}", "session": session, "age": "oy"[person % 3 > 0]}
            rows = {"condition": condition, "rt_ms": rt.round(1), "trial": np.arange(trials) + 1}
            right = {"block": 1, "correct": (rng.random(trials) > wrong) * 1}
            frames.append(pd.DataFrame(who | rows | right))
    return pd.concat(frames, ignore_index=True)


def with_curve(trials, options=None, design=None):
    asked = Asked(design, robustness=True)
    return summarise(trials, options or Options(), resample=True, asked=asked)


def marked(summary, mark="planned"):
    (point,) = summary.curves[0].points.query(mark).to_dict("records")
    return point


@pytest.mark.parametrize("options", [Options(), Options(trim="sd", cutoff=1.7, max_rt=900)])
def test_the_marked_way_is_the_reports_own_result(options):
    summary = with_curve(invented(), options)
    point, due = marked(summary), as_json(summary)["variants"]["stroop"]["stroop_effect"]
    for name in ("ms", "p", "retest_icc", "participants"):
        assert point[name] == pytest.approx(due[name])
    assert point["split_half"] == pytest.approx(due["split_half"], abs=0.06)  # other random splits
    ways = [json.dumps(row["choices"]) for row in as_json(summary)["robustness"]]
    assert len(set(ways)) == len(ways) >= 48


@pytest.mark.parametrize(
    ("within", "between"), [("condition", "age"), ("condition,session", ()), ((), "age")]
)
def test_the_marked_way_is_a_designs_own_contrast(within, between):
    summary = with_curve(invented(), design=AnalysisDesign.of(within, between))
    point, (result,) = marked(summary), summary.leading
    rows = result.contrasts(result.headline, len(result.design.factors))
    (due,) = (row for row in rows if "neutral" not in row["contrast"])
    ours = [point[name] for name in ("ms", "ci_low_ms", "p")]
    assert ours == pytest.approx([due[name] for name in ("difference", "ci_low", "p")])


def test_the_planned_way_stays_marked_when_a_flag_overrides_it(tmp_path):
    plan = '[analysis]\nwithin = "condition"\ntrim = "mad"\nmin_accuracy = 0.95\n'
    text = f'[[part]]\nvariant = "stroop"\ntrials = 36\n{plan}exclude = "low-accuracy"'
    reading = read(simulate_in(tmp_path, text, people=10))
    plain, flagged = (
        summarise(reading, own, asked=Asked(robustness=True), plans=plans_of(reading))
        for own in (Options(), Options(trim="none", min_accuracy=0))
    )
    assert marked(flagged)["ms"] == marked(plain)["ms"]
    for summary in (plain, flagged):
        point, (result,) = marked(summary, "reported"), summary.leading
        due = result.contrasts("condition", 1)[1]
        assert [point["ms"], point["participants"]] == pytest.approx(
            [due["difference"], result.participants]
        )
    assert marked(plain)["participants"] < 10
    page = write_report(flagged, tmp_path / "report").read_text("utf-8")
    assert "to analyse the data: incongruent − congruent runs from" in page
    assert (tmp_path / "report" / "figures" / "robustness.pdf").exists()


def test_the_sentence_says_whether_the_conclusion_holds():
    def said(trials):
        return str(conclusions(with_curve(trials))[0])

    assert "is significant in each" in said(invented(effect=150))
    # Lapses in one condition are an effect of the means alone.
    lapses = invented(effect=0)
    lapses.loc[(lapses["condition"] == "incongruent") & (lapses["trial"] < 9), "rt_ms"] += 3000
    assert "depends on the way" in said(lapses)
    assert "at least two participants" in said(invented(people=1))


def test_each_selections_averages_are_those_of_its_own_rts():
    rng = np.random.default_rng(1)
    for size in (1, 2, 3, 8, 31):
        rts, chosen = rng.integers(300, 310, size) * 1.0, rng.random((6, size)) < 0.6
        trials = pd.DataFrame({"rt_ms": rts, "who": 0, "cell": 0, "session": 0})
        found = people_scores(trials, chosen, 1, np.ones(1)).whole[0].T
        for own, ours in zip((pd.Series(rts[rows]) for rows in chosen), found, strict=True):
            due = [own.mean(), own.median(), np.log(own).mean()]
            assert ours == pytest.approx(due, nan_ok=True)


def test_the_slope_of_the_delta_plot_is_tested_over_people(tmp_path):
    trials = invented().assign(correct=1).query("session == '1'")
    trials.loc[trials["condition"] == "incongruent", "rt_ms"] *= 1.5
    slopes, levels = [], [0.1, 0.3, 0.5, 0.7, 0.9]
    for _, own in trials.groupby("participant"):
        q = own.groupby("condition")["rt_ms"].quantile(levels)
        fast, slow = q["congruent"], q["incongruent"]
        slopes.append(100 * stats.linregress((fast + slow) / 2, slow - fast).slope)
    (row,) = report_table(trials, "delta_slope", Options(trim="none")).to_dict("records")
    due = stats.ttest_1samp(slopes, 0)
    assert [row["slope"], row["t"], row["p"]] == pytest.approx([np.mean(slopes), *due])
    page = write_report(summarise(trials), tmp_path).read_text("utf-8")
    assert "The effect is larger in slower responses" in page


CURVE = """
input <- jsonlite::fromJSON(file("stdin"), simplifyDataFrame = FALSE)
all <- read.csv(input$file)
all$after <- ave(all$correct, all$participant, all$session, FUN = \\(x) c(1, head(x, -1))) == 0
point <- function(way) {
  d <- all[ave(all$correct, all$participant) >= way$min_accuracy & all$correct == 1, ]
  if (!is.null(way$min_rt_ms)) d <- d[d$rt_ms >= way$min_rt_ms, ]
  if (!is.null(way$max_rt_ms)) d <- d[d$rt_ms <= way$max_rt_ms, ]
  by_cell <- function(f) ave(d$rt_ms, d$participant, d$session, d$condition, FUN = f)
  if (way$trim == "sd") d <- d[abs(d$rt_ms - by_cell(mean)) <= way$cutoff * by_cell(sd), ]
  if (way$trim == "mad") d <- d[d$rt_ms < by_cell(median) + way$cutoff * by_cell(mad), ]
  if (!way$after_errors) d <- d[!d$after, ]
  average <- switch(way$average, mean = mean, median = median, log = \\(x) mean(log(x)))
  cells <- tapply(d$rt_ms, d[c("participant", "session", "condition")], average)
  effects <- cells[, , "incongruent"] - cells[, , "congruent"]
  test <- t.test(rowMeans(effects))
  scale <- if (way$average == "log") exp(mean(cells[, , c("congruent", "incongruent")])) else 1
  long <- data.frame(y = c(effects), who = factor(row(effects)), when = factor(col(effects)))
  ms <- anova(lm(y ~ who + when, long))$`Mean Sq`
  icc <- (ms[1] - ms[3]) / (ms[1] + ms[3] + 2 * (ms[2] - ms[3]) / nrow(effects))
  unname(c(scale * c(test$estimate, test$conf.int), test$p.value, icc, nrow(effects)))
}
cat(jsonlite::toJSON(lapply(input$ways, point), digits = NA))
"""


@pytest.mark.r
def test_every_point_of_the_curve_equals_rs(tmp_path):
    (trials := invented()).to_csv(file := tmp_path / "trials.csv", index=False)
    (script := tmp_path / "curve.R").write_text(CURVE)
    points = as_json(with_curve(trials))["robustness"]
    given = json.dumps({"file": str(file), "ways": [point["choices"] for point in points]})
    done = subprocess.run(["Rscript", script], input=given, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert len({point["participants"] for point in points}) > 1
    for point, due in zip(points, json.loads(done.stdout), strict=True):
        ours = [point["ms"], *point["ci95_ms"], point["p"], point["retest_icc"]]
        assert [*ours, point["participants"]] == pytest.approx(due, rel=1e-7), point["choices"]
