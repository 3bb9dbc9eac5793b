import json
import shutil

import pytest

from strooplab.app.export import ExportRequest, export
from strooplab.app.study import sessions
from strooplab.app.study.withdrawal import WithdrawRequest, belongings, withdraw
from strooplab.data.readers import ReadOptions, read
from strooplab.errors import StrooplabError
from strooplab.experiments.design.study import load_study
from strooplab.experiments.session import recording
from strooplab.store import drafts
from strooplab.store.diary.attached import attached_table
from strooplab.store.diary.edits import change_day, read_edits
from strooplab.store.sessions import Store
from support import folder_steps as steps
from support.classroom import protocol_file
from support.command import ROOT, strooplab
from support.published import collected, person

FROZEN = ROOT / "tests" / "frozen"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "data").mkdir()
    return tmp_path / "data"


@pytest.fixture
def study(tmp_path):
    def study(top=""):
        return load_study(str(protocol_file(tmp_path, top, part="trials = 12\npractice = 0")))

    return study


def take(study, folder, participant=None, trials=99):
    return steps.answer(recording.start(study, folder, participant), trials)


def listing(folder):
    return [(s.participant, s.nth, s.standing) for s in sessions.list_sessions(folder).sessions]


def test_a_false_start_is_set_aside_and_named_and_before_stays_before(study, folder):
    twice = study("sessions = 2")
    false_start = take(twice, folder, "Ann", trials=9)
    take(twice, folder, "Ann"), take(twice, folder, "Ann")
    assert listing(folder) == [
        ("Ann", None, "false-start"),
        ("Ann", 1, "counts"),
        ("Ann", 2, "counts"),
    ]
    reading = read([folder])
    assert len(reading.trials) == 24
    assert any(false_start.name in str(warning) for warning in reading.warnings)
    sessions.restore(sessions.session_named(folder, false_start.name))
    assert len(read([folder]).trials) == 33


def test_after_does_not_become_before_when_before_is_set_aside(study, folder):
    twice = study("sessions = 2")
    before = take(twice, folder, "Ann")
    take(twice, folder, "Ann")
    sessions.set_aside(sessions.session_named(folder, before.name), "ill")
    assert listing(folder) == [("Ann", None, "set-aside"), ("Ann", 2, "counts")]


