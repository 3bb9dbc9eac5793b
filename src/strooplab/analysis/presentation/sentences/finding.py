"""The report's opening: the result in a plain sentence, and the figures behind it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from strooplab.analysis.presentation.sentences import anova_findings, caveats, variant_pairs
from strooplab.analysis.presentation.sentences.phrases import clauses, in_variant, named
from strooplab.analysis.results.factorial import Factorial
from strooplab.analysis.results.headlines import headlines
from strooplab.analysis.results.summary import Summary
from strooplab.stimuli.headline_result import HeadlineResult
from strooplab.text import numbers as f
from strooplab.text.messages import Message, Text, joined, listed, message
from strooplab.text.numbers import Numeral

_MOST_NAMED = 3  # variants in one sentence


@dataclass(frozen=True)
class Finding:
    sentence: Text
    detail: Text


def finding(summary: Summary) -> Finding:
    """From the same headline results that the screens show."""
    if summary.leading:
        return _of_design(summary.leading)
    every = list(headlines(summary).values())
    effects = [headline for headline in every if headline.is_difference and headline.ms is not None]
    if not every:
        return Finding(message("findings.nothing.to_score"), message("findings.nothing.why"))
    if not effects:
        return _without_effect(summary, every)
    if len(effects) == 1:
        (only,) = effects
        name = summary.label(only.variant, only.measure)
        return _one_variant(only, in_variant(name, only.variant) if len(every) > 1 else name)
    effects.sort(key=_ms, reverse=True)
    detail = [_shares(effects, summary), *_certainty(effects), *variant_pairs.conclusions(summary)]
    return Finding(
        message("findings.several.costs", costs=clauses(_costs(effects))), joined(detail)
    )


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
        parts.append(message(key, variant=each.variant, right=right, ms=f.number(ms)))
    simple = set(summary.conditions["condition"]) == {"simple"}
    return Finding(parts[0], joined([*parts[1:], *([] if simple else caveats.gaps(summary)[:1])]))


def _ms(headline: HeadlineResult) -> float:
    return headline.ms or 0.0


def _one_variant(headline: HeadlineResult, name: Text) -> Finding:
    way = "slower" if _ms(headline) >= 0 else "faster"
    claim = message(f"findings.one.{way}_{headline.measure}", ms=f.number(abs(_ms(headline))))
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


def _costs(effects: Sequence[HeadlineResult]) -> Iterator[Message]:
    """From headlines in falling order. Nobody should have to make sense of a negative cost."""
    for key, group in (
        ("findings.several.cost", [each for each in effects if _ms(each) >= 0]),
        ("findings.several.saved", [each for each in reversed(effects) if _ms(each) < 0]),
    ):
        if sizes := [in_variant(Numeral(f"{f.number(abs(_ms(e)))} ms"), e.variant) for e in group]:
            yield message(key, sizes=_all_or_ends(sizes, sizes[-1], sizes[0]))


def _shares(effects: Sequence[HeadlineResult], summary: Summary) -> Message:
    """The same effects on the other scale, where they may rank differently."""
    rows = summary.headline_rows(summary.effects)
    share = dict(zip(rows["variant"], rows["proportion"], strict=True))
    sizes = {e.variant: in_variant(f.percent(share[e.variant]), e.variant) for e in effects}
    least, *_, most = sorted(sizes, key=share.__getitem__)
    told = _all_or_ends(sizes.values(), sizes[least], sizes[most])
    return message("findings.several.shares", sizes=told)


def _all_or_ends(sizes: Collection[Message], least: Message, most: Message) -> object:
    few = len(sizes) <= _MOST_NAMED
    return listed(sizes) if few else message("findings.several.between", least=least, most=most)


def _certainty(effects: Sequence[HeadlineResult]) -> Iterator[Message]:
    intervals = {headline.variant: headline.ci95_ms for headline in effects if headline.ci95_ms}
    slower = [name for name, (low, _) in intervals.items() if low > 0]
    faster = [name for name, (_, high) in intervals.items() if high < 0]
    if len(slower) == len(effects):
        yield message("findings.several.all_clear")
    elif slower:
        yield message("findings.several.some_clear", variants=listed(slower))
    elif faster or len(intervals) < len(effects):
        yield message("findings.several.none_clear")
    else:
        yield message("findings.several.chance")
    if faster:
        yield message("findings.several.saving", variants=listed(faster))
    if untested := [headline.variant for headline in effects if not headline.ci95_ms]:
        yield message("findings.several.untested", variants=listed(untested))
    alone = all(headline.participants == 1 for headline in effects)
    if alone and len(slower) + len(faster) < len(intervals):
        yield message("findings.several.noisy")
