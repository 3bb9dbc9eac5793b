"""The results for a paper, with their statistics in APA style."""

import math
from collections.abc import Iterator, Mapping
from itertools import starmap

import pandas as pd

from strooplab.analysis.core.labels import cell_label, level_label
from strooplab.analysis.core.stats import ALPHA, Record
from strooplab.analysis.measures import comparison, sequence_effects
from strooplab.analysis.measures.games import LABELS
from strooplab.analysis.measures.order_effects import TERMS
from strooplab.analysis.presentation.sentences import (
    anova_findings,
    equivalence,
    true_effects,
    variant_pairs,
)
from strooplab.analysis.presentation.sentences.phrases import (
    bayes_factor,
    f_test,
    holm_p,
    interval_of,
    measure_name,
    remarked,
    scale_name,
    span,
    statistics,
    t_test,
)
from strooplab.analysis.results.factorial import AT, PAIRS, Factorial
from strooplab.analysis.results.summary import Summary
from strooplab.stimuli.headline_result import BASELINES
from strooplab.store.settings.stored import stored_parts
from strooplab.text import numbers as f
from strooplab.text.messages import Message, Text, joined, message
from strooplab.text.numbers import Numeral

_MOST_PAIRS = 6  # with more that differ, they are only counted
MOST_FOLLOWED = 6  # contrasts of one effect in running text
MOST_MEANS = 12  # and means
_Lines = Iterator[Message]


def results(summary: Summary, tests: pd.DataFrame) -> list[Message]:
    """The paragraphs. `tests` is the table `evidence`."""
    paragraphs = [
        [
            message(
                "paper.anova.title",
                title=anova_findings.title(each, summary.factorials, summary.titles),
            ),
            *of_anova(each, summary.titles),
            *_contrast_reliabilities(summary, each),
        ]
        for each in summary.factorials
        if not each.problem
    ]
    paragraphs += [list(_score(summary, row)) for row in summary.scores.to_dict("records")]
    paragraphs += [*([own] for own in _effects(summary)), list(_sequence(summary))]
    paragraphs += [list(_pairs(summary)), list(_scales(summary))]
    paragraphs += [list(_order(summary.order_effects)), list(_true_effects(summary))]
    return [joined(own) for own in (*paragraphs, *equivalence.for_a_paper(summary, tests)) if own]


def _score(summary: Summary, row: Record) -> _Lines:
    task, mean = summary.titles[row["variant"]], f.number(row["mean"], 1)
    if row["participants"] == 1:
        yield message("paper.score.alone", task=task, mean=mean)
        return
    sd, interval = f.number(row["sd"], 1), f.interval(row["ci_low"], row["ci_high"], 1)
    yield message("paper.score.mean", task=task, mean=mean, sd=sd, interval=interval)
    for name in ("split_half", "split_half_by_time", "retest_icc"):
        if not math.isnan(row[name]):
            yield message(f"paper.score.{name}", r=f.coefficient(row[name]))


def _scales(summary: Summary) -> _Lines:
    for row in summary.people.answers.scales.dropna(subset=["sd", "alpha"]).to_dict("records"):
        yield message(
            "paper.questionnaire.scale",
            scale=row["scale"],
            session=row["session"],
            n=row["participants"],
            mean=f.number(row["mean"], 2),
            sd=f.number(row["sd"], 2),
            alpha=f.coefficient(row["alpha"]),
        )


def _true_effects(summary: Summary) -> _Lines:
    yield from true_effects.conclusions(summary)
    is_usual = summary.true_effects.effects["effect"].isin(list(LABELS))
    if is_usual.any() and (pooled := anova_findings.pooling(summary)):
        yield message("report.true-effects.pooled", pooled=pooled)


def has_planned_test(summary: Summary) -> bool:
    """A planned analysis takes the place of the headline effects, which pool its cells."""
    return any(not each.problem for each in summary.planned)


