"""Links in people's units, as sentences and as tables."""

import math
from collections.abc import Sequence

from strooplab.analysis.presentation.model import ColumnView, TableView
from strooplab.analysis.trend.links.association import Estimate
from strooplab.analysis.trend.links.finding import Link
from strooplab.analysis.trend.measure import DailyMeasure
from strooplab.text import numbers as f
from strooplab.text.messages import Message, Text, message


def by_strength(links: Sequence[Link]) -> list[Link]:
    return sorted(links, key=lambda link: (not link.is_finding, link.p if link.estimate else 2))


def findings(links: Sequence[Link], measure: DailyMeasure) -> list[Message]:
    """Such as "14 ms faster for each hour of sleep", for each finding."""
    said = []
    for link in by_strength(links):
        if link.is_finding and link.estimate:
            change, low, high = _change(link, link.estimate, measure)
            per = message("links.per.sleep") if link.is_sleep else _per(link)
            said.append(message("links.finding", change=change, per=per, low=low, high=high))
    return said


def link_table(first: str, links: Sequence[Link], measure: DailyMeasure) -> TableView:
    names = [first, "sessions", "difference", "interval", "finding"]
    columns = [
        ColumnView(message(f"history.column.{n}"), str, numeric=n in names[1:4]) for n in names
    ]
    return TableView(columns, [("", [_row(link, measure) for link in links])] if links else [])


def _row(link: Link, measure: DailyMeasure) -> list[Text]:
    name = message(f"history.time.{link.name}") if link.is_time_of_day else link.name
    first = [_per(link) if link.unit else name, f.number(link.sessions)]
    if not (found := link.estimate):
        return [*first, f.MISSING, f.MISSING, message("links.verdict.too_few")]
    change, low, high = _change(link, found, measure)
    verdict = "clear" if link.clear else "one_of_many" if found.clear else "unclear"
    verdict = "echo" if link.is_echo else verdict
    ends = message("links.ends", low=low, high=high)
    return [*first, change, ends, message(f"links.verdict.{verdict}")]


def _per(link: Link) -> Message:
    if link.is_time_of_day:
        return message(f"links.in.{link.name}")
    if not link.unit:
        return message("links.per.day", name=link.name)
    step = f.number(link.unit.step, max(-math.floor(math.log10(link.unit.step)), 0))
    return message(f"links.per.{link.unit.kind}", name=link.name, step=step)


def _change(link: Link, found: Estimate, measure: DailyMeasure) -> tuple[Message, str, str]:
    """For one step. The interval's ends count in the direction that the change names."""
    step = math.copysign(link.unit.step if link.unit else 1, found.size)
    digits = min(max(-math.floor(math.log10(2 * abs(step) * found.se)), 0), 3)
    ends = [step * end for end in found.interval]
    ends = f.ends_beside(0, min(ends), max(ends), digits)
    size, low, high = (f.number(x, digits) for x in (step * found.size, *ends))
    word = measure.word("slower" if found.size > 0 else "faster")
    return message(f"links.change.{word}", size=size), low, high
