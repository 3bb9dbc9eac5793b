"""Files that are changed or deleted during a class: by accident, or to withdraw someone."""

import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from strooplab.experiments.design.study import load_study
from support.classroom import Caller, Player, command, served, stroop_answers, until
from support.mishaps import MISHAPS, block_folder
from support.sessions import rows_of

STUDY = load_study("stroop", {"trials": 6, "practice": 0})


@pytest.fixture(scope="module")
def class_(tmp_path_factory):
    with served(STUDY, tmp_path_factory.mktemp("class")) as class_:
        yield class_


def file_of(class_, pupil):
    return next(class_.folder.glob(f"{pupil.name}_*.csv"))


def withdraw(class_, pupil):
    for path in class_.folder.glob(f"{pupil.name}_*"):
        path.unlink()


def after_two(class_):
    """A pupil with two trials stored, and the four still to send."""
    pupil = Caller(class_)
    trials = stroop_answers(pupil.leg())
    pupil.send(*trials[:2])
    return pupil, trials[2:]


@pytest.mark.parametrize("mishap", MISHAPS)
def test_an_upload_is_confirmed_only_once_all_is_on_disk_again(class_, mishap):
    pupil, rest = after_two(class_)
    MISHAPS[mishap](file_of(class_, pupil))
    assert pupil.send(*rest).json() == {"stored": 6}
    assert [(r["trial"], r["phase"]) for r in class_.rows(pupil.name)] == [
        (trial, "test") for trial in "123456"
    ]
    assert class_.facts(pupil.name)["finished"]


def test_a_finished_pupils_file_comes_back_and_so_does_the_result(class_):
    pupil = Caller(class_).finish()
    MISHAPS["rolled back"](file_of(class_, pupil))
    until(lambda: "have been written again" in class_.teacher("state").json()["problem"])
    until(lambda: len(class_.rows(pupil.name)) == 6)
    assert "+100 ms" in pupil.closing_text()


def test_a_withdrawn_pupils_page_says_so_and_files_from_the_bin_undo_it(class_, devices):
    player = Player(devices.phone(), class_.join)
    player.go_to("welcome")
    files = {path: path.read_bytes() for path in class_.folder.glob(f"{player.name}_*")}
    withdraw(class_, player)
    until(lambda: player.name not in str(class_.teacher("state").json()["pupils"]))
    player.page.reload()
    expect(player.page.get_by_text("has deleted this run")).to_be_visible(timeout=60_000)
    expect(player.page.get_by_role("button", name="Next person")).to_be_visible()
    for path, content in files.items():
        path.write_bytes(content)
    player.go_to("welcome")


def test_a_lost_folder_comes_back_without_those_who_were_withdrawn(tmp_path):
    words = ("--trials", 6, "--practice", 0)
    with command("stroop", tmp_path / "c", *words, stderr=subprocess.PIPE) as class_:
        stays, left = Caller(class_).finish(), Caller(class_).finish()
        leaves, rest = after_two(class_)
        withdraw(class_, left)
        withdraw(class_, leaves)
        assert leaves.send(*rest).status_code == 410
        until(lambda: len(class_.teacher("state").json()["pupils"]) == 1)
        shutil.rmtree(class_.folder)
        class_.process.send_signal(signal.SIGINT)
        out, warnings = class_.process.communicate(timeout=60)
    assert "Saved 6 trials." in out
    assert f"files deleted: {left.name} and {leaves.name}." in warnings
    assert {path.name.partition("_")[0] for path in class_.folder.glob("*_*")} == {stays.name}
    assert len(class_.rows(stays.name)) == 6
    assert len(list(class_.folder.glob(".classroom/*/*.json"))) == 2


def test_a_lost_drive_is_shown_and_its_trials_are_rescued_at_the_end(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    with served(STUDY, tmp_path / "c") as class_:
        pupil, rest = after_two(class_)
        block_folder(file_of(class_, pupil))
        assert pupil.send(*rest).status_code == 507
        assert "cannot write" in class_.teacher("state").json()["problem"]
    (path,) = tmp_path.glob("strooplab-rescued/*.csv")
    assert (len(rows_of(path)), class_.room.files.saved_trials()) == (2, 0)
    assert str(path) in str(class_.room.files.warnings()[-1])
