"""Whatever happens to the files during a session, what is called saved is on disk."""

import json
import shutil

import pytest

from strooplab.app import run as run_case
from strooplab.app import track as track_case
from strooplab.cli import main
from strooplab.experiments.table.table import GameTable
from support.mishaps import MISHAPS, block_folder
from support.sessions import rows_of
from support.simulated_window import seat

RUN = ["run", "stroop", "--trials", "6", "--practice", "0", "--seed", "1", "--out"]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    folder.mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    return folder


def after_two(mishap):
    return lambda recording: len(recording.correct) == 2 and mishap(recording.file.path)


def trials(path):
    return "".join(row["trial"] for row in rows_of(path) if row["phase"] == "test")


def finished(path):
    facts = json.loads(path.with_suffix(".json").read_text())
    return "seed" in facts and facts["finished"]


@pytest.mark.parametrize("mishap", MISHAPS)
def test_the_files_are_whole_again_before_the_next_trial(mishap, tmp_path, monkeypatch, capsys):
    def meanwhile(recording):
        path = recording.file.path
        seen.append((trials(path), finished(path)))
        after_two(MISHAPS[mishap])(recording)

    seen, taken = [], seat(monkeypatch, run_case)
    taken.meanwhile = meanwhile
    assert main([*RUN, str(tmp_path / "data")]) == 0
    said = capsys.readouterr()
    assert seen == [("12345"[:n], False) for n in range(6)]
    assert (trials(taken.path), finished(taken.path)) == ("123456", True)
    assert f"Saved 6 trials in {taken.path}" in said.out
    assert ("has been written again" in said.err) == (mishap != "replaced")
    kept = [path.read_bytes() for path in taken.path.parent.glob("*.changed")]
    assert len(kept) == (mishap in ("edited", "JSON replaced"))
    assert all(b"tset" in content or content == b"{}" for content in kept)


def test_a_loss_after_the_last_row_is_mended_too(tmp_path, monkeypatch, capsys):
    taken = seat(monkeypatch, run_case, stop_after=2)
    taken.meanwhile = after_two(MISHAPS["folder deleted"])
    assert main([*RUN, str(tmp_path / "data")]) == 0
    assert "Stopped after 2 trials" in capsys.readouterr().out
    assert trials(taken.path) == "12"

    def leave(stage, scene):
        shutil.rmtree(tmp_path / "data")
        stage.press("escape")

    seat(monkeypatch, run_case, closing=leave)
    assert main(["run", "--resume", str(taken.path)]) == 0
    assert (trials(taken.path), finished(taken.path)) == ("123456", True)


def test_a_lost_drive_stops_the_session_which_resumes_from_its_rescued_copy(
    tmp_path, home, monkeypatch, capsys
):
    seat(monkeypatch, run_case).meanwhile = after_two(block_folder)
    assert main([*RUN, str(tmp_path / "data")]) == 1
    (path,) = home.glob("strooplab-rescued/*.csv")
    assert f"Stopped after 3 trials, which are saved in {path}" in capsys.readouterr().err
    seat(monkeypatch, run_case)
    assert main(["run", "--resume", str(path)]) == 0
    assert trials(path) == "123456"


def test_with_nowhere_to_write_the_rows_are_printed(tmp_path, home, monkeypatch, capsys):
    home.rmdir()
    seat(monkeypatch, run_case).meanwhile = after_two(block_folder)
    assert main([*RUN, str(tmp_path / "data")]) == 1
    said = "".join(capsys.readouterr())
    assert "are saved" not in said
    assert said.partition("Not saved:\n")[2].count("\nP001,") == 3


def test_the_daily_test_survives_its_folder(tmp_path, monkeypatch):
    taken = seat(monkeypatch, track_case)
    taken.meanwhile = after_two(MISHAPS["folder deleted"])
    request = track_case.TrackRequest(out=tmp_path / "daily", trials=24, practice=0)
    session = track_case.track(request).session
    assert len(rows_of(session.path)) == session.trials > 24


@pytest.mark.parametrize("mishap", ["replaced", "folder deleted"])
def test_a_game_is_written_again(mishap, tmp_path, monkeypatch):
    def played(out):
        words = ["play", "confusion", "--no-window", "--bots", "2", "--seed", "1", "--out", out]
        assert main(list(map(str, words))) == 0
        (path,) = out.glob("*.csv")
        assert finished(path)
        return [{**row, "session": ""} for row in rows_of(path)]

    def disturbed(table):
        if len(table.match.rounds) == 2:
            MISHAPS[mishap](next(tmp_path.glob("b/*.csv")))
        deal(table)

    whole, deal = played(tmp_path / "a"), GameTable.deal
    monkeypatch.setattr(GameTable, "deal", disturbed)
    assert played(tmp_path / "b") == whole


def test_running_out_of_memory_is_explained_with_the_way_on(tmp_path, monkeypatch, capsys):
    seat(monkeypatch, run_case).meanwhile = after_two(lambda path: bytearray(2**62))
    assert main([*RUN, str(tmp_path / "data")]) == 1
    said = capsys.readouterr().err
    assert "ran out of memory" in said
    assert "Stopped after 2 trials" in said
