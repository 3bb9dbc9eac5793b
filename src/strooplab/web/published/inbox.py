"""Looks for results in what was handed in: files, folders, ZIP files, mails and forms' tables."""

import email
import email.policy
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from pathlib import Path

from strooplab.data.readers.core.archives import Scratch
from strooplab.data.readers.sheets import Rows, row_place, text_rows, workbook_rows
from strooplab.errors import StrooplabError, failure
from strooplab.text.decoding import decode
from strooplab.text.messages import Message, Text, joined, message
from strooplab.web.published.codes import FoundCode, find_codes, has_code

MOST_FILE_BYTES = 100_000_000
MOST_CODES = 50_000
_MOST_LEVELS = 3  # of ZIP files within each other
Place = Path | Text  # where a result was found, for messages
_NO_RESULT = message("published.no_result")


@dataclass(frozen=True)
class Entry:
    """A code, or something that should have held one."""

    place: Place
    code: FoundCode | None = None
    fault: Text = _NO_RESULT
    stray: bool = False  # it merely lies among the results, and may never have been one
    file: str = ""  # the name of the file that holds it


def entries(paths: Iterable[Path], pasted: str = "") -> list[Entry]:
    found: list[Entry] = []
    with Scratch() as scratch:
        sources = [_Search(scratch).path(path, path, named=True) for path in paths]
        if pasted:
            place = message("published.pasted")
            sources.append(_or_none(_in_text(pasted, place), place, True))
        for source in sources:
            for entry in source:
                if len(found) == MOST_CODES:
                    raise failure("published.many_results", most=MOST_CODES)
                found.append(entry)
    return found


@dataclass(frozen=True)
class _Search:
    scratch: Scratch
    level: int = 0

    def path(self, path: Path, place: Path, *, named: bool) -> Iterator[Entry]:
        if path.is_dir():
            return _or_none(self._folder(path, place), place, named)
        try:
            return _or_none(
                [replace(e, file=e.file or path.name) for e in self._file(path, place)],
                place,
                named,
            )
        except StrooplabError as error:
            return iter([Entry(place, fault=error.message)])
        except OSError as error:
            return iter([Entry(place, fault=error.strerror or str(error))])

    def _folder(self, folder: Path, place: Path) -> Iterator[Entry]:
        for path in sorted(folder.rglob("*")):
            inner = path.relative_to(folder)
            hidden = any(part.startswith((".", "__MACOSX", "~$")) for part in inner.parts)
            if path.is_file() and not hidden and not _is_collected(path):
                yield from self.path(path, place / inner, named=False)

    def _file(self, path: Path, place: Path) -> Iterable[Entry]:
        if path.exists() and not path.is_file():
            raise failure("published.no_ordinary_file")
        if path.stat().st_size > MOST_FILE_BYTES:
            raise failure("published.large_file", most=MOST_FILE_BYTES // 10**6)
        data, suffix = path.read_bytes(), path.suffix.lower()
        zipped = data.startswith(b"PK\x03\x04")
        if zipped and (b"xl/workbook." in data and suffix != ".zip"):
            sheets = workbook_rows(data)
            names = {t: _within(place, t) if len(sheets) > 1 else place for t in sheets}
            return [e for title, grid in sheets.items() for e in _in_table(grid, names[title])]
        if zipped:
            return self._archive(path, place)
        if suffix == ".eml":
            parts = email.message_from_bytes(data, policy=email.policy.default).walk()
            bodies = [
                body for part in parts if isinstance(body := part.get_payload(decode=True), bytes)
            ]
            return [entry for body in bodies for entry in _in_text(decode(body).text, place)]
        text = decode(data).text
        if suffix in (".csv", ".tsv") and has_code(text):
            return _in_table(text_rows(text, _tidiness), place)
        return _in_text(text, place)

    def _archive(self, path: Path, place: Path) -> Iterable[Entry]:
        if self.level == _MOST_LEVELS:
            raise failure("published.deep_zip")
        folder = self.scratch.unzip(path, bool)
        found = list(_Search(self.scratch, self.level + 1)._folder(folder, place))
        # A document from Word or LibreOffice is a ZIP file too, and most of its parts are no text.
        is_document = path.suffix.lower() in (".docx", ".odt", ".ods")
        return [Entry(place, e.code) for e in found if e.code] if is_document else found


def _or_none(found: Iterable[Entry], place: Place, named: bool) -> Iterator[Entry]:
    found = list(found)
    return iter(found or [Entry(place, stray=not named)])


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
        answered = [
            (row_place(i), r) for i, r in enumerate(grid) if "".join(r[column : column + 1])
        ]
        for row, cells in answered[1:]:  # the first is the header
            if not any(map(has_code, cells)):
                yield Entry(_labelled(_within(place, row), " ".join(cells)), stray=True)


def _within(place: Place, part: Text) -> Message:
    return joined([place, part], ", ")


def _labelled(place: Place, label: str) -> Place:
    """The place with the text that begins its row, which often says whose it is."""
    label = "".join(filter(str.isprintable, " ".join(label.split())))[:60]
    return message("published.labelled", place=place, label=label) if label else place
