"""A seat at the table. Keys, the mouse, a bot, a phone, a microphone or a body can fill it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from strooplab.experiments.design.plan import Trial
from strooplab.experiments.design.task import Task
from strooplab.experiments.session.rows import Response
from strooplab.experiments.session.showing import Showing
from strooplab.experiments.session.stage import INTERRUPTIONS, Press, Stage
from strooplab.rules.chips import Match, Move
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.table.joining import JoinCode
from strooplab.stimuli.table.player import Player
from strooplab.store.row import WINDOW, Row
from strooplab.store.writer import SessionFile

LOST = "phone-lost"  # the flag of a round in which nothing was heard from the seat
# The player was away from the stimulus for part of the time that was measured.
_DISTURBED = INTERRUPTIONS | {"page-hidden"}


@dataclass(frozen=True)
class Venue:
    """Where a game is played."""

    stage: Stage
    task: Task
    context: DisplayContext
    file: SessionFile
    join_code: JoinCode | None = None  # where phones have seats


class Seat(ABC):
    """The referee calls the methods in the order in which they stand here.

    A subclass needs to define only `response`. No method may block while others can still answer.
    """

    source = WINDOW
    polled = False  # its answers are stamped when polled, so nothing is drawn while one is due

    def __init__(self, player: Player) -> None:
        self.player = player

    def describe(self) -> dict[str, Any]:
        """What the game's JSON file says about this seat."""
        player = self.player
        hand = "full" if player.full_hand else "keys"
        return {"name": player.name, "input": player.input, "hand": hand, "keys": player.keys}

    def prepare(self, venue: Venue) -> None:
        """Once a game, after the rules were shown and before the keys are tried."""
        return

    def deal(self, trial: Trial, match: Match) -> None:
        """The next round, with this seat's hand, before the dice are thrown."""
        self.trial = trial

    def lead_s(self) -> float | None:
        """How long before the onset `announce` must come. None while the seat is not ready."""
        return 0

    def announce(self, dealt: float, onset: float) -> None:
        """When, on the stage's clock, hand and die will lie still, and the stimulus will come."""
        return

    def open(self, showing: Showing) -> None:
        """The stimulus has appeared."""
        self.showing = showing

    def press(self, press: Press) -> None:
        """Every key and click that `open` did not bring, whoever made it, in the order of time."""
        return

    def played(self, now: float) -> bool:
        """Whether an answer is down. The others see that, but not which."""
        rt_ms = self.response().rt_ms
        return rt_ms is not None and rt_ms <= self.showing.ms(now)

    def finished(self, now: float) -> bool:
        """Whether nothing more can come. All presses up to `now` have been passed on."""
        return self.played(now) or now >= self.showing.deadline

    @abstractmethod
    def response(self) -> Response:
        """The response so far. It is final once `finished` was true."""

    def spoken_error(self) -> str:
        """What was wrong or unsure in a spoken answer, which the response alone does not show."""
        return ""

    def move(self, response: Response) -> Move:
        """The response as the chip rules take it."""
        # RTs are rounded as in the file, so that the order of play can be checked from the file.
        rt_ms = None if response.rt_ms is None else round(response.rt_ms, 3)
        return Move(
            response.answer,
            rt_ms,
            called=response.call_ms is not None,
            lost=LOST in response.flags,
            fault=self.spoken_error(),
            disturbed=bool(response.flags & _DISTURBED),
        )

    def amend(self, row: Row) -> Row:
        """Just before the row is written: change the columns that only this seat knows."""
        return row

    def tell(self, match: Match, players: Sequence[Player], *, ready: bool) -> None:
        """The round has been scored. This is called again when the table is `ready` to go on."""
        return

    def goes_on(self) -> bool:
        """Whether the player has asked for the next round, other than with Space or a click."""
        return False

    def tell_winner(self, match: Match, players: Sequence[Player]) -> None:
        """The game is over."""
        return
