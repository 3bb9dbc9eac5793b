"""Our own files: whole, torn, reduced and saved again."""

import csv
import json
import re
from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from strooplab.data.readers import ReadOptions, file_set
from strooplab.errors import StrooplabError
from strooplab.store.record import SessionRecord
from strooplab.store.row import COLUMNS
from support.command import ROOT
from support.reading import read
from support.trial_files import ANSWER, answer, own_rows, own_text, save

CORE = COLUMNS[: COLUMNS.index("points") + 1]
NEEDED = ("participant", "condition", "correct", "rt_ms")
# Any option sends every file the careful way.
CAREFULLY = ReadOptions(separator="comma")


def test_the_shape_of_the_trials(read_file, tmp_path):
    save(tmp_path / "data.json", json.dumps({"format": 1, "finished": True}))
    reading = read_file(own_text())
    trials = reading.trials
    assert list(trials) == [*COLUMNS, "file"]
    assert {str(kind) for kind in trials.dtypes} == {"category", "float64"}
    assert not trials.select_dtypes("category").isna().any().any()
    assert trials["phase"].value_counts().to_dict() == {"test": 8, "practice": 2}
    assert answer(reading) == ANSWER
    assert (reading.notes, reading.warnings) == ((), ())
    assert reading.records == {trials["file"][0]: SessionRecord.of({"format": 1, "finished": True})}


@pytest.mark.parametrize("options", [ReadOptions(), CAREFULLY])
def test_columns_limits_the_optional_ones(tmp_path, options):
    trials = read(save(tmp_path / "a.csv", own_text()), options, columns=["word"]).trials
    always = {*NEEDED, "session", "variant", "phase", "block", "trial", "source", "file"}
    assert set(trials) == {"word", *always}


@pytest.mark.parametrize("columns", [CORE, NEEDED])
def test_fewer_columns(read_file, columns):
    reading = read_file(own_text(own_rows()[2:], columns))
    assert answer(reading) == ANSWER
    assert set(reading.trials["variant"]) == {"stroop"}


@pytest.mark.parametrize("name", NEEDED)
def test_a_missing_column_is_named_and_not_worked_out(read_file, name):
    with pytest.raises(StrooplabError, match=f"'{name}' is missing"):
        read_file(own_text(columns=[column for column in COLUMNS if column != name]))


def test_several_missing_columns(read_file):
    with pytest.raises(StrooplabError, match="columns 'correct' and 'rt_ms' are missing"):
        read_file(own_text(columns=[name for name in COLUMNS if name not in NEEDED[2:]]))


def test_saved_again_by_a_german_spreadsheet(read_file):
    text = re.sub(r"(\d)\.(\d)", r"\1,\2", own_text(separator=";")).replace("\n", "\r\n")
    again = read_file(text.encode("cp1252"))
    pd.testing.assert_frame_equal(again.trials, read_file(own_text()).trials)


def test_times_that_lost_their_decimal_point_are_refused(read_file):
    with pytest.raises(StrooplabError, match="spreadsheet"):
        read_file(own_text(separator=";").replace(".", ""))


@pytest.mark.parametrize("padding", [b"", b"\0" * 64], ids=["cut", "NULs"])
def test_a_last_line_torn_anywhere_is_reported_and_skipped(read_file, padding):
    data = own_text(own_rows('Émile, "E"')).encode()
    last = data.rindex(b"\n", 0, -1) + 1
    # Every byte around the quotes, the accents and the end, and a sample of the others.
    ends = {*range(last + 1, last + 17), *range(last, len(data) - 1, 9)[1:]}
    ends |= {data.rindex("Ü".encode()) + 1, *range(len(data) - 4, len(data) - 1)}
    for end in ends:
        reading = read_file(data[:end] + padding)
        assert len(reading.trials) == 9, data[last:end]
        assert set(reading.trials["participant"]) == {'Émile, "E"'}
        assert "cut short" in reading.warnings[0], data[last:end]


