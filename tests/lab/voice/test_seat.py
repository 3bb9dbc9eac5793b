"""Spoken games against bots, through the real command, on a simulated stage."""

from contextlib import nullcontext

import pytest

from strooplab.cli import main
from strooplab.experiments.table.table import GameTable
from support.speaker import Speaker, rows_of

OTHER_COLOUR = {"red": "blue", "blue": "yellow", "yellow": "red"}
KEYS = {"red": "s", "blue": "d", "yellow": "f", "wow": "l"}


@pytest.fixture
def play(monkeypatch, tmp_path):
    """Plays `rounds(speaker, stimulus, right answer)` until the game ends. Gives the own rows."""

    def run(rounds, *args):
        speaker = Speaker(lambda s, due: rounds(s, due[1], "".join(due[0].expected(due[1])[:1])))
        deal = GameTable.deal

        def watched(table):
            speaker.due = lambda: (table.task.game, table.seats[0].trial.stimulus)
            deal(table)

        monkeypatch.setattr(GameTable, "deal", watched)
        monkeypatch.setattr("strooplab.app.play.require_display", lambda: None)
        monkeypatch.setattr(
            "strooplab.app.window_runs.game.open_window", lambda *_: nullcontext(speaker.stage)
        )
        monkeypatch.setattr("strooplab.lab.voice.voice.Microphone", lambda *_: speaker.microphone)
        monkeypatch.setattr("strooplab.lab.voice.enrolment._REDRAW_S", 0.7)
        monkeypatch.setattr("strooplab.lab.voice.seat.POLL_S", 0.3)
        assert main(["play", *args, "--seed", "2", "--no-animation", "--out", str(tmp_path)]) == 0
        (path,) = tmp_path.glob("*.csv")
        return speaker, [row for row in rows_of(path) if not row["bot"]]

    return run


def test_a_spoken_game_of_confusion_is_won_and_doubt_costs_nothing(play):
    def rounds(speaker, stimulus, right):
        if speaker.trial == 2:
            speaker.say("cough")
        else:
            speaker.type("l") if right == "wow" else speaker.say(right, 0.7)

    speaker, rows = play(rounds, "confusion", "--voice", "--bots", "1", "--set", "penalty=wrong")
    assert [(row["correct"], row["points"]) for row in rows[:3]] == [
        ("1", "1"), ("", "1"), ("1", "2"),
    ]  # fmt: skip
    assert float(rows[0]["rt_ms"]) == pytest.approx(700, abs=1)
    assert all(row["audio"] for row in rows)
    assert "Not understood" in speaker.texts("outcome")


def test_a_card_wins_its_chip_only_with_the_call(play):
    def rounds(speaker, stimulus, right):
        if right in KEYS:
            speaker.type(KEYS[right])
        if right != "wow" and (right not in KEYS or len(cards) != 0):
            speaker.say(OTHER_COLOUR[right] if right in KEYS and len(cards) == 1 else right, 0.9)
        cards.extend([speaker.trial - 1] * (right in OTHER_COLOUR))

    cards = []
    _, rows = play(rounds, "confusion", "--card-and-call", "--bots", "1")
    assert [rows[i]["error"] for i in cards[:3]] == ["missed-call", "wrong-call", ""]
    assert int(rows[-1]["points"]) == len(rows) - 2


def test_a_spoken_contra_wins_the_bonus(play):
    def rounds(speaker, stimulus, right):
        if right:
            speaker.type("dfjk"[list(map(str, stimulus.hand)).index(right)], 0.25)
        if right == f"{stimulus.colour}:{stimulus.word}":
            speaker.say("contra", 0.6)

    _, rows = play(rounds, "meschugge-1988", "--voice", "--bots", "1")
    assert [row["called"] == "1" for row in rows] == [r["condition"] == "contra" for r in rows]
    assert float(next(row["call_ms"] for row in rows if row["call_ms"])) == pytest.approx(
        600, abs=1
    )
    won = sum({"contra": 3, "nogo": 0}.get(row["condition"], 1) for row in rows)
    assert int(rows[-1]["points"]) == 4 + won


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["confusion", "--players", "Ann", "Bo"], "one person against bots"),
        (["confusion", "--no-window"], "one person against bots"),
        (["meschugge-2009"], "nothing is said aloud"),
        (["meschugge-1988", "--card-and-call"], "only Confusion"),
    ],
)
def test_games_that_cannot_be_spoken_are_refused(args, cause, capsys):
    assert main(["play", *args, "--voice"]) == 1
    assert cause in capsys.readouterr().err
