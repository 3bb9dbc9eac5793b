"""The phones' server: their page, and a WebSocket for each."""

import asyncio
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from html import escape
from pathlib import Path
from string import Template

from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.types import ASGIApp
from starlette.websockets import WebSocket, WebSocketDisconnect

from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.table import phone
from strooplab.web.common.files import folder_routes, shared_routes
from strooplab.web.common.guards import Rate, guarded, join_code, matches
from strooplab.web.common.scenes import Json
from strooplab.web.phones.messages import MESSAGES, Examined, Hello, Message, Ping
from strooplab.web.phones.seat import PhoneSeat, scene_message, table_time_ms

MOST_SOCKETS = 100  # a whole class may scan the code at once
MESSAGES_PER_S, MESSAGE_BURST = 20, 100  # a phone sends about two a second
SILENCE_S = 20
AWAY_S = 2  # a phone that is gone for longer has left, and is not just reloading
_PAGE = Path(__file__).with_name("page")
_POLICY_VIOLATION = 1008


class Hub:
    """Gives out the seats, first come first served, and knows each phone again by its token."""

    def __init__(self, seats: Sequence[PhoneSeat], context: DisplayContext, title: str) -> None:
        self.seats, self.code = seats, join_code()
        self._context, self._title = context, title
        self._taken: dict[str, PhoneSeat] = {}
        self._lock, self._open = threading.Lock(), True
        self._sockets = 0

    def joined(self) -> list[PhoneSeat]:
        with self._lock:
            return [seat for seat in self.seats if self._holds(seat)]

    def _holds(self, seat: PhoneSeat) -> bool:
        return seat in self._taken.values() and not (self._open and _has_left(seat))

    def close(self) -> list[PhoneSeat]:
        """End the joining, and return the seats that were taken."""
        with self._lock:
            self._taken = {token: seat for token, seat in self._taken.items() if self._holds(seat)}
            self._open = False
        return self.joined()

    def app(self) -> ASGIApp:
        routes = [
            *shared_routes(self._context.font),
            *folder_routes("/hands", _PAGE),
            Route("/", self._page),
            Route("/{code}", self._page),
            WebSocketRoute("/{code}/socket", self._socket),
        ]
        return guarded(Starlette(routes=routes))

    def _knows(self, code: str) -> bool:
        return matches(code.lower(), self.code)

    async def _page(self, request: Request) -> Response:
        context = self._context
        if not self._knows(request.path_params.get("code", "")):
            return self._filled("no_game.html", {"text": context.say("phones.no_game")}, 404)
        texts = {"offline": context.say("phones.offline")}
        texts |= {
            "slow": context.say("device.slow-frames"),
            "recoloured": context.say("device.recoloured"),
        }
        return self._filled("index.html", texts)

    def _filled(self, name: str, texts: dict[str, str], status: int = 200) -> Response:
        values = {key: escape(text) for key, text in {**texts, "title": self._title}.items()}
        page = Template((_PAGE / name).read_text("utf-8"))
        return HTMLResponse(page.substitute(values, language=self._context.language.code), status)

    async def _socket(self, socket: WebSocket) -> None:
        if not self._knows(socket.path_params["code"]) or self._sockets >= MOST_SOCKETS:
            await socket.close(_POLICY_VIOLATION)
            return
        self._sockets += 1
        # Starlette raises RuntimeError on sending to a socket that has just closed.
        with suppress(WebSocketDisconnect, RuntimeError):
            try:
                await socket.accept()
                await self._serve(socket)
            except (ValidationError, TimeoutError, KeyError):  # KeyError: bytes in place of text
                await socket.close(_POLICY_VIOLATION)
            finally:
                self._sockets -= 1

    def _seat_of(self, token: str) -> PhoneSeat | None:
        with self._lock:
            if token not in self._taken and (seat := self._seat_to_give()):
                if self._open:
                    self._taken = {t: held for t, held in self._taken.items() if held is not seat}
                self._taken[token] = seat
            if seat := self._taken.get(token):
                seat.gone_since = None
            return seat

    def _seat_to_give(self) -> PhoneSeat | None:
        taken = self._taken.values()
        left = [seat for seat in self.seats if seat in taken and _has_left(seat)]
        if self._open:
            return next(iter([seat for seat in self.seats if seat not in taken] + left), None)
        # A code that is scanned again may open in another browser, which has no token. That can
        # only be the player who is missing. Their first token stays good, in case it is not.
        return left[0] if len(left) == 1 and len(taken) < MOST_SOCKETS else None

    async def _wait_for_seat(self, socket: WebSocket, token: str, rate: Rate) -> PhoneSeat | None:
        """While the joining lasts, a phone at a full table waits. Its pings set the pace."""
        seat, examined = self._seat_of(token), None
        if seat is None and self._open:
            await socket.send_json(
                scene_message(self._context, lambda context: phone.notice(context, "full"))
            )
        while seat is None and self._open and rate.allows():
            message = await _answer_if_ping(socket)
            examined = message if isinstance(message, Examined) else examined
            seat = self._seat_of(token)
        if seat and examined:
            seat.receive(examined)
        return seat

    async def _serve(self, socket: WebSocket) -> None:
        hello, rate = await _next_message(socket), Rate(MESSAGES_PER_S, MESSAGE_BURST)
        seat = (
            await self._wait_for_seat(socket, hello.token, rate)
            if isinstance(hello, Hello)
            else None
        )
        if seat is None:
            await socket.send_json(self._final_notice("full"))
            await socket.close()
            return
        loop, changed = asyncio.get_running_loop(), asyncio.Event()

        def notify() -> None:
            loop.call_soon_threadsafe(changed.set)

        # The newest connection has the seat: the old one may be broken and still look open.
        older, seat.notify = seat.notify, notify
        if older:
            older()

        async def keep_current() -> None:
            sent: tuple[Json, ...] = ()
            with suppress(WebSocketDisconnect, RuntimeError):
                while seat.notify is notify:
                    changed.clear()
                    known, sent = sent, seat.messages
                    for message in sent:
                        if not any(message is each for each in known):
                            await socket.send_json(message)
                    await changed.wait()
                await socket.send_json(self._final_notice("elsewhere"))

        sender = asyncio.create_task(keep_current())
        try:
            await _listen(socket, seat, rate)
        finally:
            sender.cancel()
            if seat.notify is notify:
                seat.notify, seat.gone_since = None, time.monotonic()

    def _final_notice(self, name: str) -> Json:
        return scene_message(self._context, lambda context: phone.notice(context, name), last=True)


def _has_left(seat: PhoneSeat) -> bool:
    since = seat.gone_since
    return since is not None and time.monotonic() - since >= AWAY_S


async def _listen(socket: WebSocket, seat: PhoneSeat, rate: Rate) -> None:
    while rate.allows():
        message = await _answer_if_ping(socket)
        if not isinstance(message, Hello | Ping):
            seat.receive(message)
    await socket.close(_POLICY_VIOLATION)


async def _answer_if_ping(socket: WebSocket) -> Message:
    message = await _next_message(socket)
    if isinstance(message, Ping):
        await socket.send_json({"kind": "pong", "sent": message.sent, "time": table_time_ms()})
    return message


async def _next_message(socket: WebSocket) -> Message:
    async with asyncio.timeout(SILENCE_S):
        return MESSAGES.validate_json(await socket.receive_text())
