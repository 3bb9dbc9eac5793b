"""The sentences and table rows that the terminal and the page share."""

import math
from collections.abc import Sequence

from strooplab.analysis.presentation.model import ColumnView, TableView
from strooplab.analysis.trend.diary import Session, session_rows
from strooplab.analysis.trend.experiments import ExperimentState
from strooplab.analysis.trend.measure import MEASURES, RT, SCORE, SPEED, DailyMeasure
from strooplab.analysis.trend.person import PersonHistory
from strooplab.analysis.trend.pooling import GOAL_MS
from strooplab.analysis.trend.verdicts import CLEAR_SDS, MIN_EARLIER
from strooplab.text import numbers as f
from strooplab.text.messages import Message, Text, joined, listed, message

_CARELESS = 0.1  # the fall in accuracy at which speed no longer means much
_WORDS = ("notes", "verdict", "latest")  # columns that hold no numbers


def measure_of(session: Session) -> DailyMeasure:
    return MEASURES[session["measure"]]


def verdict_name(session: Session) -> str:
    """Such as usual, slower or clearly-better."""
    name = measure_of(session).word(session["task_verdict"])
    return f"clearly-{name}" if abs(session["task_z"]) >= CLEAR_SDS else name


def headline(session: Session) -> Message:
    return message(f"history.headline.{verdict_name(session) or 'none'}")


def explanation(person: PersonHistory) -> Message:
    session, test = person.latest, person.measure.name
    if session["left_out"]:
        return message("history.no_session")
    name = "rt_without_lapses" if session["lapses"] and test == RT else test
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
    """Whether errors make the latest speed doubtful. A score has paid for them already."""
    earlier = person.current["accuracy"].iloc[-31:-1]
    if person.measure.name == SCORE:
        return False
    return bool(len(earlier) and person.latest["accuracy"] < earlier.median() - _CARELESS)


def when(session: Session) -> str:
    timed = not math.isnan(session["hour"])
    return f"{session['start']:%Y-%m-%d %H:%M}" if timed else f"{session['start']:%Y-%m-%d}"


def score(session: Session) -> f.Numeral:
    """The session's RT, points or speed."""
    return measure_of(session).number(session["task_cost"])


def usual_range(session: Session) -> list[float]:
    """As it is shown, beside the session's own number."""
    measure = measure_of(session)
    own, *ends = (measure.of_cost(session[f"task_{name}"]) for name in ("cost", "low", "high"))
    return f.ends_beside(own, min(ends), max(ends), measure.digits)


def usual_ends(session: Session) -> list[f.Numeral]:
    return [f.number(end, measure_of(session).digits) for end in usual_range(session)]


def smallest_change(person: PersonHistory) -> Text:
    if math.isnan(size := person.latest["task_smallest_change"]):
        return ""
    key = "history.smallest_points" if person.measure.name == SCORE else "history.smallest_ms"
    return message(key, size=f.number(size))


def verdict(session: Session) -> Text:
    name = "left-out" if session["left_out"] else measure_of(session).word(session["task_verdict"])
    return message(f"history.verdict.{name}") if name else ""


def title(person: PersonHistory) -> Text:
    if person.measure.name == RT:
        return person.name
    key = "history.vigilance_of" if person.vigilance else "history.scores_of"
    return message(key, name=person.name)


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
        names = [
            "session",
            "simple_rt",
            person.measure.name,
            "usual",
            "verdict",
            "accuracy",
            "lapses",
        ]
    return _table([*names, "notes"], [[*_cells(each), remarks(each)] for each in sessions])


def _cells(session: Session) -> list[Text]:
    usual = f.MISSING if math.isnan(session["task_low"]) else "–".join(usual_ends(session))
    judged = [score(session), f.Numeral(usual), verdict(session)]
    lapses = f.number(session["lapses"])
    if session["measure"] == SPEED:
        return [when(session), *judged, lapses, f.number(session["false_starts"])]
    simple = f.number(session["simple_rt_ms"])
    return [when(session), simple, *judged, f.percent(session["accuracy"]), lapses]


def brief_table(person: PersonHistory, latest: int) -> TableView:
    sessions = session_rows(person.sessions.tail(latest).iloc[::-1])
    names = ["latest", person.measure.name, "verdict"]
    return _table(names, [[when(each), score(each), verdict(each)] for each in sessions])


def overview(people: Sequence[PersonHistory]) -> TableView:
    rows = [
        [
            title(person),
            f.number(len(person.counted)),
            *(f.number((person.counted["task_verdict"] == v).sum()) for v in ("faster", "slower")),
            when(person.latest),
            person.measure.with_unit(person.latest["task_cost"]),
            verdict(person.latest),
        ]
        for person in people
    ]
    return _table(["person", "sessions", "faster", "slower", "latest", "result", "verdict"], rows)


def remarks(session: Session, *, tags: bool = True) -> Text:
    parts: list[Text] = []
    if session["left_out"]:
        parts.append(message(f"history.left_out.{session['left_out']}"))
    if session["changed"]:
        names = (message(f"history.setup.{name.replace(' ', '_')}") for name in session["changed"])
        parts.append(message("history.other_setup", names=listed(names)))
    if session["false_starts"] > 0 and session["measure"] != SPEED:
        parts.append(message("history.false_starts", count=int(session["false_starts"])))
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
    measure = MEASURES[state.measure]
    name = measure.word("slower" if found.size > 0 else "faster")
    digits, ends = int(measure.name == SCORE), list(map(measure.change, (found.low, found.high)))
    ends = f.ends_beside(0, min(ends), max(ends), digits)
    size, low, high = (f.number(x, digits) for x in (abs(found.size), *ends))
    said = [
        message(f"history.experiment.{name}", size=size, low=low, high=high, **about),
        message("history.experiment.clear" if found.clear else "history.experiment.chance"),
    ]
    if state.not_kept:
        said.append(message("history.experiment.not_kept", days=state.not_kept))
    if state.left_out:
        said.append(message("history.experiment.left_out", days=state.left_out))
    return joined(said)


def answer_name(state: ExperimentState) -> str:
    """How the screens' texts name an experiment's answer."""
    if state.effect and state.effect.clear:
        return MEASURES[state.measure].word("slower" if state.effect.size > 0 else "faster")
    return "unclear_score" if state.measure == SCORE else "unclear"


def setups(person: PersonHistory) -> Text:
    return message("history.setups", count=len(person.setups)) if len(person.setups) > 1 else ""


def records(person: PersonHistory) -> list[tuple[Text, Text, Text]]:
    """A name, a value and a remark for each."""
    streak = person.streak
    days, longest = (
        message("history.days", n=streak.days),
        message("history.longest", n=streak.longest),
    )
    if streak.future:
        longest = joined([longest, message("history.future", n=streak.future)], "; ")
    rows: list[tuple[Text, Text, Text]] = [(message("history.record.streak"), days, longest)]
    for name, best in person.bests.items():
        value = f"{f.number(best.value)} ms" if name.endswith("_ms") else f.number(best.value)
        value = f.percent(best.value) if name == "accuracy" else value
        if person.vigilance:
            if name != "task_rt_ms":
                continue
            name, value = "speed", person.measure.with_unit(best.value)
        rows.append((message(f"history.record.{name}"), f.Numeral(value), best.day.isoformat()))
    return rows
