"""The short code, format 2: a session's answers alone, read with the page that made it.

Its bytes are the page's id (6), the session's (8), one packed value with all that is not a trial,
a number for each trial's answer and manner, the three columns of times, and a CRC-32 of all that.
A number has seven bits in each byte, the lowest first. page/short_code.js writes it.
"""

import io
import json
import zlib
from collections.abc import Iterable
from typing import Any

from strooplab.errors import failure
from strooplab.text.messages import Option, message
from strooplab.web.common.scenes import Json
from strooplab.web.published.codes import FoundCode

FORMAT = 2
_INKS = ("red", "blue", "yellow", "green")
# Values that are packed as their place here. Stored codes rest on it, so it may only be added to.
WORDS = (
    *(None, False, True, "", "touch", "keyboard", "mouse", "browser-event", "browser-handler"),
    *("late-onset", "early-press", "session", "device", *_INKS),
    *("width_px", "height_px", "refresh_hz", "held-key", "early-onset", "page-hidden"),
    *("focus-lost", "resumed", "slow-frames", "recoloured", "consented", "answers", "steps"),
    *("step", "at", "seconds", "colour_check", "resumes", "after_rows", "participant", "number"),
    *("group", "clap", "drum", "psst", "wow"),
    *(f"{word}:{ink}" for word in _INKS for ink in _INKS),  # the cards of a hand
)
_WHOLE, _WORD, _LIST, _TABLE, _SPELT = range(5)
_MANNER = ("input", "timestamp", "flags", "dropped_frames")
_TIMES = ("rt_ms", "call_ms", "apart_ms")


def expanded(code: FoundCode, pages: Iterable[Json]) -> bytes:
    """The JSON of the long code's result, with `short` set and no times of onsets in it.

    Its own page must be among the studies of `pages`. A refusal says what is wrong.
    """
    content = code.content()
    if len(content) < 18 or zlib.crc32(content[:-4]).to_bytes(4) != content[-4:]:
        raise code.damaged()
    page = next((page for page in pages if page["id"] == content[:6].hex()), None)
    if page is None:
        raise failure("published.needs_page", message("published.name_page", option=Option("page")))
    try:
        return json.dumps(_result(_Reader(content[6:-4]), page)).encode()
    except (LookupError, TypeError, ValueError, ArithmeticError, RecursionError):
        raise failure("published.other_study") from None


class _Reader(io.BytesIO):
    def exactly(self, size: int) -> bytes:
        if len(content := self.read(size)) < size:
            raise ValueError
        return content

    def number(self) -> int:
        found = 0
        for shift in range(0, 56, 7):
            (byte,) = self.exactly(1)
            found |= (byte & 127) << shift
            if byte < 128:
                return found
        raise ValueError

    def value(self) -> Any:
        size, kind = divmod(self.number(), 8)
        if kind == _LIST:
            return [self.value() for _ in range(size)]
        if kind == _TABLE:
            return {self.value(): self.value() for _ in range(size)}
        if kind == _SPELT:
            return json.loads(self.exactly(size))
        if kind not in (_WHOLE, _WORD):
            raise ValueError
        return WORDS[size] if kind == _WORD else size

    def times(self, count: int) -> list[float | None]:
        """First the unit in microseconds. A 0 is followed by how many trials have no such time."""
        unit, found = self.number(), list[float | None]()
        while len(found) < count:
            if step := self.number():
                found.append((step - 1) * unit / 1000)
            else:
                found += [None for _ in range(min(self.number(), count))]
        return found


def _result(reader: _Reader, page: Json) -> Json:
    session_id = reader.exactly(8).hex()
    version, dealt, number, name, from_address, facts, played, answers, manners = reader.value()
    deal = page["deals"][dealt]
    blocks = [(deal["blocks"][place], done) for place, done, _ in played]
    count = sum(done for _, done in blocks)
    pairs = [divmod(reader.number(), len(answers)) for _ in range(count)]
    shown = [page["displays"][i] for block, done in blocks for i in block["displays"][:done]]
    trials = {
        "stimulus": [display["stimulus"] for display in shown],
        "answer": [answers[answer] for _, answer in pairs],
        **{own: [manners[manner][i] for manner, _ in pairs] for i, own in enumerate(_MANNER)},
        **{own: reader.times(count) for own in _TIMES},
        **dict.fromkeys(("step_ms", "late_ms", "stay_ms"), [0] * count),
    }
    if reader.read():
        raise ValueError
    return {
        **facts,
        "id": session_id,
        "page": page["id"],
        "published_with": version,
        "participant": name,
        "from_address": from_address,
        "study": page["stored"],
        "dealt": {**deal["facts"], "number": number},
        "blocks": [[block["task"], block["phase"], done] for block, done in blocks],
        "cut": [place for place, (_, _, cut) in enumerate(played) if cut],
        "trials": trials,
        "short": True,
    }
