"""A study plan in words."""

from collections.abc import Callable, Iterator
from typing import Any

from rich.console import Console

from strooplab.analysis.core.labels import SIMULATED_NOTE
from strooplab.analysis.measures.games import LABELS
from strooplab.analysis.power.sample_size import MOST
from strooplab.analysis.presentation.terminal import plain_console, print_line, print_table
from strooplab.text import numbers as f
from strooplab.text.messages import Message, message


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
    def cell(row: dict[str, Any], name: str, style: Callable[[Any], str]) -> str:
        if name not in row:
            return f.MISSING
        if f"{name}_range" not in row:
            return style(row[name])
        span = " to ".join(dict.fromkeys(map(style, row[f"{name}_range"])))
        return span if _cut_off(answer) else f"{style(row[name])} ({span})"

    rows = [
        [
            str(row["trials"]),
            f.hundredths(row["dz"]) if "dz" in row and not _cut_off(answer) else f.MISSING,
            cell(row, "participants_needed", _count),
            cell(row, "reliability", f.coefficient),
        ]
        for row in answer.get("by_trials", [])
    ]
    print_table(console, ["trials per condition", "dz", "participants needed", "reliability"], rows)


def _cut_off(answer: dict[str, Any]) -> bool:
    """Whether the true SD is 0 only because the pilot's estimate of its square was negative."""
    return "reliability_range" in answer and not answer["assumed"]["true_sd_ms"]


def _count(count: int | None) -> str:
    return f"{count:,}" if count else f"over {MOST:,}"


def _trials(count: int) -> Message:
    return message("power.trials", n=count)


def _span(fewest: int | None, most: int | None) -> str:
    if fewest == most:
        return _count(fewest)
    return f"{fewest:,} to {most:,}" if most else f"{fewest:,} or more"


def _assumptions(answer: dict[str, Any]) -> Iterator[str]:
    q, pilot = answer["assumed"], answer["pilot"]
    if pilot:
        yield (
            f"Pilot: {LABELS[pilot['effect']]} of {f.tenths(pilot['effect_ms'])} ms in "
            f"{pilot['variant']}, from {message('power.participants', n=pilot['participants'])}."
        )
    if "reliability_range" in answer:
        span = "{} to {} ms".format(*map(f.tenths, pilot["true_sd_ci95_ms"]))
        sd = (
            f"The pilot cannot tell real differences between people from trial noise: the SD of "
            f"their true effects may be anywhere from {span} (95% interval)."
            if _cut_off(answer)
            else f"The SD of people's true effects is about {f.tenths(q['true_sd_ms'])} ms, with "
            f"a 95% interval from {span}."
        )
        yield (
            f"{sd} The ranges below follow from that interval, with an SD of "
            f"{f.tenths(q['trial_sd_ms'])} ms between trials and {q['trials']:,} trials per "
            "condition.\n"
        )
    elif "trial_sd_ms" in q:
        yield (
            f"Assuming an SD of {f.tenths(q['true_sd_ms'])} ms between people's true effects and "
            f"of {f.tenths(q['trial_sd_ms'])} ms between trials, and {q['trials']:,} trials per "
            "condition.\n"
        )


def _power_lines(answer: dict[str, Any]) -> Iterator[str]:
    if "dz" not in answer:
        return
    q = answer["assumed"]
    goal = f"{q['power'] * 100:g}% power"
    size = f"dz = {f.hundredths(answer['dz'])}"
    if "effect_ms" in q:
        size = f"{f.tenths(q['effect_ms'])} ms" + (f" ({size})" if not _cut_off(answer) else "")
    needed = f"{_people(answer['participants_needed'])} are needed"
    if "participants_needed_range" in answer:
        span = _span(*answer["participants_needed_range"])
        needed = (
            f"{span.capitalize()} participants are needed"
            if _cut_off(answer)
            else f"{needed} (range: {span})"
        )
    yield f"{needed} for {goal} to find {size}, two-sided at alpha = {q['alpha']:g}."
    if "participants_needed_cautious" in answer:
        yield f"A pilot's effect may be lucky. {_cautious(answer)}"
    if "power" in answer:
        ends = answer["power_range"] if _cut_off(answer) else [answer["power"]]
        yield f"{_people(q['participants'])} give {' to '.join(map(f.percent, ends))} power."
    if "trials_for_power" in answer:
        yield _trials_for_power(answer, goal)


def _cautious(answer: dict[str, Any]) -> str:
    effect, needed = answer["pilot"]["cautious_effect_ms"], answer["participants_needed_cautious"]
    if not effect:
        return (
            "Even its 60% interval includes zero, so plan for the least effect that would matter."
        )
    return (
        f"At {f.tenths(effect)} ms, the near end of its 60% interval: "
        f"{_people(needed).lower()}{' or more' if needed and _cut_off(answer) else ''}."
    )


def _trials_for_power(answer: dict[str, Any], goal: str) -> str:
    trials = answer["trials_for_power"]
    fewest, most = answer.get("trials_for_power_range", [trials, trials])
    if not fewest:
        return f"No number of trials gives them {goal}."
    if not most:
        return (
            f"For {goal} they need {_span(fewest, most)} trials per condition. If people differ "
            "much, only more participants will do."
        )
    if _cut_off(answer):
        return f"For {goal} they need {_span(fewest, most)} trials per condition."
    span = f" (range: {_span(fewest, most)})" if fewest != most else ""
    return f"For {goal} they need {_trials(trials)} per condition{span}."


def _people(count: int | None) -> str:
    return f"{_count(count).capitalize()} participants"


def _reliability_lines(answer: dict[str, Any]) -> Iterator[str]:
    if "reliability" not in answer:
        return
    goal, trials = f.coefficient(answer["assumed"]["reliability"]), answer["trials_for_reliability"]
    score = f"A person's score has a reliability of {f.coefficient(answer['reliability'])}"
    takes = f"Reaching {goal} takes"
    if "reliability_range" not in answer:
        yield f"{score}. " + (
            f"{takes} {_trials(trials)} per condition."
            if trials
            else f"With so small a true SD, {goal} is out of reach."
        )
        return
    low, high = map(f.coefficient, answer["reliability_range"])
    fewest, most = answer["trials_for_reliability_range"]
    if trials:
        yield (
            f"{score} (range: {low} to {high}). {takes} {_trials(trials)} per condition "
            f"(range: {_span(fewest, most)})."
        )
    else:
        yield (
            f"A person's score has a reliability between {low} and {high}. {takes} "
            f"{_span(fewest, most)} trials per condition. A larger pilot would narrow this."
        )
