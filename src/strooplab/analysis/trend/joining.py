"""Gives each session the tags that a wearable's table has for its date."""

from datetime import date

import pandas as pd

from strooplab.data.readers.days_sheet import DaysSheet
from strooplab.errors import StrooplabError
from strooplab.text.english import counted
from strooplab.text.option_names import option


def joined(sessions: pd.DataFrame, sheet: DaysSheet) -> tuple[pd.DataFrame, str]:
    """The sessions with their column `joined` filled in, and a note on how many found a row."""
    named = any(who for who, _ in sheet.days)
    if not named and sessions["participant"].nunique() > 1:
        raise StrooplabError(
            f"these are several people's sessions, and {sheet.name} does not say whose it is. "
            f"Choose with {option('participant', 'NAME')}, or give it a column 'participant'."
        )
    dates = list(map(date.fromordinal, sessions["day"]))
    people = sessions["participant"] if named else [""] * len(dates)
    rows = [sheet.days.get(key, {}) for key in zip(people, dates, strict=True)]
    if not any(rows):
        own = [day for _, day in sheet.days]
        whose = " Its participants must be named as in the sessions." * named
        raise StrooplabError(
            f"{sheet.name} has no row for any session. It runs from {min(own)} to {max(own)}, "
            f"and the sessions from {min(dates)} to {max(dates)}.{whose}"
        )
    # The person's own tag of the same name may be in another unit, so the two stay apart.
    taken = {name for tags in sessions["tags"] for name in tags}
    rows = [{name + " (joined)" * (name in taken): x for name, x in row.items()} for row in rows]
    note = (
        f"{sheet.name} has a row for {sum(map(bool, rows)):,} of {counted(len(rows), 'session')}."
    )
    return sessions.assign(joined=pd.Series(rows, sessions.index)), note
