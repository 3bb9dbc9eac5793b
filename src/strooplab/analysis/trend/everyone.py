"""Builds the history of each person in a set of trial files."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

import pandas as pd

from strooplab.analysis.trend.diary import diary
from strooplab.analysis.trend.links.joining import joined
from strooplab.analysis.trend.person import PersonHistory
from strooplab.analysis.trend.session_scores import COLUMNS
from strooplab.analysis.trend.verdicts import judged
from strooplab.data.readers import Reading, read
from strooplab.data.wearables import WearableDays
from strooplab.errors import failure, nearest
from strooplab.text.messages import Text, message


@dataclass(frozen=True)
class Trend:
    sessions: pd.DataFrame
    people: list[PersonHistory]  # one for each person and measure
    notes: tuple[Text, ...]
    warnings: tuple[Text, ...]

    @property
    def simulated(self) -> bool:
        return any(person.simulated for person in self.people)


def trend(reading: Reading, only: str | None = None, sheet: WearableDays | None = None) -> Trend:
    """The history of everyone in the files, or of one of them."""
    sessions, warnings = diary(reading)
    if only is not None:
        names = list(sessions["participant"].unique())
        if only not in names:
            hint = nearest(only, names) if len(names) <= 30 else message("diary.names_are_text")
            raise failure("diary.no_such_person", hint, only=only)
        sessions = sessions[sessions["participant"] == only].reset_index(drop=True)
    notes = reading.notes
    if sheet:
        sessions, note = joined(sessions, sheet)
        notes, warnings = (*notes, note, *sheet.notes), [*warnings, *sheet.warnings]
    sessions = judged(sessions)
    people = [
        PersonHistory(str(name), own, date.today(), both)
        for name, both in sessions.groupby("participant")
        for _, own in both.groupby("measure")
    ]
    return Trend(sessions, people, tuple(notes), (*reading.warnings, *warnings))


def own_history(folder: Path, participant: str, session: str) -> PersonHistory:
    """One person's history up to this session, which is not the last if the clock was set back."""
    histories = trend(read([folder], columns=COLUMNS), participant).people
    (person,) = (each for each in histories if (each.sessions["session"] == session).any())
    last = person.sessions["session"].tolist().index(session)
    sessions = person.sessions.iloc[: last + 1]
    both = person.both.loc[: sessions.index[-1]]
    return PersonHistory(participant, sessions, sessions["start"].iloc[-1].date(), both)
