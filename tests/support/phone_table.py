"""A game with phones and the real server, refereed in a thread on a stage with no window."""

import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import replace
from urllib.parse import urlsplit

from strooplab.experiments.session.refresh import Refresh
from strooplab.experiments.session.stage import Press, Stopped
from strooplab.experiments.table.referee import Referee
from strooplab.experiments.table.seat import Venue
from strooplab.web.phones.lobby import open_lobby
from support.stage import SimulatedStage
from support.table import game_rows, rounds_saved, setup_of


def wait(condition, seconds=60):
    until = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < until, "waited in vain"
        time.sleep(0.005)


class RealTimeStage(SimulatedStage):
    """Goes past the pages before the game by itself. `scene` is the name of the one on show."""

    def __init__(self):
        super().__init__(None)
        self.scene, self.space, self.stopped = "", False, False

    def now(self):
        return time.monotonic() + 5000  # not the server's clock, as PsychoPy's is not

    def flip(self):
        self.scene = self._drawn.name
        self.space |= self.scene in ("instruction", "how-to-win", "warm-up", "winner")
        return self.now()

    def next_press(self, until):
        while not self.stopped:
            if self.space:
                self.space = False
                return Press(self.now(), "simulated", "space")
            if self.now() >= until:
                return None
            time.sleep(0.002)
        raise Stopped

    def carry_on(self):
        return False

    def refresh(self):
        return Refresh(None)


class PhoneTable:
    def __init__(self, setup, lobby, folder):
        self.setup, self.hub, self.folder, self.stage = setup, lobby.hub, folder, RealTimeStage()
        self.url, self.port = lobby.urls[0], urlsplit(lobby.urls[0]).port
        self.thread = None

    def through(self, link):
        return self.url.replace(f":{self.port}/", f":{link.port}/")

    def start(self, phones, stimuli):
        """Once this many phones have joined, play a game of these rounds."""
        wait(lambda: len(self.hub.joined()) == phones)
        self.table = table = self.setup.table(self.hub.close())
        table.match = replace(table.match, stimuli=tuple(stimuli))
        table.for_keys = list(stimuli)
        self.thread = threading.Thread(target=self._referee, daemon=True)
        self.thread.start()

    def _referee(self):
        table = self.table
        with table.create_file(self.folder) as file, suppress(Stopped):
            Referee(table, Venue(self.stage, table.task, table.context, file), animate=False).run()

    def rows(self, number):
        """The rows of this round, once it is over."""
        wait(lambda: rounds_saved(self.folder, len(self.table.seats)) >= number)
        return [row for row in game_rows(self.folder) if row["trial"] == str(number)]

    def skip_waiting(self):
        """Press Space while the first round waits for a phone."""
        while not self.table.match.rounds:
            self.stage.space = self.stage.scene == "waiting"
            time.sleep(0.005)

    def go_on(self, scene="outcome"):
        wait(lambda: self.stage.scene == scene)
        self.stage.space = True


@contextmanager
def phone_table(variant, folder, **choices):
    setup = setup_of(variant, **choices)
    with open_lobby(setup.task, setup.context, setup.party, "127.0.0.1", 0) as lobby:
        table = PhoneTable(setup, lobby, folder)
        try:
            yield table
        finally:
            table.stage.stopped = True
            if table.thread:
                table.thread.join()
