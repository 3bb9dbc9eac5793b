"""One game: what is dealt to each seat, and the rows that each round adds to the file."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields, replace
from itertools import chain, count, islice
from pathlib import Path
from random import Random
from typing import Any

from strooplab.errors import failure
from strooplab.experiments.design.plan import Trial
from strooplab.experiments.design.task import Task
from strooplab.experiments.session.recording import create_files
from strooplab.experiments.session.rows import Identity, Response, make_row
from strooplab.experiments.table.seat import Seat
from strooplab.rules.base import Game, Stimulus
from strooplab.rules.chips import Match, Scoring
from strooplab.rules.chips_confusion import ConfusionChips
from strooplab.rules.chips_meschugge import JuniorCards, MeschuggeChips
from strooplab.rules.confusion import Confusion
from strooplab.rules.meschugge import Meschugge
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.table.player import Player
from strooplab.store.row import SIMULATED, WINDOW, Row
from strooplab.store.settings.toml_file import from_settings
from strooplab.store.writer import SessionFile, now
from strooplab.text.messages import command, message

SETTINGS = {f.name for kind in (ConfusionChips, MeschuggeChips, JuniorCards) for f in fields(kind)}


def scoring_of(task: Task, settings: Mapping[str, Any]) -> Scoring:
    """The variant's chip rules, with further settings on top of its own."""
    name, values = task.variant.name, {**task.variant.table, **settings}
    scoring: Scoring = from_settings(
        _kind(task.game, name), values, message("game.table_of", name=name)
    )
    return scoring


def _kind(game: Game, name: str) -> type[Scoring]:
    if isinstance(game, Confusion):
        return ConfusionChips
    if isinstance(game, Meschugge):
        return JuniorCards if game.junior else MeschuggeChips
    raise failure(
        "game.no_table_game", message("game.as_experiment", command=command("run", name)), name=name
    )


class GameTable:
    """`match` is the warm-up while that lasts, and then the game."""

    def __init__(
        self,
        task: Task,
        scoring: Scoring,
        seats: Sequence[Seat],
        context: DisplayContext,
        seed: int,
        practice: int = 0,
    ) -> None:
        self.task, self.seats, self.context, self.seed = task, seats, context, seed
        self.practice = practice
        self.who = Identity("", now(), SIMULATED if self.bots_only else WINDOW)
        # Each purpose has its own random stream, so that a seed deals one game whoever plays,
        # and however long they warm up.
        stimuli = scoring.stimuli(task.game, Random(f"{seed}/stimuli"))
        self._game = Match(task.game, scoring, len(seats), tuple(stimuli))
        if not practice:
            self._begin(self._game, f"{seed}")
            return
        easier, rng = scoring.for_warm_up(task.game), Random(f"{seed}/warm-up/stimuli")
        decks = chain.from_iterable(scoring.stimuli(easier, rng) for _ in count())
        warm_up = Match(easier, scoring, len(seats), tuple(islice(decks, practice)), warm_up=True)
        self._begin(warm_up, f"{seed}/warm-up")

    def _begin(self, match: Match, streams: str) -> None:
        self.match = match
        self.for_keys = match.scoring.for_keys(
            match.game, match.stimuli, Random(f"{streams}/hands")
        )
        rng = Random(f"{streams}/waits")
        self._fixations_ms = [rng.uniform(*self.task.design.fixation_ms) for _ in match.stimuli]

    def end_warm_up(self) -> None:
        self._begin(self._game, f"{self.seed}")

    @property
    def game(self) -> Match:
        """The match that counts."""
        return self._game if self.match.warm_up else self.match

    def change_rules(self, scoring: Scoring, file: SessionFile) -> None:
        """Before the first round, and only in settings that leave the dealing as it is."""
        self._game, self.match = (replace(m, scoring=scoring) for m in (self._game, self.match))
        file.note(table=self._describe())

    def put_back(self) -> None:
        """The round that was dealt is called off. It may have been seen, so it now comes last."""
        i = len(self.match.rounds)
        stimuli, hands = self.match.stimuli, self.for_keys
        self.match = replace(self.match, stimuli=(*stimuli[:i], *stimuli[i + 1 :], stimuli[i]))
        self.for_keys = [*hands[:i], *hands[i + 1 :], hands[i]]

    @property
    def players(self) -> list[Player]:
        return [seat.player for seat in self.seats]

    @property
    def bots_only(self) -> bool:
        return all(player.bot for player in self.players)

    @property
    def at_the_window(self) -> bool:
        """Whether anyone answers at this computer, and so needs its window in front."""
        return any(seat.source == WINDOW for seat in self.seats)

    def create_file(self, folder: Path) -> SessionFile:
        """One file for all players. Its JSON has no protocol, since `run` cannot resume a game."""
        return create_files(folder, self.who, {"seed": self.seed, "table": self._describe()})

    def _describe(self) -> dict[str, Any]:
        design = self.task.design
        return {
            "variant": self.task.variant.name,
            "practice": self.practice,
            "language": self.context.language.code,
            "settings": {**design.settings, **asdict(self.match.scoring)},
            **design.model_dump(include={"fixation_ms", "deadline_ms", "nogo_ms", "call_ms"}),
            "seats": [seat.describe() for seat in self.seats],
        }

    def trial(self, full_hand: bool) -> Trial:
        """The next round, for a seat with or without the full hand."""
        index, design = len(self.match.rounds), self.task.design
        stimulus = (self.match.stimuli if full_hand else self.for_keys)[index]
        deadline_ms = design.deadline_ms if self.task.game.expected(stimulus) else design.nogo_ms
        phase = "practice" if self.match.warm_up else "test"
        return Trial(stimulus, phase, 1, index + 1, 0, self._fixations_ms[index], deadline_ms)

    def held(self, number: int) -> Stimulus:
        """The round with this number, with the largest hand that anyone holds in it."""
        full_hand = any(player.full_hand for player in self.players)
        return (self.match.stimuli if full_hand else self.for_keys)[number - 1]

    def deal(self) -> None:
        for seat in self.seats:
            seat.deal(self.trial(seat.player.full_hand), self.match)

    def score_round(self, file: SessionFile, responses: Sequence[Response], **timing: Any) -> None:
        """Score the round, and write it whole. `timing` are further columns."""
        pairs = zip(self.seats, responses, strict=True)
        after = self.match.played([seat.move(response) for seat, response in pairs])
        rows = [
            self._row(seat, response, points=points, **timing)
            for seat, response, points in zip(self.seats, responses, after.points, strict=True)
        ]
        self.match = after
        file.append(*rows)
        if after.over and not after.warm_up:
            file.note(finished=True, winners=[self.players[i].name for i in after.winners()])

    def _row(self, seat: Seat, response: Response, **more: Any) -> Row:
        player, task = seat.player, self.task
        row = make_row(
            Identity(player.name, self.who.session, seat.source),
            task.variant.name,
            self.match.game,
            seat.trial,
            response,
            starter=self.players[self.match.starter].name,
            shown=self.context.shown(seat.trial.stimulus),
            bot=player.bot,
            **more,
        )
        return seat.amend(row)


def play_unseen(table: GameTable, file: SessionFile) -> None:
    """A whole game among bots, with no window and no waiting."""
    while not table.game.over:
        if table.match.over:
            table.end_warm_up()
        table.deal()
        table.score_round(file, [seat.response() for seat in table.seats])
