"""The same trials twice, in one file or in a copy that a spreadsheet has rewritten."""

import csv
import datetime
import io
import json
import shutil
from dataclasses import replace
from random import Random

import openpyxl
import pytest

from strooplab.cli import main
from strooplab.data.readers.across import duplicates
from support.reading import read
from support.trial_files import ANSWER, answer, many, own_rows, own_text, plain, save, table

SESSION = "2026-03-02T09:00:00+01:00"
OWN = own_text(own_rows("007"))
HEAD, BODY = OWN.split("\n", 1)


def as_workbook(text):
    book = openpyxl.Workbook()
    for row in csv.reader(io.StringIO(text)):
        cells = (float(cell) if cell.replace(".", "").isdecimal() else cell for cell in row)
        book.active.append([datetime.datetime(2026, 3, 2, 9) if c == SESSION else c for c in cells])
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "twice",
    [
        OWN + OWN,
        OWN + BODY,
        "\n".join([HEAD, *sorted(2 * BODY.splitlines()), ""]),
        OWN + "".join(BODY.splitlines(keepends=True)[4:6]),
        2 * table(plain()),
        table(2 * [row | {"trial": number} for number, row in enumerate(plain())]),
    ],
    ids=["joined", "without its header", "sorted", "two rows", "another tool's", "numbered"],
)
def test_a_file_that_holds_its_trials_twice(read_file, twice):
    reading = read_file(twice)
    assert answer(reading) == ANSWER
    (warning,) = reading.warnings
    assert "counted once" in warning


@pytest.mark.parametrize("copies", [2, 3])
def test_a_table_again_with_neither_header_nor_numbers_between(read_file, copies):
    rows = copies * many(40)
    for order in (rows, Random(0).sample(rows, len(rows))):
        assert sorted(read_file(order).trials["rt_ms"]) == sorted(row["RT"] for row in many(40))


def test_times_that_agree_by_chance_are_no_repeats(read_file):
    first, second = (many(50, seed, trial=lambda n: n) for seed in (1, 2))
    second[7] = first[7]
    assert len(read_file(first + second).trials) == 100