def _effects(summary: Summary) -> _Lines:
    """A paragraph on each variant's headline effect, or on its RT if it has no effect."""
    for each in () if has_planned_test(summary) else summary.with_setups:
        keys = ["variant", "effect"]
        rows = each.flagged_effects.merge(each.reliability.drop(columns="participants"), on=keys)
        for row in each.headline_rows(rows).to_dict("records"):
            yield joined([_effect(each, row), *_qualifications(each, row), *_reliabilities(row)])
        yield from (_speed(each, name) for name in each.variants if name not in each.headline)


def _sequence(summary: Summary) -> _Lines:
    """The congruency sequence effect, of the variants that were dealt so as to measure it."""
    parts = {own for record in summary.reading.records.values() for own in stored_parts(record)}
    if not (names := {own.part.variant for own in parts if own.game.always_switches}):
        return
    table = sequence_effects.effects(summary.scored, summary.repetitions).dropna(subset="p")
    rows = table[table["variant"].isin(names) & (table["effect"] == "congruency_sequence")]
    for row in rows.to_dict("records"):
        ends = interval_of(row["ci_low_ms"], row["ci_high_ms"])
        test = statistics(ends, t_test(row), f.p_is(row["p"]), _size(row), bayes_factor(row))
        variant = summary.title(row["variant"])
        yield message("paper.effect.sequence", variant=variant, ms=f.tenths(row["ms"]), test=test)
        if row["confounded"]:
            yield message("paper.effect.confounded")


def _speed(summary: Summary, variant: str) -> Message:
    people = summary.person_overall[summary.person_overall["variant"] == variant]
    rts, title = people["mean_rt_ms"].dropna(), summary.title(variant)
    right = f.percent(people["accuracy"].mean())
    key = "paper.speed.timed" if len(rts) else "paper.speed.untimed"
    return message(key, variant=title, right=right, figures=_mean(rts.mean(), rts.std()))


def _mean(mean: float, sd: float = math.nan) -> Message:
    key = "paper.mean.ms" if math.isnan(sd) else "paper.mean.ms_and_sd"
    return message(key, mean=f.tenths(mean), sd=f.tenths(sd))


def _outcome(p: float, difference: float) -> str:
    if math.isnan(p):
        return "untested"
    return "unclear" if p >= ALPHA else "larger" if difference > 0 else "smaller"


def _sides(summary: Summary, row: Record, column: str) -> pd.DataFrame:
    """The effect's two conditions, in just the people of its test, so that they differ by it."""
    cells = summary.person_cells[summary.person_cells["variant"] == row["variant"]]
    values: pd.DataFrame = cells.pivot(index="participant", columns="level", values=column)
    return values[["incongruent", BASELINES[row["effect"]]]].dropna()


def _size(row: Record) -> Text:
    return "" if math.isnan(row["dz"]) else Numeral(f"dz = {f.hundredths(row['dz'])}")


def _effect(summary: Summary, row: Record) -> Message:
    first, second = (
        _mean(m.mean(), m.std()) for _, m in _sides(summary, row, "mean_rt_ms").items()
    )
    ends = interval_of(row["ci_low_ms"], row["ci_high_ms"])
    return message(
        f"paper.effect.{_outcome(row['p'], row['ms'])}",
        variant=summary.title(row["variant"]),
        baseline=level_label(BASELINES[row["effect"]]),
        first=first,
        second=second,
        ms=f.tenths(row["ms"]),
        test=statistics(ends, t_test(row), f.p_is(row["p"]), _size(row), bayes_factor(row)),
    )


def _qualifications(summary: Summary, row: Record) -> _Lines:
    """An effect on RT is misread without the errors, or if the sequence may have caused it."""
    if row["confounded"]:
        yield message("paper.effect.confounded")
    first, second = map(f.percent, 1 - _sides(summary, row, "accuracy").mean())
    own = {key.removeprefix("error_cost_"): row[key] for key in row if "error_cost_" in key}
    ends = interval_of(100 * own["ci_low"], 100 * own["ci_high"])
    yield message(
        "paper.errors.untested" if math.isnan(own["p"]) else "paper.errors.tested",
        baseline=level_label(BASELINES[row["effect"]]),
        first=first,
        second=second,
        points=f.tenths(100 * row["error_cost"]),
        test=statistics(ends, t_test(own), f.p_is(own["p"])),
    )


