"""A study plan in words."""

from collections.abc import Callable, Iterator
from typing import Any

from rich.console import Console

from strooplab.analysis.core.labels import SIMULATED_NOTE
from strooplab.analysis.measures.games import LABELS
from strooplab.analysis.power.sample_size import MOST
from strooplab.analysis.presentation.sentences.phrases import remarked
from strooplab.analysis.presentation.terminal import plain_console, print_line, print_table
from strooplab.text import numbers as f
from strooplab.text.messages import Message, Text, joined, message


def print_plan(answer: dict[str, Any]) -> None:
    console = plain_console()
    for note in answer["notes"]:
        print_line(console, note, "dim")
    if answer["simulated"]:
        print_line(console, SIMULATED_NOTE, "bold magenta")
    for line in (*_assumptions(answer), *_power_lines(answer), *_reliability_lines(answer)):
        print_line(console, line)
    _print_by_trials(console, answer)
    for warning in answer["warnings"]:
        print_line(console, message("common.warning", text=warning), "yellow")


def _print_by_trials(console: Console, answer: dict[str, Any]) -> None:
    def cell(row: dict[str, Any], name: str, style: Callable[[Any], Text]) -> Text:
        if name not in row:
            return f.MISSING
        if f"{name}_range" not in row:
            return style(row[name])
        span = _from_to(*map(style, row[f"{name}_range"]))
        return span if _cut_off(answer) else remarked(style(row[name]), span)

    rows = [
        [
            str(row["trials"]),
            f.hundredths(row["dz"]) if "dz" in row and not _cut_off(answer) else f.MISSING,
            cell(row, "participants_needed", _count),
            cell(row, "reliability", f.coefficient),
        ]
        for row in answer.get("by_trials", [])
    ]
    heads = [
        message("power.plan.trials_head"),
        message("report.head.dz"),
        message("power.plan.needed_head"),
        message("power.plan.reliability_head"),
    ]
    print_table(console, heads, rows)


def _cut_off(answer: dict[str, Any]) -> bool:
    """Whether the true SD is 0 only because the pilot's estimate of its square was negative."""
    return "reliability_range" in answer and not answer["assumed"]["true_sd_ms"]


def _count(count: int | None) -> Text:
    return f.number(count) if count else message("power.plan.over", count=MOST)


def _trials(count: int) -> Message:
    return message("power.trials", n=count)


def _from_to(low: Text, high: Text) -> Text:
    return low if str(low) == str(high) else message("terms.span", low=low, high=high)


def _span(fewest: int | None, most: int | None) -> Text:
    if fewest and not most:
        return message("power.plan.or_more", count=fewest)
    return _from_to(_count(fewest), _count(most))


def _assumptions(answer: dict[str, Any]) -> Iterator[Message]:
    q, pilot = answer["assumed"], answer["pilot"]
    if pilot:
        yield message(
            "power.plan.pilot",
            effect=LABELS[pilot["effect"]],
            ms=f.tenths(pilot["effect_ms"]),
            variant=pilot["variant"],
            people=message("power.participants", n=pilot["participants"]),
        )
    if "trial_sd_ms" not in q:
        return
    true_sd, trial_sd = f.tenths(q["true_sd_ms"]), f.tenths(q["trial_sd_ms"])
    if "reliability_range" in answer:
        low, high = map(f.tenths, pilot["true_sd_ci95_ms"])
        key = "power.plan.sd_unknown" if _cut_off(answer) else "power.plan.sd"
        ranges = message("power.plan.ranges", trial_sd=trial_sd, trials=q["trials"])
        said = message(key, ranges, sd=true_sd, low=low, high=high)
    else:
        said = message(
            "power.plan.assuming", true_sd=true_sd, trial_sd=trial_sd, trials=q["trials"]
        )
    yield joined([said, "\n"], "")


def _power_lines(answer: dict[str, Any]) -> Iterator[Message]:
    if "dz" not in answer:
        return
    yield _participants_needed(answer)
    if "participants_needed_cautious" in answer:
        yield message("power.plan.lucky", _cautious(answer))
    if "power" in answer:
        ends = answer["power_range"] if _cut_off(answer) else [answer["power"]] * 2
        power = _from_to(*map(f.percent, ends))
        yield message("power.plan.gives", count=answer["assumed"]["participants"], power=power)
    if "trials_for_power" in answer:
        yield _trials_for_power(answer)


def _participants_needed(answer: dict[str, Any]) -> Message:
    q, needed = answer["assumed"], answer["participants_needed"]
    size = joined(["dz =", f.hundredths(answer["dz"])])
    if "effect_ms" in q:
        in_ms = message("findings.contrast.ms", ms=f.tenths(q["effect_ms"]))
        size = in_ms if _cut_off(answer) else remarked(in_ms, size)
    goal = {"power": q["power"] * 100, "size": size, "alpha": q["alpha"]}
    count = needed or message("power.plan.over_first", count=MOST)
    if "participants_needed_range" not in answer:
        return message("power.plan.needed", count=count, **goal)
    fewest, most = answer["participants_needed_range"]
    if _cut_off(answer):
        return message("power.plan.needed", count=_span(fewest, most) if fewest else count, **goal)
    return message("power.plan.needed_within", count=count, span=_span(fewest, most), **goal)


def _cautious(answer: dict[str, Any]) -> Message:
    effect, needed = answer["pilot"]["cautious_effect_ms"], answer["participants_needed_cautious"]
    if not effect:
        return message("power.plan.includes_zero")
    key = "power.plan.cautious_or_more" if needed and _cut_off(answer) else "power.plan.cautious"
    return message(key, ms=f.tenths(effect), count=_count(needed))


def _trials_for_power(answer: dict[str, Any]) -> Message:
    trials, power = answer["trials_for_power"], answer["assumed"]["power"] * 100
    fewest, most = answer.get("trials_for_power_range", [trials, trials])
    if not fewest:
        return message("power.plan.no_trials", power=power)
    span = _span(fewest, most)
    if not most or _cut_off(answer):
        some = message("power.plan.span_of_trials", span=span)
        said = message("power.plan.trials", power=power, trials=some)
        return said if most else joined([said, message("power.plan.only_people")])
    key = "power.plan.trials" if fewest == most else "power.plan.trials_within"
    return message(key, power=power, trials=_trials(trials), span=span)


def _reliability_lines(answer: dict[str, Any]) -> Iterator[Message]:
    if "reliability" not in answer:
        return
    goal, trials = f.coefficient(answer["assumed"]["reliability"]), answer["trials_for_reliability"]
    r = f.coefficient(answer["reliability"])
    if "reliability_range" not in answer:
        takes = (
            message("power.plan.takes", goal=goal, trials=_trials(trials))
            if trials
            else message("power.plan.out_of_reach", goal=goal)
        )
        yield message("power.plan.reliability", takes, r=r)
        return
    low, high = map(f.coefficient, answer["reliability_range"])
    span = _span(*answer["trials_for_reliability_range"])
    if trials:
        takes = message("power.plan.takes_within", goal=goal, trials=_trials(trials), span=span)
        yield message("power.plan.reliability_within", takes, r=r, low=low, high=high)
    else:
        some = message("power.plan.span_of_trials", span=span)
        takes = message("power.plan.takes", goal=goal, trials=some)
        advice = message("power.plan.larger_pilot")
        yield message("power.plan.reliability_between", takes, advice, low=low, high=high)
