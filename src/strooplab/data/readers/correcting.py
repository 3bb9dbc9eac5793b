"""Puts a listener's corrections into a session's cells as they are read."""

from pathlib import Path

from strooplab.data.readers.core.file_state import FileState
from strooplab.store.corrections import corrected, corrections_path, read_corrections
from strooplab.store.spoken import latest_onset_ms, session_record
from strooplab.text.messages import message


def may_have_corrections(session_file: Path, data: bytes) -> bool:
    """A quick test on a file's bytes. Few files without recordings have a slash anywhere."""
    return (b"/" in data and b"-audio/" in data) or corrections_path(session_file).exists()


def apply_corrections(state: FileState, session_file: Path) -> int:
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
            for name, cell in corrected(
                row, corrections[audio], latest_onset_ms(row, record)
            ).items():
                if name in cells:
                    cells[name][index] = cell.replace(".", point) if name.endswith("_ms") else cell
    table.cells.update(cells)
    if unused := len(corrections) - len(used):
        name = corrections_path(session_file).name
        state.warn(message("reading.own.unused_corrections", count=unused, name=name))
    return len(used)
