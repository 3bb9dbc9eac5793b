"""Reading many files together gives what reading each alone gives."""

from random import Random

import pandas as pd
import pytest

from strooplab.data.readers import ReadOptions, other_batches, reading
from support.reading import read
from support.trial_files import many, own_rows, own_text, save, table

LAYOUTS = {
    "plain": {"block": lambda n: "BA"[n // 20], "trial": lambda n: n % 20},
    "nameless": {"subject": None},
    "named once": {"subject": lambda n: "" if n else "WHO"},
    "jsPsych": {"subject": None, "trial_index": lambda n: n % 20, "time_elapsed": lambda n: n},
}
ODDITIES = {
    "none": lambda rows: rows,
    "seconds": lambda rows: [row | {"RT": round(row["RT"] / 1000, 5)} for row in rows],
    "a date": lambda rows: [rows[0] | {"RT": "1-Feb"}, *rows[1:]],
    "other codes": lambda rows: [row | {"condition": row["condition"][0]} for row in rows],
    "never right": lambda rows: [row | {"acc": 0} for row in rows],
}


def both_ways(folder, options, monkeypatch):
    """The reading, the number of files that it read alone, and the reading of each alone."""
    alone, real = [], reading.read_table
    monkeypatch.setattr(reading, "read_table", lambda *args: alone.append(1) or real(*args))
    fast, count = read([folder], options), len(alone)
    monkeypatch.setattr(reading, "in_batches", lambda loaded, *_: loaded)
    careful = read([folder], options)
    pd.testing.assert_frame_equal(fast.trials, careful.trials)
    assert (fast.notes, fast.warnings) == (careful.notes, careful.warnings)
    return count


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("oddity", ODDITIES)
def test_other_tools_files(tmp_path, monkeypatch, layout, oddity):
    count = other_batches.FEWEST_FILES + 2
    odd = Random(layout + oddity).randrange(1, count - 1)
    for number in range(count):
        rows = many(40, number, **{"subject": "WHO"} | LAYOUTS[layout])
        text = table(ODDITIES[oddity](rows) if number == odd else rows)
        save(tmp_path / f"{number}.csv", text.replace("WHO", f"p{number}"))
    assert (both_ways(tmp_path, ReadOptions(), monkeypatch) == 0) == (oddity == "none")


@pytest.mark.parametrize(
    "options",
    [
        {"drop": {"participant": "p1"}},
        {"keep": {"Trial": ["1", "2"], "phase": "test"}, "drop": {"colour": "nothing"}},
        {"name_pattern": "{participant}_*", "drop": {"participant": "2"}},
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
