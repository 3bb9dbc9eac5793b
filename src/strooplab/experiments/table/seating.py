"""Who sits at the table, checked against what the game and one keyboard can seat."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from random import Random

from strooplab.errors import failure
from strooplab.experiments.design.task import Task
from strooplab.experiments.simulation.people import Person
from strooplab.experiments.table.bodies import BodySeat
from strooplab.experiments.table.bots import GHOST, LEVELS, BotSeat
from strooplab.experiments.table.keys import LocalSeat, key_groups, keyboard_seats, keys_needed
from strooplab.experiments.table.seat import Seat
from strooplab.rules.chips import Scoring
from strooplab.rules.confusion import Confusion
from strooplab.rules.meschugge import Meschugge
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.table.player import Player
from strooplab.store.participants import checked_name
from strooplab.store.row import BODY
from strooplab.store.settings.toml_file import checked
from strooplab.store.settings.trial_settings import Design
from strooplab.text.messages import Option, command, message

HANDS = ("four", "full", "mixed")  # mixed: four cards on keys, and 12 for the mouse and phones
MAX_SHOWN_NAME = 24
_OPPONENTS = 2  # bots for someone who plays alone


@dataclass(frozen=True, kw_only=True)
class Party:
    """The players, as they were asked for."""

    names: Sequence[str] = ()
    mouse: str | None = None  # one of the names, or a further player
    keys: Sequence[Sequence[str]] = ()  # a group for each person at the keyboard
    phones: int = 0
    bots: int | None = None
    levels: Sequence[str] = ("medium",)  # given to the bots in turn
    ghost: Person | None = None
    hands: str | None = None  # one of HANDS, in Meschugge
    bodies: bool = False  # everyone answers at a real table, with no device

    @property
    def taps_full_hand(self) -> bool:
        """Whether the mouse and the phones hold all 12 cards."""
        return self.hands in ("full", "mixed")


def completed(
    party: Party, task: Task, scoring: Scoring, context: DisplayContext, *, window: bool
) -> Party:
    """The party with its defaults filled in, if the table can seat it."""
    names = [checked_name(name) for name in party.names]
    if party.bodies:
        return _at_a_real_table(names, task, scoring, context)
    hands = _asked_hands(party, task)
    mouse = None if party.mouse is None else checked_name(party.mouse)
    if mouse and mouse not in names:
        names.append(mouse)
    most, ghosts = scoring.players[-1], party.ghost is not None
    if window and not names and not party.phones and (party.bots or 0) + ghosts < most:
        names = [context.say("play.player")]
    if mouse is None and len(names) == 1 and hands == "full":
        mouse = names[0]
    people, bots = len(names) + party.phones, party.bots
    if bots is None:
        bots = most - ghosts if not people else _OPPONENTS * (people + ghosts == 1)
    if hands is None and isinstance(task.game, Meschugge):
        # Four cards are quicker to search than 12, so all hold four if anyone must.
        hands = "full" if people and set(names) <= {mouse} else "four"
    whole = replace(party, names=names, mouse=mouse, bots=bots, hands=hands)
    _check_count(people + bots + ghosts, task, scoring)
    _check_names([*names, *(name for name, _ in _bots(whole, context))], context)
    return replace(whole, keys=_keys(whole, task))


def _at_a_real_table(
    names: list[str], task: Task, scoring: Scoring, context: DisplayContext
) -> Party:
    if not isinstance(task.game, Confusion):
        raise failure(
            "game.table_needs_confusion",
            message("game.use_phones", title=task.variant.title, option=Option("phones", "N")),
            option=Option("table"),
        )
    numbers = range(1, scoring.players[-1] + 1)
    names = names or [f"{context.say('play.player')} {number}" for number in numbers]
    _check_count(len(names), task, scoring)
    _check_names(names, context)
    return Party(names=names, bots=0, bodies=True)


def _asked_hands(party: Party, task: Task) -> str | None:
    if not isinstance(task.game, Meschugge):
        if party.hands:
            raise failure("game.no_hands", option=Option("hands"))
        return None
    return party.hands or ("full" if task.game.hand == "full" else None)


def _check_count(count: int, task: Task, scoring: Scoring) -> None:
    title, least, most = task.variant.title, scoring.players[0], scoring.players[-1]
    if count > most:
        raise failure(
            "game.many_players",
            message("game.as_a_class", command=command("classroom", task.variant.name)),
            title=title,
            most=most,
            count=count,
        )
    if count < least:
        raise failure(
            "game.few_players",
            message("game.add_bots", option=Option("bots")),
            title=title,
            least=least,
            count=count,
        )


def _check_names(names: list[str], context: DisplayContext) -> None:
    folded = [name.casefold() for name in names]
    for name in names:
        if folded.count(name.casefold()) > 1:
            raise failure("game.same_name", name=name)
        if len(name) > MAX_SHOWN_NAME:
            raise failure("game.long_name", name=name, most=MAX_SHOWN_NAME)
        if missing := context.font.missing(name):
            raise failure("game.no_letter", letter=missing[0], code=ord(missing[0]), name=name)


def _keys(party: Party, task: Task) -> list[tuple[str, ...]]:
    people = sum(name != party.mouse for name in party.names)
    mouse, phones, keys = Option("mouse", "NAME"), Option("phones", "N"), Option("keys")
    if people and party.hands == "full":
        raise failure(
            "game.full_hands",
            message(
                "game.other_seats", mouse=mouse, phones=phones, option=Option("hands", "mixed")
            ),
        )
    if not party.keys:
        if people > keyboard_seats(task):
            raise failure(
                "game.full_keyboard",
                seats=keyboard_seats(task),
                title=task.variant.title,
                people=people,
                mouse=mouse,
                phones=phones,
                keys=keys,
            )
        return key_groups(task, people)
    if len(party.keys) != people or {len(group) for group in party.keys} != {keys_needed(task)}:
        key = "game.key_sets_with_call" if task.game.takes_calls else "game.key_sets"
        raise failure(key, keys=keys, people=people, count=keys_needed(task))
    every = checked(Design, {"keys": [key for group in party.keys for key in group]}, keys).keys
    size = keys_needed(task)
    groups = [every[start : start + size] for start in range(0, len(every), size)]
    if any("space" in group[: len(task.design.keys)] for group in groups):
        raise failure("game.space_is_taken", keys=keys)
    return groups


def _bots(party: Party, context: DisplayContext) -> list[tuple[str, str]]:
    """The bots' names and levels."""
    numbers = range(1, (party.bots or 0) + 1)
    bots = [(f"Bot {n}", level) for n, level in zip(numbers, cycle(party.levels), strict=False)]
    return ([(context.say("play.ghost"), GHOST)] if party.ghost is not None else []) + bots


