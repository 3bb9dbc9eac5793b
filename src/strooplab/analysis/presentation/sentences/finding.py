"""The result in words: a plain sentence for anyone, and APA sentences for a paper."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from strooplab.analysis.core.stats import ALPHA
from strooplab.analysis.measures import comparison
from strooplab.analysis.measures.order_effects import TERMS
from strooplab.analysis.presentation.further_text import bayes
from strooplab.analysis.presentation.page import Record
from strooplab.analysis.results import conclusions, factorial_words
from strooplab.analysis.results.caveats import LABELS
from strooplab.analysis.results.conclusions import SCALES
from strooplab.analysis.results.factorial import Factorial
from strooplab.analysis.results.headlines import headlines
from strooplab.analysis.results.summary import Summary
from strooplab.stimuli.headline_result import HeadlineResult
from strooplab.text import numbers as f
from strooplab.text.english import counted, listed

_MOST_NAMED = 3  # variants in one sentence
_MOST_PAIRS = 6  # with more that differ, they are only counted
_BASELINES = {"interference": "a neutral one", "stroop_effect": "a matching one"}


@dataclass(frozen=True)
class Finding:
    sentence: str
    detail: str


def finding(summary: Summary) -> Finding:
    """The report's opening, from the same headline results that the screens show."""
    if summary.leading:
        return _of_design(summary.leading)
    every = list(headlines(summary).values())
    effects = [headline for headline in every if headline.is_difference and headline.ms is not None]
    if not every:
        return Finding("There is nothing to score.", "The notes below say why.")
    if not effects:
        return _without_effect(summary, every)
    if len(effects) == 1:
        (headline,) = effects
        where = f" in {headline.variant}" if len(every) > 1 else ""
        return _one_variant(
            headline, f"the {summary.label(headline.variant, headline.measure)}{where}"
        )
    return _several(effects, summary)


def _of_design(results: Sequence[Factorial]) -> Finding:
    """A study that has factors is about them, and not about its trials pooled."""
    sentence, detail = factorial_words.conclusion(results[0])
    if len(results) == 1:
        return Finding(sentence, detail)
    studies = len({each.design.study for each in results}) > 1
    first, *rest = (
        f"{f'{each.design.study}, ' * studies}{each.variant}: {factorial_words.conclusion(each)[0]}"
        for each in results[: 1 + _MOST_NAMED]
    )
    return Finding(first, " ".join([detail, *rest]))


def _without_effect(summary: Summary, every: Sequence[HeadlineResult]) -> Finding:
    parts = []
    for headline in every:
        speed = (
            ""
            if headline.mean_rt_ms is None
            else f", in {f.number(headline.mean_rt_ms)} ms on average"
        )
        # Rounding must not make a few errors into none.
        right = f"{min(headline.accuracy, 0.99) if headline.accuracy < 1 else 1:.0%}"
        parts.append(f"In {headline.variant}, {right} of answers were right{speed}.")
    simple = set(summary.conditions["condition"]) == {"simple"}
    reason = [] if simple else summary.gaps[:1]
    return Finding(parts[0], " ".join([*parts[1:4], *reason]))


def _ms(headline: HeadlineResult) -> float:
    return headline.ms or 0.0


def _one_variant(headline: HeadlineResult, name: str) -> Finding:
    size = f"{f.number(abs(_ms(headline)))} ms {'slower' if _ms(headline) >= 0 else 'faster'}"
    claim = f"{size} with a conflicting stimulus than with {_BASELINES[headline.measure]}"
    if headline.ci95_ms is None:
        return Finding(f"Answers were {claim}.", f"That is {name}. The data give it no interval.")
    (low, high), people = headline.ci95_ms, headline.participants
    basis = "this person’s trials" if people == 1 else counted(people, "participant")
    span = f"from {f.number(low)} to {f.number(high)} ms"
    detail = f"That is {name}. Its 95% interval, from {basis}, runs {span}"
    if low > 0 or high < 0:
        return Finding(f"Answers were {claim}.", f"{detail}.")
    more = "trials" if people == 1 else "participants or trials"
    return Finding(
        f"Answers were {claim}, which could be chance.",
        f"{detail}, and so includes zero. More {more} would narrow it.",
    )


