"""The sentences and table rows that the terminal and the page share."""

import math
from collections.abc import Sequence

from strooplab.analysis.presentation.model import ColumnView, TableView
from strooplab.analysis.trend.diary import Session, session_rows
from strooplab.analysis.trend.experiments import ExperimentState
from strooplab.analysis.trend.person import Link, PersonHistory
from strooplab.analysis.trend.pooling import GOAL_MS
from strooplab.analysis.trend.verdicts import MIN_EARLIER
from strooplab.text import numbers as f
from strooplab.text.messages import Message, Text, joined, listed, message

CLEAR_SDS = 3  # beyond this, an ordinary day is rare enough to say "clearly"
_CARELESS = 0.1  # the fall in accuracy at which speed no longer means much
_WORDS = ("notes", "finding", "verdict", "latest")  # columns that hold no numbers


def headline(session: Session) -> Message:
    name = session["task_verdict"] or "none"
    if name in ("faster", "slower") and abs(session["task_z"]) >= CLEAR_SDS:
        name = f"clearly-{name}"
    return message(f"history.headline.{name}")


def explanation(person: PersonHistory) -> Message:
    session, test = person.latest, "vigilance" if person.vigilance else "task"
    if session["left_out"]:
        return message("history.no_session")
    name = "task_without_lapses" if session["lapses"] and not person.vigilance else test
    counts = {"lapses": int(session["lapses"]), "early": 0}
    if person.vigilance:
        counts["early"] = int(session["false_starts"])
    said = [message(f"history.today.{name}", when=when(session), score=score(session), **counts)]
    if session["task_verdict"] == "too-early":
        key = "history.to_go_in_setup" if len(person.setups) > 1 else "history.to_go"
        return joined([*said, message(key, sessions=sessions_to_go(session))])
    low, high = usual_ends(session)
    said.append(message(f"history.usual.{test}", low=low, high=high))
    if session["task_verdict"] != "usual":
        said.append(message("history.one_in_twenty"))
    if careless(person):
        said.append(message(f"history.careless.{test}"))
    return joined(said)


def sessions_to_go(session: Session) -> int:
    return int(MIN_EARLIER - session["task_earlier"])


def careless(person: PersonHistory) -> bool:
    earlier = person.current["accuracy"].iloc[-31:-1]
    return bool(len(earlier) and person.latest["accuracy"] < earlier.median() - _CARELESS)


def when(session: Session) -> str:
    timed = not math.isnan(session["hour"])
    return f"{session['start']:%Y-%m-%d %H:%M}" if timed else f"{session['start']:%Y-%m-%d}"


def score(session: Session, column: str = "task_rt_ms") -> f.Numeral:
    """An RT in ms or, in the vigilance test, as a speed."""
    ms = session[column]
    return f.number(1000 / ms, 2) if session["vigilance"] else f.number(ms)


def usual_ends(session: Session) -> list[f.Numeral]:
    ends = [score(session, column) for column in ("task_low_ms", "task_high_ms")]
    return ends[::-1] if session["vigilance"] else ends


def verdict(session: Session) -> Text:
    name = "left-out" if session["left_out"] else session["task_verdict"]
    return message(f"history.verdict.{name}") if name else ""


def title(person: PersonHistory) -> Text:
    return message("history.vigilance_of", name=person.name) if person.vigilance else person.name


def _table(names: Sequence[str], rows: Sequence[Sequence[Text]]) -> TableView:
    columns = [
        ColumnView(
            message(f"history.column.{name}"),
            str,
            numeric=i > 0 and name not in _WORDS,
            in_terminal=name != "notes",  # they would not fit 80 columns
        )
        for i, name in enumerate(names)
    ]
    return TableView(columns, [("", rows)] if rows else [])


def session_table(person: PersonHistory, sessions: Sequence[Session]) -> TableView:
    if person.vigilance:
        names = ["session", "speed", "usual", "verdict", "lapses", "false_starts"]
    else:
        names = ["session", "simple_rt", "task_rt", "usual", "verdict", "accuracy", "lapses"]
    return _table([*names, "notes"], [[*_cells(each), remarks(each)] for each in sessions])


def _cells(session: Session) -> list[Text]:
    usual = f.MISSING if math.isnan(session["task_low_ms"]) else "–".join(usual_ends(session))
    judged = [score(session), f.Numeral(usual), verdict(session)]
    lapses = f.number(session["lapses"])
    if session["vigilance"]:
        return [when(session), *judged, lapses, f.number(session["false_starts"])]
    simple = f.number(session["simple_rt_ms"])
    return [when(session), simple, *judged, f.percent(session["accuracy"]), lapses]


def brief_table(person: PersonHistory, latest: int) -> TableView:
    sessions = session_rows(person.sessions.tail(latest).iloc[::-1])
    names = ["latest", "speed" if person.vigilance else "task_rt", "verdict"]
    return _table(names, [[when(each), score(each), verdict(each)] for each in sessions])


