"""The sentences and table rows that the terminal and the page share."""

import math
from collections.abc import Sequence

from strooplab.analysis.trend.diary import LEFT_OUT, Session
from strooplab.analysis.trend.experiments import ExperimentState
from strooplab.analysis.trend.person import Link, PersonHistory
from strooplab.analysis.trend.pooling import GOAL_MS
from strooplab.analysis.trend.verdicts import MIN_EARLIER
from strooplab.text import numbers as f
from strooplab.text.english import counted, listed

EFFECTS = {"interference": "Interference", "stroop_effect": "Stroop effect"}
ASSOCIATION = (
    "These are associations after allowing for practice, and show no cause. "
    "About one in twenty appears by chance."
)
NOT_MEDICAL = "This is no medical test, and says nothing about health or fitness to drive."
CLEAR_SDS = 3  # beyond this, an ordinary day is rare enough to say "clearly"
_CARELESS = 0.1  # the fall in accuracy at which speed no longer means much


def headline(session: Session) -> str:
    verdict = session["task_verdict"]
    if verdict in ("faster", "slower"):
        clearly = abs(session["task_z"]) >= CLEAR_SDS
        return f"{'Clearly' if clearly else 'Probably'} {verdict} than usual"
    return {"usual": "A usual day", "too-early": "Too early to tell"}.get(verdict, "No result yet")


def explanation(person: PersonHistory) -> str:
    session = person.latest
    if session["left_out"]:
        return "No session has been finished with enough right answers."
    rt = f"Task RT on {when(session)} was {score(session)} ms" + ", without lapses" * bool(
        session["lapses"]
    )
    unit = " ms"
    if person.vigilance:
        lapses, early = (int(session[name]) for name in ("lapses", "false_starts"))
        rt = f"Response speed on {when(session)} was {score(session)} per second"
        rt, unit = f"{rt}, with {counted(lapses, 'lapse')} and {counted(early, 'false start')}", ""
    if session["task_verdict"] == "too-early":
        more = counted(sessions_to_go(session), "more session")
        same = " with this setup" if len(person.setups) > 1 else ""
        return f"{rt}. The first verdict comes in {more}{same}."
    text = f"{rt}. From the earlier sessions, the usual range was {usual_range(session)}{unit}."
    if session["task_verdict"] != "usual":
        text += " About one ordinary day in twenty falls outside it."
    if careless(person):
        fault = "False starts were well above" if person.vigilance else "Accuracy was well below"
        text += f" {fault} the usual, so speed says little."
    return text


def sessions_to_go(session: Session) -> int:
    return int(MIN_EARLIER - session["task_earlier"])


def careless(person: PersonHistory) -> bool:
    earlier = person.current["accuracy"].iloc[-31:-1]
    return bool(len(earlier) and person.latest["accuracy"] < earlier.median() - _CARELESS)


def when(session: Session) -> str:
    timed = not math.isnan(session["hour"])
    return f"{session['start']:%Y-%m-%d %H:%M}" if timed else f"{session['start']:%Y-%m-%d}"


def score(session: Session, column: str = "task_rt_ms") -> str:
    """An RT in ms or, in the vigilance test, as a speed."""
    return (
        f.number(1000 / session[column], 2) if session["vigilance"] else f.number(session[column])
    )


def score_name(person: PersonHistory) -> str:
    return "speed, 1/s" if person.vigilance else "task RT"


def usual_range(session: Session, joint: str = " to ") -> str:
    ends = [score(session, column) for column in ("task_low_ms", "task_high_ms")]
    ends = ends[::-1] if session["vigilance"] else ends
    return f.MISSING if math.isnan(session["task_low_ms"]) else joint.join(ends)


def verdict(session: Session) -> str:
    return "left out" if session["left_out"] else str(session["task_verdict"]).replace("-", " ")


def session_header(person: PersonHistory) -> list[str]:
    if person.vigilance:
        return ["session", score_name(person), "usual range", "verdict", "lapses", "false starts"]
    return ["session", "simple RT", "task RT", "usual range", "verdict", "accuracy", "lapses"]


def session_cells(session: Session) -> list[str]:
    judged = [score(session), usual_range(session, "–"), verdict(session)]
    lapses = f.number(session["lapses"])
    if session["vigilance"]:
        return [when(session), *judged, lapses, f.number(session["false_starts"])]
    simple = f.number(session["simple_rt_ms"])
    return [when(session), simple, *judged, f.percent(session["accuracy"]), lapses]


def title(person: PersonHistory) -> str:
    return f"{person.name}, vigilance test" if person.vigilance else person.name


