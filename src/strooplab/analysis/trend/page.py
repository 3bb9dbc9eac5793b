"""The history as one page that needs no connection."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import matplotlib
import pandas as pd
from markupsafe import Markup
from matplotlib.figure import Figure

from strooplab.analysis.core.labels import SIMULATED_NOTE
from strooplab.analysis.presentation import figures, folder
from strooplab.analysis.presentation.model import ColumnView, TableView
from strooplab.analysis.presentation.page import render
from strooplab.analysis.trend import plots, wording
from strooplab.analysis.trend.diary import session_rows
from strooplab.analysis.trend.everyone import Trend
from strooplab.analysis.trend.person import PersonHistory
from strooplab.analysis.trend.verdicts import MIN_EARLIER
from strooplab.errors import StrooplabError
from strooplab.store.drafts import replacing
from strooplab.text.messages import Option, message

MAX_IN_FULL = 12  # people who get a section; any others are only in the overview
_SHOWN, _LISTED = 14, 400  # how many sessions are in view, and how many with the folded ones
_ON_PHONE = 7  # sessions that head the page there
_WORDS = ("notes", "finding", "verdict", "latest")  # columns that hold no numbers
_CAPTIONS = {
    "usual range": "A usual range is what the earlier sessions led one to expect.",
    "learning curve": "The learning curve is fitted to all of them.",
    "tags": "A tag has a dot on each of its days.",
    "recent range": f"The other bands hold nine in ten of up to {plots.WINDOW} sessions before.",
    "pooled": f"The last panel's line pools up to {plots.WINDOW} sessions, with its 95% interval.",
}


def write_page(trend: Trend, path: Path) -> None:
    if path.exists() and not folder.is_ours(path):
        raise StrooplabError(
            message(
                "diary.foreign_page",
                message("diary.choose_folder", option=Option("out")),
                file=path,
            )
        )
    html = page_html(trend)
    with replacing(path) as draft:
        draft.write_text(html, "utf-8", "replace")


def page_html(trend: Trend) -> str:
    people = [_person(p, f"p{i}") for i, p in enumerate(trend.people[:MAX_IN_FULL], 1)]
    return render(
        "trend.html",
        __package__,
        people=people,
        total=len(trend.people),
        names=len({person.name for person in trend.people}),
        overview=_table(*wording.overview(trend.people)),
        simulated=SIMULATED_NOTE if trend.simulated else "",
        notes=trend.notes,
        warnings=trend.warnings,
        words=wording,
        tests={person.vigilance for person in trend.people},
        min_earlier=MIN_EARLIER,
    )


def _person(person: PersonHistory, anchor: str) -> dict[str, Any]:
    drawn, count = {}, len(person.counted)
    if count:
        drawn["history"] = _drawing(partial(plots.history, person), f"{anchor}-all", False, True)
    for name, latest, narrow in (
        ("close_up", plots.RECENT, False),
        ("phone", plots.RECENT_ON_PHONE, True),
    ):
        if count > 2 * latest:
            svg, caption = _drawing(
                partial(plots.close_up, person, latest), f"{anchor}-{name}", narrow
            )
            drawn[name] = svg, f"The last {latest} sessions. {caption}"
    header = [*wording.session_header(person), "notes"]
    rows = _rows(person.sessions.tail(_LISTED))
    unusual = person.counted[person.counted["task_verdict"].isin(["faster", "slower"])]
    brief = [
        [wording.when(session), wording.score(session), wording.verdict(session)]
        for session in session_rows(person.sessions.tail(_ON_PHONE).iloc[::-1])
    ]
    return {
        "person": person,
        "anchor": anchor,
        "figures": drawn,
        "tags": _table(*wording.link_table("tag", person.tags)),
        "times": _table(*wording.link_table("time of day", person.times_of_day)),
        "unlisted": len(person.sessions) - len(rows),
        "brief": _table(["latest", wording.score_name(person), "verdict"], brief),
        "unusual": _table(header, _rows(unusual.tail(_LISTED))),
        "latest": _table(header, rows[:_SHOWN]),
        "older": _table(header, rows[_SHOWN:]),
    }


def _rows(sessions: pd.DataFrame) -> list[list[str]]:
    latest_first = session_rows(sessions.iloc[::-1])
    return [[*wording.session_cells(each), wording.remarks(each)] for each in latest_first]


def _drawing(draw: Callable[[], Figure], name: str, *narrow: bool) -> tuple[Markup, str]:
    """The figure in each of these widths, and its caption."""
    svg = ""
    for each in narrow:
        # Simplifying a path would drop the strokes that plots.py draws as dots.
        with figures.styled(narrow=each), matplotlib.rc_context({"path.simplify": False}):
            figure = draw()
            svg += figures.inline(figures.saved(figure, "svg"), name + "-narrow" * each)
    shown = plots.drawn(figure)
    sentences = (text for part, text in _CAPTIONS.items() if part in shown)
    return Markup(svg), " ".join(["A dot is a session.", *sentences])


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> TableView:
    titles = [
        ColumnView(title[0].upper() + title[1:], str, numeric=i > 0 and title not in _WORDS)
        for i, title in enumerate(header)
    ]
    return TableView(titles, [("", rows)] if rows else [], 0)
