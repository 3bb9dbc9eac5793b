"""Serve the phones for the length of a game, and seat them from a QR code on the shared screen."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from strooplab.experiments.design.task import Task
from strooplab.experiments.session.stage import Stage, pause, show
from strooplab.experiments.table.seating import Party
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.table.joining import JoinCode, joining
from strooplab.stimuli.table.player import Player
from strooplab.text.messages import Text, message
from strooplab.web.common.addresses import EVERYWHERE, LOOPBACK, origins, qr_modules
from strooplab.web.common.serving import listen, serving
from strooplab.web.phones.seat import PhoneSeat
from strooplab.web.phones.server import Hub

PORTS = range(8100, 8120)
HELP_AFTER_S = 30
_GOODBYE_S = 1  # for the phones to take their last screen before the server stops


@dataclass(frozen=True)
class Lobby:
    hub: Hub
    urls: list[str]  # the likeliest first
    context: DisplayContext
    needs_phone: bool  # nobody sits at the computer, so the game cannot start without a phone

    @cached_property
    def code(self) -> JoinCode:
        return JoinCode(self.urls, qr_modules(self.urls[0]))

    def lines(self) -> list[Text]:
        """The addresses to join, for the terminal."""
        lines: list[Text] = [f"Join: {self.urls[0]}", *(f"  or: {url}" for url in self.urls[1:])]
        if LOOPBACK in self.urls[0]:
            lines.append(message("browser.loopback_only"))
        return lines

    def gather(self, stage: Stage) -> list[PhoneSeat]:
        """Show the QR code until Space is pressed, and return the seats that were taken."""
        began = stage.now()
        while True:
            names = {seat.player.name: seat.device_faults for seat in self.hub.joined()}
            free, stuck = len(self.hub.seats) - len(names), stage.now() - began > HELP_AFTER_S
            may_start = bool(names) or not self.needs_phone
            scene = joining(self.context, self.code, names, free, may_start, stuck)
            presses = pause(stage, show(stage, scene) + 0.25)
            if any(press.time >= began and press.answer(scene) for press in presses):
                return self.hub.close()


@contextmanager
def open_lobby(
    task: Task, context: DisplayContext, party: Party, host: str | None, port: int | None
) -> Iterator[Lobby]:
    # Code names, so that nobody types anything.
    taken = {name.casefold() for name in party.names}
    names = [name for name in context.say("phones.names").split() if name.casefold() not in taken]
    seats = [
        PhoneSeat(Player(name, "touch", full_hand=party.taps_full_hand), task, context)
        for name in names[: party.phones]
    ]
    hub = Hub(seats, context, context.language.title(task.variant.title))
    listener = listen(host or EVERYWHERE, PORTS if port is None else [port])
    urls = [f"{origin}/{hub.code}" for origin in origins(listener)]
    with serving(hub.app(), listener):
        try:
            yield Lobby(hub, urls, context, needs_phone=not party.names)
        finally:
            _say_goodbye(hub.close())


def _say_goodbye(seats: list[PhoneSeat]) -> None:
    for seat in seats:
        seat.say_goodbye()
    until = time.monotonic() + _GOODBYE_S
    while any(seat.notify for seat in seats) and time.monotonic() < until:
        time.sleep(0.02)
