"""strooplab play: Confusion or Meschugge as a game, with chips and bots."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from strooplab.cli import terminal
from strooplab.cli.flags import study_options, voice_flags, window_options
from strooplab.cli.flags.arguments import filled, whole
from strooplab.text.messages import joined, message
from strooplab.text.option_names import command_line

if TYPE_CHECKING:
    from strooplab.app.play import GameStart
    from strooplab.app.window_runs.game import GameOutcome


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("target", metavar="VARIANT", help="a Confusion or Meschugge variant, or a TOML file")
    add(
        "--out",
        type=Path,
        metavar="DIR",
        help="where to save (default: data)",
    )
    add("--no-window", action="store_true", help="bots alone; print the game round by round")
    add("--no-animation", action="store_true", help="no rolling dice and no flying chips")

    add = parser.add_argument_group("the players").add_argument
    add(
        "--players",
        nargs="+",
        action="extend",
        default=[],
        metavar="NAME",
        help="the people at the keyboard, from left to right: 2 at most in Confusion, "
        "3 in Meschugge (default: one)",
    )
    add("--mouse", metavar="NAME", help="the player who has the mouse")
    add(
        "--keys",
        nargs="+",
        action="append",
        default=[],
        dest="key_groups",
        metavar="KEY",
        help="one player's keys, from left to right; repeat for each player",
    )
    add(
        "--table",
        action="store_true",
        help="Confusion at a real table: up to five --players answer with their bodies, "
        "and one of them ticks who was right",
    )
    add(
        "--hands",
        metavar="KIND",
        help="in Meschugge: four cards, the full 12, or mixed, with four on keys only "
        "(default: four for all if anyone has keys, else full)",
    )
    add("--bots", type=whole, metavar="N", help="default: 2 for someone who is alone")
    add(
        "--level",
        nargs="+",
        dest="levels",
        metavar="LEVEL",
        help="easy, medium (default) or hard; several go to the bots in turn",
    )
    add(
        "--ghost",
        nargs="*",
        type=Path,
        metavar="PATH",
        help="add a bot that plays like your sessions in these files "
        "(default: those in --out, and your daily tests)",
    )
    add("--ghost-of", metavar="NAME", help="whose ghost, if the files hold several people")

    add = parser.add_argument_group("phones as hands").add_argument
    add("--phones", type=whole, metavar="N", help="seats to join by QR code")
    add("--host", metavar="ADDRESS", help="where to listen (default: on every network)")
    add("--port", type=whole, metavar="N", help="default: 8100 or the next free one")

    group = parser.add_argument_group("the game")
    group.add_argument("--seed", type=whole, metavar="N", help="reproduce the dice, deck and bots")
    group.add_argument(
        "--practice",
        type=whole,
        metavar="N",
        help="warm-up rounds that cost no card and no chip; Meschugge's die is fixed in them",
    )
    study_options.add_display_arguments(group)
    study_options.add_setting_arguments(group)
    voice_flags.add_arguments(parser)
    window_options.add_arguments(parser)


def main(args: argparse.Namespace) -> int:
    from strooplab.app.play import PlayRequest, play

    request = filled(
        PlayRequest,
        args,
        study=study_options.choice(args),
        keys=args.key_groups,
        window=window_options.choice(args),
    )
    game = play(
        request,
        began=lambda start: _print_start(start, bots_only=request.no_window),
        joinable=lambda lobby: terminal.say(joined(lobby.lines(), "\n")),
        warn=terminal.warn,
        failed=_print_end,
    )
    _print_end(game, every_round=request.no_window)
    return 0


def _print_start(start: "GameStart", *, bots_only: bool) -> None:
    if ghost := start.ghost:
        trials = f"{ghost.trials:,} {'simulated trials' if ghost.simulated else 'trials'}"
        variants = ", ".join(ghost.variants)
        print(f"The ghost plays like {ghost.participant}, from {trials} of {variants}.")
    mark = ". Simulated data: only bots play.\n" if bots_only else ""
    print(f"{start.title}, seed {start.seed}{mark}", flush=True)


def _print_end(game: "GameOutcome", *, every_round: bool = False) -> None:
    from strooplab.experiments.table.transcript import result_lines, transcript

    table = game.table
    if table is None:
        return
    if game.path is None:
        print("No round was played, so nothing was saved.")
        return
    for each in (*game.earlier, game):
        assert each.table and each.path
        match, players = each.table.game, each.table.players
        if game.earlier:
            print(f"\nThe game with seed {each.table.seed}")
        if not match.over:
            print("The game was left before its end.")
        if match.rounds:
            print(transcript(table) if every_round else "\n".join(result_lines(match, players)))
        print()
        terminal.say(message("game.saved", rounds=each.rounds, file=each.path))
    paths = [each.path for each in (*game.earlier, game) if each.path]
    print(
        f"Next: {command_line('analyze', *paths, *(['--include-bots'] if table.bots_only else []))}"
    )
