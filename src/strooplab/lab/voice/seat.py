"""A person at the game table who answers aloud."""

from dataclasses import replace

from strooplab.experiments.design.spoken_answers import script_for
from strooplab.experiments.design.task import Task
from strooplab.experiments.session.rows import Identity, Response, make_row
from strooplab.experiments.session.showing import Showing
from strooplab.experiments.session.stage import Press
from strooplab.experiments.table.keys import own_answers
from strooplab.experiments.table.seat import Seat, Venue
from strooplab.lab.voice.rows import with_heard
from strooplab.lab.voice.turn import POLL_S
from strooplab.lab.voice.voice import Voice
from strooplab.rules.chips import UNSURE
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.table.player import Player
from strooplab.store.row import Row
from strooplab.store.spoken import OTHER, VOICE


class VoiceSeat(Seat):
    def __init__(self, player: Player, task: Task, context: DisplayContext, voice: Voice) -> None:
        """`player` comes with keys or the mouse, and keeps them for the answers not spoken."""
        self._game, self._voice = task.game, voice
        if player.keys and not task.game.takes_calls:
            script = script_for(task.game, context, voice.settings)
            pairs = zip(player.keys, task.game.offered(task.game.cells()[0].stimulus), strict=True)
            keys = tuple(key if script.takes_key(answer) else "" for key, answer in pairs)
            player = replace(player, input=VOICE, keys=keys)
        super().__init__(player)
        self.polled = not player.keys

    def prepare(self, venue: Venue) -> None:
        self._voice.enrol(venue.stage, venue.task, venue.context, venue.file)

    def open(self, showing: Showing) -> None:
        super().open(showing)
        self._turn = self._voice.turn(showing, own_answers(self.player, showing))
        self._listened = showing.onset

    def press(self, press: Press) -> None:
        self._turn.press(press)

    def finished(self, now: float) -> bool:
        if now - self._listened < POLL_S:
            return self._turn.heard is not None
        self._listened = now
        return self._turn.is_over()

    def response(self) -> Response:
        """The response without any unsure speech, since chips cannot wait for a review."""
        response, row = self._turn.response(), self._judged()
        if row is None:
            return response
        answer = "" if row.response == OTHER else row.response
        return replace(response, answer=answer, call_ms=row.call_ms if row.called else None)

    def spoken_error(self) -> str:
        row = self._judged()
        # In Meschugge the card stands, and a doubtful sound is taken for no call.
        if row is None or self._game.takes_calls:
            return ""
        return UNSURE if row.correct is None else row.error

    def amend(self, row: Row) -> Row:
        # `response` counts a spoken call too. Here the row goes back to the call by key alone,
        # so that `completed` can tell the two apart when it adds what was heard.
        call_ms = self._turn.response().call_ms
        row = replace(row, called=call_ms is not None, call_ms=call_ms)
        return self._voice.completed(row, self._turn)

    def _judged(self) -> Row | None:
        if self._turn.heard is None:
            return None
        row = make_row(Identity("", "", ""), "", self._game, self.trial, self._turn.response())
        return with_heard(row, self._turn.heard, self._voice.script)
