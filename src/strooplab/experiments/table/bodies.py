"""People who answer at a real table. The screen throws the dice, and one of them ticks the rest."""

from collections.abc import Sequence

from strooplab.experiments.design.plan import Trial
from strooplab.experiments.session.rows import Response
from strooplab.experiments.session.stage import choose
from strooplab.experiments.table.seat import Seat, Venue
from strooplab.rules.chips import Match, Move
from strooplab.rules.chips_confusion import ConfusionChips
from strooplab.stimuli.screens import CONTINUE
from strooplab.stimuli.table.ticks import EVERYONE, Tick, tick_screen
from strooplab.store.row import BODY
from strooplab.store.spoken import OTHER


class BodySeat(Seat):
    def deal(self, trial: Trial, match: Match) -> None:
        super().deal(trial, match)
        (self._expected,) = match.game.expected(trial.stimulus)
        self.tick: Tick = "wrong"

    def response(self) -> Response:
        # The file must show why a player who was right got no chip.
        flags = frozenset(["last"] if self.tick == "last" else [])
        return Response(OTHER if self.tick == "wrong" else self._expected, input=BODY, flags=flags)

    def move(self, response: Response) -> Move:
        if self.tick == "wrong":
            return Move(fault="ticked-wrong", last=False)
        return Move(self._expected, last=self.tick == "last")


def take_ticks(seats: Sequence[BodySeat], match: Match, venue: Venue) -> None:
    """Show the solution of the match's next round until the ticks are confirmed."""
    stage, players, scoring = venue.stage, [seat.player for seat in seats], match.scoring
    with_last = isinstance(scoring, ConfusionChips) and scoring.penalty == "wrong-or-last"
    with_last = with_last and len(seats) > 1 and not match.warm_up
    began = stage.now()
    while True:
        ticks = [seat.tick for seat in seats]
        scene = tick_screen(match, players, ticks, venue.context, with_last=with_last)
        answer = choose(stage, scene, began)
        if answer == CONTINUE:
            return
        for seat, tick in zip(seats, _after(ticks, answer, with_last), strict=True):
            seat.tick = tick


def _after(ticks: list[Tick], answer: str, with_last: bool) -> list[Tick]:
    """A player's tick goes from wrong to right, then to last where that counts, and back."""
    if answer == EVERYONE:
        return ["right" if tick == "wrong" else tick for tick in ticks]
    seat = int(answer)
    if with_last and ticks[seat] == "right":
        ticks = ["right" if tick == "last" else tick for tick in ticks]  # only one can be last
        ticks[seat] = "last"
    else:
        ticks[seat] = "right" if ticks[seat] == "wrong" else "wrong"
    return ticks
