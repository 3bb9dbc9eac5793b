"""A game as plain text, round by round."""

from collections.abc import Iterator, Sequence

from strooplab.experiments.table.table import GameTable
from strooplab.rules.base import Stimulus
from strooplab.rules.chips import Match, Round
from strooplab.stimuli.table.player import Player
from strooplab.text.messages import message


def _round_lines(table: GameTable, played: Round) -> Iterator[str]:
    players = table.players
    full_hand = any(player.full_hand for player in players)
    dealt = table.held(played.number)
    right = " or ".join(table.task.game.expected(dealt)) or "no card"
    yield f"Round {played.number}, {players[played.starter].name} starts"
    yield f"  {_described(played.stimulus)} -> {right}"
    if dealt.hand and not full_hand:
        yield f"  hand {' '.join(map(str, dealt.hand))}"
    width = max(len(player.name) for player in players)
    for seat in played.order():
        move = played.moves[seat]
        answer = " ".join(filter(None, [move.answer or "-", "called" if move.called else ""]))
        time = "" if move.rt_ms is None else f"{move.rt_ms:.0f} ms"
        changes = ", ".join(f"{c.points:+} {c.reason}" for c in played.changes if c.seat == seat)
        yield (
            f"    {players[seat].name:{width}}  {answer:19} {time:>7}  "
            f"{played.verdicts[seat].error or 'right':15} {played.after[seat]:>2}"
            + (f"  ({changes})" if changes else "")
        )


def _described(stimulus: Stimulus) -> str:
    if stimulus.die_colour:
        circle = " with a circle" if stimulus.circle else ""
        word_die = f"{stimulus.word.upper()} on {stimulus.colour}"
        return f"{stimulus.die_colour}{circle}, {word_die}, {stimulus.action}"
    die = f", die on {stimulus.rule}" if stimulus.rule else ""
    return f"command {stimulus.word}:{stimulus.colour}{die}"


def result_lines(match: Match, players: Sequence[Player]) -> Iterator[str]:
    names = [
        f"{player.name} ({player.bot}, simulated)" if player.bot else player.name
        for player in players
    ]
    width = max(map(len, [*names, "Player"]))
    yield f"{'Player':{width}}  Points  Right  Mean RT  Best RT"
    for standing in match.standings():
        times = (
            "-" if ms is None else f"{ms:.0f} ms" for ms in (standing.mean_ms, standing.best_ms)
        )
        yield (
            f"{names[standing.seat]:{width}}  {standing.points:>6}  "
            f"{standing.right / standing.rounds:>5.0%}  " + "  ".join(f"{t:>7}" for t in times)
        )
    if winners := [players[seat].name for seat in match.winners()]:
        yield f"{'Winner' if len(winners) == 1 else 'Shared win'}: {', '.join(winners)}"


def transcript(table: GameTable) -> str:
    rounds = [line for played in table.match.rounds for line in _round_lines(table, played)]
    warm_up = [str(message("game.after_warm_up", rounds=table.practice))] if table.practice else []
    return "\n".join([*warm_up, *rounds, "", *result_lines(table.match, table.players)])