def _several(effects: Sequence[HeadlineResult], summary: Summary) -> Finding:
    effects = sorted(effects, key=_ms, reverse=True)
    sentences = [_shares(effects, summary), *_certainty(effects)]
    sentences += conclusions.about_variants(summary.comparisons)
    return Finding(f"A conflicting stimulus {_costs(effects)}.", " ".join(sentences))


def _shares(effects: Sequence[HeadlineResult], summary: Summary) -> str:
    """The same effects on the other scale, where they may rank differently."""
    rows = summary.headline_rows(summary.effects)
    share = dict(zip(rows["variant"], rows["proportion"], strict=True))
    names = [headline.variant for headline in effects]
    sizes = {name: f"{f.percent(share[name])} in {name}" for name in names}
    start = "In proportion to baseline RT, that is"
    if len(names) <= _MOST_NAMED:
        return f"{start} {listed(sizes.values())}."
    least, *_, most = sorted(names, key=share.__getitem__)
    return f"{start} between {sizes[least]} and {sizes[most]}."


def _certainty(effects: Sequence[HeadlineResult]) -> Iterator[str]:
    intervals = {headline.variant: headline.ci95_ms for headline in effects if headline.ci95_ms}
    slower = [name for name, (low, _) in intervals.items() if low > 0]
    faster = [name for name, (_, high) in intervals.items() if high < 0]
    if len(slower) == len(effects):
        yield "The slowing is clear in every variant."
    elif slower:
        yield f"The slowing is clear in {listed(slower)}, but not in the rest."
    elif faster or len(intervals) < len(effects):
        yield "No variant shows a clear slowing."
    else:
        yield "No variant shows a clear slowing, so chance alone could have given these."
    if faster:
        yield f"The saving is clear in {listed(faster)}."
    if untested := [headline.variant for headline in effects if not headline.ci95_ms]:
        yield f"The data give no interval for {listed(untested)}."
    alone = all(headline.participants == 1 for headline in effects)
    if alone and len(slower) + len(faster) < len(intervals):
        yield "One person’s score is noisy: four times the trials would halve each interval."


def _costs(effects: Sequence[HeadlineResult]) -> str:
    """From headlines in falling order. Nobody should have to make sense of a negative cost."""
    parts = []
    for verb, group in (
        ("cost", [headline for headline in effects if _ms(headline) >= 0]),
        ("saved", [headline for headline in reversed(effects) if _ms(headline) < 0]),
    ):
        sizes = [f"{f.number(abs(_ms(headline)))} ms in {headline.variant}" for headline in group]
        if len(sizes) > _MOST_NAMED:
            parts.append(f"{verb} between {sizes[-1]} and {sizes[0]}")
        elif sizes:
            parts.append(f"{verb} {listed(sizes)}")
    return ", and ".join(parts)


def apa_results(summary: Summary) -> list[str]:
    """Sentences on each variant's headline effect, on their differences, and on their order.

    A planned analysis takes the place of the headline effects, which pool its cells.
    """
    return [
        *(
            " ".join([_apa_effect(each, row), *_apa_qualifications(row)])
            for each in (() if summary.planned else summary.with_setups)
            for row in each.headline_rows(each.flagged_effects).to_dict("records")
        ),
        *_apa_pairs(summary.comparisons),
        *_apa_order(summary.order_effects),
    ]


def _apa_pairs(comparisons: pd.DataFrame) -> Iterator[str]:
    """A pair that differs on either scale is reported on both."""
    pairs = comparison.side_by_side(comparisons).dropna(subset=comparison.SIGNS, how="all")
    differing = pairs[pairs[comparison.SIGNS].abs().max(axis=1) > 0]
    if len(pairs) > 1:
        ms, proportion = (conclusions.differing(pairs[sign]) for sign in comparison.SIGNS)
        yield (
            f"Of {len(pairs)} pairs of variants, {ms} differed significantly in "
            f"{LABELS[pairs['effect'].iloc[0]]} in ms after Holm’s correction, and {proportion} "
            f"{SCALES['proportion']}."
        )
        yield from conclusions.agreement(pairs)
    if len(differing) > _MOST_PAIRS:
        return
    for pair in (pairs if len(pairs) == 1 else differing).to_dict("records"):
        ms, proportion = (_apa_difference(pair, measure) for measure in SCALES)
        yield (
            f"In ms, the {LABELS[pair['effect']]} {ms}; {SCALES['proportion']}, it {proportion}"
            f"{', so the two scales disagree' * pair['scales_disagree']}."
        )


