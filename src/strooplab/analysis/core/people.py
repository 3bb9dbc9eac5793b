"""What is known of each participant besides their trials: a sheet's row, and their answers."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

import pandas as pd

from strooplab.analysis.core.questionnaires import FAILED_CHECKS, Answers, answers_of
from strooplab.data.sheets.people import PeopleSheet
from strooplab.errors import failure
from strooplab.store.record import FAILED, SessionRecord
from strooplab.text.messages import Message, Option, Text, listed, message

MOST_NAMED = 20


@dataclass(frozen=True, eq=False)
class JoinedPeople:
    table: pd.DataFrame  # text by the trials' participant codes, with NaN for a missing value
    answers: Answers  # which the table holds too, but for free text
    not_in_sheet: tuple[str, ...] = ()
    without_trials: tuple[str, ...] = ()
    warnings: tuple[Message, ...] = ()


def join(
    codes: Collection[str],
    sheet: PeopleSheet | None,
    records: Iterable[SessionRecord],
    counting: Iterable[SessionRecord] | None = None,
) -> JoinedPeople:
    """If some sessions are excluded, `counting` has the others, which the scales are about."""
    index = pd.Index(list(codes), dtype="str", name="participant")
    answers = answers_of(record for record in records if record.participant in codes)
    kept = (
        answers if counting is None else answers_of(r for r in counting if r.participant in codes)
    )
    answers = replace(answers, scales=kept.scales)
    answered, inattentive = answers.table.reindex(index), tuple(_inattentive(kept.table))
    if sheet is None:
        return JoinedPeople(answered, answers, warnings=inattentive)
    row_of = _matched(codes, sheet.rows)
    if codes and not row_of:
        named, met = listed(sheet.rows, 4), listed(codes, 4)
        raise failure("analysis.people.nobody", sheet=sheet.name, named=named, met=met)
    cells = {code: sheet.rows[row] for code, row in row_of.items()}
    table = pd.DataFrame.from_dict(cells, orient="index").reindex(index, columns=sheet.columns)
    used = set(row_of.values())
    absent = tuple(code for code in codes if code not in row_of)
    idle = tuple(code for code in sheet.rows if code not in used)
    table = table.mask(table == "").join(answered.drop(columns=list(table), errors="ignore"))
    warnings = (*_warnings(sheet.name, absent, idle), *inattentive)
    return JoinedPeople(table, answers, absent, idle, warnings)


def failed_attention(table: pd.DataFrame) -> list[str]:
    """The participants who failed an attention check."""
    failed = table[FAILED_CHECKS].dropna() if FAILED_CHECKS in table else pd.Series()
    return list(failed.index[failed != "0"])


def _inattentive(table: pd.DataFrame) -> Iterator[Message]:
    if codes := failed_attention(table):
        yield message("analysis.people.inattentive", n=len(codes), codes=listed(codes, MOST_NAMED))


def _warnings(sheet: Text, absent: Collection[str], idle: Collection[str]) -> Iterator[Message]:
    for key, codes in (("analysis.people.absent", absent), ("analysis.people.idle", idle)):
        if codes:
            yield message(key, sheet=sheet, n=len(codes), codes=listed(codes, MOST_NAMED))


def _matched(codes: Collection[str], written: Collection[str]) -> dict[str, str]:
    """The sheet's code for each of the trials'. A spreadsheet may have made 7 of 007."""
    found = {code: code for code in codes if code in written}
    ours, theirs = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for side, alike in ((codes, ours), (written, theirs)):
        for code in side:
            alike[_loose(code)].append(code)
    # Where 7 and 007 are two people on either side, only the very same code counts.
    unique = (key for key, own in ours.items() if len(own) == len(theirs[key]) == 1)
    return found | {ours[key][0]: theirs[key][0] for key in unique}


def _loose(code: str) -> str:
    code = code.casefold().removeprefix("'").removeprefix("sub-").rstrip(".")
    if number := re.fullmatch(r"0*([0-9]+)([.,]0+)?", re.sub(r"[,.'’\s](?=\d{3}\b)", "", code)):
        return number[1]
    return code


def about_colour_check(checks: Mapping[str, str]) -> Iterator[Message]:
    """A warning, if any of these participants failed."""
    if failed := sorted(code for code, outcome in checks.items() if outcome == FAILED):
        exclude = message("caveats.people.exclude_named", option=Option("exclude", failed[:1]))
        names = listed(failed, MOST_NAMED)
        yield message("caveats.people.colour_check", exclude, n=len(failed), names=names)
