"""The sentences about a study, held against its tables."""

import io
import re
from collections import Counter
from itertools import product

import numpy as np
import pandas as pd
import pytest
from rich.console import Console

from strooplab.analysis.core.contrasts import EFFECTS
from strooplab.analysis.core.design import AnalysisDesign, Asked
from strooplab.analysis.presentation import views
from strooplab.analysis.presentation.json_output import as_json
from strooplab.analysis.presentation.sentences.finding import finding
from strooplab.analysis.presentation.terminal import print_summary
from strooplab.analysis.results.summary import summarise
from strooplab.cli import main
from strooplab.data.readers import read
from strooplab.stimuli.headline_result import BASELINES
from support.report import apa_results, finding_of
from support.trials import reading_of, simulated, study

PROPORTION = "in proportion to baseline RT"


def test_the_same_share_of_a_slower_game_differs_in_ms_alone():
    quick, slow = (study(24, 96, 63, variant=name, seed=i) for i, name in enumerate("ab"))
    summary = summarise(pd.concat([quick, slow.assign(rt_ms=1.7 * slow["rt_ms"])]))
    terminal = io.StringIO()
    print_summary(summary, Console(file=terminal))
    result = as_json(summary)
    for text in (finding_of(summary).detail, terminal.getvalue(), " ".join(result["conclusions"])):
        assert (
            "The interference is compared between a and b. In ms, the effect is clearly larger in "
            "“b” (p = .001). In proportion to baseline time, the difference could be chance "
            "(p = .766). The two scales disagree."
        ) in text
    assert [row["scales_disagree"] for row in result["comparisons"]] == [True, True]
    assert re.search(
        r"a − b \* +−47\.4 .* \.001 .*\n(.*\n)+ a − b \* +0\.4 .* \.766", terminal.getvalue()
    )


@pytest.mark.journeys
def test_the_same_ms_in_all_variants_differ_in_proportion_alone():
    summary = summarise(reading_of(simulated("all-variants", 24)))
    clear = summary.comparisons.query("p_holm < 0.05")["measure"]
    assert set(clear) == {"proportion"}
    assert (
        "Of 45 pairs of variants, none differed significantly in interference in ms after Holm’s "
        f"correction, and {len(clear)} {PROPORTION}. The two scales disagree on {len(clear)} pairs."
    ) in " ".join(apa_results(summary))


def random_study(seed):
    """Variants differ in speed and in effect, and some lack people, trials or neutral ones."""
    rng = np.random.default_rng(seed)
    people, parts = rng.choice([1, 2, 6, 20, 20]), []
    for i in range(rng.choice([1, 2, 2, 2, 3, 5, 8])):
        effect, trials = rng.choice([-60, 0, 60, 60, 90]), rng.choice([1, 20, 60, 60, 60])
        part = study(people, trials, effect, true_sd=10, variant=f"v{i}", seed=10 * seed + i)
        part["rt_ms"] += rng.choice([0, 0, 900])
        part["rt_ms"] *= rng.choice([1, 1, 1.7])
        part["participant"] = part["participant"].astype(str) + "x" * (rng.random() < 0.1)
        parts.append(part[part["condition"] != "neutral"] if rng.random() < 0.1 else part)
    return summarise(pd.concat(parts))


def value(text):
    return float(text.replace("−", "-").replace(",", ""))


def names(text):
    """The variants of a list, and how many it stands for."""
    more = re.search(r"(\d+) more", text)
    found = re.findall(r"v\d", text)
    return set(found), len(found) + (int(more[1]) if more else 0)


