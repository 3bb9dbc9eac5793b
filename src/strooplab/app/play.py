"""Play Confusion or Meschugge as a game, with chips and bots."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from strooplab.app.options.callbacks import Tell, ignore
from strooplab.app.options.limits import check_choice, check_port, check_some, check_whole
from strooplab.app.options.study_choice import DATA, StudyChoice
from strooplab.app.options.window_choice import WindowChoice
from strooplab.app.window_runs.game import (
    GameOutcome,
    GameSetup,
    play_in_window,
    play_without_window,
)
from strooplab.errors import failure, nearest
from strooplab.experiments.design.display_contexts import table_context
from strooplab.experiments.design.study import Study
from strooplab.experiments.design.task import Task
from strooplab.experiments.table.bots import LEVELS
from strooplab.experiments.table.seating import HANDS, Party, completed
from strooplab.experiments.table.table import SETTINGS, scoring_of
from strooplab.lab.display import require_display
from strooplab.rules import GAMES
from strooplab.store.diary.folder import daily_folder
from strooplab.store.writer import writable_folder
from strooplab.text.messages import Option, command, message

if TYPE_CHECKING:
    from strooplab.experiments.table.ghost import Ghost
    from strooplab.web.phones.lobby import Lobby

MOST_WARM_UP = 50  # rounds
# Settings of an experiment that a game would ignore.
_NOT_IN_A_GAME = {
    "baseline": message("game.printed_only"),
    "nogo": message("game.deck_size"),
}


@dataclass(frozen=True, kw_only=True)
class PlayRequest:
    study: StudyChoice  # its settings may include house rules, and its practice is the warm-up
    out: Path = DATA
    players: Sequence[str] = ()
    mouse: str | None = None
    keys: Sequence[Sequence[str]] = ()  # a group for each person at the keyboard
    bots: int | None = None
    levels: Sequence[str] = ("medium",)
    ghost: Sequence[Path] | None = None  # if empty, the files in `out` and the daily tests
    ghost_of: str | None = None
    phones: int = 0
    hands: str | None = None  # in Meschugge; by default the same kind for everyone
    table: bool = False  # the screen only throws the dice, and someone ticks who was right
    host: str | None = None
    port: int | None = None
    no_window: bool = False
    no_animation: bool = False
    window: WindowChoice = field(default_factory=WindowChoice)

    def __post_init__(self) -> None:
        check_whole("bots", self.bots, 0, 99)
        check_whole("phones", self.phones, 0, 99)
        check_port(self.port)
        check_some("levels", self.levels)
        for level in self.levels:
            check_choice("levels", level, LEVELS)
        if not self.phones and (self.host, self.port) != (None, None):
            raise failure(
                "game.phones_only",
                host=Option("host"),
                port=Option("port"),
                phones=Option("phones", "N"),
            )
        if self.no_window and (self.players or self.mouse is not None or self.phones):
            raise failure("game.bots_only", option=Option("no_window"))
        if self.hands is not None:
            check_choice("hands", self.hands, HANDS)
        if self.table:
            self._check_real_table()
        _check_study(self.study)

    def _check_real_table(self) -> None:
        given = {
            "mouse": self.mouse is not None,
            "ghost": self.ghost is not None or self.ghost_of is not None,
            **{
                name: getattr(self, name)
                for name in ("keys", "bots", "phones", "hands", "no_window")
            },
        }
        for name in filter(given.get, given):
            raise failure("game.bodies_only", table=Option("table"), option=Option(name))


def _check_study(choice: StudyChoice) -> None:
    choice.require_target()
    if choice.trials is not None:
        raise failure("game.no_trials", option=Option("trials"))
    check_whole("practice", choice.practice, 0, MOST_WARM_UP)
    known = SETTINGS | {f.name for name in ("confusion", "meschugge") for f in fields(GAMES[name])}
    for name in choice.settings:
        if name in _NOT_IN_A_GAME:
            raise failure("game.experiment_setting", name=name, reason=_NOT_IN_A_GAME[name])
        if name not in known:
            raise failure("game.no_setting", nearest(name, sorted(known)), name=name)


@dataclass(frozen=True)
class GameStart:
    title: str
    seed: int
    ghost: "Ghost | None"


def play(
    request: PlayRequest,
    *,
    began: Callable[[GameStart], None] = ignore,
    joinable: Callable[["Lobby"], None] = ignore,
    warn: Tell = ignore,
    failed: Callable[[GameOutcome], None] = ignore,
) -> GameOutcome:
    """`joinable` gets the phones' addresses, and `failed` what is saved when an error strikes."""
    setup, ghost = _set_up(request)
    if not request.no_window:
        require_display()
    writable_folder(setup.folder)
    began(GameStart(setup.task.variant.title, setup.seed, ghost))
    if request.no_window:
        return play_without_window(setup, warn)
    options = request.window.options()
    return play_in_window(setup, options, joinable=joinable, warn=warn, failed=failed)


def _set_up(request: PlayRequest) -> tuple[GameSetup, "Ghost | None"]:
    study, house_rules = _study(request.study)
    (task,) = study.tasks
    scoring = scoring_of(task, house_rules)
    context = table_context(study)
    ghost = _ghost(
        request, task, (*request.players, request.mouse or context.say("play.player"))[0]
    )
    asked = Party(
        names=request.players,
        mouse=request.mouse,
        keys=request.keys,
        phones=request.phones,
        bots=request.bots,
        levels=request.levels,
        ghost=ghost.person if ghost else None,
        hands=request.hands or ("four" if request.study.settings.get("hand") == "four" else None),
        bodies=request.table,
    )
    party = completed(asked, task, scoring, context, window=not request.no_window)
    voice = study.protocol.voice
    if voice and (len(party.names) != 1 or party.phones or party.bodies):
        raise failure("game.one_speaker")
    setup = GameSetup(
        task,
        scoring,
        party,
        context,
        request.study.seed_for(study),
        request.out,
        voice,
        practice=request.study.practice or 0,
        animate=not request.no_animation,
        host=request.host,
        port=request.port,
    )
    return setup, ghost


def _study(choice: StudyChoice) -> tuple[Study, dict[str, Any]]:
    """The study of one task, and those of the settings that are the table's house rules."""
    house_rules = {name: value for name, value in choice.settings.items() if name in SETTINGS}
    own = {name: value for name, value in choice.settings.items() if name not in SETTINGS}
    study = replace(choice, settings=own, practice=None).load()
    if len(study.tasks) > 1:
        raise failure(
            "game.several_parts",
            message("design.list_variants", command=command("variants")),
            target=choice.target,
            count=len(study.tasks),
        )
    return study, house_rules


def _ghost(request: PlayRequest, task: Task, player: str) -> "Ghost | None":
    if request.ghost is None and request.ghost_of is None:
        return None

    # Imported late, since only a ghost needs pandas.
    from strooplab.experiments.table.ghost import fit_ghost

    usual = (request.out, daily_folder())
    paths = request.ghost or [folder for folder in usual if any(folder.rglob("*.csv"))]
    if not paths:
        raise failure(
            "game.no_ghost_sessions",
            message("game.name_ghost_files", option=Option("ghost", ["PATH"])),
            out=request.out,
        )
    return fit_ghost(paths, task, request.ghost_of, player)
