"""Which class a start goes on with, and what survives it."""

import json
import os
import shutil
import time
from pathlib import Path

import pytest

from strooplab.errors import StrooplabError
from strooplab.experiments.design.study import load_study
from strooplab.stimuli.language import load_language
from strooplab.web.classroom import next_task, programme
from strooplab.web.classroom.lesson import RECENT_S, open_lesson
from strooplab.web.classroom.roster import Roster
from support.classroom import Caller, served, stroop_answers
from support.command import ROOT

STUDY = load_study("stroop", {"trials": 6, "practice": 0})


def stopped(lesson):
    lesson.begin(8000)
    lesson.end()
    return lesson


def test_a_folder_goes_on_with_its_newest_class_of_the_same_task(tmp_path):
    first = stopped(open_lesson(STUDY, None, tmp_path))
    other = stopped(open_lesson(load_study("confusion"), None, tmp_path))
    assert open_lesson(STUDY, None, tmp_path).state.code == first.state.code != other.state.code
    assert open_lesson(STUDY, 5, tmp_path).is_new
    fresh = stopped(open_lesson(STUDY, None, tmp_path, new=True))
    assert open_lesson(STUDY, None, tmp_path).state.secret == fresh.state.secret
    assert fresh.state.secret != first.state.secret


def test_without_a_folder_only_a_class_that_was_just_interrupted_goes_on(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lesson = stopped(open_lesson(STUDY, None, None))
    assert lesson.folder.parent == Path("data")
    assert not open_lesson(STUDY, None, None).is_new
    lesson.state.revealed = True
    lesson.save()
    assert open_lesson(STUDY, None, None).is_new
    lesson.state.server = [os.getpid(), 0]  # killed, and its id has gone to another process
    lesson.save()
    assert not open_lesson(STUDY, None, None).is_new
    os.utime(lesson.home / "class.json", (0, time.time() - RECENT_S - 1))
    assert open_lesson(STUDY, None, None).is_new


def test_a_class_is_served_once_and_a_damaged_one_is_named(tmp_path):
    lesson = open_lesson(STUDY, None, tmp_path)
    lesson.begin(8123)
    with pytest.raises(StrooplabError, match="already being served, on port 8123"):
        open_lesson(STUDY, None, tmp_path)
    for text in ("", "[]", "[" * 200_000, '{"task": {}, "seed": null}'):
        (lesson.home / "class.json").write_text(text)
        with pytest.raises(StrooplabError, match=r"damaged.*'new'"):
            open_lesson(STUDY, None, tmp_path)


def test_a_restart_mends_a_torn_line_and_a_half_made_drop_and_names_a_lost_file(tmp_path):
    with served(STUDY, tmp_path) as class_:
        torn, dropped, lost = Caller(class_), Caller(class_).finish(), Caller(class_)
        trials = stroop_answers(torn.leg())
        torn.send(*trials[:3])
        class_.teacher("drop", name=dropped.name, dropped=True)
    path = next(tmp_path.glob(f"{torn.name}_*.csv"))
    path.write_bytes(path.read_bytes()[:-30])
    moved = next(tmp_path.glob(".dropped/*.csv"))
    moved.rename(tmp_path / moved.name)
    next(tmp_path.glob(f"{lost.name}_*.csv")).unlink()
    with served(STUDY, tmp_path) as again:
        torn.class_ = again
        assert torn.ask("me").json()["stored"] == 2
        assert torn.send(*trials).json() == {"stored": 6}
        assert [row["trial"] for row in again.rows(torn.name)] == list("123456")
        assert moved.exists()
        (warning,) = again.room.roster.warnings
        assert lost.name in str(warning)


def test_a_class_of_format_1_still_opens(tmp_path):
    shutil.copytree(ROOT / "tests" / "frozen" / "class-1", tmp_path, dirs_exist_ok=True)
    lesson = open_lesson(STUDY, None, tmp_path)
    roster = Roster(lesson)
    roster.close()
    assert lesson.state.code == json.loads((lesson.home / "class.json").read_text())["code"]
    assert roster.warnings == []
    assert [(run.stored, run.dropped) for run in roster.runs] == [(3, False), (6, True)]
    assert roster.find("0" * 32) is roster.pupils[0]


def test_every_task_on_offer_can_follow_the_first(tmp_path):
    language = load_language("en")
    offered = next_task.choices(open_lesson(STUDY, None, tmp_path), language)
    assert {each["kind"] for each in offered} == {"same", "words", "variant"}
    for each in offered:
        lesson = open_lesson(STUDY, None, tmp_path, new=True)
        next_task.begin(lesson, language, each["choice"])
        assert len(programme.titles(lesson.studies, language)) == 2
