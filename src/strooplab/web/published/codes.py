"""Finds results in any text, however a form, a mail or a spreadsheet has treated them.

A code is STROOPLAB, the format's number, CODE, the gzipped JSON in base 32, and 0END. So it has
only letters and digits, its case does not matter, and gzip's CRC-32 is its checksum.
page/packing.js writes it. Format 2 is that of short_codes.py.
"""

import base64
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass

from strooplab.errors import StrooplabError, failure

FORMAT = 1
CELL_CHARACTERS = 32_767  # Excel cuts a longer text short
FORM_CHARACTERS = 4000  # of an answer in Microsoft Forms
MOST_UNPACKED_BYTES = 20_000_000

# HTML tags and entities, and the escapes of JSON, addresses and mail.
_MARKUP = re.compile(r"<[^<>\n]{1,500}>|&#?\w{1,8};|\\[nrt]|[%=][02][09ADad]|_x000[AD]_")
_GAP = r"[\W_]{0,12}"
_START = re.compile(_GAP.join([*"STROOPLAB", "([0-9]{1,3})", *"CODE"]), re.IGNORECASE)
_END = re.compile(_GAP.join("0END"), re.IGNORECASE)
_REMAINS = re.compile(r"[A-Z2-7]{60}|[A-Z2-7]{12}0END")


@dataclass(frozen=True)
class FoundCode:
    line: int  # from 1
    before: str  # what stands before it in that line, such as a name
    format: int | None  # None if its beginning is lost
    body: str = ""
    has_end: bool = False

    def unpacked(self) -> bytes:
        """The result's JSON. The message of a refusal says what is wrong with the code."""
        # Imported late, since publishing a page needs none of the readers' libraries.
        from strooplab.data.readers.core.archives import MOST_RATIO

        if self.format is None:
            raise failure("published.no_beginning")
        if self.format != FORMAT:
            raise failure("published.newer")
        packed = self.content()
        most = min(MOST_UNPACKED_BYTES, MOST_RATIO * len(packed))
        stream = zlib.decompressobj(wbits=31)
        try:
            content = stream.decompress(packed, most + 1)
        except zlib.error:
            content = b""
        if len(content) > most:
            raise failure("published.too_large")
        if not stream.eof:
            raise self.damaged()
        return content

    def content(self) -> bytes:
        signs = self._signs
        return base64.b32decode(signs + "A" * (-len(signs) % 8))[: len(signs) * 5 // 8]

    def damaged(self) -> StrooplabError:
        if self.has_end:
            return failure("published.changed")
        return failure("published.cut_short", count=len(self._signs))

    @property
    def _signs(self) -> str:
        return re.sub("[^A-Z2-7]", "", self.body.upper())


def has_code(text: str) -> bool:
    return bool(_START.search(text) or _END.search(text) or _REMAINS.search(text))


def find_codes(text: str) -> Iterator[FoundCode]:
    text = _MARKUP.sub("", text)
    line, counted_to = 1, 0

    def place(at: int) -> tuple[int, str]:
        nonlocal line, counted_to
        line += text.count("\n", counted_to, at)
        start = text.rfind("\n", counted_to, at) + 1 or counted_to
        counted_to = at
        return line, text[start : min(at, start + 60)].strip(" \t,;\"'>=-")

    starts, done = list(_START.finditer(text)), 0
    for i, start in enumerate([*starts, None]):
        until = start.start() if start else len(text)
        while remains := _REMAINS.search(text, done, until):
            if not (end := _END.search(text, remains.start(), until)):
                break
            yield FoundCode(*place(remains.start()), None)
            done = end.end()
        if start:
            until = starts[i + 1].start() if i + 1 < len(starts) else len(text)
            end = _END.search(text, start.end(), until)
            done = end.end() if end else until
            body = text[start.end() : end.start() if end else until]
            yield FoundCode(*place(start.start()), int(start[1]), body, bool(end))
