"""A seat filled by a phone.

The phone times its own answer, from its own showing of the stimulus, and the table waits for it.
So the network's delay does not change the order of play. The referee's thread and the server's
share a seat; each attribute is written by one of them, or is replaced whole.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from strooplab.experiments.design.plan import Trial
from strooplab.experiments.design.task import Task
from strooplab.experiments.session.rows import Response
from strooplab.experiments.session.showing import call_window_ms
from strooplab.experiments.table.seat import LOST, Seat, Venue
from strooplab.rules.chips import Match
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.games.meschugge import CALL
from strooplab.stimuli.scene import Scene
from strooplab.stimuli.table import phone
from strooplab.stimuli.table.player import Player
from strooplab.store.row import BROWSER, Row
from strooplab.web.common.answers import ImpossibleAnswer, checked_response
from strooplab.web.common.scenes import Json, SceneBook, scene_json
from strooplab.web.phones.messages import Answer, Examined, Next, Ready

GRACE_S = 5  # after the deadline, for an answer that is still on its way
MOST_LEAD_S = 4
_CLOCK_ERROR_MS = 250  # allowed for, when a phone's RT is compared with the time that has passed

Draw = Callable[[DisplayContext], Scene]


def table_time_ms() -> float:
    """The clock that phones set theirs by."""
    return time.perf_counter() * 1000


def scene_message(
    context: DisplayContext, draw: Draw, number: int = 0, *, last: bool = False
) -> Json:
    """A screen in both layouts, so that a phone that is turned has nothing to ask for."""
    upright, sideways = (scene_json(draw(each)) for each in phone.phone_contexts(context))
    return {"kind": "scene", "round": number, "scene": upright, "sideways": sideways, "last": last}


class PhoneSeat(Seat):
    source = BROWSER

    def __init__(self, player: Player, task: Task, context: DisplayContext) -> None:
        super().__init__(player)
        self._task, self._context = task, context
        self._call_window_ms = call_window_ms(task)
        # All that the phone needs to know now. One that connects anew is sent the same.
        self.messages: tuple[Json, ...] = ()
        self.notify: Callable[[], None] | None = None  # set while a phone is connected
        self.gone_since: float | None = None  # by time.monotonic, while it is not
        # Rounds are counted on through a warm-up and a rematch, so that no number comes twice.
        self._round, self._round_trip_ms = 0, 0.0
        self._ready = self._next = 0  # the last rounds for which it sent Ready and Next
        self._answer: tuple[int, Response] = (0, Response())
        self._onset_ms: float | None = None
        self._final: Response | None = None
        self._lost = False  # whether the phone sent no answer in the last round
        self.device_faults: tuple[str, ...] = ()
        self.show(lambda context: phone.notice(context, "seated", player))

    def receive(self, message: Examined | Ready | Answer | Next) -> None:
        """Take a message from the phone. Only the server's thread calls this."""
        if isinstance(message, Examined):
            self.device_faults = message.faults
            return
        if message.round != self._round or not self._round:
            return
        if isinstance(message, Ready):
            self._round_trip_ms, self._ready = message.round_trip_ms, message.round
        elif isinstance(message, Next):
            self._next = message.round if self._final else self._next
        elif self._answer[0] != message.round:  # the first card stands
            self._answer = (message.round, self._checked(message))

    def _checked(self, message: Answer) -> Response:
        """The phone's response or, if it cannot have happened, a miss that is flagged as such."""
        bad = Response().flagged("bad-answer")
        if self._onset_ms is None:
            return bad
        passed_ms = table_time_ms() - self._onset_ms + self._round_trip_ms + _CLOCK_ERROR_MS
        if message.rt_ms is not None and message.rt_ms > passed_ms:
            return bad
        if not message.answer:
            # The page of an earlier release names an input device even for a miss.
            message = message.model_copy(update={"input": ""})
        try:
            return checked_response(message, self._task, self.trial)
        except ImpossibleAnswer:
            return bad

    def show(self, draw: Draw, *, last: bool = False) -> None:
        self._post(scene_message(self._context, draw, self._round, last=last))

    def _post(self, *messages: Json) -> None:
        self.messages = messages
        if notify := self.notify:
            notify()

    def prepare(self, venue: Venue) -> None:
        self._stage = venue.stage
        self.show(lambda context: phone.notice(context, "seated", self.player))

    def deal(self, trial: Trial, match: Match) -> None:
        super().deal(trial, match)
        self._onset_ms = self._final = None
        self._round += 1
        book = SceneBook()

        def laid_out(context: DisplayContext) -> dict[str, int]:
            scenes = phone.round_scenes(self._task.game, trial.stimulus, self.player, context)
            return {name: book.add(scene) for name, scene in scenes.items()}

        places, sideways = map(laid_out, phone.phone_contexts(self._context))
        times = {"deadline_ms": trial.deadline_ms, "call_ms": self._call_window_ms}
        # Only the page of an earlier release reads "call".
        deal = {"kind": "deal", "round": self._round, "call": CALL, "places": places, **times}
        deal["late_call"] = self._context.say("session.late_call")
        self._post({**deal, "sideways": sideways, "book": book.json()})

    def _absent(self) -> bool:
        """Whether the phone is gone for the second round running, so that nobody waits for it."""
        return self._lost and self._ready != self._round and self.notify is None

    def lead_s(self) -> float | None:
        if self._ready == self._round:
            return min(2 * self._round_trip_ms / 1000, MOST_LEAD_S)
        return 0 if self._absent() else None

    def announce(self, dealt: float, onset: float) -> None:
        shift_ms = table_time_ms() - self._stage.now() * 1000
        self._onset_ms = onset * 1000 + shift_ms
        times = {"dealt": dealt * 1000 + shift_ms, "onset": self._onset_ms}
        self._post(self.messages[0], {"kind": "go", "round": self._round, **times})

    def finished(self, now: float) -> bool:
        number, response = self._answer
        grace_s = GRACE_S + self._call_window_ms / 1000 if self._ready == self._round else 0
        if self._final is None and number == self._round:
            self._final, self._lost = response, False
        elif self._final is None and (self._absent() or now > self.showing.deadline + grace_s):
            self._final = Response().flagged(LOST)
            self._lost = True
        return self._final is not None

    def response(self) -> Response:
        return self._final or Response()

    def amend(self, row: Row) -> Row:
        # These columns describe the shared screen, but the phone showed the stimulus itself.
        return replace(row, duration_ms=None, dropped_frames=None)

    def tell(self, match: Match, players: Sequence[Player], *, ready: bool) -> None:
        self.show(lambda context: phone.result(match, players, self.player, context, ready=ready))

    def goes_on(self) -> bool:
        asked, self._next = self._next == self._round, 0
        return asked

    def tell_winner(self, match: Match, players: Sequence[Player]) -> None:
        self._final = None  # a second tap on the last result must not end the winner's screen
        self._next = 0
        self.show(lambda context: phone.ending(match, players, self.player, context))

    def say_goodbye(self) -> None:
        """The server is about to stop. A finished game's last screen stays."""
        message = self.messages[0]
        if message["kind"] == "scene" and message["scene"]["name"] == "winner":
            self._post({**message, "last": True})
        else:
            self.show(lambda context: phone.notice(context, "left"), last=True)