def overview(people: Sequence[PersonHistory]) -> tuple[list[str], list[list[str]]]:
    rows = [
        [
            title(person),
            f"{len(person.counted):,}",
            *(f"{(person.counted['task_verdict'] == v).sum():,}" for v in ("faster", "slower")),
            when(person.latest),
            score(person.latest) + "/s" * person.vigilance,
            verdict(person.latest),
        ]
        for person in people
    ]
    return ["person", "sessions", "faster", "slower", "latest", "task RT", "verdict"], rows


def remarks(session: Session, *, tags: bool = True) -> str:
    parts = [LEFT_OUT[session["left_out"]]] if session["left_out"] else []
    if session["changed"]:
        parts.append(f"other {listed(session['changed'])}")
    if tags:
        parts += [name if x is True else f"{name}={x:g}" for name, x in session["tags"].items()]
    return ", ".join(parts)


def scope(person: PersonHistory) -> str:
    left_out = len(person.sessions) - len(person.counted)
    lately = "lately " if person.counted["variant"].nunique() > 1 else ""
    parts = [counted(len(person.counted), "session"), lately + person.latest["variant"]]
    return ", ".join(filter(None, [*parts, f"{left_out:,} left out" if left_out else ""]))


def interference(person: PersonHistory) -> str:
    if not (found := person.interference):
        return ""
    low, high = map(f.number, found.interval)
    text = (
        f"{EFFECTS[found.effect]} over {counted(found.sessions, 'session')} is "
        f"{f.number(found.ms)} ms (95% interval {low} to {high})."
    )
    if found.more_sessions:
        more = counted(found.more_sessions, "more session")
        return f"{text} It takes about {more} to know it within {GOAL_MS} ms."
    return f"{text} That is enough to know it within {GOAL_MS} ms."


def experiment(state: ExperimentState) -> str:
    tag, found = f"“{state.experiment.tag}”", state.effect
    text = f"Experiment on {tag}, {counted(state.days, 'day')}"
    if state.more_days:
        return (
            f"{text} so far. The answer needs about {counted(state.more_days, 'more day')}. "
            f"Your next test day is one {'with' if state.next_with else 'without'} {tag}."
        )
    if not found:
        return f"{text}: it ended with too few days for an answer."
    size = f"{f.number(abs(found.ms))} ms {'slower' if found.ms > 0 else 'faster'}"
    doubt = f"(95% interval of the change: {f.number(found.low_ms)} to {f.number(found.high_ms)})"
    text += f": days with it were {size} {doubt}. "
    text += "That is more than chance explains." if found.clear else "That could be chance."
    if state.not_kept:
        text += (
            f" On {counted(state.not_kept, 'day')} the tag was not as dealt; all count as dealt."
        )
    if state.left_out:
        text += f" Left out: {counted(state.left_out, 'day')}."
    return text


def setups(person: PersonHistory) -> str:
    if len(person.setups) < 2:
        return ""
    return (
        f"There are {len(person.setups)} setups of computer, display, input device and protocol. "
        "Sessions are compared within one only. Bests and interference are those of the latest."
    )


def records(person: PersonHistory) -> list[tuple[str, str, str]]:
    """A name, a value and a remark for each."""
    streak = person.streak
    rows = [("Streak", counted(streak.days, "day"), f"longest {streak.longest:,}")]
    names = {"task_rt_ms": "task RT", "simple_rt_ms": "simple RT", "accuracy": "accuracy"}
    if person.vigilance:
        best = person.bests.get("task_rt_ms")
        speed = (
            [("Best speed", f"{1000 / best.value:.2f} /s", best.day.isoformat())] if best else []
        )
        return rows + speed
    for key, best in person.bests.items():
        value = f.percent(best.value) if key == "accuracy" else f"{f.number(best.value)} ms"
        rows.append((f"Best {names[key]}", value, best.day.isoformat()))
    return rows


def link_table(title: str, links: Sequence[Link]) -> tuple[list[str], list[list[str]]]:
    return [title, "sessions", "task RT, ms", "95% interval", "finding"], list(map(_link, links))


def _link(link: Link) -> list[str]:
    first = [f"{link.name} (per unit)" if link.per_unit else link.name, f"{link.sessions:,}"]
    if not (found := link.estimate):
        return [*first, f.MISSING, f.MISSING, "too few to compare"]
    digits = max(1 - math.floor(math.log10(found.se)), 1)
    finding = "no clear association"
    if found.clear:
        finding = f"goes with {'slower' if found.ms > 0 else 'faster'} days"
    size = "+" * (found.ms > 0) + f.number(found.ms, digits)
    return [*first, size, f.interval(*found.interval, digits), finding]
