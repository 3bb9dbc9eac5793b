"""What an ANOVA shows in plain words, and what may be wrong with it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, starmap

import pandas as pd

from strooplab.analysis.core.contrasts import EFFECTS, in_turn
from strooplab.analysis.core.labels import (
    cell_label,
    effect_label,
    factor_label,
    level_label,
)
from strooplab.analysis.core.options import DEFAULTS
from strooplab.analysis.core.people import MOST_NAMED
from strooplab.analysis.core.stats import ALPHA, Record
from strooplab.analysis.measures.design_cells import crossing, kept_levels
from strooplab.analysis.models.follow_ups import MOST_CONTRASTS
from strooplab.analysis.presentation.sentences.phrases import (
    clauses,
    f_test,
    in_variant,
    measure_name,
    named,
    remarked,
    statistics,
)
from strooplab.analysis.results.factorial import (
    ALL_VARIANTS,
    AT,
    PAIRS,
    Factorial,
    compared_levels,
)
from strooplab.analysis.results.summary import Summary
from strooplab.text import numbers as f
from strooplab.text.messages import Message, Option, Text, joined, listed, message

_MOST_SIZES = 4  # contrasts whose size a conclusion gives
_Lines = Iterator[Message]


def title(
    result: Factorial, others: Sequence[Factorial], titles: Mapping[str, Text] | None = None
) -> Message:
    """The analysis by name, with its study and variant as far as these tell it from the others."""
    studies = {each.design.study for each in others if each.design.planned}
    key = "findings.anova.afterwards" if studies else "findings.anova.factorial"
    if result.design.planned:
        key = "findings.anova.planned_of" if len(studies) > 1 else "findings.anova.planned"
    text = message(key, study=result.design.study)
    several = len({each.variant for each in others if each.design is result.design}) > 1
    return in_variant(text, (titles or {}).get(result.variant, result.variant)) if several else text


def label(result: Factorial, effect: str) -> Text:
    return effect_label(result.effects[effect])


def described(result: Factorial) -> Message:
    """The design in a line."""
    design = result.design
    factors = clauses(
        message(f"findings.design.{kind}", factors=listed(map(factor_label, names)))
        for kind, names in (("within", design.within), ("between", design.between))
        if names
    )
    kept = listed(starmap(kept_levels, design.keep.items()))
    key = "findings.design.kept_in" if design.keep else "findings.design.all_in"
    if result.variant == ALL_VARIANTS:
        key = "findings.design.kept" if design.keep else "findings.design.all"
    return message(key, factors=factors, variant=result.variant, kept=kept)


def pooling(summary: Summary) -> Text:
    """What the figures of a whole variant pool, where the leading analyses keep it apart."""
    names = [n for each in summary.leading for n in (*each.design.factors, *each.design.keep)]
    pooled = [name for name in dict.fromkeys(names) if name not in ("condition", "variant")]
    return (
        message("findings.design.pooled", factors=listed(map(factor_label, pooled)))
        if pooled
        else ""
    )


def warnings(summary: Summary) -> _Lines:
    """What a reader must know before relying on the analyses."""
    results, trials = summary.factorials, summary.scored
    for result in results:
        own = chain(_left_out(result), () if result.problem else _doubts(result))
        yield from (named(title(result, results), text) for text in own)
    if summary.planned and summary.given != DEFAULTS and not summary.has_stated_plan:
        yield message("caveats.anova.unplanned_trimming")
    for asked in [each for each in results if not each.design.planned][:1]:
        if mixed := {
            name: values
            for planned in summary.planned
            for name, values in planned.design.keep.items()
            if name in trials and name not in (*asked.design.factors, "session")
            if trials[name].nunique() > len(values)
        }:
            keep = message("caveats.anova.same_trials", option=Option("keep", mixed))
            text = message("caveats.anova.pools_more", keep, factors=listed(mixed))
            yield named(title(asked, results), text)


def omissions(results: Sequence[Factorial]) -> _Lines:
    """Who and what is missing from the tables of these analyses."""
    return (named(title(each, results), text) for each in results for text in _left_out(each))


def _left_out(result: Factorial) -> _Lines:
    if result.problem:
        yield message("caveats.anova.none", problem=result.problem)
    if result.cells and (dropped := result.cells.dropped):
        reasons = defaultdict(list)
        for name, reason in dropped.items():
            reasons[reason].append(name)
        cases = (remarked(listed(names, MOST_NAMED), why) for why, names in reasons.items())
        n, of = len(dropped), len(dropped) + result.participants
        yield message("caveats.anova.dropped", n=n, of=of, cases=listed(cases, MOST_NAMED))


def _doubts(result: Factorial) -> _Lines:
    if lone := [cell_label(group) for group, who in result.groups() if who.sum() == 1]:
        yield message("caveats.anova.lone", groups=joined(lone[:6], "; "))
    cases = []
    for effect in result.effects:
        if kind := result.scale_conflict(effect):
            ms, log = (f.p_is(result.term(effect, own)["p"]) for own in ("rt_ms", "log_rt"))
            name = label(result, effect)
            cases.append(message(f"caveats.conflict.{kind}", effect=name, ms=ms, log=log))
    if cases:
        yield message("caveats.anova.scale", cases=joined(cases, "; "))
    if traded := [label(result, e) for e in result.effects if result.opposed(e, "error")]:
        yield message("caveats.anova.traded", effects=listed(traded))
    if fragile := [
        remarked(
            label(result, row["effect"]),
            message("caveats.anova.welch_p", welch=f.p_is(row["p"]), p=f.p_value(row["p_pooled"])),
        )
        for row in map(result.term, result.effects)
        if row["clear"] != (row["p_pooled"] < ALPHA)
    ]:
        yield message("caveats.anova.welch", effects=listed(fragile))


def notes(result: Factorial) -> _Lines:
    """How the analysis was made, where that does not follow from its design."""
    yield from result.cells.notes if result.cells else ()
    for variant, why in result.passed_over.items():
        yield message("caveats.anova.passed_over", variant=variant, why=why)
    large = (family for family, small in result.families.items() if not small)
    if names := dict.fromkeys(effect_label((*each.compared, *each.at)) for each in large):
        yield message("caveats.anova.many_contrasts", most=MOST_CONTRASTS, effects=listed(names))
    if len(untested := result.anova.loc[result.anova["F"].isna(), "measure"].unique()):
        yield message("caveats.anova.no_spread", measures=listed(map(measure_name, untested)))


def subject(row: Record) -> Message:
    """What a contrast measures, to begin a sentence."""
    (_, baseline, level), *rest = row[PAIRS]
    name = _difference_name(baseline, level)
    if len(rest) == 1:
        factor, start, end = rest[0]
        ends = {"start": level_label(start), "end": level_label(end)}
        return message("findings.contrast.change", name=name, factor=factor_label(factor), **ends)
    key = "findings.contrast.higher" if rest else "findings.contrast.simple"
    return message(key, name=name, contrast=compared_levels(row))


def at_its_cell(text: Text, row: Record) -> Text:
    """The text, with the levels of the other factors at which the contrast was taken."""
    return (
        message("terms.contrast_at", contrast=text, cell=cell_label(row[AT])) if row[AT] else text
    )


def _placed(text: Text, cell: Mapping[str, str]) -> Message:
    """The same in plain words."""
    return joined([text, *starmap(_where, cell.items())])


def _where(factor: str, level: str) -> Message:
    """A level as one says it: "in session 2", or "in the group “fed”"."""
    kind = factor if factor in ("condition", "variant", "session", "group") else "other"
    return message(f"findings.where.{kind}", factor=factor_label(factor), level=level_label(level))


def _difference_name(baseline: str, level: str) -> Text:
    own = message("findings.contrast.difference", a=level_label(level), b=level_label(baseline))
    return _usual_name([baseline, level]) or own


def _usual_name(levels: Sequence[Text]) -> Text:
    """What the second level minus the first is called, if it is one of the three effects."""
    weights = dict(zip((str(each).casefold() for each in levels), (-1, 1), strict=False))
    names = (effect.label for effect in EFFECTS if effect.weights == weights)
    return next(names, "") if len(levels) == 2 else ""


def _sizes(rows: Sequence[Record]) -> _Lines:
    sizes = defaultdict(list)
    for row in rows if len(rows) <= _MOST_SIZES else ():
        low, high = f.ungrouped(row["ci_low"]), f.ungrouped(row["ci_high"])
        key = "findings.contrast.ms" if low == f.MISSING else "findings.contrast.ms_within"
        size = message(key, ms=f.number(row["difference"]), low=low, high=high)
        sizes[subject(row)].append(_placed(size, row[AT]))
    for name, own in sizes.items():
        yield message("findings.contrast.size", subject=name, sizes=clauses(own))


def own_result(result: Factorial) -> Message | None:
    """The difference that the design is about, where one person took it and so there is no test."""
    if not (result.cells and result.participants == 1 and result.design.within):
        return None
    first, *rest = result.design.within
    places = list(crossing({name: result.levels[name] for name in rest}))
    if len(result.levels[first]) != 2 or len(places) > _MOST_SIZES:
        return None
    baseline, level = in_turn(first, result.cells.scores["rt_ms"].reshape(2, -1))
    sizes = (
        _placed(message("findings.contrast.ms", ms=f.number(ms)), place)
        for ms, place in zip(level - baseline, places, strict=True)
    )
    name = _difference_name(*in_turn(first, result.levels[first]))
    return message("findings.own.size", name=name, sizes=clauses(sizes))


def conclusion(result: Factorial) -> tuple[Text, Text]:
    """A plain sentence on the design's headline effect, and the figures behind it."""
    if result.problem:
        key = "findings.anova.no_planned" if result.design.planned else "findings.anova.no_asked"
        return message(key), message("findings.anova.because", problem=result.problem)
    top, ms = result.headline, result.term(result.headline)
    if pd.isna(ms["F"]):
        return message("findings.anova.no_spread"), ""
    test, people = statistics(f_test(ms), f.p_is(ms["p"])), result.participants
    detail = [*_sizes(result.explaining(top))]
    detail.append(message("findings.anova.test", effect=label(result, top), n=people, test=test))
    if others := [e for e in result.effects if e != top and result.term(e)["clear"]]:
        key = "findings.anova.also_clear" if ms["clear"] else "findings.anova.clear"
        detail.append(message(key, effects=listed((label(result, e) for e in others), 14)))
        # Where the highest effect is not clear, the highest one that is says what was found.
        detail += () if ms["clear"] else _sizes(result.explaining(others[-1]))
    scales, claim = result.scale_conflict(top), _claim(result, top, ms["clear"])
    proviso = message(f"findings.on_scales.{scales}") if scales else ""
    return joined([claim, proviso]), joined(detail)


def _claim(result: Factorial, effect: str, clear: bool) -> Message:
    first, *rest = result.effects[effect]
    factor, *others = map(factor_label, (first, *rest))
    levels, verdict = result.levels[first], "clear" if clear else "unclear"
    if rest:
        name = _usual_name(levels) or message("findings.anova.effect_of", factor=factor)
        on = (
            message("findings.anova.combination", factors=listed(others)) if rest[1:] else others[0]
        )
        return message(f"findings.{verdict}.interaction", name=name, on=on)
    if not (row := result.single(effect)):
        return message(f"findings.{verdict}.main", factor=factor)
    key = f"findings.{verdict}.slower" if row["difference"] >= 0 else f"findings.{verdict}.faster"
    ms, ((_, baseline, level),) = f.number(abs(row["difference"])), row[PAIRS]
    return message(key, ms=ms, level=_where(first, level), baseline=_where(first, baseline))
