"""Whole games on the simulated stage."""

from itertools import pairwise

import pytest

from strooplab.errors import StrooplabError
from strooplab.experiments.table.referee import Referee
from strooplab.experiments.table.seat import Venue
from support.refereeing import facts, last, play, texts
from support.stage import SimulatedStage
from support.table import game_rows, key_for, setup_of

TWO = {"names": ["Ada", "Bo"]}


def test_time_stamps_decide_and_the_first_card_stands(tmp_path):
    table = setup_of("meschugge-2009", **TWO).table()
    ada, bo = table.players

    def answer(stage, scene, index):
        if key_for(table, ada, index):
            stage.press(key_for(table, ada, index), 0.7004)  # both within one look at the keys
            stage.press(key_for(table, bo, index), 0.7001)
            stage.press(key_for(table, bo, index, right=False), 0.7002)

    stage = play(tmp_path, table, answer)
    rows = game_rows(tmp_path)
    assert table.match.points == (4, 16) and {r["correct"] for r in rows} == {"1"}
    assert {(r["participant"], r["rt_ms"]) for r in rows if r["response"]} == {
        ("Ada", "700.400"),
        ("Bo", "700.100"),
    }
    assert [r["starter"] for r in rows[::2]] == ["Ada", "Bo"] * 9
    assert {(r["source"], r["bot"]) for r in rows} == {("window", "")}
    assert {(bool(r["response"]), r["input"]) for r in rows} == {(True, "keyboard"), (False, "")}
    assert all(2000 <= float(r["duration_ms"]) < 2100 for r in rows if r["condition"] == "nogo")
    assert any("+0.3 ms" in texts(scene) for _, scene in stage.shown)
    assert {"Bo wins!", "100%", "700 ms"} <= set(texts(last(stage, "winner")))
    assert (facts(tmp_path)["finished"], facts(tmp_path)["winners"]) == (True, ["Bo"])


def test_nobody_sees_which_card_another_played(tmp_path):
    seen = []
    for right in (True, False):
        table = setup_of("confusion", **TWO).table()
        key = key_for(table, table.players[0], 0, right)
        stage = play(tmp_path, table, lambda stage, *_, key=key: stage.press(key), rounds=1)
        scenes = [scene for _, scene in stage.shown]
        seen.append(scenes[: [scene.name for scene in scenes].index("outcome")])
    assert seen[0] == seen[1]
    assert len({scene for scene in seen[0] if scene.is_stimulus}) == 2  # that one is down shows


@pytest.mark.parametrize("variant", ["confusion", "meschugge-2009"])
def test_the_onset_is_clean_after_the_animation(variant, tmp_path):
    table = setup_of(variant, **TWO).table()
    stage = play(tmp_path, table, lambda *_: None, rounds=2, animate=True)
    assert len({scene for _, scene in stage.shown if scene.name == "throw"}) > 40
    onsets = [(a, b) for a, b in pairwise(stage.shown) if b[1].is_stimulus]
    assert len(onsets) == 3
    for (still, before), (onset, _) in onsets:
        assert before.name == "before"
        assert onset - still == pytest.approx(table.task.design.fixation_ms[0] / 1000, abs=0.017)
    assert {(r["dropped_frames"], r["flags"]) for r in game_rows(tmp_path)} == {("0", "")}


@pytest.mark.parametrize(("call_s", "gain"), [(0.2, 3), (1.499, 3), (1.501, 1)])
def test_a_call_counts_until_500_ms_after_the_card(call_s, gain, tmp_path):
    table = setup_of(
        "meschugge-1988", rules={"meschugge_cards": 0, "contra_share": 1}, **TWO
    ).table()
    ada = table.players[0]

    def answer(stage, scene, index):
        stage.press(key_for(table, ada, index), 1)
        stage.press(ada.keys[4], call_s)

    play(tmp_path, table, answer, rounds=1)
    assert table.match.points == (4 + gain, 4)
    assert game_rows(tmp_path)[0]["called"] == str(int(gain == 3))


def test_early_and_held_keys_are_flagged_for_their_owner_and_never_answer(tmp_path):
    table = setup_of("confusion", **TWO).table()
    ada, bo = table.players

    def answer(stage, scene, index):
        stage.press(key_for(table, ada, index, right=False), -0.001)
        stage.press(key_for(table, ada, index), 0.6)
        stage.press(key_for(table, bo, index), 5.001)
        stage.down = {bo.keys[0]}

    play(tmp_path, table, answer, rounds=1)
    assert [(r["flags"], r["rt_ms"], r["error"]) for r in game_rows(tmp_path)] == [
        ("early-press", "600.000", ""),
        ("held-key", "", "too-late"),
    ]


def test_the_mouse_holds_twelve_cards_and_nothing_is_drawn_while_it_is_due(tmp_path):
    table = setup_of("meschugge-junior", names=["Ada"], mouse="Bo", hands="mixed").table()

    def answer(stage, scene, index):
        (right,) = table.task.game.expected(table.match.stimuli[index])
        target = next(target for target in scene.targets if target.answer == right)
        stage.press(key_for(table, table.players[0], index, right=index < 5), 0.4)
        stage.press("", 0.9, (target.x, target.y))

    stage = play(tmp_path, table, answer)
    assert table.match.points == (5, 7)
    hands = {(r["input"], r["hand"].count(":")) for r in game_rows(tmp_path)}
    assert hands == {("keyboard", 4), ("pointer", 12)}
    assert sum(scene.is_stimulus for _, scene in stage.shown) == 12


def test_leaving_keeps_the_whole_rounds(tmp_path):
    table = setup_of("confusion").table()
    play(tmp_path, table, lambda stage, *_: stage.press("s"), rounds=3)
    assert [r["trial"] for r in game_rows(tmp_path)] == list("111222333")
    assert facts(tmp_path)["finished"] is False


def test_bots_alone_need_no_key(tmp_path):
    table = setup_of("confusion", bots=5, rules={"large_chips": 1}).table()
    stage = SimulatedStage(lambda stage, scene: scene.name == "winner" and stage.press("escape"))
    with table.create_file(tmp_path) as file:
        Referee(table, Venue(stage, table.task, table.context, file), animate=False).run()
    assert table.match.over and {r["flags"] for r in game_rows(tmp_path)} == {""}


def test_untried_keys_are_noted_and_a_dead_keyboard_is_named(tmp_path):
    def try_most(stage):
        for key in "qweasdfuiohj":
            stage.press(key)
        stage.press("space", 0.5)

    play(tmp_path, setup_of("confusion", **TWO).table(), None, rounds=0, on_keys=try_most)
    assert facts(tmp_path)["untried_keys"] == {"confusion": ["k", "l"]}

    def dead(stage):
        stage.any_key_seen = False

    with pytest.raises(StrooplabError, match="no key press reaches"):
        play(tmp_path, setup_of("confusion").table(), None, on_keys=dead)
