"""Reads a single file into trials, as another tool's, or as ours with a listener's corrections."""

from collections.abc import Collection
from pathlib import Path

from strooplab.data.readers.core.cells import CellTable
from strooplab.data.readers.core.discovery import FoundFile
from strooplab.data.readers.core.file_state import FileState
from strooplab.data.readers.core.file_trials import FileTrials
from strooplab.data.readers.core.options import ReadOptions
from strooplab.data.readers.other_tools import read_other_tool
from strooplab.data.readers.own_files import is_ours, read_own
from strooplab.store.corrections import corrected, corrections_path, read_corrections
from strooplab.store.spoken import latest_onset_ms, session_record
from strooplab.text.messages import joined, message


def read_table(
    file: FoundFile, table: CellTable, options: ReadOptions, columns: Collection[str] | None
) -> FileTrials:
    """The trials in a file's table, which is left as it is."""
    state = FileState.of(table, options, file)
    if not is_ours(table, options):
        return read_other_tool(state, columns)
    reviewed = _apply_corrections(state, file.home)
    chunk = read_own(state, columns)
    if reviewed:
        chunk.reviewed = True
        note = message("reading.own.reviewed", count=reviewed)
        chunk.description = joined([chunk.description, note])
    return chunk


def may_have_corrections(session_file: Path, data: bytes) -> bool:
    """A quick test on a file's bytes. Few files without recordings have a slash anywhere."""
    return (b"/" in data and b"-audio/" in data) or corrections_path(session_file).exists()


def _apply_corrections(state: FileState, session_file: Path) -> int:
    """Change the table's cells in place, and return how many trials were corrected."""
    table = state.table
    recordings = set(table["audio"].counts()) - {""} if "audio" in table.names else set()
    corrections = read_corrections(session_file, recordings)
    if not corrections:
        return 0
    record = session_record(session_file, next(iter(corrections)))
    cells = {name: table[name].texts().tolist() for name in table.names}
    # A spreadsheet may have saved the file again, with decimal commas.
    point = "," if any("," in cell for cell in cells.get("rt_ms", [])) else "."
    used = set()
    for index, audio in enumerate(cells.get("audio", [])):
        if audio in corrections:
            used.add(audio)
            row = {name: column[index] for name, column in cells.items()}
            changes = corrected(row, corrections[audio], latest_onset_ms(row, record))
            for name, cell in changes.items():
                if name in cells:
                    cells[name][index] = cell.replace(".", point) if name.endswith("_ms") else cell
    table.cells.update(cells)
    if unused := len(corrections) - len(used):
        name = corrections_path(session_file).name
        state.warn("reading.own.unused_corrections", count=unused, name=name)
    return len(used)