def test_a_whole_last_line_needs_no_newline(read_file):
    reading = read_file(own_text().rstrip())
    assert (answer(reading), reading.warnings) == (ANSWER, ())


def test_a_torn_line_amid_the_file(read_file):
    lines = own_text().splitlines()
    reading = read_file("\n".join([*lines[:5], lines[5][:85], *lines[5:], ""]))
    assert answer(reading) == ANSWER
    assert "line 6" in reading.warnings[0]


def test_a_session_stopped_before_its_first_trial(tmp_path):
    for name in "ab":
        save(tmp_path / f"{name}.csv", ",".join(COLUMNS) + "\n")
    with pytest.raises(StrooplabError, match="stopped before its first"):
        read([tmp_path])
    save(tmp_path / "c.csv", own_text())
    reading = read([tmp_path])
    assert answer(reading) == ANSWER
    assert re.search("a.csv and .*b.csv: .*stopped before its first", reading.warnings[0])


def test_a_newer_format_is_refused(read_file):
    with pytest.raises(StrooplabError, match=r"format 2.*Update"):
        read_file(own_text(own_rows(format=2)))


def test_options_for_other_files_leave_ours_alone(read_file):
    options = {
        "unit": "s",
        "columns": {"rt": "latency"},
        "levels": {"congruent": "0", "correct": "y"},
    }
    assert answer(read_file(own_text(), **options)) == ANSWER


def test_a_broken_sidecar_costs_no_trial(read_file, tmp_path):
    save(tmp_path / "data.json", '{"format": 1, "fini')
    reading = read_file(own_text())
    assert answer(reading) == ANSWER
    assert "data.json cannot be read" in reading.warnings[0]


def test_sound_files_are_parsed_together(tmp_path, monkeypatch):
    for number in range(20):
        save(tmp_path / f"{number}.csv", own_text(own_rows(f"p{number}")))
    monkeypatch.setattr(file_set, "read_table", None)
    assert len(read([tmp_path]).trials) == 200


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.tuples(
            st.sampled_from(
                ["001", "1", "NA", "1e3", "a,b", 'say "x"', "two\nlines", "e\u0308", " x"]
            ),
            st.sampled_from([COLUMNS, COLUMNS, CORE, NEEDED]),
            st.sampled_from([0, 0.125, 99_000, -385]),
        ),
        min_size=1,
        max_size=5,
    )
)
def test_batches_give_what_careful_reading_gives(tmp_path_factory, files):
    folder = tmp_path_factory.mktemp("own")
    save(folder / "first.csv", own_text(own_rows("first")))
    for number, (name, columns, slower) in enumerate(files):
        save(folder / f"{number}.csv", own_text(own_rows(name, str(number), slower), columns))
    fast, careful = read([folder]), read([folder], CAREFULLY)
    pd.testing.assert_frame_equal(fast.trials, careful.trials)
    assert fast.warnings == careful.warnings


@pytest.mark.parametrize("rt_ms", [3.25, 180_000.125])
def test_an_extreme_time_of_ours_is_believed(read_file, rt_ms):
    reading = read_file(own_text([replace(own_rows()[2], rt_ms=rt_ms)]))
    assert (list(reading.trials["rt_ms"]), reading.warnings) == ([rt_ms], ())


def test_the_frozen_session_opens():
    reading = read([ROOT / "tests/frozen/session-1.csv"])
    with (ROOT / "tests/frozen/session-1.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == len(reading.trials) == 42
    for name in rows[0]:
        column = reading.trials[name]
        cells = [row[name] for row in rows]
        if column.dtype == float:
            cells = pytest.approx([float(cell or "nan") for cell in cells], nan_ok=True)
        assert list(column) == cells, name
    assert (reading.notes, reading.warnings) == ((), ())
    assert [record.source for record in reading.records.values()] == ["simulated"]
