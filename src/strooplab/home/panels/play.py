"""Play: a game at this screen, with names, bots and house rules."""

from pydantic import Field

from strooplab.app.options.study_choice import StudyChoice
from strooplab.app.play import PlayRequest, play
from strooplab.app.variants import TableGame, table_games
from strooplab.app.window_runs.game import GameOutcome
from strooplab.errors import failure
from strooplab.experiments.table.bots import LEVELS
from strooplab.experiments.table.seating import MAX_SHOWN_NAME
from strooplab.home.actions import EmptyForm, Home, PageAction, ShortText
from strooplab.home.messages import Json
from strooplab.home.worker import JobLine
from strooplab.store.diary.folder import daily_folder
from strooplab.web.common.guards import Upload

# The settings that the page offers, each with its choices. Their words are under [rule].
HOUSE_RULES: dict[str, tuple[str | int | bool, ...]] = {
    "large_chips": (1, 2, 3, 4, 5),
    "penalty": ("none", "wrong", "wrong-or-last"),
    "meschugge_cards": (0, 3, 6, 9, 12),
    "wrong_card_costs": (False, True),
    "debts": (False, True),
    "unclaimed": ("aside", "starter"),
    "tie": ("shared", "faster"),
}


class PlayForm(Upload):
    variant: ShortText
    language: ShortText
    names: list[ShortText] = Field(default_factory=list, max_length=10)
    phones: int = 0
    bots: int = 0
    level: ShortText = "medium"
    ghost: bool = False
    practice: int = 0
    hands: ShortText | None = None
    table: bool = False
    rules: dict[ShortText, str | int | bool] = Field(default_factory=dict)
    actions: list[ShortText] = Field(default_factory=list, max_length=4)


def overview(home: Home, form: EmptyForm) -> Json:
    return {
        "games": [*map(_described, table_games())],
        "levels": [*LEVELS],
        "longest_name": MAX_SHOWN_NAME,
        "has_sessions": any(any(f.glob("*.csv")) for f in (home.folder.games, daily_folder())),
    }


def _described(game: TableGame) -> Json:
    return {
        "name": game.variant.name,
        "least": game.players[0],
        "most": game.players[-1],
        "keyboard": game.keyboard_seats,
        "has_hands": game.variant.game == "meschugge",
        "fits_table": game.variant.game == "confusion",
        "own_actions": bool(game.settings.get("actions")),
        "rules": {
            name: {"choices": choices, "usual": game.settings[name]}
            for name, choices in HOUSE_RULES.items()
            if name in game.settings
        },
    }


def start(home: Home, form: PlayForm) -> Json:
    game = next((each for each in table_games() if each.variant.name == form.variant), None)
    if game is None or not form.rules.keys() <= HOUSE_RULES.keys():
        raise failure("home.gone")
    if len({name.strip().casefold() for name in form.names}) < len(form.names):
        raise failure("home.same_name")
    settings = home.folder.settings()
    rules = {**form.rules, **({"actions": form.actions} if form.actions else {})}
    request = PlayRequest(
        study=StudyChoice(
            form.variant, practice=form.practice or None, language=form.language, settings=rules
        ),
        out=home.folder.games,
        players=form.names,
        mouse=form.names[-1] if len(form.names) > game.keyboard_seats and not form.table else None,
        phones=form.phones,
        host=settings.host if form.phones else None,
        bots=form.bots,
        hands=form.hands,
        table=form.table,
        levels=(form.level,),
        ghost=() if form.ghost else None,
        window=settings.window(),
    )
    return home.jobs.start("play", "window", _play, request, about=form.model_dump())


def _play(line: JobLine, request: PlayRequest) -> Json:
    def failed(game: GameOutcome) -> None:
        line.tell(result=_standings(game))

    return _standings(play(request, warn=line.warn, failed=failed))


def _standings(game: GameOutcome) -> Json:
    """Of the last game, if there were rematches. Its warm-up does not count."""
    if game.table is None or not game.table.game.rounds:
        return {"rounds": 0}
    match, players = game.table.game, game.table.players
    return {
        "rounds": len(match.rounds),
        "over": match.over,
        "winners": [players[seat].name for seat in match.winners()],
        "standings": [
            {
                "name": players[each.seat].name,
                "bot": bool(players[each.seat].bot),
                "points": each.points,
                "right": each.right / each.rounds,
                "mean_ms": each.mean_ms,
            }
            for each in match.standings()
        ],
    }


ACTIONS: dict[str, PageAction] = {"overview": overview, "start": start}
