"""Chooses the reader for a file's format. The contents decide, not the file's ending."""

import re

from strooplab.data.readers.core.cells import CellTable
from strooplab.data.readers.core.discovery import FoundFile
from strooplab.data.readers.core.options import ReadOptions
from strooplab.data.readers.core.problems import NotData
from strooplab.data.readers.formats import eprime, json_records
from strooplab.data.readers.formats.delimited import read_delimited
from strooplab.data.readers.formats.excel import read_workbook
from strooplab.errors import failure
from strooplab.text.decoding import decode
from strooplab.text.messages import Option, message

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
    text, encoding = _decoded(data, options)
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


def _decoded(data: bytes, options: ReadOptions) -> tuple[str, str]:
    text, encoding = decode(data, options.encoding)
    # Expyriment's first line names the encoding that it wrote.
    declared = re.match(rb"#.*coding: (cp125[0-8]|cp932|cp936|cp949|cp950|cp874)\b", data)
    if declared and encoding == "Windows-1252":
        text, encoding = decode(data, declared[1].decode())
    if options.encoding and "\ufffd" in text[:-1]:
        remedy = message("reading.file.other_encoding_remedy", option=Option("encoding"))
        raise failure("reading.file.other_encoding", remedy, encoding=encoding)
    if not encoding:
        raise failure("reading.file.no_text", option=Option("encoding"))
    # A power cut may leave half a character.
    return text.removesuffix("\ufffd"), "UTF-8" if "utf-8" in encoding.lower() else encoding
