"""The files that pages load: scripts, styles and the font that the scenes were laid out in."""

import gzip
import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from strooplab.stimuli.font import Font

STATIC = Path(__file__).with_name("static")
# Named here because Windows' registry may call a script plain text, and browsers then refuse it.
_TYPES = {".js": "text/javascript", ".css": "text/css"}


def shared_routes(font: Font) -> list[Route]:
    """/web/NAME for everything in static/, and for the font's two faces."""
    faces = {"regular": font.regular, "bold": font.bold}
    fonts = [
        Route(f"/web/{name}.font", _Sender(path.read_bytes(), "font/ttf"), methods=["GET"])
        for name, path in faces.items()
    ]
    return [*folder_routes("/web", STATIC), *fonts]


def folder_routes(prefix: str, folder: Path) -> list[Route]:
    """A route for each script and style in the folder, so no request ever names a path."""
    return [
        Route(
            f"{prefix}/{path.name}",
            _Sender(path.read_bytes(), _TYPES[path.suffix]),
            methods=["GET"],
        )
        for path in sorted(folder.iterdir())
        if path.suffix in (".js", ".css")
    ]


def text_route(path: str, text: str) -> Route:
    """A route for a script or style that is put together from several."""
    return Route(path, _Sender(text.encode(), _TYPES[Path(path).suffix]), methods=["GET"])


def files_first(files: Sequence[Route], app: ASGIApp) -> ASGIApp:
    """Sends these files without the application's routing, which costs more than the sending.

    A class that scans the code together asks for thousands of them within seconds.
    """
    senders = {route.path: route.app for route in files}

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        is_read = scope.get("method") in ("GET", "HEAD")
        await (senders.get(scope["path"], app) if is_read else app)(scope, receive, send)

    return serve


class _Sender:
    def __init__(self, content: bytes, media_type: str) -> None:
        packed, tag = _packed(content)
        headers = {"ETag": tag, "Cache-Control": "no-cache", "Vary": "Accept-Encoding"}
        self._tag, self._unchanged = tag.encode(), Response(None, 304, headers)
        self._plain = Response(content, 200, headers, media_type)
        self._packed = Response(packed, 200, {**headers, "Content-Encoding": "gzip"}, media_type)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        asked = dict(scope["headers"])
        reply = self._packed if b"gzip" in asked.get(b"accept-encoding", b"") else self._plain
        if asked.get(b"if-none-match") == self._tag:
            reply = self._unchanged
        await reply(scope, receive, send)


@cache
def _packed(content: bytes) -> tuple[bytes, str]:
    return gzip.compress(content, 5), f'"{hashlib.sha256(content).hexdigest()[:16]}"'