class Tables:
    """Each method takes the parts of one kind of sentence, and says whether the tables agree."""

    def __init__(self, summary):
        self.effects = summary.headline_rows(summary.flagged_effects).astype({"variant": str})
        self.effects = self.effects.set_index("variant")
        rts = summary.conditions.set_index(["variant", "condition"])["rt_trials"]
        pairs = self.effects["effect"].map(BASELINES).items()
        self.rts = pd.Series({v: rts[v, own] + rts[v, "incongruent"] for v, own in pairs})
        self.slower = set(self.effects.query("ci_low_ms > 0").index)
        self.faster = set(self.effects.query("ci_high_ms < 0").index)
        self.untested = set(self.effects.index[self.effects["p"].isna()])
        self.rows = summary.comparisons.set_index(["measure", "variant", "versus"])
        tested = self.rows.dropna(subset="p_holm")
        signs = np.sign(tested["difference"]) * (tested["p_holm"] < 0.05)
        self.signs = signs.unstack("measure").reindex(columns=["ms", "proportion"])
        self.disagreeing = (self.signs["ms"] != self.signs["proportion"]).sum()

    def sizes(self, text, column, scale, precision):
        """Whether "60 ms in v0 and ..." has every variant's value, or else the extremes."""
        truth = self.effects[column] * scale
        if len(truth) <= 6 and (self.rts >= 30).any():
            truth = truth[self.rts >= 30]
        said = {}
        for verb, part in re.findall(r"(cost|saved|that is) (.*?)(?=, and saved|$)", text):
            sign = -1 if verb == "saved" else 1
            own = {
                v: sign * value(x) for x, v in re.findall(r"(−?[\d,.]+)(?: ms|%) in (v\d)", part)
            }
            group = truth if verb == "that is" else truth[(truth < 0) == (sign < 0)]
            extremes = [(sign * group).idxmin(), (sign * group).idxmax()]
            assert list(own) == extremes if "between" in part else set(own) == set(group.index)
            said |= dict(group) | own
        return said == pytest.approx(dict(truth), abs=precision)

    def is_list(self, text, truth):
        found, count = names(text)
        return found <= truth and count == len(truth)

    def claims(self, text, *measures):
        """Whether a verdict on a pair holds on these scales."""
        first, second = re.findall(r"v\d", text)
        sign = ("larger" in text) - ("smaller" in text)
        if first > second:
            first, second, sign = second, first, -sign
        return all(self.signs.loc[(first, second), measure] == sign for measure in measures)

    def one_pair(self, measure, larger, p):
        ((pair, signs),) = self.signs.iterrows()
        assert value(p) == pytest.approx(self.rows.loc[(measure, *pair), "p_holm"], abs=0.001)
        return signs[measure] == {pair[0]: 1, pair[1]: -1, None: 0}[larger]

    def counts(self, pairs, *counts):
        said = [0 if count == "none" else int(count) for count in counts]
        return int(pairs) == len(self.signs) and said == list(self.signs.abs().sum())

    def apa_pair(self, measure, text):
        row = self.rows.loc[(measure, *re.findall(r"v\d", text))]
        found = re.search(r"of (\S+) .*\[(\S+), (\S+)\], t\(.*\) = (\S+),", text).groups()
        scale = 1 if measure == "ms" else 100
        truth = [*(scale * row[["difference", "ci_low", "ci_high"]]), row["t"]]
        assert list(map(value, found)) == pytest.approx(truth, abs=0.051)
        return self.claims(text, measure)

    def apa_effect(self, variant, text):
        row = self.last = self.effects.loc[variant]
        first, second = map(value, re.findall(r"M = (\S+) ms", text))
        return (
            ("were slower" in text) == (variant in self.slower)
            and ("were faster" in text) == (variant in self.faster)
            and ("showed" in text) == (variant in self.untested)
            and ("neutral" in text) == (row["effect"] == "interference")
            and abs(first - second - row["ms"]) < 0.11
            and abs(value(re.search(r"difference of (\S+) ms", text)[1]) - row["ms"]) < 0.051
        )

    def apa_errors(self, size, p):
        """This sentence belongs to the effect before it."""
        assert p is None or value(p) == pytest.approx(self.last["error_cost_p"], abs=0.0011)
        return value(size) == pytest.approx(100 * self.last["error_cost"], abs=0.051)

    def alone(self, size, way, baseline, chance):
        ((variant, row),) = self.effects.iterrows()
        return (
            abs(value(size) * (1 if way == "slower" else -1) - row["ms"]) <= 0.5
            and (baseline == "neutral") == (row["effect"] == "interference")
            and bool(chance) == (variant not in self.slower | self.faster | self.untested)
        )

    def interval(self, people, low, high, zero):
        ((_, row),) = self.effects.iterrows()
        ends = [row["ci_low_ms"], row["ci_high_ms"]]
        return (
            int(people or 1) == row["participants"]
            and [value(low), value(high)] == pytest.approx(ends, abs=0.5)
            and bool(zero) == (row["p"] >= 0.05)
        )


