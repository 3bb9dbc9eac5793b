"""Gives each session the tags that a wearable's table has for its date."""

from datetime import date

import pandas as pd

from strooplab.data.wearables import WearableDays
from strooplab.errors import failure
from strooplab.text.messages import Message, Option, message


def joined(sessions: pd.DataFrame, sheet: WearableDays) -> tuple[pd.DataFrame, Message]:
    """The sessions with their column `joined` filled in, and a note on how many found a row."""
    named = any(who for who, _ in sheet.days)
    if not named and sessions["participant"].nunique() > 1:
        raise failure(
            "diary.whose_table",
            message("diary.choose_person", option=Option("participant", "NAME")),
            name=sheet.name,
        )
    dates = list(map(date.fromordinal, sessions["day"]))
    people = sessions["participant"] if named else [""] * len(dates)
    rows = [sheet.days.get(key, {}) for key in zip(people, dates, strict=True)]
    if not any(rows):
        own = [day for _, day in sheet.days]
        whose = [message("diary.same_names")] if named else []
        raise failure(
            "diary.no_common_day",
            *whose,
            name=sheet.name,
            first=min(own),
            last=max(own),
            first_session=min(dates),
            last_session=max(dates),
        )
    # The person's own tag of the same name may be in another unit, so the two stay apart.
    taken = {name for tags in sessions["tags"] for name in tags}
    rows = [
        {f"{name} (joined)" if name in taken else name: x for name, x in row.items()}
        for row in rows
    ]
    note = message(
        "diary.rows_joined", name=sheet.name, rows=sum(map(bool, rows)), sessions=len(rows)
    )
    return sessions.assign(joined=pd.Series(rows, sessions.index)), note
