"""Reading many files together gives what reading each alone gives."""

import pandas as pd
import pytest

from strooplab.data.readers import ReadOptions, file_set
from support.reading import read
from support.trial_files import many, own_rows, own_text, save


def both_ways(folder, options, monkeypatch):
    """The reading, the number of files that it read alone, and the reading of each alone."""
    alone, real = [], file_set.read_table
    monkeypatch.setattr(file_set, "read_table", lambda *args: alone.append(1) or real(*args))
    fast, count = read([folder], options), len(alone)
    monkeypatch.setattr(file_set, "in_batches", lambda loaded, *_: loaded)
    careful = read([folder], options)
    pd.testing.assert_frame_equal(fast.trials, careful.trials)
    assert (fast.notes, fast.warnings) == (careful.notes, careful.warnings)
    return count


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("866.000", "1-Feb"),
        ("866.000", "inf"),
        (",test,", ',"te\nst",'),
        ("p2,", ","),
        ("866.000", "866000"),
    ],
)
def test_an_odd_file_alone_is_read_alone(tmp_path, monkeypatch, old, new):
    for number in range(-2, 4):
        text = own_text(own_rows(f"p{number + 2}", slower=number))
        assert number or old in text
        save(tmp_path / f"{number + 2}.csv", text if number else text.replace(old, new, 1))
    assert both_ways(tmp_path, ReadOptions(), monkeypatch) == 1


@pytest.mark.parametrize(
    "options",
    [
        {"drop": {"participant": "p1"}},
        {"keep": {"Trial": ["1", "2"], "phase": "test"}, "drop": {"colour": "nothing"}},
        {"unit": "s", "levels": {"congruent": "0"}},
    ],
)
def test_our_files_with_options(tmp_path, monkeypatch, options):
    for number in range(4):
        save(tmp_path / f"{number}_s.csv", own_text(own_rows(f"p{number}", slower=number)))
    assert both_ways(tmp_path, ReadOptions(**options), monkeypatch) == 0


@pytest.mark.parametrize(
    "spell",
    [str, lambda ms: f"{ms / 1000:.6f}", lambda ms: f"{1000 + int(ms):,}".replace(",", ".")],
    ids=["ms", "seconds", "points for thousands"],
)
def test_a_column_of_many_times_is_read_like_one_of_few(read_file, spell):
    rows = [row | {"RT": spell(row["RT"])} for row in many(1500)]
    rows[3]["RT"], rows[4]["RT"] = "NA", "0"
    rows[5]["RT"] = "734" if rows[5]["RT"].startswith("1.") and len(rows[5]["RT"]) == 5 else "-1"
    few, all_ = (read_file(part).trials["rt_ms"] for part in (rows[:50], rows))
    pd.testing.assert_series_equal(all_[:50], few)
