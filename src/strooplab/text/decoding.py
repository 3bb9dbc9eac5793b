"""Turns the bytes of a file that someone saved into text."""

import re
from typing import NamedTuple

# Given more to choose from, no detector is reliable on short tables.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


class Decoded(NamedTuple):
    text: str  # with \n for every line end, and U+FFFD for bytes that are no letter
    encoding: str  # empty if the bytes do not look like text

    @property
    def is_unicode(self) -> bool:
        """If not, the encoding is a guess, and letters beyond ASCII may be the wrong ones."""
        return self.encoding.upper().startswith("UTF") or self.text.isascii()


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    import chardet

    sample = data.rstrip(b"\0\x1a") or b" "  # as a power cut or DOS leaves a file's end
    encoding = (
        encoding
        or chardet.detect(sample, include_encodings=_ENCODINGS, max_bytes=len(sample))["encoding"]
    )
    text = data.decode(encoding or "utf-8", "replace").removeprefix("\ufeff").rstrip("\0\x1a")
    return Decoded(re.sub(r"\r+\n?", "\n", text) if "\r" in text else text, encoding or "")
