"""One game at the table: open the window and the phones' server, and play."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from strooplab.app.options.callbacks import Tell, ignore
from strooplab.experiments.design.task import Task
from strooplab.experiments.session.stage import Stopped
from strooplab.experiments.table.referee import Referee
from strooplab.experiments.table.seat import Seat, Venue
from strooplab.experiments.table.seating import Party, seated, with_phones
from strooplab.experiments.table.table import GameTable, play_unseen
from strooplab.lab.opening import WindowOptions, open_window
from strooplab.rules.chips import Scoring
from strooplab.stimuli.display_context import DisplayContext
from strooplab.store.settings.protocol import VoiceSettings
from strooplab.store.writer import SessionFile

if TYPE_CHECKING:
    from strooplab.lab.voice.voice import Voice
    from strooplab.web.phones.lobby import Lobby


@dataclass(frozen=True)
class GameSetup:
    """The game as it is settled before anyone sits down."""

    task: Task
    scoring: Scoring
    party: Party
    context: DisplayContext
    seed: int
    folder: Path
    voice: VoiceSettings | None = None
    practice: int = 0  # rounds of warm-up
    animate: bool = True
    host: str | None = None  # where the phones' server listens
    port: int | None = None

    def table(self, phones: Sequence[Seat] = (), voice: "Voice | None" = None) -> GameTable:
        party = with_phones(self.party, len(phones), self.scoring)
        seats = seated(party, self.task, self.context, self.seed, phones)
        if voice:
            from strooplab.lab.voice.seat import VoiceSeat

            seats[0] = VoiceSeat(seats[0].player, self.task, self.context, voice)
        return GameTable(self.task, self.scoring, seats, self.context, self.seed, self.practice)


@dataclass(frozen=True)
class GameOutcome:
    table: GameTable | None = None  # None if the game was left before anyone sat down
    path: Path | None = None  # None if no round was played
    rounds: int = 0  # with those of the warm-up
    earlier: tuple["GameOutcome", ...] = ()  # the games before this one, if it was a rematch


def play_without_window(setup: GameSetup, warn: Tell = ignore) -> GameOutcome:
    table = setup.table()
    with table.create_file(setup.folder) as file:
        try:
            play_unseen(table, file)
        finally:
            outcome = _left(table, file, warn)
    return outcome


def play_in_window(
    setup: GameSetup,
    options: WindowOptions,
    *,
    joinable: Callable[["Lobby"], None],
    warn: Tell,
    failed: Callable[[GameOutcome], None],
) -> GameOutcome:
    """If an error or Ctrl+C ends the game, `failed` is told what is saved before it is raised."""
    outcome = GameOutcome()
    try:
        with ExitStack() as stack, suppress(Stopped):
            lobby = None
            if setup.party.phones:
                from strooplab.web.phones.lobby import open_lobby

                opening = open_lobby(setup.task, setup.context, setup.party, setup.host, setup.port)
                lobby = stack.enter_context(opening)
                joinable(lobby)
            stage = stack.enter_context(open_window(options, setup.context.font, warn))
            setup = replace(setup, context=replace(setup.context, key_labels=stage.key_labels))
            voice = None
            if setup.voice:
                from strooplab.lab.voice.voice import open_voice

                voice = stack.enter_context(open_voice(stage, setup.voice))
            phones, code = (lobby.gather(stage), lobby.code) if lobby else ([], None)
            again = True
            while again:
                table = setup.table(phones, voice)
                with table.create_file(setup.folder) as file:
                    venue = Venue(stage, setup.task, setup.context, file, code if phones else None)
                    try:
                        again = Referee(table, venue, setup.animate).run(rematch=bool(outcome.path))
                    finally:
                        outcome = _after(outcome, _left(table, file, warn))
                setup = replace(setup, scoring=table.game.scoring, seed=setup.seed + 1, practice=0)
    except BaseException:
        failed(outcome)
        raise
    return outcome


def _after(before: GameOutcome, game: GameOutcome) -> GameOutcome:
    if not before.path:
        return game
    earlier = (*before.earlier, replace(before, earlier=()))
    return replace(game, earlier=earlier) if game.path else before


def _left(table: GameTable, file: SessionFile, warn: Tell) -> GameOutcome:
    """What stays on disk. A file without a round is deleted."""
    if not file.rows:
        file.discard()
        return GameOutcome(table)
    for warning in file.secure():
        warn(warning)
    return GameOutcome(table, file.path, file.rows // len(table.seats))
