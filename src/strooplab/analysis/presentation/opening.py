"""The head of the report: the finding, its figure, the warnings, and the words that it uses."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import pandas as pd

from strooplab.analysis.core.contrasts import EFFECTS
from strooplab.analysis.core.labels import (
    SIMULATED_NOTE,
    level_label,
)
from strooplab.analysis.presentation.model import (
    Bullets,
    Drawing,
    Heading,
    Notices,
    Paragraph,
    ReportBlock,
    explanation,
)
from strooplab.analysis.presentation.sentences import caveats, finding, variant_pairs
from strooplab.analysis.results.summary import Summary
from strooplab.text.messages import Message, Text, joined, message

_USUAL: Mapping[str, Text] = {
    name: message(f"terms.condition.{name}") for name in ("congruent", "neutral", "incongruent")
}
_Meanings = tuple[tuple[str, Text], ...]  # each condition, and what makes a trial one of it


def opening(summary: Summary, cut_intervals: bool) -> Iterator[ReportBlock]:
    found, variants = finding.finding(summary), summary.variants
    if summary.simulated:
        yield Paragraph(SIMULATED_NOTE, "simulated")
    scope = [
        message("report.title"),
        message("terms.participants", n=summary.sessions["participant"].nunique()),
        variants[0] if len(variants) == 1 else message("report.opening.variants", n=len(variants)),
        message("report.opening.trials", n=len(summary.scored)),
    ]
    yield Paragraph(joined(scope, " · "), "scope")
    if summary.planned and not summary.leading[0].problem:
        yield Paragraph(message("report.opening.planned"), "scope")
    yield Heading(found.sentence, top=True)
    if len(found.variants) > 1:
        yield Bullets([Paragraph(each.sentence) for each in found.variants])
    yield Paragraph(found.detail, "lead")
    yield Notices(message("report.opening.unlike"), caveats.unlike(summary))
    if summary.leading:
        yield interaction_figure(summary, planned=bool(summary.planned))
    else:
        yield effects_figure(summary, cut_intervals)
    yield Notices(message("report.opening.warnings"), caveats.doubts(summary))
    if variants:
        yield explanation(*_glossary(summary), style="words")


def is_group(summary: Summary) -> bool:
    return bool((summary.effects["participants"] > 1).any())


def means_subtract(summary: Summary) -> bool:
    """They do unless someone has RTs in one of the three conditions and not in another."""
    cells = summary.person_cells.dropna(subset="mean_rt_ms")
    cells = cells[cells["level"].isin(list(_USUAL))]
    return all(
        own["level"].nunique() * own["participant"].nunique() == len(own)
        for _, own in cells.groupby("variant", observed=True)
    )


def effects_figure(summary: Summary, cut_intervals: bool) -> Drawing:
    caption = [message("report.caption.group" if is_group(summary) else "report.caption.alone")]
    if cut_intervals:
        caption.append(message("report.caption.arrow"))
    if summary.setups:
        caption.append(message("report.caption.setups"))
    if len(summary.headline) > 1:
        caption += [message("report.caption.percentages"), variant_pairs.caveat(summary)]
    return Drawing("effects", joined(caption))


def interaction_figure(summary: Summary, *, planned: bool) -> Drawing:
    caption = [message("report.caption.cells")]
    if any(each.design.within for each in summary.factorials if each.design.planned == planned):
        caption.append(message("report.caption.within"))
    return Drawing("planned" if planned else "asked", joined(caption))


def _glossary(summary: Summary) -> Iterator[Message]:
    yield message("report.words.rt")
    # In the game's own words, if there is one game.
    games = list(condition_meanings(summary))
    meanings = dict(games[0]) if len(games) == 1 else _USUAL
    present = set(summary.conditions["condition"]) & set(meanings)
    for place, name in enumerate(name for name in _USUAL if name in present):
        key = "report.words.next_condition" if place else "report.words.condition"
        yield message(key, name=level_label(name), meaning=meanings[name])
    every = summary.leading or len(summary.headline) < 2
    shown = summary.effects if every else summary.headline_rows(summary.effects)
    yield from effect_meanings(summary, shown)
    yield message("report.words.interval")


def effect_meanings(summary: Summary, rows: pd.DataFrame) -> list[Message]:
    """A sentence for each name under which these rows show one of the three effects."""
    meanings = (
        message(
            "report.words.effect",
            name=summary.label(variant, effect.name),
            level=level_label(level),
            baseline=level_label(baseline),
        )
        for effect in EFFECTS
        for level, baseline in [list(effect.weights)]
        for variant in rows.loc[rows["effect"] == effect.name, "variant"]
    )
    return list(dict.fromkeys(meanings))


def condition_meanings(summary: Summary) -> dict[_Meanings, list[str]]:
    """What the conditions are in the games' own words, with the variants that agree on it."""
    variants: dict[_Meanings, list[str]] = defaultdict(list)
    for variant, present in summary.condition_names.items():
        meanings = (summary.descriptions[variant].conditions or _USUAL).items()
        if own := tuple(pair for pair in meanings if pair[0] in present):
            variants[own].append(variant)
    return variants
