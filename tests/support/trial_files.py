"""Small trial files with a known answer, for the readers' and the exports' tests."""

import csv
import io
from random import Random
from typing import NamedTuple

from strooplab.store.row import COLUMNS, Row, cells


class Trial(NamedTuple):
    word: str
    ink: str
    correct: bool
    ms: int | None

    @property
    def condition(self):
        return "congruent" if self.word == self.ink else "incongruent"

    @property
    def s(self):
        return None if self.ms is None else self.ms / 1000


TRIALS = [
    Trial("red", "red", True, 520),
    Trial("red", "blue", True, 1234),
    Trial("blue", "blue", True, 611),
    Trial("green", "red", False, 480),
    Trial("green", "green", True, 705),
    Trial("blue", "green", False, None),
    Trial("blue", "red", True, 866),
    Trial("red", "red", False, 390),
]
PRACTICE = [Trial("red", "green", True, 2500), Trial("blue", "blue", True, 2100)]
# Per condition: trials, accuracy, and the mean RT of the correct ones.
ANSWER = {"congruent": (4, 0.75, 612.0), "incongruent": (4, 0.5, 1050.0)}


def answer(reading):
    trials = reading.trials[reading.trials["phase"] == "test"]
    return {
        name: (
            len(rows),
            rows["correct"].mean(),
            round(rows["rt_ms"][rows["correct"] == 1].mean(), 6),
        )
        for name, rows in trials.groupby("condition", observed=True)
    }


def table(records, separator=","):
    """Dicts as delimited text. None and absent keys are empty cells."""
    text = io.StringIO()
    names = list(dict.fromkeys(name for record in records for name in record))
    writer = csv.DictWriter(text, names, delimiter=separator, lineterminator="\n")
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue()


def plain(**changes):
    """An ordinary table. A change is a value, a function of the trial, or None to drop."""
    columns = {
        "subject": "s1",
        "condition": lambda trial: trial.condition,
        "acc": lambda trial: int(trial.correct),
        "RT": lambda trial: trial.ms,
    } | changes
    return [
        {
            name: how(trial) if callable(how) else how
            for name, how in columns.items()
            if how is not None
        }
        for trial in TRIALS
    ]


def own_rows(participant="001", session="2026-03-02T09:00:00+01:00", slower=0, **fields):
    fields = {"variant": "stroop", "game": "stroop", "source": "window", "shown": "GRÜN"} | fields
    return [
        Row(
            participant=participant,
            session=session,
            phase=phase,
            block=1,
            trial=number,
            word=trial.word,
            colour=trial.ink,
            condition=trial.condition,
            correct=trial.correct,
            rt_ms=trial.ms and float(trial.ms + slower),
            onset_ms=start + 4000.5 * number,
            duration_ms=float(trial.ms or 3000),
            **fields,
        )
        for phase, trials, start in (("practice", PRACTICE, 0), ("test", TRIALS, 20_000))
        for number, trial in enumerate(trials, 1)
    ]


def own_text(rows=None, columns=COLUMNS, separator=","):
    spelt = [dict(zip(COLUMNS, cells(row), strict=True)) for row in rows or own_rows()]
    return table([{name: row[name] for name in columns} for row in spelt], separator)


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def many(count, seed=0, slower=1, **changes):
    """A longer table with random times. A change is a value, a function of the row, or None."""
    rng, rows = Random(seed), []
    for number in range(count):
        condition = ("congruent", "incongruent")[(number + number // 3) % 2]
        ms = round(slower * rng.lognormvariate(6.4, 0.2) + 80 * (condition == "incongruent"), 2)
        row = {"subject": "s1", "condition": condition, "acc": 1, "RT": ms} | changes
        rows.append({k: v(number) if callable(v) else v for k, v in row.items() if v is not None})
    return rows
