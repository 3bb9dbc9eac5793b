"""Participants' answers, and the scales and attention checks that follow from them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
import pandas as pd

from strooplab.store.record import SessionRecord
from strooplab.store.settings.steps import QuestionRow
from strooplab.store.settings.stored import stored_parts

FAILED_CHECKS = "attention_failed"
SCALE_COLUMNS = ("scale", "session", "items", "participants", "mean", "sd", "alpha")
_NUMBER = re.compile(r"[+-]?[0-9]{1,9}([.,][0-9]*)?")


@dataclass(frozen=True, eq=False)
class Answers:
    table: pd.DataFrame  # text by participant: answer_NAME, score_SCALE and attention_failed
    free_text: pd.DataFrame  # the same for what people wrote, which no report may show
    scales: pd.DataFrame  # SCALE_COLUMNS


@dataclass(frozen=True)
class _Filled:
    """One session's questionnaires."""

    participant: str
    nth: int  # of the person's sessions, or 0 in a study of one session
    rows: Sequence[QuestionRow]
    answers: dict[str, str]

    def item_scores(self) -> dict[str, list[int | None]]:
        scales: dict[str, list[int | None]] = defaultdict(list)
        for row in (row for row in self.rows if row.scale):
            scales[row.scale].append(row.score(self.answers.get(row.name, "")))
        return scales

    def checks(self) -> list[bool]:
        """Whether each attention check that was reached was failed. Skipping one fails it."""
        reached = (row for row in self.rows if row.expected and row.name in self.answers)
        return [self.answers[row.name].casefold() != row.expected.casefold() for row in reached]


def answers_of(records: Iterable[SessionRecord]) -> Answers:
    """Of several sessions, an answer is the latest, and a score their mean."""
    sessions = list(_filled(records))
    cells: dict[str, dict[str, str]] = defaultdict(dict)
    scores: dict[tuple[str, str], list[float]] = defaultdict(list)
    for each in sessions:
        own = cells[each.participant]
        own.update({f"answer_{name}": text for name, text in each.answers.items() if text})
        for row in (row for row in each.rows if not all(map(_NUMBER.fullmatch, row.values))):
            if (answer := each.answers.get(row.name)) in row.values:
                own[f"answer_{row.name}_score"] = str(row.values.index(answer) + 1)
        for scale, items in each.item_scores().items():
            if (score := _score(items)) is not None:
                scores[each.participant, scale].append(score)
                own[f"score_{scale}"] = f"{fmean(scores[each.participant, scale]):.10g}"
                own.update({f"score_{scale}_{each.nth}": f"{score:.10g}"} if each.nth else {})
        if checks := each.checks():
            own[FAILED_CHECKS] = str(int(own.get(FAILED_CHECKS, 0)) + sum(checks))
    table = pd.DataFrame.from_dict(cells, orient="index")
    written = [name for name in _typed(sessions, table) if name in table]
    return Answers(table.drop(columns=written), table[written], _scales(sessions))


def _filled(records: Iterable[SessionRecord]) -> Iterator[_Filled]:
    seen: dict[tuple[str, str], int] = defaultdict(int)
    for record in sorted(records, key=lambda each: each.began):
        seen[record.participant, record.study] += 1
        if record.answers is None:
            continue
        steps = [step for own in stored_parts(record)[:1] for step in own.protocol.steps]
        rows = [row for s in steps if s.group in (None, record.group) for row in s.questions]
        nth = seen[record.participant, record.study] + record.sessions_missing
        answers = {name: str(text or "") for name, text in record.answers.items()}
        yield _Filled(record.participant, nth if record.sessions_due > 1 else 0, rows, answers)


def _score(items: Sequence[int | None]) -> float | None:
    """The mean of the answered items, if at least half of them are."""
    answered = [score for score in items if score is not None]
    return fmean(answered) if 2 * len(answered) >= len(items) else None


def _typed(sessions: Sequence[_Filled], table: pd.DataFrame) -> Iterator[str]:
    """The columns of free text."""
    rows = {row for each in sessions for row in each.rows if not row.choices}
    for name, kind in sorted({(f"answer_{row.name}", row.type) for row in rows}):
        given = table[name].dropna() if name in table else ()
        if kind == "text" or (not kind and not all(map(_NUMBER.fullmatch, given))):
            yield name


def _scales(sessions: Sequence[_Filled]) -> pd.DataFrame:
    people: dict[tuple[str, int, int], dict[str, list[int | None]]] = defaultdict(dict)
    for each in sessions:
        for scale, items in each.item_scores().items():
            people[scale, each.nth, len(items)][each.participant] = items
    rows = []
    for (scale, nth, count), own in people.items():
        scores = pd.Series([_score(items) for items in own.values()], dtype=float).dropna()
        whole = np.array([items for items in own.values() if None not in items], float)
        rows.append(
            (scale, nth or 1, count, len(scores), scores.mean(), scores.std(), alpha(whole))
        )
    return pd.DataFrame(rows, columns=SCALE_COLUMNS)


def alpha(items: np.ndarray) -> float:
    """Cronbach's alpha, from a row of item scores for each person."""
    if len(items) < 3 or items.shape[1] < 2 or not (total := items.sum(axis=1).var(ddof=1)):
        return np.nan
    count = items.shape[1]
    return float(count / (count - 1) * (1 - items.var(axis=0, ddof=1).sum() / total))
