"""The history in the terminal."""

from functools import partial

from rich.console import Console

from strooplab.analysis.core.labels import SIMULATED_NOTE
from strooplab.analysis.presentation.terminal import (
    plain_console,
    print_line,
    print_view,
)
from strooplab.analysis.trend import wording
from strooplab.analysis.trend.diary import session_rows
from strooplab.analysis.trend.everyone import Trend
from strooplab.analysis.trend.links.sentences import by_strength, findings, link_table
from strooplab.analysis.trend.person import PersonHistory
from strooplab.text.messages import Option, about, message

RECENT, _MOST_TAGS = 14, 12
MAX_IN_FULL = 6  # with more people than this, each gets just one line
_COLOURS = {"faster": "bold green", "slower": "bold yellow"}


def print_trend(trend: Trend) -> None:
    console = plain_console()
    say = partial(print_line, console)
    for note in trend.notes:
        say(note, "dim")
    if trend.simulated:
        say(SIMULATED_NOTE, "bold magenta")
    if len(trend.people) <= MAX_IN_FULL:
        for person in trend.people:
            _print_person(console, person)
    else:
        print_view(console, wording.overview(trend.people))
        say("")
        say(message("history.one_person", option=Option("participant", "NAME")), "dim")
    say("")
    say(message("history.not_medical"), "dim")
    for warning in trend.warnings:
        say(message("common.warning", text=warning), "yellow")


def print_latest(console: Console, person: PersonHistory) -> None:
    style = _COLOURS.get(person.latest["task_verdict"], "bold")
    print_line(console, wording.headline(person.latest), style)
    print_line(console, wording.explanation(person))
    for state in person.experiments[:1]:
        print_line(console, wording.experiment(state))


def _print_person(console: Console, person: PersonHistory) -> None:
    say = partial(print_line, console)
    say("")
    say(about(wording.title(person), wording.scope(person)), "bold underline")
    print_latest(console, person)
    recent = list(session_rows(person.sessions.tail(RECENT)))
    print_view(console, wording.session_table(person, recent))
    for session in recent:
        if remark := wording.remarks(session, tags=session is recent[-1]):
            say(about(f" {wording.when(session)}", remark), "dim")
    say("")
    for name, value, remark in wording.records(person):
        say(message("history.record_line", name=name, value=value, remark=remark))
    for line in filter(
        None,
        [wording.smallest_change(person), wording.interference(person), wording.setups(person)],
    ):
        say(line)
    for finding in findings(person.links, person.measure):
        say(finding, "bold")
    tags = by_strength(person.tags)
    print_view(console, link_table("tag", tags[:_MOST_TAGS], person.measure))
    if tags[_MOST_TAGS:]:
        say(message("common.more", count=len(tags) - _MOST_TAGS), "dim")
    for name in person.hidden_tags:
        say(message("links.hidden", name=name), "dim")
    if any(link.estimate for link in person.times_of_day):
        print_view(console, link_table("time_of_day", person.times_of_day, person.measure))
    if any(link.estimate for link in person.links):
        say(message("links.no_cause"), "dim")
