"""The sentences on a design say what its tables hold, and its figure draws them."""

import re

import numpy as np
import pandas as pd
import pytest

from strooplab.analysis.core.design import AnalysisDesign, Asked
from strooplab.analysis.presentation.interaction_plot import interaction_plot
from strooplab.analysis.presentation.sentences import anova_findings, apa
from strooplab.analysis.results.summary import summarise
from strooplab.data.readers import read
from support.factorial import random_design
from support.report import apa_results, methods_of
from support.studies import ITEM_PART, simulate_in
from support.trials import study

N = r"([−\d.,]*\d)"
P = r"p [=<>] (\.\d+)"
EFFECT = re.compile(
    r"For (RT|log RT|error rate), the (?:main effect of (\w+)|(.+) interaction) was (not )?"
    rf"significant, F\({N}, {N}\) = {N}, {P}, ηG² = {N}, ηp² = {N}\."
)
CONTRAST = re.compile(
    rf"The .*?(?: with (.*))? was {N} (?:ms|percentage points of errors)"
    rf"( and not significant)?, 95% CI \[{N}, {N}\], "
    rf"t\({N}\) = {N}, (?:Holm-corrected )?{P}, BF10 [=>] {N}\."
)
MEASURES = {"RT": "rt_ms", "log RT": "log_rt", "error rate": "error"}
SHAPES = [(1, 0), (0, 1), (1, 1), (2, 0), (2, 1), (1, 2), (3, 0), (2, 2)]


def result_of(seed):
    trials, within, between = random_design(np.random.default_rng(seed), *SHAPES[seed % 8])
    return summarise(trials, asked=Asked(AnalysisDesign.of(within, between))).factorials[0]


def says(texts, values):
    """Whether each text is its value, rounded to the digits that it has."""
    for text, value in zip(texts, values, strict=True):
        margin = 0.001 if text in (".001", ".999") else 0.5 * 10.0 ** -len(text.partition(".")[2])
        if abs(float(text.replace("−", "-").replace(",", "")) - value) > margin + 1e-9:
            return False
    return True


@pytest.mark.parametrize("seed", range(16))
def test_every_sentence_agrees_with_the_tables(seed):
    result = result_of(seed)
    table = result.anova.set_index(["measure", "effect"])
    clear = table["p_welch"] < 0.05
    disagreeing = set(clear["rt_ms"].index[clear["rt_ms"] != clear["log_rt"]])
    told = {measure: set() for measure in MEASURES.values()}
    for sentence in map(str, apa.of_anova(result, {})):
        if found := EFFECT.fullmatch(sentence):
            measure, main, crossed, negated, *numbers = found.groups()
            effect = main or ":".join(sorted(crossed.split(" × ")))
            row = table.loc[MEASURES[measure], effect]
            names = ["df1_welch", "df2_welch", "F_welch", "p_welch", "ges", "pes"]
            assert says(numbers, row[names]), sentence
            assert bool(negated) == (row["p_welch"] >= 0.05)
            told[MEASURES[measure]].add(effect)
        elif found := CONTRAST.fullmatch(sentence):
            at, size, negated, *numbers, bayes = found.groups()
            rows = result.follow_ups[result.follow_ups["measure"] == MEASURES[measure]].copy()
            rows[["difference", "ci_low_welch", "ci_high_welch"]] *= 1 if measure == "RT" else 100
            rows = rows[(rows["effect"] == effect) & (rows["at"] == (at or ""))]
            names = [
                "difference",
                *(f"{n}_welch" for n in ("ci_low", "ci_high", "df", "t", "p_holm")),
            ]
            (row,) = (r for _, r in rows.iterrows() if says([size, *numbers], r[names]))
            assert bool(negated) == (row["p_holm_welch"] >= 0.05)
            assert says([bayes], [min(row["bf10"], 1000)])
            assert all(level in sentence for level in re.findall(r"\w+", row["contrast"]))
        elif sentence.startswith("Log RT gave the same conclusions"):
            assert ("otherwise" in sentence) == bool(disagreeing)
        elif sentence.startswith("The mean "):
            cells = result.cell_means[result.cell_means["measure"] == MEASURES[measure]]
            due = cells.groupby(list(result.effects[effect]))["mean"].mean()
            assert says(re.findall(f"M = {N}", sentence), due * (1 if measure == "RT" else 100))
        elif "depends on the scale" in sentence:
            assert result.scale_conflict(effect)
        else:
            assert sentence == "No other effect on the error rate was significant."
    assert told == {
        "rt_ms": set(result.effects),
        "log_rt": disagreeing,
        "error": set(clear["error"].index[clear["error"]]) | {result.headline},
    }
    top, (claim, detail) = result.headline, map(str, anova_findings.conclusion(result))
    assert bool(re.search("did not clearly|could be chance", claim)) != clear["rt_ms", top]
    assert ("log RT" in claim) == (top in disagreeing)
    assert says(
        re.search(rf"\) = {N}, {P}", detail).groups(),
        table.loc["rt_ms", top][["F_welch", "p_welch"]],
    )


def test_the_plot_has_each_cell_with_its_interval():
    result = result_of(4)
    means = result.cell_means.query("measure == 'rt_ms'").sort_values(["b0", "w0", "w1"])
    panels = interaction_plot([result], {}).axes
    assert [axes.get_title("left") for axes in panels] == [
        f"b0 = {group['b0']}, n = {who.sum()}" for group, who in result.groups()
    ]
    drawn = [y for axes in panels for line in axes.lines for y in line.get_ydata()]
    assert drawn == pytest.approx(list(means["mean"]))
    bars = [s[:, 1] for axes in panels for lines in axes.collections for s in lines.get_segments()]
    np.testing.assert_allclose(bars, means[["ci_low", "ci_high"]])


def test_the_methods_tell_of_a_studys_own_design(tmp_path):
    items = "text,ink,count,soa_ms\nsky,red,4,-200\nred,blue,4,0\n"
    text = f'groups = ["a", "b"]\nlegend = "none"\n{ITEM_PART}factors = {{ load = "high" }}\n'
    written = " ".join(methods_of(summarise(read(simulate_in(tmp_path, text, items, 2)))))
    for part in (
        "Participants were assigned to the groups a and b at random",
        "performed the Stroop (load “high”) task",
        "The other item was red.",
        "The SOAs from the word to its colour were −200 and 0 ms",
        "There was no legend",
    ):
        assert part in written


def test_variants_as_a_factor_go_by_their_titles():
    trials = pd.concat([study(variant="stroop"), study(variant="meschugge-colour")])
    slower = trials.assign(rt_ms=trials["rt_ms"] + 200 * (trials["variant"] != "stroop"))
    text = " ".join(apa_results(summarise(slower, asked=Asked(AnalysisDesign.of("variant")))))
    assert "The difference Meschugge Colour − Stroop" in text or "Stroop − Meschugge Colour" in text
    assert "meschugge-colour" not in text
