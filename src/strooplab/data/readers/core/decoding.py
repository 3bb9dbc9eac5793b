"""Decodes a file's bytes to text, whichever program saved them."""

import codecs
import re

from strooplab.errors import StrooplabError
from strooplab.text.messages import Option, message

_MARKS = (
    (codecs.BOM_UTF32_LE, "UTF-32"),
    (codecs.BOM_UTF32_BE, "UTF-32"),
    (codecs.BOM_UTF16_LE, "UTF-16"),
    (codecs.BOM_UTF16_BE, "UTF-16"),
)


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, with \\n for every line end, and the encoding's name."""
    for name in [encoding] if encoding else _likely(data):
        wide = codecs.lookup(name).name.startswith(("utf-16", "utf-32"))
        # A power cut can leave half a character and a run of NULs. That is no reason to doubt
        # the encoding, so the decoder is never told that the input has ended.
        whole = data if wide else data.rstrip(b"\0")
        try:
            text = codecs.getincrementaldecoder(name)().decode(whole)
        except UnicodeError:
            continue
        if len(re.findall(r"[\0-\x08\x0e-\x19]", text[:2000])) > max(3, len(text[:2000]) / 20):
            break
        text = text.removeprefix("\ufeff").rstrip("\0\x1a")
        return re.sub(r"\r+\n?", "\n", text) if "\r" in text else text, name
    raise StrooplabError(
        message(
            "reading.file.other_encoding",
            message("reading.file.other_encoding_remedy", option=Option("encoding")),
            encoding=encoding,
        )
        if encoding
        else message("reading.file.no_text", option=Option("encoding"))
    )


def _likely(data: bytes) -> list[str]:
    """The encodings to try, in order."""
    for mark, name in _MARKS:
        if data.startswith(mark):
            return [name]
    start = data[:200].rstrip(b"\0")
    for offset, name in enumerate(("UTF-16-BE", "UTF-16-LE")):
        if start[offset::2].count(0) > len(start) / 3:
            return [name]
    # Expyriment's first line names the encoding.
    declared = re.match(rb"#.*coding: (cp125[0-8]|cp932|cp936|cp949|cp950|cp874)\b", start)
    return ["UTF-8", *([declared[1].decode()] if declared else []), "Windows-1252", "Latin-1"]
