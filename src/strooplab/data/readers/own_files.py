"""Reads one of our own trial files, even if it was cut short, edited or saved by a spreadsheet."""

import re
from collections.abc import Collection, Iterable

from strooplab.data.readers.across.trial_groups import IDENTITY
from strooplab.data.readers.core import dialects, labels, names
from strooplab.data.readers.core.cells import CellTable, Column, Numbers
from strooplab.data.readers.core.discovery import FoundFile
from strooplab.data.readers.core.file_state import FileState, origin_in
from strooplab.data.readers.core.file_trials import (
    NEEDED,
    NUMBERS,
    Columns,
    FileTrials,
    as_numbers,
    as_ordinals,
    is_wanted,
)
from strooplab.data.readers.core.options import ReadOptions
from strooplab.data.readers.core.problems import missing_columns
from strooplab.data.readers.core.times import read_times, unit_name
from strooplab.data.readers.formats.delimited import layout_of
from strooplab.data.readers.roles.conditions import Conditions, by_levels, leave_out_unknown
from strooplab.data.readers.roles.identity import add_name_parts, in_name, leave_out_nameless
from strooplab.data.readers.roles.places import check_places
from strooplab.data.readers.roles.scores import Correctness, leave_out_odd_scores, scoring
from strooplab.data.tables import inert
from strooplab.errors import failure
from strooplab.store.record import record_if_any
from strooplab.store.row import (
    COLUMNS,
    FORMAT,
    OWN_TIMES,
    REAL_SOA,
    SIMULATED,
    factor_name,
    is_own_column,
    spare_name,
)
from strooplab.text.messages import joined, listed, message

# What `export --to bids` calls the columns that BIDS names, or that are in seconds there.
BIDS_NAMES = {
    "condition": "trial_type",
    "rt_ms": "response_time",
    "onset_ms": "onset",
    "duration_ms": "duration",
    "call_ms": "call_time",
    "planned_onset_ms": "planned_onset",
}
# A study's own column of one of these names gets its spare name there.
BIDS_TAKEN = frozenset({*BIDS_NAMES.values(), "stim_file", "channel", "sample", "value"})
_OUR_WORDS = ("variant", "source")


def is_ours(table: CellTable, options: ReadOptions) -> bool:
    """Whether the table is in format 1, or has only that format's columns and conditions."""
    found = {name for name in COLUMNS if table.find(name)}
    # A file of ours that lacks a column must still count as ours, so that it is refused and not
    # guessed at: a game's condition does not follow from word and colour. Only a table that has
    # its times under another name is taken for another tool's.
    timed = "rt_ms" in found or not any(map(names.time_in, table.names))
    if {"variant", "phase"} <= found and timed and (len(found) >= 12 or found >= set(NEEDED)):
        return not options.columns or "format" in found
    if {"variant", "phase", "source"} <= found and _is_bids(table):
        return True
    if options.columns or not found >= set(NEEDED) or len(found) < len(table.names):
        return False
    return all(text in labels.CONDITIONS for text in table[table.named("condition")].counts())


def _is_bids(table: CellTable) -> bool:
    return table.names[:4] == ["onset", "duration", "trial_type", "response_time"]


def read_own(state: FileState, wanted: Collection[str] | None) -> FileTrials:
    table, options, file = state.table, state.options, state.file
    bids, named = _is_bids(table), in_name(file.plain_path, options)
    spelt = {name: BIDS_NAMES.get(name, name) if bids else name for name in COLUMNS}
    own = _own_columns(table, spelt.values(), wanted)
    if bids or (options.name_pattern and (named or not table.find("format"))):
        for role, column in add_name_parts(state).items():
            table.cells.setdefault(role, column)
    cells = {name: table[found] for name in COLUMNS if (found := table.find(spelt[name]))}
    if missing := [name for name in NEEDED if name not in cells]:
        raise missing_columns(missing)
    cells |= {name: table[written] for name, written in own.items()}
    if bids:
        cells = {name: _from_bids(name, column) for name, column in cells.items()}
    state.skip_filler(table.named(spelt["condition"]))
    if "format" in cells:
        _check_format(state, cells["format"])
    if not state.rows.any() and not _is_from_a_server(file):
        state.warn("reading.own.no_trials")
    state.apply_filters(cells, are_trials=True)
    unit = dialects.BIDS.unit if bids else "ms"
    columns, unit = _measures(state, cells, spelt["rt_ms"], unit)
    leave_out_nameless(state, cells["participant"])
    for name, column in cells.items():
        if name not in columns and (name in own or is_wanted(name, wanted)):
            in_seconds = bids and name.endswith("_ms") and name not in own
            columns[name] = (
                as_numbers(column) * 1000 if in_seconds else _convert(state, name, column)
            )
    how = [joined(table.layout, ", "), message("reading.own.unit", unit=unit_name(unit))]
    if options.name_pattern and named:
        how.append(message("reading.own.from_name", roles=listed(named)))
    as_written = table.layout == [layout_of(",")] and unit == "ms" and len(how) == 2
    description = "" if as_written else message("reading.own.read_as", how=joined(how, "; "))
    # A table that only borrows our column names gets the checks of other tools' tables.
    clues = {}
    if "source" not in cells:
        identity = [cells[name] for name in IDENTITY if name in cells]
        check_places(state, identity, cells["condition"], as_numbers(cells["rt_ms"]))
        clues = {"block": cells["block"].take(state.rows)} if "block" in cells else {}
    return FileTrials.of(
        state, columns, description, ours=True, native="source" in cells, clues=clues
    )


