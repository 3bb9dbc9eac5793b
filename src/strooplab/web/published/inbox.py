"""Looks for results in what was handed in: files, folders, ZIP files, mails, tables and exports."""

import email
import email.policy
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from itertools import chain, islice, pairwise
from pathlib import Path

from strooplab.data.readers.core.archives import Scratch
from strooplab.data.sheets.typed import Rows, row_place, text_rows, workbook_rows
from strooplab.errors import StrooplabError, failure
from strooplab.text.decoding import decode
from strooplab.text.messages import Message, Text, joined, message
from strooplab.web.published import pictures, short_codes
from strooplab.web.published.codes import FoundCode, find_codes, has_code
from strooplab.web.published.jatos_export import (
    MARK,
    SentLines,
    SentSession,
    holds_sent_lines,
    is_beside_results,
    lines_of,
)
from strooplab.web.published.page_files import is_page, studies_in

MOST_FILE_BYTES = 100_000_000
MOST_CODES = 50_000
_MOST_LEVELS = 3  # of ZIP files within each other
Place = Path | Text  # where a result was found, for messages
_NO_RESULT = message("published.no_result")


@dataclass(frozen=True)
class Entry:
    """A result in any of its forms, or something that should have held one."""

    place: Place
    code: FoundCode | SentSession | None = None  # each has `unpacked`, which gives the JSON
    fault: Text = _NO_RESULT
    stray: bool = False  # it merely lies among the results, and may never have been one
    file: str = ""  # the name of the file that holds it


def content_of(code: FoundCode | SentSession, pages: Sequence[Path]) -> bytes:
    """The result's JSON. Only a short code needs the `pages`."""
    if isinstance(code, FoundCode) and code.format == short_codes.FORMAT:
        return short_codes.expanded(code, studies_in(pages))
    return code.unpacked()


def entries(paths: Iterable[Path], pasted: str = "") -> Iterator[Entry]:
    """One at a time. Sessions from JATOS come last, since each may lie in several files."""
    with Scratch() as scratch, closing(SentLines()) as sent:
        search = _Search(scratch, sent)
        found = chain(
            chain.from_iterable(search.path(path, path, named=True) for path in paths),
            search.pasted(pasted),
            (Entry(_labelled(each.file, each.participant), each) for each in sent.sessions()),
        )
        for count, entry in enumerate(found, 1):
            if count > MOST_CODES:
                raise failure("published.many_results", most=MOST_CODES)
            yield entry