@pytest.mark.parametrize(
    ("name", "copy"),
    [
        ("a.csv", OWN.replace(SESSION, "02/03/2026 09:00")),
        ("a.csv", OWN.replace(SESSION, "46083.375")),
        ("a.csv", OWN.replace(SESSION, "2026-03-02T08:00:00Z")),
        ("a.csv", OWN.replace("007,", "7,")),
        ("a.csv", own_text(own_rows("7", "2.3.26 9:00", slower=0.4)[:1:-1], separator=";")),
        ("a.xlsx", as_workbook(OWN)),
        ("Copy of s.csv", OWN),
        ("Copy of s.csv", OWN.replace("\n", "\r\n")),
        ("a/s.csv", OWN),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
@pytest.mark.parametrize("described", [True, False])
def test_a_rewritten_copy_counts_once_and_the_original_wins(tmp_path, name, copy, described):
    original = save(tmp_path / "s.csv", OWN)
    save(tmp_path / name, copy)
    if described:
        save(tmp_path / "s.json", '{"format": 1}')
    reading = read([tmp_path])
    assert (answer(reading), len(reading.trials)) == (ANSWER, 10)
    (warning,) = reading.warnings
    assert "counted once" in warning
    if described or name.startswith("Copy"):
        assert set(reading.trials["file"]) == {str(original)}
        assert set(reading.trials["participant"]) == {"007"}
    assert len(reading.records) == described


def test_what_only_the_copy_has_joins_its_original(tmp_path):
    save(tmp_path / "s.csv", own_text(own_rows("007")[:8]))
    save(tmp_path / "s.json", '{"format": 1}')
    save(tmp_path / "a.csv", own_text(own_rows("7", "02/03/2026 09:00")))
    reading = read([tmp_path])
    assert answer(reading) == ANSWER
    assert reading.trials[["participant", "session"]].drop_duplicates().values.tolist() == [
        ["007", SESSION]
    ]


@pytest.mark.parametrize("separator", [",", ";"])
def test_the_reviewed_file_wins_over_a_copy_elsewhere(tmp_path, separator):
    rows = [
        replace(row, audio=f"s-audio/{n}.wav", expected=row.colour, input="voice")
        for n, row in enumerate(own_rows())
    ]
    moved = [{"audio": row.audio, "heard": row.colour, "onset_ms": 300} for row in rows]
    save(tmp_path / "z/s.csv", own_text(rows))
    save(tmp_path / "z/s.corrections.json", json.dumps({"format": 1, "trials": moved}))
    save(tmp_path / "a/s.csv", own_text(rows, separator=separator))
    save(tmp_path / "a/s.json", '{"format": 1}')
    assert list(read([tmp_path]).trials["rt_ms"]) == [300] * 10


@pytest.mark.parametrize("seed", range(6))
def test_a_merged_sheet_under_other_codes_adds_nothing_to_its_parts(tmp_path, seed):
    rng, merged = Random(seed), []
    numbered = {"trial": lambda n: n} if seed % 2 else {}
    for number, name in enumerate(("ann", "ben", "cy")):
        rows = many(60, f"{seed}{name}", subject=name, **numbered)
        save(tmp_path / f"{name}.csv", table(rows))
        merged += [r | {"subject": number} for r in rows if seed < 3 or rng.random() > 0.05]
    if seed < 3:
        rng.shuffle(merged)
    save(tmp_path / "all.csv", table(merged))
    reading = read([tmp_path])
    assert (len(reading.trials), reading.trials["participant"].nunique()) == (180, 3)
    assert "counted once" in reading.warnings[0]


def test_a_slow_keyboards_few_times_make_nobody_a_copy(tmp_path):
    for number in range(40):
        rows = many((30, 600)[number % 2], number, subject=number)
        save(tmp_path / f"{number}.csv", table([r | {"RT": r["RT"] // 16 * 16} for r in rows]))
    assert len(read([tmp_path]).trials) == 20 * 630


def test_sessions_that_were_recorded_apart_both_count(tmp_path):
    for day in "12":
        save(tmp_path / f"{day}.csv", own_text([
            replace(row, block=block)
            for block in range(4)
            for row in own_rows(session=f"2026-03-0{day}T09:00:00+01:00", slower=block)
        ]))  # fmt: skip
    reading = read([tmp_path])
    assert len(reading.trials) == 80
    assert "very same times" in reading.warnings[0]


def test_two_simulations_are_different_people_and_one_twice_is_not(tmp_path):
    for seed in "12":
        out = str(tmp_path / seed)
        assert (
            main(["simulate", "stroop", "--participants", "4", "--seed", seed, "--out", out]) == 0
        )
    shutil.copytree(tmp_path / "1", tmp_path / "again")
    trials = read([tmp_path]).trials
    assert trials["participant"].nunique() == 8
    assert trials.groupby("participant")["session"].nunique().max() == 1
    assert read([tmp_path / "1"]).trials["participant"].iloc[0] == "sim001"


def test_comparisons_grow_in_proportion_to_the_files(tmp_path, monkeypatch):
    for number in range(60):
        save(tmp_path / f"subject-{number}.csv", table(many(20, number)))
    calls, real = [], duplicates._repeated
    monkeypatch.setattr(duplicates, "_repeated", lambda *args: calls.append(1) or real(*args))
    assert read([tmp_path]).trials["participant"].nunique() == 60
    assert len(calls) <= 4 * 60


@pytest.mark.parametrize("seed", range(8))
def test_any_part_of_a_session_adds_nothing(tmp_path, seed):
    rng, rows = Random(seed), many(80, seed, subject="007", trial=lambda n: n)
    part = [row | {"subject": "7"} for row in rows[rng.randrange(30) : rng.randrange(50, 80)]]
    save(tmp_path / "whole.csv", table(rows))
    save(tmp_path / "part.csv", table(part))
    assert read([tmp_path]).trials["rt_ms"].tolist() == [row["RT"] for row in rows]
