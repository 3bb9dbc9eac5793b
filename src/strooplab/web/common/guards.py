"""Secrets, limits on size and rate, and the pages' security headers."""

import asyncio
import secrets
import time
from collections.abc import Callable
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from strooplab.text.messages import Text, message

_BODY_WITHIN_S = 15
_CODE_SIGNS = (
    "abcdefghjkmnpqrstuvwxyz23456789"  # without i, l, o, 0 and 1, which are easily confused
)
_HEADERS = {
    # Safari does not count a WebSocket to the page's own host as 'self'.
    b"content-security-policy": b"default-src 'self'; img-src 'self' data:; "
    b"connect-src 'self' ws:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    b"x-content-type-options": b"nosniff",
    b"referrer-policy": b"no-referrer",
    b"cache-control": b"no-store",
}


class Upload(BaseModel):
    """The base of what a page may send: exact types, no other keys, no NaN."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)


class RefusedUpload(HTTPException):
    """It keeps its message, for a server that knows the language of its page."""

    def __init__(self, status: int, said: Text, headers: dict[str, str] | None = None) -> None:
        super().__init__(status, str(said), headers)
        self.said = said


U = TypeVar("U", bound=Upload)


def join_code() -> str:
    """A random code, one of 887 million, that is short enough to type from a projector."""
    return "".join(secrets.choice(_CODE_SIGNS) for _ in range(6))


def matches(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


async def read_body(request: Request, most_bytes: int) -> bytes:
    """One that is too long is refused before it has all arrived."""
    too_long = RefusedUpload(
        413, message("browser.upload.too_large", most=most_bytes), {"Connection": "close"}
    )
    if int(request.headers.get("content-length", 0)) > most_bytes:
        raise too_long
    body = b""
    try:
        async with asyncio.timeout(_BODY_WITHIN_S):
            async for chunk in request.stream():
                body += chunk
                if len(body) > most_bytes:
                    raise too_long
    except (TimeoutError, ClientDisconnect):
        raise RefusedUpload(408, message("browser.upload.cut_short")) from None
    return body


async def read_upload(request: Request, model: type[U], most_bytes: int) -> U:
    body = await read_body(request, most_bytes)
    try:
        return model.model_validate_json(body)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))[:80] or message("browser.upload.whole")
        said = message("browser.upload.invalid", where=where, problem=first["msg"])
        raise RefusedUpload(400, said) from None


class Rate:
    """A token bucket: `burst` at once, and `per_second` from then on."""

    def __init__(
        self, per_second: float, burst: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._per_second, self._burst, self._clock = per_second, burst, clock
        self._left, self._at = burst, clock()

    def allows(self, cost: float = 1) -> bool:
        now = self._clock()
        self._left = min(self._burst, self._left + (now - self._at) * self._per_second)
        self._at = now
        if self._left < cost:
            return False
        self._left -= cost
        return True

    def check(self, cost: float = 1) -> None:
        if not self.allows(cost):
            raise HTTPException(429, "Too many requests. Wait a moment.", {"Retry-After": "1"})


def guarded(app: ASGIApp) -> ASGIApp:
    """The application, with the security headers on each reply that does not set its own."""

    async def with_headers(scope: Scope, receive: Receive, send: Send) -> None:
        async def amended(message: Message) -> None:
            if message["type"] == "http.response.start":
                own = list(message.get("headers", ()))
                named = {name for name, _ in own}
                message["headers"] = own + [h for h in _HEADERS.items() if h[0] not in named]
            await send(message)

        await app(scope, receive, amended)

    return with_headers
