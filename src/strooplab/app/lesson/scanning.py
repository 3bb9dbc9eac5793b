"""Takes in the results that pupils show to the teacher's camera."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from strooplab.app.collect import CollectRequest, collect
from strooplab.text.messages import joined, message
from strooplab.web.classroom.scanning import ScannedResult
from strooplab.web.published.codes import FoundCode, find_codes
from strooplab.web.published.inbox import content_of
from strooplab.web.published.pictures import texts_in_picture
from strooplab.web.published.result import heading_of

_REMEMBERED_S = 5  # a phone stays in view for many frames


def scan(
    picture: bytes,
    folder: Path,
    pages: Sequence[Path],
    recent: dict[str, tuple[float, ScannedResult]],
) -> list[ScannedResult]:
    """What became of each result in the picture. Any other QR code is passed over.

    `recent` is kept from picture to picture: when each text was collected, and what came of it.
    """
    for text in [t for t, (at, _) in recent.items() if time.monotonic() - at >= _REMEMBERED_S]:
        del recent[text]
    found = []
    for text in texts_in_picture(picture):
        if text in recent:
            _, result = recent[text]
            found.append(replace(result, outcome="again") if result.outcome == "new" else result)
        elif code := next(find_codes(text), None):
            found.append(_collected(text, code, folder, pages))
            recent[text] = time.monotonic(), found[-1]
    return found


def _collected(text: str, code: FoundCode, folder: Path, pages: Sequence[Path]) -> ScannedResult:
    done = collect(CollectRequest(pasted=text, page=pages, out=folder))
    if done.sessions:
        return ScannedResult("new", done.sessions[0].participant)
    if done.repeats:
        return ScannedResult("again", heading_of(content_of(code, pages)).participant)
    why = joined(done.damaged or done.warnings)
    return ScannedResult("refused", message("published.not_collected", cause=why))
