"""Take a table through its game on a stage: throw, onset, answers, result, and the winner."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from strooplab.experiments.session.fold import frames_late, onset_flags
from strooplab.experiments.session.pausing import wait_for_return
from strooplab.experiments.session.showing import Showing
from strooplab.experiments.session.stage import (
    INTERRUPTIONS,
    Stage,
    Stopped,
    choose,
    pause,
    show,
    show_at,
)
from strooplab.experiments.session.trial import no_garbage_collection
from strooplab.experiments.table.bodies import BodySeat, take_ticks
from strooplab.experiments.table.seat import Venue
from strooplab.experiments.table.table import GameTable
from strooplab.experiments.table.welcome import welcome
from strooplab.stimuli.scene import Scene
from strooplab.stimuli.screens import CONTINUE
from strooplab.stimuli.table.board import Board
from strooplab.stimuli.table.film import Film
from strooplab.stimuli.table.joining import SHOW_CODE, joining_again
from strooplab.stimuli.table.leaving import leaving
from strooplab.stimuli.table.opening import warm_up_page
from strooplab.stimuli.table.outcome import outcome
from strooplab.stimuli.table.winner import REMATCH, winner
from strooplab.store.row import WINDOW

_STEP_S = 0.02  # between polls of the seats; answers bring their own time stamps
_FRAME_S = 1 / 60
_READ_S = 3  # how long a round's result stays when only bots play
_LATE_TAPS_S = 1  # a tap that was meant for a card must not hit a button that has just appeared
_READY_S = 10  # a seat that is not ready by then is not waited for


@dataclass
class Referee:
    table: GameTable
    venue: Venue
    animate: bool = True
    _left: bool = field(default=False, init=False)
    _resumed: bool = field(default=False, init=False)  # the round before this one was called off

    @property
    def stage(self) -> Stage:
        return self.venue.stage

    @property
    def _bodies(self) -> list[BodySeat]:
        return [seat for seat in self.table.seats if isinstance(seat, BodySeat)]

    def run(self, *, rematch: bool = False) -> bool:
        """Returns whether the players want another game.

        Raises Stopped if the game is left before its end. Finished rounds are on disk.
        """
        table, context = self.table, self.venue.context
        show(self.stage, context.scene("gap"))
        self.venue.file.note(**self.stage.describe())
        self._origin = self.stage.now() - table.who.elapsed_s()
        if not table.bots_only:
            welcome(table, self.venue, rematch=rematch)
        if table.match.warm_up:
            self._unless_left(self._announce_phase)
            self._rounds()
            table.end_warm_up()
            self._unless_left(self._announce_phase)
        self._rounds()
        with suppress(Stopped):
            self._result()
        for seat in table.seats:
            seat.tell_winner(table.match, table.players)
        with suppress(Stopped):
            return self._play_out(winner(table.match, table.players, context)) == REMATCH
        return False

    def _announce_phase(self) -> None:
        if not self.table.bots_only:
            choose(
                self.stage, warm_up_page(self.table.match, self.table.task.game, self.venue.context)
            )

    def _rounds(self) -> None:
        """Play the warm-up or the game, up to the result of the game's last round."""
        while not self.table.match.over:
            self._unless_left(self._round, self._call_off)
            if not self.table.game.over:
                self._unless_left(self._result)

    def _unless_left(
        self, step: Callable[[], object], undo: Callable[[], None] | None = None
    ) -> None:
        """Take the step. If Escape cuts it short and the players want to play on, take it anew."""
        while True:
            try:
                step()
                return
            except Stopped:
                if not self._plays_on():
                    raise
                if undo:
                    undo()

    def _plays_on(self) -> bool:
        if self._left or self.table.bots_only or not self.stage.carry_on():
            return False
        self._left = True  # a second Escape answers the question, and raises Stopped itself
        self._left = choose(self.stage, leaving(self.venue.context)) != CONTINUE
        return not self._left

    def _call_off(self) -> None:
        self.table.put_back()
        self._resumed = True

    def _round(self) -> None:
        table, stage, refresh = self.table, self.stage, self.stage.refresh()
        table.deal()
        trial = table.trial(full_hand=False)
        board = Board(table.match, table.players, trial.stimulus, self.venue.context)
        throw = board.throw()
        stage.faults()  # leaving the window between two rounds does no harm
        if self.table.at_the_window and stage.faults() & INTERRUPTIONS:
            wait_for_return(stage, self.venue.context)
        stage.load([*throw.samples(), board.stimulus(), board.stimulus(range(len(table.seats)))])
        seconds, fixation_s = throw.seconds * self.animate, refresh.seconds(trial.fixation_ms)
        lead_s = self._lead_s(board)
        began = stage.now()
        dealt = began + max(seconds, lead_s) + 2 * _STEP_S
        for seat in table.seats:
            seat.announce(dealt, dealt + fixation_s)
        with no_garbage_collection():
            while stage.now() - began < seconds:
                shown = show(stage, throw.at(stage.now() - began))
                pause(stage, shown + _FRAME_S / 2)
            if dealt - stage.now() > 3 * _STEP_S:
                show(stage, throw.at(throw.seconds * 0.99 * self.animate))
            # Nothing moves from here to the onset.
            fixation, _ = show_at(stage, throw.end, dealt)
            left_s = max(dealt + fixation_s - fixation, fixation_s / 2)
            planned = fixation + refresh.seconds(left_s * 1000)
            stage.find_beat()
            stage.faults()
            onset, early = show_at(stage, board.stimulus(), planned)
            held, scene = stage.held(), board.stimulus()
            for seat in table.seats:
                seat.open(Showing(table.task, seat.trial, scene, fixation, onset, early, held))
            played = self._collect(board)
        offset = show(stage, board.closed(played))
        if self._bodies:
            self._unless_left(lambda: take_ticks(self._bodies, table.match, self.venue))
        late_ms = (onset - planned) * 1000
        flags = (*onset_flags(late_ms, refresh.frame_ms), *stage.faults())
        # This screen's flags do not apply to a bot, or to a phone, which has a screen of its own.
        responses = [
            seat.response().flagged(*flags) if seat.source == WINDOW else seat.response()
            for seat in table.seats
        ]
        if self._resumed:
            responses, self._resumed = [each.flagged("resumed") for each in responses], False
        table.score_round(
            self.venue.file,
            responses,
            planned_onset_ms=(planned - self._origin) * 1000,
            onset_ms=(onset - self._origin) * 1000,
            duration_ms=(offset - onset) * 1000,
            dropped_frames=frames_late(late_ms, refresh.frame_ms),
        )

    def _lead_s(self, board: Board) -> float:
        """Wait until every seat has its hand. Returns the longest `lead_s` of any seat."""
        began = self.stage.now()
        while True:
            leads = [seat.lead_s() for seat in self.table.seats]
            missing = [i for i, lead in enumerate(leads) if lead is None]
            waited = self.stage.now() - began
            if not missing or waited > _READY_S:
                return max(lead or 0 for lead in leads)
            if waited > 0.5:
                show(self.stage, board.waiting(missing, self.venue.join_code))
            if any(p.key == "space" for p in pause(self.stage, self.stage.now() + _STEP_S)):
                # After the first second, Space ends the wait as if its time were up.
                began -= _READY_S * (waited > 1)

    def _collect(self, board: Board) -> list[int]:
        """Pass presses on until every seat is finished. Returns the seats that played."""
        stage, seats = self.stage, self.table.seats
        if self._bodies:
            self._unless_left(lambda: choose(stage, board.stimulus()))
            return []
        down, now = list[int](), stage.now()
        while True:
            for press in pause(stage, now):
                for seat in seats:
                    seat.press(press)
            waiting = [seat for seat in seats if not seat.finished(now)]
            played = [i for i, seat in enumerate(seats) if seat.played(now)]
            if not waiting:
                return played
            if played != down and not any(seat.polled for seat in waiting):
                show(stage, board.stimulus(down := played))
            now = stage.now() + _STEP_S

    def _result(self) -> None:
        table, context, code = self.table, self.venue.context, self.venue.join_code

        def tell(*, ready: bool = True) -> None:
            for seat in table.seats:
                seat.tell(table.match, table.players, ready=ready)

        tell(ready=False)
        film = outcome(
            table.match, table.players, context, code, table.held(len(table.match.rounds))
        )
        stay_s = _READ_S if table.bots_only else None
        while self._play_out(film, stay_s, tell) == SHOW_CODE and code:
            choose(self.stage, joining_again(context, code))
            film = replace(film, seconds=0)

    def _play_out(
        self, film: Film, stay_s: float | None = None, ready: Callable[[], None] | None = None
    ) -> str:
        """Show the film, then its last frame until an answer is chosen, or for `stay_s`.

        `ready` is called once the film is over and one tap can be taken as meant.
        """
        stage, began = self.stage, self.stage.now()
        if self.animate and film.seconds:
            stage.load(film.samples())
            began = stage.now()
            while (time := stage.now() - began) < film.seconds:
                shown = show(stage, film.at(time))
                if self._chosen(film.end, began, shown + _FRAME_S / 2):
                    break
        shown = again = show(stage, film.end)
        while not (answer := self._chosen(film.end, shown, stage.now() + 2 * _STEP_S)):
            if ready and stage.now() - began > _LATE_TAPS_S:
                ready()
                ready = None
            if stay_s is not None and stage.now() - shown > stay_s:
                break
            if stage.now() - again > 1:
                again = show(stage, film.end)  # another window may have covered this one
        return answer

    def _chosen(self, scene: Scene, since: float, until: float) -> str:
        """Wait until `until`, and return what anyone has chosen meanwhile, or ""."""
        answers = [press.answer(scene) for press in pause(self.stage, until) if press.time >= since]
        answers += [CONTINUE for seat in self.table.seats if seat.goes_on()]
        return next(filter(None, answers), "")
