"""The route to which the projector page sends what the teacher's camera sees."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from strooplab.errors import StrooplabError, cause_of
from strooplab.text.messages import Text
from strooplab.web.classroom.room import Room
from strooplab.web.common.guards import read_body

_MOST_BYTES = 8_000_000  # the page makes a photograph smaller before it sends it


@dataclass(frozen=True)
class ScannedResult:
    outcome: Literal["new", "again", "refused"]
    text: Text  # the code name, or why it was refused


# From a picture to the results in it, which are then in the class's folder.
Scanner = Callable[[bytes], list[ScannedResult]]


async def scanned(request: Request, room: Room, scan: Scanner) -> Response:
    picture = await read_body(request, _MOST_BYTES)
    try:
        found = await room.write(lambda: scan(picture))
    except StrooplabError as error:
        raise HTTPException(409, room.worded(cause_of(error))) from None
    if any(each.outcome == "new" for each in found):
        await room.write(room.roster.follow_store)
    results = [{"outcome": each.outcome, "text": room.worded(each.text)} for each in found]
    return JSONResponse({"results": results})
