"""Chooses the reader for a file's format, or says what the file seems to be."""

import re

from strooplab.data.readers.core.cells import CellTable
from strooplab.data.readers.core.discovery import FoundFile
from strooplab.data.readers.core.options import ReadOptions
from strooplab.data.readers.core.problems import NotData
from strooplab.data.readers.formats import eprime, json_records, psytoolkit, statistics, workbooks
from strooplab.data.readers.formats.delimited import read_delimited
from strooplab.errors import failure
from strooplab.text.decoding import decode
from strooplab.text.messages import Option, message

# By ending, what to give in place of a file that cannot be read.
_CLOSED = {
    r"\.psydat": "reading.closed.psychopy",
    r"\.xpe": "reading.closed.expyriment",
    r"\.e(dat|mrg)[23]?": "reading.closed.eprime",
    r"\.numbers": "reading.closed.spreadsheet",
    r"\.(zip|tar|tgz|7z|rar)": "reading.closed.archive",
}
# By how it begins, a text that holds no table of trials.
_NO_TABLES = {
    r"\s*\Z": "reading.file.empty",
    r"(?i)\s*<(!doctype html|html)": "reading.table.none",
    r"version https://git-lfs|/annex/objects/": "reading.file.pointer",
    r"(#.*\n)*# \d+\. PennElementType": "reading.file.pcibex",
}
# Tools whose text has a form of its own: a test, and a reader.
_TEXT_FORMATS = (
    (eprime.is_log, eprime.read_log),
    (psytoolkit.fits, psytoolkit.read),
    (json_records.is_json, json_records.read_json),
)


def load(file: FoundFile, data: bytes, options: ReadOptions) -> CellTable:
    suffix = file.plain_path.suffix.lower()
    for remedy in (key for ending, key in _CLOSED.items() if re.fullmatch(ending, suffix)):
        raise failure("reading.closed.format", message(remedy), suffix=suffix)
    if file.path.name == "dataset_description.json":
        raise NotData(message("reading.file.description"))
    if suffix in statistics.PROGRAMS:
        return workbooks.table_among(statistics.tables_in(data, suffix), options)
    if workbooks.is_workbook(data):  # some tools give plain text the ending .xls
        return workbooks.read_workbook(data, options, named=file.named)
    text, encoding = _decoded(data, options)
    inner = json_records.text_within(text)
    table = _of_text(text, suffix, options) if inner is None else _of_text(inner, "", options)
    if not encoding.lower().startswith(("ascii", "utf-8")):
        table.layout.append(encoding)
    # Decoding drops what a power cut leaves of a line: NULs, or part of its first character.
    elif text.endswith("\n") and not inner and data[-1] not in b"\r\n\x1a":
        table.warnings.append(message("reading.table.torn_end"))
    return table


def _of_text(text: str, suffix: str, options: ReadOptions) -> CellTable:
    for key in (key for start, key in _NO_TABLES.items() if re.match(start, text)):
        if not options.header or text[:1] != "#":
            raise failure(key)
    for fits, read in () if options.header else _TEXT_FORMATS:
        if fits(text):
            return read(text)
    if suffix == ".json":
        return json_records.read_json(text)
    return json_records.unfolded(read_delimited(text, options))


def _decoded(data: bytes, options: ReadOptions) -> tuple[str, str]:
    text, encoding = decode(data, options.encoding)
    # Expyriment's first line names the encoding that it wrote.
    declared = re.match(rb"#.*coding: (cp125[0-8]|cp932|cp936|cp949|cp950|cp874)\b", data)
    if declared and encoding == "Windows-1252":
        text, encoding = decode(data, declared[1].decode())
    text = text.removesuffix("\ufffd")  # half a character, as a power cut leaves it
    if options.encoding and "\ufffd" in text:
        remedy = message("reading.file.other_encoding_remedy", option=Option("encoding"))
        raise failure("reading.file.other_encoding", remedy, encoding=encoding)
    if not encoding:
        raise failure("reading.file.no_text")
    return text, encoding
