"""The history in the terminal."""

from functools import partial

from rich.console import Console

from strooplab.analysis.core.labels import SIMULATED_NOTE
from strooplab.analysis.presentation.terminal import plain_console, print_line, print_table
from strooplab.analysis.trend import wording
from strooplab.analysis.trend.diary import session_rows
from strooplab.analysis.trend.everyone import Trend
from strooplab.analysis.trend.person import PersonHistory
from strooplab.text.messages import message
from strooplab.text.option_names import as_flag
from strooplab.text.wording import TERMINAL, worded

RECENT = 14
MAX_IN_FULL = 6  # with more people than this, each gets just one line
_COLOURS = {"faster": "bold green", "slower": "bold yellow"}


def print_trend(trend: Trend) -> None:
    console = plain_console()
    say = partial(print_line, console)
    for note in trend.notes:
        say(worded(note, TERMINAL), "dim")
    if trend.simulated:
        say(SIMULATED_NOTE, "bold magenta")
    if len(trend.people) <= MAX_IN_FULL:
        for person in trend.people:
            _print_person(console, person)
    else:
        print_table(console, *wording.overview(trend.people))
        say(f"\nFor one person in full, add {as_flag('participant', 'NAME')}.", "dim")
    say(f"\n{wording.NOT_MEDICAL}", "dim")
    for warning in trend.warnings:
        say(worded(message("common.warning", text=warning), TERMINAL), "yellow")


def print_latest(console: Console, person: PersonHistory) -> None:
    style = _COLOURS.get(person.latest["task_verdict"], "bold")
    print_line(console, wording.headline(person.latest), style)
    print_line(console, wording.explanation(person))
    for state in person.experiments[:1]:
        print_line(console, wording.experiment(state))


def _print_person(console: Console, person: PersonHistory) -> None:
    say = partial(print_line, console)
    say(f"\n{wording.title(person)}: {wording.scope(person)}", "bold underline")
    print_latest(console, person)
    recent = list(session_rows(person.sessions.tail(RECENT)))
    header = [name.removesuffix(" range") for name in wording.session_header(person)]
    print_table(console, header, [wording.session_cells(session) for session in recent])
    # Below the table, since beside it they would not fit 80 columns.
    for session in recent:
        if remark := wording.remarks(session, tags=session is recent[-1]):
            say(f" {wording.when(session)}: {remark}", "dim")
    say("")
    for name, value, remark in wording.records(person):
        say(f"{name}: {value} ({remark})")
    for line in filter(None, [wording.interference(person), wording.setups(person)]):
        say(line)
    times = person.times_of_day if any(link.estimate for link in person.times_of_day) else []
    print_table(console, *wording.link_table("tag", person.tags))
    print_table(console, *wording.link_table("time of day", times))
    if any(link.estimate for link in [*person.tags, *times]):
        say(wording.ASSOCIATION, "dim")