def _reliabilities(row: Record) -> _Lines:
    if pd.notna(row["split_half"]):
        ends = f.coefficients(row["split_half_low"], row["split_half_high"])
        yield message("paper.reliable.split_half", r=f.coefficient(row["split_half"]), ends=ends)
    if pd.notna(row["retest_icc"]):
        ends = f.coefficients(row["retest_ci_low"], row["retest_ci_high"])
        key = "paper.reliable.retest" if ends == f.MISSING else "paper.reliable.retest_within"
        n = int(row["retest_participants"])
        yield message(key, r=f.coefficient(row["retest_icc"]), ends=ends, n=n)


def _contrast_reliabilities(summary: Summary, result: Factorial) -> _Lines:
    scores = summary.design_scores.get(result, ()) if result.design.planned else ()
    if values := [each.effect.reliability for each in scores]:
        key = "paper.reliable.contrasts" if values[1:] else "paper.reliable.contrast"
        low, high = f.coefficient(min(values)), f.coefficient(max(values))
        r = low if low == high else span(low, high)
        yield message(key, name=next(iter(scores)).label, n=len(values), r=r)


def _pairs(summary: Summary) -> _Lines:
    """A pair that differs on either scale is reported on both."""
    pairs = variant_pairs.tested_pairs(summary)
    yield from (*variant_pairs.omnibus(summary), *variant_pairs.counts(pairs))
    told = pairs if len(pairs) == 1 else pairs[pairs[comparison.SIGNS].abs().max(axis=1) > 0]
    for pair in told.to_dict("records") if len(told) <= _MOST_PAIRS else ():
        yield from (_difference(summary, pair, scale) for scale in variant_pairs.FACTORS)
        if pair["scales_disagree"]:
            first, second = map(summary.title, (pair["variant"], pair["versus"]))
            yield message("paper.pair.disagree", first=first, second=second)


def _difference(summary: Summary, pair: Record, scale: str) -> Message:
    row = {key.removesuffix(f"_{scale}"): value for key, value in pair.items()}
    factor, outcome = variant_pairs.FACTORS[scale], _outcome(row["p_holm"], row["difference"])
    ends = interval_of(factor * row["ci_low"], factor * row["ci_high"])
    return message(
        f"paper.pair_{scale}.{outcome}",
        effect=LABELS[pair["effect"]],
        first=summary.title(row["variant"]),
        second=summary.title(row["versus"]),
        size=f.tenths(factor * row["difference"]),
        test=statistics(ends, t_test(row), holm_p(row["p_holm"]), bayes_factor(row)),
    )


def _order(tests: pd.DataFrame) -> _Lines:
    for row in tests.to_dict("records"):
        name = LABELS[row["effect"]]
        epsilon = Numeral(f"ε = {f.coefficient(row['epsilon'])}")
        yield message(
            "paper.order.clear" if row["p_holm"] < ALPHA else "paper.order.unclear",
            term=TERMS[row["term"]],
            effect=remarked(name, row["study"]) if tests["study"].nunique() > 1 else name,
            scale=scale_name(row["measure"]),
            test=statistics(f_test(row), epsilon, holm_p(row["p_holm"])),
        )