def with_phones(party: Party, joined: int, scoring: Scoring) -> Party:
    """The party once the joining has ended. Bots make up the least number of players."""
    present = len(party.names) + joined + (party.ghost is not None)
    return replace(party, phones=joined, bots=max(party.bots or 0, scoring.players[0] - present))


def seated(
    party: Party, task: Task, context: DisplayContext, seed: int, guests: Sequence[Seat] = ()
) -> list[Seat]:
    """The seats of a completed party: the people named, then `guests`, then the bots."""
    if party.bodies:
        return [BodySeat(Player(name, BODY)) for name in party.names]
    groups = iter(party.keys)
    players = [
        Player(name, "pointer", full_hand=party.taps_full_hand)
        if name == party.mouse
        else Player(name, "keyboard", tuple(next(groups)))
        for name in party.names
    ]
    seats = [*(LocalSeat(player) for player in players), *guests]
    # Bots hold what the first person holds, so that the race is even.
    full_hand = seats[0].player.full_hand if seats else party.hands == "full"
    for name, level in _bots(party, context):
        person = party.ghost if level == GHOST and party.ghost else LEVELS[level]
        rng = Random(f"{seed}/bot/{len(seats)}")
        seats.append(BotSeat(Player(name, bot=level, full_hand=full_hand), task, person, rng))
    return seats