CHECKS = {
    r"Answers were (\S+) ms (\w+) with .* a (\w+) one(, which could be chance)?": Tables.alone,
    r"That is the (interference|Stroop effect)(?: in v\d)?": lambda t, name: (
        list(t.effects["effect"]) == [name.lower().replace(" ", "_")]
    ),
    r"Its 95% interval, from (?:(\d+) participants|this person’s trials), runs from (\S+) to (\S+) "
    r"ms(, and so includes zero)?": Tables.interval,
    r"More .* would narrow it": lambda t: not t.slower | t.faster,
    r"The data give (it no interval|no interval for .*)": lambda t, text: (
        t.is_list(text, t.untested) if "for" in text else t.untested == set(t.effects.index)
    ),
    r"A conflicting stimulus (.*)": lambda t, text: t.sizes(text, "ms", 1, 0.501),
    r"In (ms|proportion)(?: to baseline time)?, (?:no two variants clearly differ|(\d+) pairs? of "
    r"variants clearly differs?, out of (\d+))": lambda t, scale, count, pairs: (
        int(count or 0) == t.signs[scale].abs().sum() and pairs in (None, str(len(t.signs)))
    ),
    r"The slowing is clear in every variant": lambda t: t.slower == set(t.effects.index),
    r"The slowing is clear in (.*), but not in the rest": lambda t, text: (
        t.is_list(text, t.slower) and len(t.slower) < len(t.effects)
    ),
    r"No variant shows a clear slowing": lambda t: not t.slower,
    r"No variant shows a clear slowing, so chance .*": lambda t: (t.effects["p"] >= 0.05).all(),
    r"The saving is clear in (.*)": lambda t, text: t.is_list(text, t.faster),
    r"One person’s score is noisy: .*": lambda t: (t.effects["participants"] == 1).all(),
    r"The [\w ]+ is compared between (v\d) and (v\d)": lambda t, *pair: [pair] == [*t.signs.index],
    r"In (ms|proportion)(?: to baseline time)?, the (?:effect is clearly larger in “(v\d)”|"
    r"difference could be chance) \(p . (\S+)\)": Tables.one_pair,
    r"A slower task leaves room .*": lambda t: t.disagreeing,
    r"The two scales disagree": lambda t: t.disagreeing,
    r"The two scales disagree on (\d+) pairs?(?:, and point opposite ways on (\d+))?": (
        lambda t, count, opposite: (
            int(count) == t.disagreeing and int(opposite or 0) == (t.signs.prod(axis=1) < 0).sum()
        )
    ),
    r"The two scales agree on every pair": lambda t: not t.disagreeing,
    r"In the (v\d) task, responses (.*)": Tables.apa_effect,
    r"The error rate was .* of (\S+) percentage points(?:, .*, p . (\S+))?": Tables.apa_errors,
    r"Over all \d variants, .* (did not differ|differed) significantly, .* p . (\S+)": (
        lambda t, verdict, p: (verdict == "differed") == (value(p) < 0.05) or p == ".050"
    ),
    rf"Of (\d+) pairs .*, (\w+) differed .* in ms .*, and (\w+) {PROPORTION}": Tables.counts,
    r"In (ms|proportion)(?: to baseline RT)?, the [\w ]+? ((?:was|did) .*)": Tables.apa_pair,
    r"So the two scales disagree on (v\d) and (v\d)": lambda t, *pair: (
        t.signs.loc[pair].nunique() > 1
    ),
}