@dataclass(frozen=True)
class _Search:
    scratch: Scratch
    sent: SentLines
    level: int = 0

    def path(self, path: Path, place: Path, *, named: bool) -> Iterator[Entry]:
        try:
            if path.is_dir():
                yield from self._or_none(lambda: self._folder(path, place), place, named)
                return
            for entry in self._or_none(lambda: self._file(path, place), place, named):
                # An export also has metadata, empty runs, and the data of any other components.
                if not (entry.stray and entry.place == place and is_beside_results(place)):
                    yield replace(entry, file=entry.file or path.name)
        except StrooplabError as error:
            yield Entry(place, fault=error.message)
        except OSError as error:
            yield Entry(place, fault=error.strerror or str(error))

    def pasted(self, text: str) -> Iterator[Entry]:
        place = message("published.pasted")
        return self._or_none(lambda: self._text(text, place), place, True) if text else iter(())

    def _or_none(
        self, find: Callable[[], Iterable[Entry]], place: Place, named: bool
    ) -> Iterator[Entry]:
        lines, is_empty = self.sent.count, True
        for entry in find():
            is_empty = False
            yield entry
        if is_empty and lines == self.sent.count:
            is_metadata = isinstance(place, Path) and is_beside_results(place) and named
            fault = message("published.no_jatos_data") if is_metadata else _NO_RESULT
            yield Entry(place, fault=fault, stray=not named)

    def _folder(self, folder: Path, place: Path) -> Iterator[Entry]:
        for path in sorted(folder.rglob("*")):
            inner = path.relative_to(folder)
            hidden = any(part.startswith((".", "__MACOSX", "~$")) for part in inner.parts)
            if path.is_file() and not hidden and not _is_collected(path) and not is_page(path):
                yield from self.path(path, place / inner, named=False)

    def _file(self, path: Path, place: Path) -> Iterable[Entry]:
        if path.exists() and not path.is_file():
            raise failure("published.no_ordinary_file")
        suffix, size = path.suffix.lower(), path.stat().st_size
        with path.open("rb") as file:
            zipped = file.read(4) == b"PK\x03\x04"
            if zipped and suffix in (".zip", ".jrzip"):
                return self._archive(path, place)
            if size and not zipped and holds_sent_lines(file):
                return self._sent(lines_of(file), place)
        if size > MOST_FILE_BYTES:
            raise failure("published.large_file", most=MOST_FILE_BYTES // 10**6)
        data = path.read_bytes()
        if zipped and b"xl/workbook." in data:
            sheets = workbook_rows(data)
            names = {t: _within(place, t) if len(sheets) > 1 else place for t in sheets}
            return [e for title, grid in sheets.items() for e in _in_table(grid, names[title])]
        if zipped:
            return self._archive(path, place)
        if suffix in pictures.SUFFIXES:
            found = _in_text("\n".join(pictures.texts_in_picture(data)), place)
            return found or [Entry(place, fault=message("published.no_qr"))]
        if suffix == ".eml":
            parts = email.message_from_bytes(data, policy=email.policy.default).walk()
            bodies = [
                body for part in parts if isinstance(body := part.get_payload(decode=True), bytes)
            ]
            return [entry for body in bodies for entry in _in_text(decode(body).text, place)]
        text = decode(data).text
        if suffix in (".csv", ".tsv") and has_code(text):
            return _in_table(text_rows(text, _tidiness), place)
        return self._text(text, place)

    def _text(self, text: str, place: Place) -> list[Entry]:
        if MARK.decode() in text:
            return self._sent(text.encode(errors="replace").splitlines(keepends=True), place)
        return _in_text(text, place)

    def _sent(self, lines: Iterable[bytes], place: Place) -> list[Entry]:
        """Keeps our lines for later, names the first damaged one, and finds codes between them."""
        damaged: list[Entry] = []
        rest = bytearray()
        for number, line in enumerate(lines, 1):
            if MARK not in line:
                rest += line if len(rest) < MOST_FILE_BYTES else b""
                continue
            rest += b"\n"
            if (fault := self.sent.add(line, place)) and not damaged:
                where = _within(place, message("published.line", line=str(number)))
                damaged.append(Entry(where, fault=fault))
        return damaged + _in_text(rest.decode(errors="replace"), place)

    def _archive(self, path: Path, place: Path) -> Iterable[Entry]:
        if self.level == _MOST_LEVELS:
            raise failure("published.deep_zip")
        folder = self.scratch.unzip(path, bool)
        found = replace(self, level=self.level + 1)._folder(folder, place)
        # A document from Word or LibreOffice is a ZIP file too, and most of its parts are no text.
        is_document = path.suffix.lower() in (".docx", ".odt", ".ods")
        return [Entry(place, e.code) for e in found if e.code] if is_document else found


def _is_collected(path: Path) -> bool:
    """Whether it is a session's trial file or JSON file, as in a folder that was collected into."""
    with suppress(OSError), path.with_suffix(".csv").open("rb") as file:
        return path.suffix in (".csv", ".json") and file.read(20) == b"participant,session,"
    return False


def _in_text(text: str, place: Place) -> list[Entry]:
    codes = list(islice(find_codes(text), MOST_CODES + 1))
    if len(codes) == 1:
        return [Entry(place, codes[0])]
    return [
        Entry(
            _labelled(_within(place, message("published.line", line=str(code.line))), code.before),
            code,
        )
        for code in codes
    ]


def _tidiness(grid: Rows) -> tuple[int, int, int]:
    """The right separator makes a code's row as wide as the header, and keeps the code in it."""
    with_code = {len(row) for row in grid if any(map(has_code, row))}
    others = {len(row) for row in grid if not any(map(has_code, row))}
    return max(with_code & others, default=1), -len(grid), max(with_code, default=0)


def _in_table(grid: Rows, place: Place) -> Iterator[Entry]:
    """Every code in any cell, and each other answer in the column that has most of them."""
    # A code that was pasted over several lines goes on in rows with nothing else in them.
    begins = [i for i, cells in enumerate(grid) if not i or sum(map(bool, cells)) > 1]
    for first, end in pairwise([*begins, len(grid)]):
        text = "\n".join("\t".join(cells).replace("\n", " ") for cells in grid[first:end])
        for code in islice(find_codes(text), MOST_CODES + 1) if has_code(text) else ():
            row = row_place(first + code.line - 1)
            yield Entry(_labelled(_within(place, row), code.before), code)
    columns = Counter(i for cells in grid for i, cell in enumerate(cells) if has_code(cell))
    for column, _ in columns.most_common(1):
        answered = [i for i, cells in enumerate(grid) if "".join(cells[column : column + 1])]
        for i in answered[_header_rows([grid[i] for i in answered[:3]]) :]:
            if not any(map(has_code, grid[i])):
                yield Entry(_labelled(_within(place, row_place(i)), " ".join(grid[i])), stray=True)


def _header_rows(first: Rows) -> int:
    """Qualtrics has the questions' texts under their names and, in a CSV file, then their IDs."""
    if any(cell.startswith('{"ImportId"') for cell in first[-1]):
        return len(first)
    return 2 if {"ResponseId", "StartDate"}.intersection(first[0]) else 1


def _within(place: Place, part: Text) -> Message:
    return joined([place, part], ", ")


def _labelled(place: Place, label: str) -> Place:
    """The place with the text that begins its row, which often says whose it is."""
    label = "".join(filter(str.isprintable, " ".join(label.split())))[:60]
    return message("published.labelled", place=place, label=label) if label else place