def _apa_difference(pair: Record, measure: str) -> str:
    row = {key.removesuffix(f"_{measure}"): value for key, value in pair.items()}
    unit, factor = ("ms", 1) if measure == "ms" else ("percentage points", 100)
    both = f"{row['variant']} and {row['versus']}"
    size = f"a difference of {f.tenths(factor * row['difference'])} {unit}"
    if math.isnan(row["p"]):
        return f"showed {size} between {both}, which could not be tested"
    way = "larger" if row["sign"] > 0 else "smaller"
    claim = (
        f"was {way} in {row['variant']} than in {row['versus']}"
        if row["sign"]
        else f"did not differ significantly between {both}"
    )
    span = f.interval(factor * row["ci_low"], factor * row["ci_high"])
    test = f"{_t(row)}, Holm-corrected {f.p_is(row['p_holm'])}{bayes(row)}"
    return f"{claim}, {size}, 95% CI {span}, {test}"


def _apa_order(tests: pd.DataFrame) -> Iterator[str]:
    for (study, term), rows in tests.groupby(["study", "term"], sort=False):
        results = [
            f"{'significant' if row['p_holm'] < ALPHA else 'not significant'} "
            f"{SCALES[row['measure']]}, F({row['df1']}, {row['df2']}) = {f.hundredths(row['F'])}, "
            f"ε = {f.coefficient(row['epsilon'])}, Holm-corrected {f.p_is(row['p_holm'])}"
            for row in rows.to_dict("records")
        ]
        where = f" in {study}" * (tests["study"].nunique() > 1)
        yield (
            f"The effect of {TERMS[str(term)]} on the {LABELS[rows['effect'].iloc[0]]}{where} was "
            f"{', and '.join(results)}."
        )


def _apa_effect(summary: Summary, row: Record) -> str:
    baseline = "neutral" if row["effect"] == "interference" else "congruent"
    # The means of those people who are in the test, so that they differ by the effect.
    cells = summary.person_cells[summary.person_cells["variant"] == row["variant"]]
    means = cells.pivot(index="participant", columns="level", values="mean_rt_ms")
    means = means[["incongruent", baseline]].dropna()

    def described(condition: str) -> str:
        spread = f", SD = {f.tenths(means[condition].std())}" if len(means) > 1 else ""
        return f"{condition} trials (M = {f.tenths(means[condition].mean())} ms{spread})"

    way = "slower" if row["ms"] > 0 else "faster"
    start = f"In {row['variant']}, responses"
    size = f"a difference of {f.tenths(row['ms'])} ms"
    if math.isnan(row["p"]):
        return f"{start} on {described('incongruent')} and {described(baseline)} showed {size}."
    claim = (
        f"were {way} on {described('incongruent')} than on {described(baseline)}"
        if row["p"] < ALPHA
        else f"did not differ significantly between {described('incongruent')} and "
        f"{described(baseline)}"
    )
    dz = "" if math.isnan(row["dz"]) else f", dz = {f.hundredths(row['dz'])}"
    span = f.interval(row["ci_low_ms"], row["ci_high_ms"])
    return f"{start} {claim}, {size}, 95% CI {span}, {_t(row)}, {f.p_is(row['p'])}{dz}{bayes(row)}."


def _apa_qualifications(row: Record) -> Iterator[str]:
    """An effect on RT is misread without the errors, or if the sequence may have caused it."""
    if cost := 0 if math.isnan(row["error_cost"]) else row["error_cost"]:
        test = "" if math.isnan(row["error_cost_p"]) else f", {f.p_is(row['error_cost_p'])}"
        size = f"{f.tenths(100 * abs(cost))} percentage points {'higher' if cost > 0 else 'lower'}"
        yield f"The error rate was {size} on incongruent trials{test}."
    if row["confounded"]:
        yield "The difference is confounded with how often the right response repeated."


def _t(row: Record) -> str:
    return f"t({f.degrees(row['df'])}) = {f.hundredths(row['t'])}"
