import errno
import math
import os
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from strooplab.cli import main
from strooplab.errors import StrooplabError
from strooplab.store import disk
from strooplab.store.record import SessionRecord, read_record
from strooplab.store.row import COLUMNS, Row
from strooplab.store.writer import SessionFile
from support.sessions import begin, rows_of

RECORD = SessionRecord.of(
    {"format": 1, "participant": "a", "study": "s", "session": "2026-01-02T03:04:05.000+01:00"}
)


def row(trial):
    return Row(
        participant="a",
        session=RECORD.session,
        variant="stroop",
        phase="test",
        block=1,
        trial=trial,
        condition="neutral",
        correct=True,
        rt_ms=512.3456,
        game="stroop",
        source="simulated",
    )


def test_a_file_is_never_overwritten_and_has_its_header_from_the_start(tmp_path):
    with SessionFile.create(tmp_path, RECORD) as first:
        first.append(row(1))
    with SessionFile.create(tmp_path, RECORD) as second:
        assert second.path.read_text() == ",".join(COLUMNS) + "\n"
    assert (first.path.name, second.path.name) == (
        "a_s_20260102-030405.csv",
        "a_s_20260102-030405-2.csv",
    )
    assert [(r["correct"], r["rt_ms"]) for r in rows_of(first.path)] == [("1", "512.346")]


@pytest.mark.parametrize(
    ("failures", "trials", "message"), [(1, "12", "All 2 finished"), (2, "1", "Not saved:\na,2026")]
)
def test_a_full_disk_takes_the_last_row_into_the_reserve_or_prints_it(
    tmp_path, monkeypatch, failures, trials, message
):
    errors = [OSError(errno.ENOSPC, "No space left on device")] * failures

    def fsync(handle):
        if errors:
            raise errors.pop()

    with SessionFile.create(tmp_path, RECORD) as file:
        file.append(row(1))
        monkeypatch.setattr(os, "fsync", fsync)
        with pytest.raises(StrooplabError, match=f"(?s)No space left.*{message}"):
            file.append(row(2))
    assert [r["trial"] for r in rows_of(file.path)] == list(trials)


class Holder:
    """Refuses to replace any file `times` times, as Windows does while a scanner holds it."""

    def __init__(self, monkeypatch, times):
        self.times, self._replace = times, Path.replace
        monkeypatch.setattr(Path, "replace", lambda *paths: self._try(*paths))
        monkeypatch.setattr(disk.time, "sleep", lambda seconds: None)

    def _try(self, *paths):
        self.times -= 1
        if self.times >= 0:
            raise PermissionError(errno.EACCES, "Access is denied")
        return self._replace(*paths)


def test_a_json_file_that_is_held_for_a_moment_is_waited_for(tmp_path, monkeypatch):
    with SessionFile.create(tmp_path, RECORD) as file:
        Holder(monkeypatch, 10)
        file.note(finished=True)
        assert read_record(file.path).finished


def test_a_json_file_that_stays_held_is_written_later_and_stops_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "nowhere")
    with SessionFile.create(tmp_path, RECORD) as file:
        holder = Holder(monkeypatch, math.inf)
        file.note(answers={"age": "20"})
        file.append(row(1))
        assert "every trial is in" in str(file.secure()[0])
        holder.times = 0
        file.append(row(2))
        assert read_record(file.path).answers == {"age": "20"}
        assert file.secure() == []
    assert len(rows_of(file.path)) == 2
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize("network_drive", [False, True])
def test_macos_gets_the_full_sync_where_the_drive_has_it(network_drive, tmp_path, monkeypatch):
    def control(handle, command):
        calls.append(command)
        if network_drive:
            raise OSError(errno.ENOTSUP, "Operation not supported")

    fcntl, calls = pytest.importorskip("fcntl"), []
    with SessionFile.create(tmp_path, RECORD) as file:
        monkeypatch.setattr(disk.sys, "platform", "darwin")
        monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
        monkeypatch.setattr(fcntl, "fcntl", control)
        monkeypatch.setattr(os, "fsync", lambda handle: calls.append("fsync"))
        file.append(row(1))
        monkeypatch.undo()
    assert calls == [51, "fsync"][: 1 + network_drive]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot delete an open file")
def test_a_file_written_again_is_locked_again_and_lost_recordings_are_named(tmp_path):
    with SessionFile.create(tmp_path, RECORD) as file:
        file.append(replace(row(1), audio="a-audio/1.wav"))
        file.path.unlink()
        assert "1 recording went missing" in str(file.secure()[-1])
        with pytest.raises(StrooplabError, match="still running"):
            SessionFile.reopen(file.path, RECORD)


@pytest.mark.parametrize("levels", [101, 900, 200_000])
def test_deeply_nested_json_is_named_on_resume(levels, tmp_path, capsys):
    with begin(tmp_path).file as file:
        path = file.path.with_suffix(".json")
    path.write_text(f'{{"x": {"[" * levels}{"]" * levels}, {path.read_text()[1:]}')
    assert main(["run", "--resume", str(file.path)]) == 1
    assert f"{path} is not valid JSON: it is nested more than 100" in capsys.readouterr().err
