import json
from contextlib import nullcontext

import pytest

from strooplab.app.options.study_choice import StudyChoice
from strooplab.app.play import PlayRequest, play
from strooplab.app.simulate import SimulateRequest, simulate
from strooplab.app.window_runs import game
from strooplab.errors import StrooplabError
from strooplab.experiments.session.stage import Stopped
from strooplab.experiments.table.table import GameTable
from support.stage import SimulatedStage
from support.table import game_rows


def test_settings_reach_the_game_from_a_file_and_from_the_request(tmp_path):
    variant = tmp_path / "house.toml"
    variant.write_text('extends = "meschugge-word"\n[table]\nmeschugge_cards = 2\ndebts = true\n')
    study = StudyChoice(str(variant), seed=1, settings={"edition": 1988, "meschugge_cards": 1})
    done = play(PlayRequest(study=study, bots=4, no_window=True, out=tmp_path))
    assert {(r["variant"], r["rule"]) for r in game_rows(tmp_path)} == {("house", "word")}
    assert (done.rounds, len(game_rows(tmp_path))) == (13, 13 * 4)
    settings = json.loads(done.path.with_suffix(".json").read_text())["table"]["settings"]
    assert (settings["edition"], settings["debts"]) == (1988, True)


def test_a_ghost_joins_from_the_daily_tests(tmp_path, home):
    study, starts = StudyChoice("confusion"), []
    simulate(SimulateRequest(study=study, participants=1, out=home))
    play(
        PlayRequest(study=study, no_window=True, ghost=[], out=tmp_path / "a"), began=starts.append
    )
    ghost = starts[0].ghost
    assert (ghost.participant, ghost.trials, ghost.simulated) == ("sim001", 96, True)
    assert [r["bot"] for r in game_rows(tmp_path / "a")[:5]] == ["ghost", *["medium"] * 4]


@pytest.mark.parametrize("rounds", [0, 2])
@pytest.mark.parametrize("ending", [Stopped, KeyboardInterrupt])
def test_however_a_game_is_left_the_caller_learns_what_is_saved(
    tmp_path, monkeypatch, ending, rounds
):
    deal, told = GameTable.deal, []

    def deal_until_left(table):
        if len(table.match.rounds) == rounds:
            raise ending
        deal(table)

    stage = SimulatedStage(lambda stage, scene: stage.press("space"))
    monkeypatch.setattr(GameTable, "deal", deal_until_left)
    monkeypatch.setattr("strooplab.app.play.require_display", lambda: None)
    monkeypatch.setattr(game, "open_window", lambda *_: nullcontext(stage))
    request = PlayRequest(study=StudyChoice("confusion"), bots=5, no_animation=True, out=tmp_path)
    with pytest.raises(ending) if ending is KeyboardInterrupt else nullcontext():
        told.append(play(request, failed=told.append))
    (left,) = told
    assert (left.rounds, left.table.match.over) == (rounds, False)
    assert list(tmp_path.glob("*.csv")) == ([left.path] if rounds else [])


@pytest.mark.parametrize(
    ("study", "asked", "message"),
    [
        (StudyChoice("confusion", settings={"penalti": "wrong"}), {}, "Did you mean 'penalty'"),
        (StudyChoice("meschugge-2009", settings={"penalty": "wrong"}), {}, "unknown key 'penalty'"),
        (StudyChoice("meschugge-2009", settings={"nogo": False}), {}, "meschugge_cards"),
        (StudyChoice("demo"), {}, "a game is of one variant"),
        (StudyChoice("confusion", trials=5), {}, "takes no 'trials'"),
        (StudyChoice("confusion"), {"ghost": []}, "needs recorded sessions"),
        (StudyChoice("confusion"), {"port": 9000}, "Add phones="),
        (StudyChoice("confusion"), {"phones": 2}, "'no_window' is for bots alone"),
        (StudyChoice("confusion"), {"players": ["A"]}, "for bots alone"),
        (StudyChoice("confusion"), {"mouse": "A"}, "for bots alone"),
    ],
)
def test_bad_input_is_named_and_leaves_nothing(study, asked, message, tmp_path):
    with pytest.raises(StrooplabError, match=message):
        play(PlayRequest(study=study, no_window=True, out=tmp_path / "out", **asked))
    assert not (tmp_path / "out").exists()
