"""The report's opening: the result in a plain sentence, and the figures behind it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from strooplab.analysis.presentation.sentences import anova_findings, caveats, variant_pairs
from strooplab.analysis.presentation.sentences.phrases import clauses, in_variant, named
from strooplab.analysis.results.factorial import Factorial
from strooplab.analysis.results.headlines import headlines
from strooplab.analysis.results.summary import Summary
from strooplab.stimuli.headline_result import BASELINES, GameScore, HeadlineResult
from strooplab.text import numbers as f
from strooplab.text.messages import Message, Text, joined, listed, message
from strooplab.text.numbers import Numeral

_MOST_NAMED = 3  # variants in one sentence
_MOST_TOLD = 6  # variants that get a sentence each
_FEW_RTS = 30  # in both conditions together


@dataclass(frozen=True)
class Finding:
    sentence: Text
    detail: Text
    variants: Sequence["VariantFinding"] = ()  # where there are few, and no design leads


@dataclass(frozen=True)
class VariantFinding:
    variant: str
    sentence: Text
    rt_ms: Mapping[str, int]  # of the two conditions, which subtract to the effect in the sentence


def finding(summary: Summary) -> Finding:
    """From the same headline results that the screens show."""
    if not summary.leading:
        return _of_variants(summary)
    first = summary.leading[0]
    if not first.problem:
        return _of_design(summary.leading)
    # A design that cannot be tested yet must not hide what the data do show.
    pooled = _of_variants(summary)
    if summary.sessions["participant"].nunique() > 1:
        return replace(pooled, detail=joined([pooled.detail, *anova_findings.conclusion(first)]))
    if own := anova_findings.own_result(first):
        return Finding(own, message("findings.own.alone"))
    return replace(pooled, detail=joined([pooled.detail, message("findings.own.alone")]))


def _of_variants(summary: Summary) -> Finding:
    """Scores come before the RT effects behind them."""
    every = list(headlines(summary).values())
    found = _of_effects(summary, every)
    if scores := [_of_score(each.variant, each.score) for each in every if each.score]:
        detail = joined([*scores[1:_MOST_TOLD], found.sentence, found.detail])
        return replace(found, sentence=scores[0], detail=detail)
    return found


def _of_score(variant: str, score: GameScore) -> Message:
    if not score.ci95:
        return message("findings.score.alone", variant=variant, score=f.number(score.points))
    mean, low, high = (f.number(value, 1) for value in (score.points, *score.ci95))
    figures = {"n": score.participants, "score": mean, "low": low, "high": high}
    return message("findings.score.group", variant=variant, **figures)


def _of_effects(summary: Summary, every: Sequence[HeadlineResult]) -> Finding:
    effects = [headline for headline in every if headline.is_difference and headline.ms is not None]
    if not every:
        return Finding(message("findings.nothing.to_score"), message("findings.nothing.why"))
    if not effects:
        return _without_effect(summary, every)
    # The better measured come first.
    effects.sort(key=lambda each: _has_few_rts(each, summary))
    each = [_of_variant(e, summary) for e in effects] if len(effects) <= _MOST_TOLD else []
    if len(effects) == 1:
        (only,) = effects
        name = summary.label(only.variant, only.measure)
        found = _one_variant(
            only, in_variant(name, summary.title(only.variant)) if len(every) > 1 else name
        )
        return replace(found, variants=each)
    effects.sort(key=_ms, reverse=True)
    # A handful of trials gives any figure, so it makes no headline if it has its own sentence.
    measured = [e for e in effects if not (each and _has_few_rts(e, summary))]
    sentence = message(
        "findings.several.costs", costs=clauses(_costs(measured or effects, summary))
    )
    if len(measured) < 2 and all(e.participants == 1 for e in effects):
        return Finding(sentence, message("findings.several.noisy"), each)
    detail = [*_certainty(effects, summary), *variant_pairs.in_plain_words(summary)]
    return Finding(sentence, joined(detail), each)


def _of_variant(headline: HeadlineResult, summary: Summary) -> VariantFinding:
    times = {n: headline.whole_rt_ms[n] for n in (BASELINES[headline.measure], "incongruent")}
    baseline, conflict = times.values()
    way = "slower" if conflict >= baseline else "faster"
    figures = {"baseline": baseline, "conflict": conflict, "ms": abs(conflict - baseline)}
    key = f"findings.variant.{way}_{headline.measure}"
    low, high = headline.ci95_ms or (0, 0)
    verdict = "clear" if low > 0 or high < 0 else "chance"
    if verdict == "chance" and _has_few_rts(headline, summary):
        verdict = "few"
    elif verdict == "chance" and headline.participants == 1 and conflict > baseline:
        verdict = "usual"
    said = [
        message(key, variant=summary.title(headline.variant), **figures),
        message(f"findings.variant.{verdict}"),
    ]
    return VariantFinding(headline.variant, joined(said), times)


def _has_few_rts(headline: HeadlineResult, summary: Summary) -> bool:
    cells = summary.conditions.set_index(["variant", "condition"])["rt_trials"]
    conditions = (BASELINES[headline.measure], "incongruent")
    return bool(sum(cells[headline.variant, name] for name in conditions) < _FEW_RTS)


def _of_design(results: Sequence[Factorial]) -> Finding:
    """A study that has factors is about them, and not about its trials pooled."""
    sentence, detail = anova_findings.conclusion(results[0])
    if len(results) == 1:
        return Finding(sentence, detail)
    studies = len({each.design.study for each in results}) > 1
    first, *rest = (
        named(
            f"{each.design.study}, {each.variant}" if studies else each.variant,
            anova_findings.conclusion(each)[0],
        )
        for each in results[: 1 + _MOST_NAMED]
    )
    return Finding(first, joined([detail, *rest]))


def _without_effect(summary: Summary, every: Sequence[HeadlineResult]) -> Finding:
    parts = []
    for each in every[:4]:
        key = (
            "findings.no_effect.accuracy" if each.mean_rt_ms is None else "findings.no_effect.speed"
        )
        # Rounding must not make a few errors into none.
        right, ms = min(each.accuracy, 0.99) if each.accuracy < 1 else 1, each.mean_rt_ms or 0
        parts.append(
            message(key, variant=summary.title(each.variant), right=right, ms=f.number(ms))
        )
    simple = set(summary.conditions["condition"]) == {"simple"}
    return Finding(parts[0], joined([*parts[1:], *([] if simple else caveats.gaps(summary)[:1])]))


def _ms(headline: HeadlineResult) -> float:
    return headline.ms or 0.0


def _one_variant(headline: HeadlineResult, name: Text) -> Finding:
    way = "slower" if _ms(headline) >= 0 else "faster"
    claim = message(f"findings.one.{way}_{headline.measure}", ms=abs(round(_ms(headline))))
    sentence = message("findings.one.clear", claim=claim)
    if headline.ci95_ms is None:
        return Finding(sentence, message("findings.one.untested", effect=name))
    (low, high), people = headline.ci95_ms, headline.participants
    values = {"effect": name, "n": people, "low": f.number(low), "high": f.number(high)}
    who = "alone" if people == 1 else "group"
    if low > 0 or high < 0:
        return Finding(sentence, message(f"findings.interval.{who}", **values))
    sentence = message("findings.one.chance", claim=claim)
    return Finding(sentence, message(f"findings.with_zero.{who}", **values))


def _costs(effects: Sequence[HeadlineResult], summary: Summary) -> Iterator[Message]:
    """From headlines in falling order. Nobody should have to make sense of a negative cost."""
    for key, group in (
        ("findings.several.cost", [each for each in effects if _ms(each) >= 0]),
        ("findings.several.saved", [each for each in reversed(effects) if _ms(each) < 0]),
    ):
        if sizes := [
            in_variant(Numeral(f"{abs(round(_ms(e))):,} ms"), summary.title(e.variant))
            for e in group
        ]:
            yield message(key, sizes=_all_or_ends(sizes, sizes[-1], sizes[0]))


def _all_or_ends(sizes: Collection[Message], least: Message, most: Message) -> object:
    few = len(sizes) <= _MOST_NAMED
    return listed(sizes) if few else message("findings.several.between", least=least, most=most)


def _certainty(effects: Sequence[HeadlineResult], summary: Summary) -> Iterator[Message]:
    intervals = {headline.variant: headline.ci95_ms for headline in effects if headline.ci95_ms}
    slower = [name for name, (low, _) in intervals.items() if low > 0]
    faster = [name for name, (_, high) in intervals.items() if high < 0]
    if len(slower) == len(effects):
        yield message("findings.several.all_clear")
    elif slower:
        yield message("findings.several.some_clear", variants=listed(map(summary.title, slower)))
    elif faster or len(intervals) < len(effects):
        yield message("findings.several.none_clear")
    else:
        yield message("findings.several.chance")
    if faster:
        yield message("findings.several.saving", variants=listed(map(summary.title, faster)))
    if untested := [headline.variant for headline in effects if not headline.ci95_ms]:
        yield message("findings.several.untested", variants=listed(map(summary.title, untested)))
    alone = all(headline.participants == 1 for headline in effects)
    if alone and len(slower) + len(faster) < len(intervals):
        yield message("findings.several.noisy")