def of_anova(result: Factorial, titles: Mapping[str, Text]) -> _Lines:
    """Every effect on RT with its means and follow-ups, then log RT and errors."""
    if result.problem:
        return
    for effect in result.effects:
        yield from _reported(result, effect, "rt_ms", titles)
    conflicts = {
        effect: kind for effect in result.effects if (kind := result.scale_conflict(effect))
    }
    for effect, kind in conflicts.items():
        yield _verdict(result, result.term(effect, "log_rt"))
        key = "paper.anova.log_reversed" if kind == "reversed" else "paper.anova.log_differs"
        yield message(key, name=anova_findings.label(result, effect))
    if len(conflicts) < len(result.effects):
        yield message("paper.anova.log_otherwise" if conflicts else "paper.anova.log_same")
    told = [e for e in result.effects if e == result.headline or result.term(e, "error")["clear"]]
    for effect in told:
        yield from _reported(result, effect, "error", titles)
    if len(told) < len(result.effects):
        yield message("paper.anova.no_other_errors")


def _reported(result: Factorial, effect: str, measure: str, titles: Mapping[str, Text]) -> _Lines:
    row, is_main = result.term(effect, measure), len(result.effects[effect]) == 1
    yield _verdict(result, row)
    is_told = row["clear"] or effect == result.headline
    if is_told or is_main:
        yield from _means(result, effect, measure, titles)
    followed = result.explaining(effect, measure) if row["clear"] else ()
    for each in followed if len(followed) <= MOST_FOLLOWED else ():
        yield _contrast(_titled(each, titles), len(followed) > 1)
    # The size of what the design is about, with its interval, whether or not it is significant.
    whole = result.single(effect, measure) if is_told else None
    if whole and not (is_main and followed):
        yield _contrast(_titled(whole, titles), corrected=False)


def _titled(row: Record, titles: Mapping[str, Text]) -> Record:
    """A follow-up, with the variants' titles in place of their names."""

    def own(factor: str, level: str) -> Text:
        return titles.get(level, level) if factor == "variant" else level

    pairs = [(name, *(own(name, level) for level in levels)) for name, *levels in row[PAIRS]]
    return {**row, PAIRS: pairs, AT: {name: own(name, level) for name, level in row[AT].items()}}


def _means(result: Factorial, effect: str, measure: str, titles: Mapping[str, Text]) -> _Lines:
    def level(factor: str, name: str) -> Text:
        if factor == "variant":
            return titles.get(name, name)
        return level_label(name) if factor == "condition" else cell_label({factor: name})

    def said(cell: Mapping[str, str], mean: float, sd: float) -> Message:
        figures = _mean(mean, sd)
        if measure == "error":
            figures = message("paper.mean.share", mean=f.percent(mean))
        return remarked(joined(starmap(level, cell.items()), ", "), figures)

    if len(means := result.marginal_means(effect, measure)) <= MOST_MEANS:
        key = "paper.anova.error_means" if measure == "error" else "paper.anova.means"
        yield message(key, means=joined(starmap(said, means), "; "))


def _verdict(result: Factorial, row: Record) -> Message:
    kind = "interaction" if result.effects[row["effect"]][1:] else "main"
    outcome: str = "untested" if pd.isna(row["F"]) else "clear" if row["clear"] else "unclear"
    ges, pes = (f.coefficient(row[name], 3) for name in ("ges", "pes"))
    return message(
        f"paper.term.{kind}_{outcome}",
        measure=measure_name(row["measure"]),
        name=anova_findings.label(result, row["effect"]),
        test=statistics(f_test(row), f.p_is(row["p"]), Numeral(f"ηG² = {ges}, ηp² = {pes}")),
    )


def _contrast(row: Record, corrected: bool) -> Message:
    outcome: str = (
        "untested" if pd.isna(row["p"]) else "clear" if row["p_holm"] < ALPHA else "unclear"
    )
    kind, factor = ("error_contrast", 100) if row["measure"] == "error" else ("contrast", 1)
    p = holm_p(row["p_holm"]) if corrected else f.p_is(row["p_holm"])
    ends = interval_of(factor * row["ci_low"], factor * row["ci_high"])
    return message(
        f"paper.{kind}.{outcome}",
        subject=anova_findings.at_its_cell(anova_findings.subject(row), row),
        size=f.tenths(factor * row["difference"]),
        test=statistics(ends, t_test(row), p, bayes_factor(row)),
    )
