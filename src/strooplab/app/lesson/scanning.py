"""Takes in the results that pupils show to the teacher's camera."""

from collections.abc import Sequence
from pathlib import Path

from strooplab.app.collect import CollectRequest, collect
from strooplab.text.messages import joined, message
from strooplab.web.classroom.scanning import ScannedResult
from strooplab.web.published.codes import find_codes
from strooplab.web.published.inbox import content_of
from strooplab.web.published.pictures import texts_in_picture
from strooplab.web.published.result import heading_of


def scan(picture: bytes, folder: Path, pages: Sequence[Path]) -> list[ScannedResult]:
    """What became of each result in the picture. Any other QR code is passed over."""
    found = []
    for text in texts_in_picture(picture):
        if code := next(find_codes(text), None):
            done = collect(CollectRequest(pasted=text, page=pages, out=folder))
            if done.sessions:
                found.append(ScannedResult("new", done.sessions[0].participant))
            elif done.repeats:
                found.append(
                    ScannedResult("again", heading_of(content_of(code, pages)).participant)
                )
            else:
                why = joined(done.damaged or done.warnings)
                found.append(
                    ScannedResult("refused", message("published.not_collected", cause=why))
                )
    return found
