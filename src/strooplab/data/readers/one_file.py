"""Reads a single file into trials, as one of ours or as another tool's."""

from collections.abc import Collection

from strooplab.data.readers.core.cells import CellTable
from strooplab.data.readers.core.discovery import FoundFile
from strooplab.data.readers.core.file_state import FileState
from strooplab.data.readers.core.file_trials import FileTrials
from strooplab.data.readers.core.options import ReadOptions
from strooplab.data.readers.correcting import apply_corrections
from strooplab.data.readers.other_tools import read_other_tool
from strooplab.data.readers.own_files import is_ours, read_own
from strooplab.text.messages import joined, message


def read_table(
    file: FoundFile, table: CellTable, options: ReadOptions, columns: Collection[str] | None
) -> FileTrials:
    """The trials in a file's table, which is left as it is."""
    state = FileState.of(table, options, file)
    if not is_ours(table, options):
        return read_other_tool(state, columns)
    reviewed = apply_corrections(state, file.home)
    chunk = read_own(state, columns)
    if reviewed:
        chunk.reviewed = True
        note = message("reading.own.reviewed", count=reviewed)
        chunk.description = joined([chunk.description, note])
    return chunk
