"""The history as one page that needs no connection."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import matplotlib
import pandas as pd
from markupsafe import Markup
from matplotlib.figure import Figure

from strooplab.analysis.core.labels import SIMULATED_NOTE
from strooplab.analysis.presentation import figures, folder
from strooplab.analysis.presentation.page import render
from strooplab.analysis.trend import plots, wording
from strooplab.analysis.trend.diary import Session, session_rows
from strooplab.analysis.trend.everyone import Trend
from strooplab.analysis.trend.links import scatter, sentences
from strooplab.analysis.trend.person import PersonHistory
from strooplab.analysis.trend.verdicts import MIN_EARLIER
from strooplab.errors import failure
from strooplab.store.drafts import replacing
from strooplab.text.messages import Message, Option, command, joined, message
from strooplab.text.wording import TERMINAL, Edge

MAX_IN_FULL = 12  # people who get a section; any others are only in the overview
_SHOWN, _LISTED = 14, 400  # how many sessions are in view, and how many with the folded ones
_ON_PHONE = 7  # sessions that head the page there
_CAPTIONED = ("usual_range", "learning_curve", "tags", "recent_range", "pooled")


def write_page(trend: Trend, path: Path, edge: Edge = TERMINAL) -> None:
    if path.exists() and not folder.is_ours(path):
        raise failure(
            "diary.foreign_page", message("diary.choose_folder", option=Option("out")), file=path
        )
    html = page_html(trend, edge)
    with replacing(path) as draft:
        draft.write_text(html, "utf-8", "replace")


def page_html(trend: Trend, edge: Edge = TERMINAL) -> str:
    people = [_person(p, f"p{i}", edge) for i, p in enumerate(trend.people[:MAX_IN_FULL], 1)]
    return render(
        "trend.html",
        __package__,
        edge,
        people=people,
        total=len(trend.people),
        names=len({person.name for person in trend.people}),
        overview=wording.overview(trend.people),
        simulated=SIMULATED_NOTE if trend.simulated else "",
        notes=trend.notes,
        warnings=trend.warnings,
        words=wording,
        measures={person.measure.name for person in trend.people},
        min_earlier=MIN_EARLIER,
        one_person=Option("participant", "NAME"),
        as_json=command("trend", Option("json", True)),
    )


def _person(person: PersonHistory, anchor: str, edge: Edge) -> dict[str, Any]:
    drawn, count = {}, len(person.counted)
    if count:
        whole = partial(plots.history, person)
        drawn["history"] = _drawing(whole, f"{anchor}-all", edge, False, True)
    for name, latest, narrow in (
        ("close_up", plots.RECENT, False),
        ("phone", plots.RECENT_ON_PHONE, True),
    ):
        if count > 2 * latest:
            close_up = partial(plots.close_up, person, latest)
            svg, caption = _drawing(close_up, f"{anchor}-{name}", edge, narrow)
            drawn[name] = svg, joined([message("history.caption.latest", count=latest), caption])
    if scatter.has_times(person.counted) or scatter.drawn_links(person.links):
        days = (person.counted, person.links, person.measure)
        against = partial(scatter.scatter, *days, simulated=person.simulated)
        svg, _ = _drawing(against, f"{anchor}-links", edge, False, True)
        drawn["links"] = svg, message("links.caption")
    rows = _latest_first(person.sessions)
    unusual = person.counted[person.counted["task_verdict"].isin(["faster", "slower"])]
    return {
        "person": person,
        "anchor": anchor,
        "figures": drawn,
        "findings": sentences.findings(person.links, person.measure),
        "tags": sentences.link_table("tag", sentences.by_strength(person.tags), person.measure),
        "times": sentences.link_table("time_of_day", person.times_of_day, person.measure),
        "unlisted": len(person.sessions) - len(rows),
        "brief": wording.brief_table(person, _ON_PHONE),
        "unusual": wording.session_table(person, _latest_first(unusual)),
        "latest": wording.session_table(person, rows[:_SHOWN]),
        "older": wording.session_table(person, rows[_SHOWN:]),
    }


def _latest_first(sessions: pd.DataFrame) -> list[Session]:
    return list(session_rows(sessions.tail(_LISTED).iloc[::-1]))


def _drawing(
    draw: Callable[[], Figure], name: str, edge: Edge, *narrow: bool
) -> tuple[Markup, Message]:
    """The figure in each of these widths, and its caption."""
    svg = ""
    for each in narrow:
        # Simplifying a path would drop the strokes that plots.py draws as dots.
        with (
            figures.styled(narrow=each, edge=edge),
            matplotlib.rc_context({"path.simplify": False}),
        ):
            figure = draw()
            svg += figures.inline(figures.saved(figure, "svg"), f"{name}-narrow" if each else name)
    shown = ["dot", *filter(plots.drawn(figure).__contains__, _CAPTIONED)]
    return Markup(svg), joined(message(f"history.caption.{s}", count=plots.WINDOW) for s in shown)
