"""Who began an online study, who finished it, and where the others stopped.

Only a JATOS server hears of those who stop. They count here whether or not they are analysed.
"""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
import pandas as pd

from strooplab.data.readers import Reading
from strooplab.store.record import STAGES, HandIn, SessionRecord

FINISHED, BETWEEN = "finished", "between"  # the latter, in a study of several sessions
COLUMNS = ["study", "group", "stage", "variant", "participants", "began", "p"]
_LINKED = ("STUDY_ID", "SESSION_ID")
RESAMPLES = 19_999
_ORDER = [FINISHED, *STAGES, BETWEEN]


def _online(reading: Reading) -> list[tuple[SessionRecord, HandIn]]:
    """The sessions from JATOS or Prolific, each once, by study and person and then by time."""
    records = [*reading.records.values(), *(each.record for each in reading.left_out)]
    studies = {record.study for record in records}
    records = [*(record for record in reading.without_trials if record.study in studies), *records]
    found = {own.id: (r, own) for r in records if (own := r.handed_in) and (own.server or own.link)}
    return sorted(found.values(), key=lambda p: (p[0].study, p[0].participant, p[0].began))


def _people(reading: Reading) -> Iterator[tuple[str, str, str, str]]:
    """Each person's study and group, and the stage and variant that they came to."""
    sent = (pair for pair in _online(reading) if pair[1].server)
    for (study, _), pairs in groupby(sent, lambda pair: (pair[0].study, pair[0].participant)):
        sessions = list(pairs)
        last, own = sessions[-1]
        if sum(bool(record.finished) for record, _ in sessions) >= last.sessions_due:
            yield study, last.group, FINISHED, ""
        else:
            yield study, last.group, own.stage or BETWEEN, own.variant


def starters(reading: Reading) -> set[str]:
    return {record.participant for record, own in _online(reading) if own.server}


def before_any_trial(reading: Reading) -> set[str]:
    """The people who stopped a session before its first trial."""
    return {record.participant for record, own in _online(reading) if own.stage == STAGES[0]}


def stages(reading: Reading) -> pd.DataFrame:
    """How many of each group came to each stage. `p` is of the groups' shares of finishers."""
    keys = COLUMNS[:4]
    people = pd.DataFrame(list(_people(reading)), columns=keys, dtype="str")
    table = people.groupby(keys).size().reset_index(name="participants")
    table["began"] = table.groupby(["study", "group"])["participants"].transform("sum")
    tests = {study: _p(by_group(rows)) for study, rows in table.groupby("study")}
    table = table.assign(p=table["study"].map(tests), place=table["stage"].map(_ORDER.index))
    return table.sort_values(["study", "group", "place"])[COLUMNS].reset_index(drop=True)


def by_group(rows: pd.DataFrame) -> pd.DataFrame:
    """Of one study's rows, how many of each group `finished` and `stopped`."""
    done = rows["participants"].where(rows["stage"] == FINISHED, 0)
    counts = pd.DataFrame({"finished": done, "stopped": rows["participants"] - done})
    return counts.groupby(rows["group"]).sum()


def _p(counts: pd.DataFrame) -> float:
    """Fisher's exact test. For more than two groups it is estimated, always from the same seed."""
    if len(counts) < 2 or not counts.sum().all():
        return np.nan
    from scipy import stats  # late, since it is slow to load and few studies need it

    drawn = stats.MonteCarloMethod(n_resamples=RESAMPLES, rng=np.random.default_rng(0))
    return float(
        stats.fisher_exact(counts.to_numpy(), method=drawn if len(counts) > 2 else None).pvalue
    )


def finishers(reading: Reading) -> pd.DataFrame:
    """A row for each finished session, under the code that its link had."""
    rows = [
        (record.study, own.participant, record.session, own.minutes, *map(own.link.get, _LINKED))
        for record, own in _online(reading)
        if record.finished
    ]
    return pd.DataFrame(rows, columns=["study", "participant", "session", "minutes", *_LINKED])
