"""`strooplab play` with no window, and what the analysis makes of a game."""

import json
import subprocess
import sys

import pytest

from strooplab.cli import main
from support.command import ROOT
from support.table import game_rows

BOTS = ("--bots", "4", "--no-window", "--seed", "1")
FROZEN = ROOT / "tests" / "frozen" / "game-format-1"


@pytest.fixture(autouse=True)
def daily(tmp_path, monkeypatch):
    folder = tmp_path / "home" / "daily"
    monkeypatch.setattr("strooplab.data.daily_folder.daily_folder", lambda: folder)
    return folder


def test_bots_play_without_the_heavy_libraries_and_a_seed_repeats_the_game(tmp_path):
    script = (
        "import sys; from strooplab.cli import main; main(sys.argv[1:]);"
        "print(sorted({'pandas', 'psychopy', 'matplotlib', 'uvicorn'} & set(sys.modules)))"
    )
    words = ["play", "meschugge-1988", *BOTS, "--out"]
    done = subprocess.run(
        [sys.executable, "-c", script, *words, tmp_path / "a"], capture_output=True, text=True
    )
    assert done.stderr == "" and done.stdout.endswith("[]\n")
    assert "Simulated data" in done.stdout and "Saved 18 rounds" in done.stdout
    assert main([*words, str(tmp_path / "b")]) == 0
    a, b = ([{**row, "session": ""} for row in game_rows(tmp_path / name)] for name in "ab")
    assert a == b and len(a) == 72


def test_settings_reach_the_game_from_a_file_and_from_the_command_line(tmp_path):
    variant = tmp_path / "house.toml"
    variant.write_text('extends = "meschugge-word"\n[table]\nmeschugge_cards = 2\ndebts = true\n')
    sets = ["--set", "edition=1988", "--set", "meschugge_cards=1"]
    assert main(["play", str(variant), *BOTS, *sets, "--out", str(tmp_path)]) == 0
    assert {(r["variant"], r["rule"]) for r in game_rows(tmp_path)} == {("house", "word")}
    assert len(game_rows(tmp_path)) == 13 * 4
    settings = json.loads(next(tmp_path.glob("*.json")).read_text())["table"]["settings"]
    assert (settings["edition"], settings["debts"]) == (1988, True)


def test_a_ghost_joins_from_the_recorded_sessions(tmp_path, daily, capsys):
    assert main(["simulate", "confusion", "--participants", "1", "--out", str(daily)]) == 0
    assert main(["play", "confusion", "--no-window", "--ghost", "--out", str(tmp_path / "a")]) == 0
    assert "like sim001, from 96 simulated trials of confusion" in capsys.readouterr().out
    assert [r["bot"] for r in game_rows(tmp_path / "a")[:5]] == ["ghost", *["medium"] * 4]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["confusion", "--set", "penalti=wrong"], "Did you mean 'penalty'?"),
        (["meschugge-2009", "--set", "penalty=wrong"], "unknown key 'penalty'"),
        (["meschugge-2009", "--set", "nogo=false"], "meschugge_cards"),
        (["demo"], "a game is of one variant"),
        (["confusion", "--ghost"], "needs recorded sessions"),
        (["confusion", "--port", "9000"], "Add --phones"),
        (["confusion", "--phones", "2"], "for bots alone"),
    ],
)
def test_bad_input_is_named_and_leaves_nothing(words, message, tmp_path, capsys):
    assert main(["play", *words, "--no-window", "--out", str(tmp_path / "out")]) == 1
    assert message in capsys.readouterr().err and not (tmp_path / "out").exists()


def test_the_analysis_leaves_bots_out_and_says_what_a_game_cannot_give(capsys):
    """The frozen game is of two scripted keyboard players and a bot."""
    assert main(["analyze", str(FROZEN), "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    game, warnings = result["variants"]["meschugge-1988"], " ".join(result["warnings"])
    assert game["participants"] == 2 and game["conditions"]["nogo"]["trials"] == 12
    assert game["interference"]["ms"] is None
    assert "18 trials by bots" in warnings and "no baseline trials" in warnings
    assert main(["analyze", str(FROZEN), "--json", "--include-bots"]) == 0
    assert json.loads(capsys.readouterr().out)["variants"]["meschugge-1988"]["participants"] == 3