def test_every_sentence_is_true_of_the_tables():
    met = Counter()
    for seed in range(40):
        summary = random_study(seed)
        if not summary.headline:
            continue
        tables, found = Tables(summary), finding_of(summary)
        for text in (f"{found.sentence} {found.detail}", " ".join(apa_results(summary))):
            for sentence in re.split(r"\. (?=[A-Z])", text.removesuffix(".")):
                matches = {form: m for form in CHECKS if (m := re.fullmatch(form, sentence))}
                assert len(matches) == 1, (seed, sentence)
                ((form, match),) = matches.items()
                assert CHECKS[form](tables, *match.groups()), (seed, sentence)
                met[form] += 1
            assert ("scales disagree" in text) == bool(tables.disagreeing), seed
            assert "proportion to baseline" in text or tables.signs.empty, seed
    assert [form for form in CHECKS if not met[form]] == []


def test_each_variants_times_subtract_to_its_effect():
    told = 0
    for seed in range(12):
        summary = random_study(seed)
        effects = summary.headline_rows(summary.effects).set_index("variant")
        for each in finding(summary).variants:
            text, row = str(each.sentence), effects.loc[each.variant]
            baseline, conflict, size = map(value, re.findall(r"(\S+) ms", text))
            assert conflict - baseline == (size if "slower" in text else -size) == round(row["ms"])
            assert [baseline, conflict] == list(each.rt_ms.values())
            assert ("more than chance" in text) == (row["p"] < 0.05)
            told += 1
    assert told > 12


def test_one_person_of_a_planned_study_gets_their_own_result(tmp_path):
    assert main(["simulate", "list-wide", "--participants", "1", "--out", str(tmp_path)]) == 0
    summary = summarise(read([tmp_path]))
    found, (result,) = finding_of(summary), summary.planned
    first, second = result.cell_means.query("measure == 'rt_ms'")["mean"].to_numpy().reshape(2, -1)
    assert found.sentence.startswith("This person’s Stroop effect was")
    assert list(map(value, re.findall(r"(\S+) ms", found.sentence))) == list(
        (second - first).round()
    )
    assert "=" not in found.sentence


def test_two_variants_are_subtracted_in_one_direction_everywhere():
    trials = pd.concat(study(8, 20, 30 * i, variant=name, seed=i) for i, name in enumerate("bca"))
    design = AnalysisDesign.of(
        ["condition", "variant"], (), {"condition": ["neutral", "incongruent"]}
    )
    summary = summarise(trials, asked=Asked(design))
    (result,) = summary.factorials
    pairs = summary.comparisons.query("measure == 'ms'")
    contrasts = pd.DataFrame(result.contrasts("condition:variant", 2))
    assert list(contrasts["contrast"].str[-6:-1]) == list(
        pairs["variant"] + " − " + pairs["versus"]
    )
    assert list(contrasts["difference"]) == pytest.approx(list(pairs["difference"]))
    # The omnibus test is the same interaction.
    omnibus, term = summary.omnibus.iloc[0], result.term("condition:variant")
    assert [omnibus["F"], omnibus["p_gg"]] == pytest.approx([term["F"], term["p"]])
    assert f"= {term['F']:.2f}, p" in " ".join(as_json(summary)["conclusions"])


@pytest.mark.parametrize("finer", [0, 1])
def test_the_means_in_a_table_subtract_to_the_effects_shown(finer):
    def shown(view, head):
        (at,) = (at for at, own in enumerate(view.columns) if str(own.title) == head)
        return {(v, str(row[0])): value(row[at]) for v, rows in view.groups for row in rows}

    trials = pd.concat(study(3, 5, 60, variant=f"v{i}", seed=i) for i in range(30))
    matching = trials[trials["condition"] == "neutral"].assign(condition="congruent")
    matching["rt_ms"] -= np.random.default_rng(1).uniform(0, 30, len(matching))
    summary = summarise(pd.concat([trials[trials["condition"] != "congruent"], matching]))
    means = shown(views.conditions(summary.conditions, finer=finer), "Mean RT, ms")
    effects = shown(views.effects(summary, summary.effects, finer=finer), "ms")
    exact = summary.effects.set_index(["variant", "effect"])["ms"]
    for variant, effect in product(summary.variants, EFFECTS):
        level, baseline = (means[variant, name] for name in effect.weights)
        assert level - baseline == pytest.approx(effects[variant, str(effect.label)], abs=1e-6)
        assert level - baseline == pytest.approx(
            exact[variant, effect.name], abs=0.1 ** (1 + finer)
        )
