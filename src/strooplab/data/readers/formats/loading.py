"""Chooses the reader for a file's format. The contents decide, not the file's ending."""

from strooplab.data.readers.core.cells import CellTable
from strooplab.data.readers.core.decoding import decode
from strooplab.data.readers.core.discovery import FoundFile
from strooplab.data.readers.core.options import ReadOptions
from strooplab.data.readers.core.problems import NotData
from strooplab.data.readers.formats import eprime, json_records
from strooplab.data.readers.formats.delimited import read_delimited
from strooplab.data.readers.formats.excel import read_workbook
from strooplab.errors import failure
from strooplab.text.messages import message

_CLOSED_FORMATS = {
    ".psydat": "reading.closed.psychopy",
    ".xpe": "reading.closed.expyriment",
    **dict.fromkeys(
        (".edat", ".edat2", ".edat3", ".emrg", ".emrg2", ".emrg3"),
        "reading.closed.eprime",
    ),
    **dict.fromkeys((".xls", ".ods", ".numbers", ".sav"), "reading.closed.spreadsheet"),
    **dict.fromkeys(
        (".zip", ".tar", ".tgz", ".7z", ".rar", ".bz2", ".xz"), "reading.closed.archive"
    ),
}


def load(file: FoundFile, data: bytes, options: ReadOptions) -> CellTable:
    suffix = file.plain_path.suffix.lower()
    # Some tools give plain text the ending .xls so that Excel opens it.
    if suffix in _CLOSED_FORMATS and (suffix != ".xls" or data.startswith(b"\xd0\xcf")):
        raise failure("reading.closed.format", message(_CLOSED_FORMATS[suffix]), suffix=suffix)
    if file.path.name == "dataset_description.json":
        raise NotData(message("reading.file.description"))
    if data.startswith(b"PK\x03\x04"):
        return read_workbook(data, options, named=file.named)
    text, encoding = decode(data, options.encoding)
    if (inner := json_records.text_within(text)) is not None:
        text, suffix = inner, ""
    if not text or text.isspace():
        raise failure("reading.file.empty")
    if text.startswith(("version https://git-lfs", "/annex/objects/")):
        raise failure("reading.file.pointer")
    if eprime.is_log(text):
        table = eprime.read_log(text)
    elif suffix == ".json" or json_records.is_json(text):
        table = json_records.read_json(text)
    else:
        table = json_records.unfolded(read_delimited(text, options))
    if encoding != "UTF-8":
        table.layout += f", {encoding}"
    # Decoding drops what a power cut leaves of a line: NULs, or part of its first character.
    if encoding == "UTF-8" and text.endswith("\n") and not inner and data[-1] not in b"\r\n\x1a":
        table.warnings.append(message("reading.table.torn_end"))
    return table