def test_the_commands_set_aside_restore_correct_and_withdraw(study, folder):
    grouped = study('groups = ["tea", "coffee"]')
    first, _ = take(grouped, folder), take(grouped, folder)
    raw = first.read_bytes(), first.with_suffix(".json").read_bytes()

    def changed(*flags):
        done = strooplab("sessions", folder, *flags, "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    own, other = changed("--set-aside", first.name, "--reason", "a fire drill")
    assert (own["set_aside"], other["set_aside"]) == ("a fire drill", None)
    assert (own["file"], own["study"], own["finished"]) == (first.name, "quick", True)
    assert set(read([folder]).trials["participant"]) == {"P002"}
    assert changed("--restore", first.name)[0]["set_aside"] is None
    changed("--correct", first.name, "--participant", "P007", "--group", other["group"].upper())
    trials = read([folder]).trials
    assert (set(trials["participant"]), set(trials["group"])) == (
        {"P002", "P007"},
        {other["group"]},
    )
    assert (first.read_bytes(), first.with_suffix(".json").read_bytes()) == raw

    refused = strooplab("withdraw", folder, "--participant", "P007", input="no\n")
    assert (refused.returncode, first.name in refused.stdout, first.exists()) == (1, True, True)
    assert strooplab("withdraw", folder, "--participant", "P007", input="yes\n").returncode == 0
    assert not list(folder.glob("P001*"))


def test_a_withdrawal_outlasts_the_hand_ins_and_a_backup(folder, tmp_path):
    homework = folder / "collected"
    collected(homework, person("Ann"), person("Ben"))
    backup = shutil.copytree(homework, tmp_path / "backup")
    withdraw(WithdrawRequest(folder=folder, participant="Ann"))
    for place in (homework, folder / "collected again"):
        assert collected(place, person("Ann")).withdrawn == 1
    shutil.copytree(backup, homework, dirs_exist_ok=True)
    assert set(read([homework]).trials["participant"]) == {"Ben"}
    assert len(belongings(WithdrawRequest(folder=folder, participant="Ann")).paths) == 2


@steps.needs_fork
def test_collect_that_is_killed_anywhere_or_run_twice_at_once_counts_everyone_once(tmp_path):
    codes = {name: person(name) for name in ("Ann", "Ben")}
    collected(tmp_path / "first", *codes.values())
    for survives in range(99):
        folder = tmp_path / str(survives)
        _, (end,) = steps.at_once(folder, (steps.collect, (codes,), survives))
        steps.at_once(folder, *[(steps.collect, (codes,))] * 2)
        assert sorted(name for name, *_ in listing(folder)) == ["Ann", "Ben"]
        assert len(list(folder.glob("[!.]*"))) == 4
        if end != steps.KILLED:
            break
    assert 5 < survives < 98


def test_collect_on_a_full_disk_says_how_many_are_saved(folder, monkeypatch):
    sync = drafts.disk.sync

    def fills_up(descriptor):
        if list(folder.glob("*.csv")):
            raise OSError(28, "No space left on device")
        sync(descriptor)

    with monkeypatch.context() as patched:
        patched.setattr(drafts.disk, "sync", fills_up)
        with pytest.raises(StrooplabError) as refusal:
            collected(folder, person("Ann"), person("Ben"), person("Cleo"))
    told = refusal.value.message.values
    assert (told["saved"], told["left"], len(listing(folder))) == (1, 2, 1)
    assert len(collected(folder, person("Ann"), person("Ben"), person("Cleo")).sessions) == 2


@steps.needs_fork
def test_twenty_starts_at_once_share_no_code_and_no_turn(study, folder):
    steps.at_once(folder, *[(steps.start, (study('groups = ["a", "b"]'), None, 1))] * 20)
    records = [each.record for each in Store(folder).sessions()]
    assert len({each.participant for each in records}) == 20
    assert len({(each.group, each.turn) for each in records}) == 20
    assert sum(each.group == "a" for each in records) == 10


@steps.needs_fork
def test_a_free_place_is_given_out_once(study, folder):
    keys = study('counterbalance = ["keys"]')
    take(keys, folder), take(keys, folder)
    withdraw(WithdrawRequest(folder=folder, participant="P002"))
    steps.at_once(folder, *[(steps.start, (keys, None, 1))] * 2)
    assert {name for name, *_ in listing(folder)} == {"P001", "R002", "P003"}


def _export(confirm, folder):
    with drafts.filled_whole(folder) as draft:
        for name in ("a.tsv", "b.tsv"):
            (draft / name).write_text(name)


def _edit(confirm, folder, session, tags, left_out):
    change_day(session.path, session.recorded.id, tags, left_out)


@steps.needs_fork
def test_a_killed_export_does_not_block_its_folder(folder):
    assert steps.at_once(folder, (_export, (), 1))[1] == [steps.KILLED]
    _export(None, folder)
    assert sorted(path.name for path in folder.iterdir()) == ["a.tsv", "b.tsv"]


@steps.needs_fork
def test_two_edits_of_one_day_at_once_both_hold(tmp_path):
    folder = shutil.copytree(FROZEN / "daily-1", tmp_path / "daily")
    (day,) = Store(folder).sessions()
    steps.at_once(folder, (_edit, (day, {"tea": True}, None)), (_edit, (day, None, True)))
    (edit,) = read_edits([folder])[0].values()
    assert (edit.tags, edit.left_out) == ({"tea": True}, True)


@pytest.mark.parametrize(
    "name", ["class-1", "class-2", "daily-1", "diary-1", "game-format-1", "items-1", "study-1"]
)
def test_a_released_folder_opens_whole_and_unchanged(tmp_path, name):
    folder = shutil.copytree(FROZEN / name, tmp_path / name)
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    found, files = sessions.list_sessions(folder), sorted(folder.glob("*.csv"))
    assert sorted(each.path for each in found.sessions if each.counts) == files
    assert found.warnings == ()
    assert len(read([folder]).trials["file"].unique()) == len(files)
    assert {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()} == before


def test_a_released_withdrawal_is_made_up_for_and_a_stopped_session_resumes(tmp_path):
    folder = shutil.copytree(FROZEN / "study-1", tmp_path / "study")
    resumed = recording.resume(next(folder.glob("P003*.csv")))
    assert len(resumed.correct) == 5
    steps.answer(resumed)
    take(resumed.plan.study, folder), take(resumed.plan.study, folder)
    assert [name for name, *_ in listing(folder)] == ["P001", "P003", "R002", "P004"]
    assert len(read([folder]).trials) == 4 * 12


def test_the_frozen_register_still_holds(tmp_path):
    folder = shutil.copytree(FROZEN / "register-1", tmp_path / "study")
    aside, corrected = sessions.list_sessions(folder).sessions
    assert (aside.participant, aside.reason) == ("P001", "a fire drill")
    assert (corrected.participant, corrected.recorded.participant) == ("P009", "P002")
    assert collected(folder, person("Ann")).withdrawn == 1
    table = attached_table(folder, "me")
    assert (table.path.name, table.date_order) == ("sleep.csv", "dmy")


def test_bids_keeps_the_number_of_a_session_that_was_set_aside(study, folder, tmp_path):
    twice = study("sessions = 2")
    before = take(twice, folder, "Ann")
    take(twice, folder, "Ann")
    sessions.set_aside(sessions.session_named(folder, before.name), "ill")
    export(ExportRequest(paths=[folder], to="bids", out=tmp_path / "bids"))
    assert [path.name for path in (tmp_path / "bids").glob("sub-Ann/ses-*")] == ["ses-2"]


def test_a_code_in_two_studies_of_one_task_is_named_and_one_study_can_be_read(study, folder):
    take(study(), folder, "Ann"), take(load_study("confusion", {"trials": 12}), folder, "Ann")
    assert read([folder]).warnings == ()
    take(load_study("stroop", {"trials": 24, "practice": 0}), folder, "Ann")
    assert [each.key for each in read([folder]).warnings] == ["sessions.shared_codes"]
    one = read([folder], ReadOptions(study="Quick"))
    assert (len(one.trials), one.warnings) == (12, ())
    with pytest.raises(StrooplabError, match="Did you mean 'quick'"):
        read([folder], ReadOptions(study="quik"))


def test_a_group_is_corrected_for_the_person_and_another_case_makes_no_new_one(study, folder):
    grouped = study('groups = ["a", "b"]\nsessions = 2')
    first, *_ = (take(grouped, folder, name) for name in ("Ann", "Ann", "Ben"))
    session = sessions.session_named(folder, first.name)
    other = {"a": "b", "b": "a"}[session.record.group]
    sessions.correct(session, None, other)
    assert [each.record.group for each in Store(folder).sessions()][:2] == [other] * 2
    with pytest.raises(StrooplabError, match="already a participant 'Ben'"):
        sessions.correct(session, "ben", None)
    with pytest.raises(StrooplabError, match="Did you mean 'Ben'"):
        belongings(WithdrawRequest(folder=folder, participant="ben"))


def test_a_withdrawal_names_a_second_hand_in_with_the_same_code(folder):
    collected(
        folder, person("Ann"), person("Ann", id="ab" * 8, session="2026-12-26T10:00:00+00:00")
    )
    (warning,) = belongings(WithdrawRequest(folder=folder, participant="Ann")).warnings
    assert "Ann (2)" in str(warning)