def overview(people: Sequence[PersonHistory]) -> TableView:
    rows = [
        [
            title(person),
            f.number(len(person.counted)),
            *(f.number((person.counted["task_verdict"] == v).sum()) for v in ("faster", "slower")),
            when(person.latest),
            f.Numeral(f"{score(person.latest)}/s") if person.vigilance else score(person.latest),
            verdict(person.latest),
        ]
        for person in people
    ]
    return _table(["person", "sessions", "faster", "slower", "latest", "task_rt", "verdict"], rows)


def remarks(session: Session, *, tags: bool = True) -> Text:
    parts: list[Text] = []
    if session["left_out"]:
        parts.append(message(f"history.left_out.{session['left_out']}"))
    if session["changed"]:
        names = (message(f"history.setup.{name.replace(' ', '_')}") for name in session["changed"])
        parts.append(message("history.other_setup", names=listed(names)))
    if tags:
        parts += [
            name if x is True else joined([name, x], "=") for name, x in session["tags"].items()
        ]
    return joined(parts, ", ") if parts else ""


def scope(person: PersonHistory) -> Message:
    key = "history.scope_lately" if person.counted["variant"].nunique() > 1 else "history.scope"
    parts = [message(key, sessions=len(person.counted), variant=person.latest["variant"])]
    if left_out := len(person.sessions) - len(person.counted):
        parts.append(message("history.scope_left_out", count=left_out))
    return joined(parts, ", ")


def effect_name(effect: str) -> Message:
    return message(f"history.effect.{effect}")


def interference(person: PersonHistory) -> Text:
    if not (found := person.interference):
        return ""
    low, high = map(f.number, found.interval)
    key = "history.more_sessions" if found.more_sessions else "history.enough_sessions"
    size = {"ms": f.number(found.ms), "low": low, "high": high}
    effect = message("history.pooled", effect=effect_name(found.effect), n=found.sessions, **size)
    return joined([effect, message(key, sessions=found.more_sessions, ms=GOAL_MS)])


def experiment(state: ExperimentState) -> Message:
    about, found = {"tag": state.experiment.tag, "days": state.days}, state.effect
    if state.more_days:
        key = (
            "history.experiment.next_with" if state.next_with else "history.experiment.next_without"
        )
        running = message("history.experiment.running", more=state.more_days, **about)
        return joined([running, message(key, tag=state.experiment.tag)])
    if not found:
        return message("history.experiment.too_few", **about)
    key = "history.experiment.slower" if found.ms > 0 else "history.experiment.faster"
    ms, low, high = map(f.number, (abs(found.ms), found.low_ms, found.high_ms))
    said = [
        message(key, ms=ms, low=low, high=high, **about),
        message("history.experiment.clear" if found.clear else "history.experiment.chance"),
    ]
    if state.not_kept:
        said.append(message("history.experiment.not_kept", days=state.not_kept))
    if state.left_out:
        said.append(message("history.experiment.left_out", days=state.left_out))
    return joined(said)


def setups(person: PersonHistory) -> Text:
    return message("history.setups", count=len(person.setups)) if len(person.setups) > 1 else ""


def records(person: PersonHistory) -> list[tuple[Text, Text, Text]]:
    """A name, a value and a remark for each."""
    streak = person.streak
    days, longest = (
        message("history.days", n=streak.days),
        message("history.longest", n=streak.longest),
    )
    rows: list[tuple[Text, Text, Text]] = [(message("history.record.streak"), days, longest)]
    for name, best in person.bests.items():
        value = f.percent(best.value) if name == "accuracy" else f"{f.number(best.value)} ms"
        if person.vigilance:
            if name != "task_rt_ms":
                continue
            name, value = "speed", f"{f.hundredths(1000 / best.value)} /s"
        rows.append((message(f"history.record.{name}"), f.Numeral(value), best.day.isoformat()))
    return rows


def tag_table(person: PersonHistory) -> TableView:
    return _link_table("tag", [(link.name, link) for link in person.tags])


def time_table(person: PersonHistory) -> TableView:
    named = [(message(f"history.time.{link.name}"), link) for link in person.times_of_day]
    return _link_table("time_of_day", named)


def _link_table(first: str, links: Sequence[tuple[Text, Link]]) -> TableView:
    names = [first, "sessions", "task_rt_ms", "interval", "finding"]
    return _table(names, [_link(*each) for each in links])


def _link(name: Text, link: Link) -> list[Text]:
    name = message("history.per_unit", name=name) if link.per_unit else name
    first = [name, f.number(link.sessions)]
    if not (found := link.estimate):
        return [*first, f.MISSING, f.MISSING, message("history.finding.too_few")]
    digits = max(1 - math.floor(math.log10(found.se)), 1)
    finding = ("slower" if found.ms > 0 else "faster") if found.clear else "unclear"
    size = f.Numeral(f"{'+' if found.ms > 0 else ''}{f.number(found.ms, digits)}")
    return [
        *first,
        size,
        f.interval(*found.interval, digits),
        message(f"history.finding.{finding}"),
    ]
