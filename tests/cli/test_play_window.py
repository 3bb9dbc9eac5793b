"""Whole games between two people, with real key events in the real window."""

import csv
import json
import time

import pytest

from strooplab.stimuli.palette import MUTED
from strooplab.stimuli.table.board import Board
from support.table import game_rows, key_for, rounds_saved, setup_of

PLAYERS = ("--players", "Ada", "Bo", "--seed", "1", "--sync-patch")
BOS_CARD, FACE_DOWN = (543, 422), tuple(bytes.fromhex(MUTED[1:]))


def play_rounds(screen, process, folder, keys_by_round):
    """In each round Bo plays first, and Ada once she sees Bo's card lie face down."""
    for number, (first, *keys) in enumerate(keys_by_round, 1):
        assert screen.next_stimulus(process), process.communicate()
        screen.tap(first)
        # The onset is stamped just after the pixels change, so that tap may have been early.
        screen.wait(
            lambda: screen.pixel(*BOS_CARD) == FACE_DOWN,
            process,
            meanwhile=lambda first=first: screen.tap(first),
        )
        for key in keys:
            screen.tap(key)
        screen.wait(lambda number=number: rounds_saved(folder, 2) == number, process)
    out, errors = screen.finish(process)
    assert (process.returncode, errors) == (0, "")
    return out


@pytest.mark.journeys
def test_confusion_with_its_animations(screen, tmp_path):
    rules = ("--set", "large_chips=1", "--set", "penalty=wrong-or-last")
    process = screen.launch("play", "confusion-pro", *PLAYERS, *rules, "--out", tmp_path)
    table = setup_of("confusion-pro", names=["Ada", "Bo"]).table()
    ada, bo = table.players
    keys = [[key_for(table, bo, i), key_for(table, ada, i, right=i < 2)] for i in range(3)]
    assert "Winner: Bo" in play_rounds(screen, process, tmp_path, keys)

    rows = game_rows(tmp_path)
    assert [r["points"] for r in rows] == ["0", "1", "0", "2", "0", "3"]
    assert [r["correct"] for r in rows] == ["1", "1", "1", "1", "0", "1"]
    assert {(r["source"], r["timestamp"]) for r in rows} == {("window", "psychtoolbox")}
    facts = json.loads(next(tmp_path.glob("*.json")).read_text())
    assert facts["finished"] and facts["display"]["width_px"] == screen.width


@pytest.mark.journeys
def test_meschugge_with_calls(screen, tmp_path):
    variant = tmp_path / "quick.toml"
    variant.write_text(
        'extends = "meschugge-1988"\n[table]\nmeschugge_cards = 1\n'
        "[design]\nfixation_ms = 60\ncall_ms = 20\nnogo_ms = 30000\ndeadline_ms = 30000\n"
    )
    process = screen.launch("play", variant, *PLAYERS, "--no-animation", "--out", tmp_path)
    table = setup_of(variant, names=["Ada", "Bo"]).table()
    ada, bo = table.players
    keys, points = [], [4, 4]
    for i, stimulus in enumerate(table.for_keys):
        condition = table.task.game.condition(stimulus)
        if condition == "nogo":
            keys.append([bo.keys[0], ada.keys[0]])
            points = [each - 1 for each in points]
        elif condition == "contra":
            keys.append([key_for(table, bo, i, right=False), ada.keys[4], key_for(table, ada, i)])
            points[0] += 3
        else:
            keys.append([key_for(table, bo, i), key_for(table, ada, i)])
            points[1] += 1
    assert "Winner: Ada" in play_rounds(screen, process, tmp_path, keys)
    assert [int(r["points"]) for r in game_rows(tmp_path)[-2:]] == points == [15, 11]


@pytest.mark.journeys
def test_a_real_table_warms_up_is_asked_before_leaving_and_has_a_rematch(screen, tmp_path):
    flags = ("--table", "--practice", 1, "--set", "large_chips=1", "--no-animation")
    process = screen.launch("play", "confusion", *PLAYERS, *flags, "--out", tmp_path)

    def saved():
        return sum(path.read_bytes().count(b"\n") - 1 for path in tmp_path.glob("*.csv")) // 2

    def tap(key):
        """Each of these keys changes the screen."""
        before = screen.image().tobytes()
        screen.tap(key)
        screen.wait(lambda: screen.image().tobytes() != before, process, every=0.05)
        time.sleep(0.2)

    def play_round(*keys):
        number = saved() + 1
        assert screen.next_stimulus(process), process.communicate()
        time.sleep(0.2)
        for key in ("space", *keys, "space"):
            tap(key)
        screen.wait(lambda: saved() == number, process)

    play_round("0")
    play_round("1", "Escape", "space")
    play_round("1")
    play_round("1", "2")
    tap("space")
    tap("Return")
    tap("p")
    play_round("0", "1")
    tap("Escape")
    screen.tap("Escape")
    out, errors = process.communicate(timeout=60)
    assert (process.returncode, errors) == (0, "")
    assert "Winner: Ada" in out and "The game with seed 2\nThe game was left" in out

    first, second = (list(csv.DictReader(p.open())) for p in sorted(tmp_path.glob("*.csv")))
    assert [(r["phase"][0], r["points"]) for r in first[::2]] == list(
        zip("pttt", "0123", strict=True)
    )
    assert [(r["phase"], r["points"]) for r in second] == [("test", "0"), ("test", "1")]


@pytest.mark.journeys
def test_meschugge_warms_up_and_the_mouse_holds_the_same_four_cards(screen, tmp_path):
    variant = tmp_path / "quick.toml"
    variant.write_text(
        'extends = "meschugge-junior"\n[design]\nfixation_ms = 60\ndeadline_ms = 30000\n'
    )
    flags = ("--players", "Ada", "--mouse", "Bo", "--practice", 2, "--seed", 1, "--sync-patch")
    process = screen.launch("play", variant, *flags, "--no-animation", "--out", tmp_path)
    table = setup_of(variant, names=["Ada"], mouse="Bo", practice=2).table()
    board = Board(table.match, table.players, table.for_keys[0], table.context)
    places, number = board.stimulus().targets, 0
    for _ in ("warm-up", "game"):
        for index, stimulus in enumerate(table.for_keys):
            assert screen.next_stimulus(process), process.communicate()
            time.sleep(0.1)
            (right,) = table.task.game.expected(stimulus)
            target = places[table.task.game.offered(stimulus).index(right)]
            screen.click(target.x / 2, target.y / 2)
            time.sleep(0.2)
            screen.tap(key_for(table, table.players[0], index))
            number += 1
            screen.wait(lambda number=number: rounds_saved(tmp_path, 2) == number, process)
        table.end_warm_up()
    assert "Winner: Bo" in screen.finish(process)[0]
    rows = game_rows(tmp_path)
    assert {(row["correct"], row["hand"].count(":")) for row in rows} == {("1", 4)}
    assert [row["points"] for row in rows[1::2]] == ["0", "0", *map(str, range(1, 13))]