def _is_from_a_server(file: FoundFile) -> bool:
    """In an online study, a session without trials is an ordinary drop-out."""
    record = record_if_any(file.home)
    return bool(record and record.handed_in and record.handed_in.server)


def _own_columns(
    table: CellTable, standard: Iterable[str], wanted: Collection[str] | None
) -> dict[str, str]:
    """The study's own columns, each with its spelling in the table."""
    taken = set(map(table.find, standard))
    found: dict[str, str] = {}
    for written in table.own_names:
        name = factor_name(written)
        named = written not in taken and is_own_column(name) and re.fullmatch(r"[^\W\d_]\w*", name)
        if named and (name != REAL_SOA or is_wanted(name, wanted)):
            found.setdefault(name, written)
    renamed = {spare_name(name): name for name in BIDS_TAKEN} if _is_bids(table) else {}
    return {renamed.get(name, name): written for name, written in found.items()}


def _from_bids(name: str, column: Column) -> Column:
    """Without the mark of a gap, and the apostrophe that keeps a text from being a formula."""

    def plain(text: str) -> str:
        return "" if text == "n/a" else text[1:] if text == inert(text[1:]) else text

    return column if name == "participant" else column.recode(plain)


def _check_format(state: FileState, cells: Column) -> None:
    """The last column is never empty, so a line without it was cut short."""
    versions = as_numbers(cells)
    known = state.rows & (versions == FORMAT)
    newer = state.rows & (versions > FORMAT)
    if newer.any() and not known.any():
        raise failure("reading.own.newer", version=versions[newer][0], format=FORMAT)
    torn = state.rows & ~known
    if torn.any():
        state.warn("reading.own.torn", count=int(torn.sum()), lines=state.table.at(torn))
        state.rows = state.rows & known


def names_its_conditions(columns: Collection[str]) -> bool:
    """Whether strooplab made a table with these columns, so that its conditions stay as given."""
    return "format" in columns or all(name in columns for name in ("variant", "phase", "source"))


def _measures(
    state: FileState, cells: dict[str, Column], rt: str, unit: str | None
) -> tuple[Columns, str]:
    recode = by_levels(state) if "format" not in cells else None

    def condition_of(text: str) -> str:
        if not recode and names_its_conditions(cells):
            return labels.own_condition(text) or labels.condition_in(text)
        if names.key(text) in labels.CONDITIONS:
            return names.key(text)
        return recode(text) if recode else labels.condition_in(text)

    condition = cells["condition"].recode(condition_of)
    blank = state.rows & ~cells["condition"].where(bool)
    if blank.any():
        state.warn("reading.own.no_condition", lines=state.table.at(blank))
    leave_out_unknown(
        state, Conditions(condition, cells["condition"], origin_in("condition", "condition"))
    )
    score = labels.score_of if "format" in cells else scoring(state)
    correct = Correctness(
        cells["correct"].numbers(score), cells["correct"], origin_in("correct", "correct")
    )
    leave_out_odd_scores(state, correct, state.rows)
    certain = unit if "source" in cells and "phase" in cells else None
    times = cells["rt_ms"] if state.options.decimal == "," else cells["rt_ms"].outline
    rt_ms, unit = read_times(state, times, rt, certain=certain, stated=unit, usual=unit)
    return {"condition": condition, "correct": correct.correct, "rt_ms": rt_ms}, unit


def _convert(state: FileState, name: str, column: Column) -> Column | Numbers:
    if name in ("block", "trial"):
        return as_ordinals(column, state.rows)
    if name in OWN_TIMES:  # an SOA may be negative, which a spreadsheet can show as (200) or 200-
        column = column.recode(lambda text: re.sub(r"^\((.+)\)$|^(.+)-$", r"-\1\2", text))
    if name in NUMBERS:
        return as_numbers(column)
    if name == "phase":
        return column.recode(names.phase_in)
    return column.recode(_our_spelling) if name in _OUR_WORDS else column


def _our_spelling(text: str) -> str:
    """A variant or source as we spell it, after autocorrection or a typist has restyled it."""
    ours = names.key(text).startswith(("stroop", "confusion", "meschugge", SIMULATED))
    restyled = text[:1].isupper() or text.endswith(".") or not text.isascii()
    return "-".join(names.tokens(text)) if ours and restyled else text
