import errno
import os

import pytest

from strooplab.data.record import COLUMNS, Row
from strooplab.data.writer import SessionFile
from strooplab.errors import StrooplabError
from support.sessions import rows_of

FACTS = {"format": 1, "session": "2026-01-02T03:04:05.000+01:00"}


def row(trial):
    return Row(
        participant="a",
        session=FACTS["session"],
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
    with SessionFile.create(tmp_path, ["a"], FACTS) as first:
        first.append(row(1))
    with SessionFile.create(tmp_path, ["a"], FACTS) as second:
        assert second.path.read_text() == ",".join(COLUMNS) + "\n"
    assert (first.path.name, second.path.name) == (
        "a_20260102-030405.csv",
        "a_20260102-030405-2.csv",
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

    with SessionFile.create(tmp_path, ["a"], FACTS) as file:
        file.append(row(1))
        monkeypatch.setattr(os, "fsync", fsync)
        with pytest.raises(StrooplabError, match=f"(?s)No space left.*{message}"):
            file.append(row(2))
    assert [r["trial"] for r in rows_of(file.path)] == list(trials)
