import json
import re
import shutil

import pytest

from strooplab.cli import main
from strooplab.data.corrections import Correction, corrected, read_corrections, store_correction
from strooplab.data.readers import read
from strooplab.data.record import COLUMNS, cells
from strooplab.errors import StrooplabError
from support.command import ROOT
from support.speaker import spoken_row, write_rows

CONTRA = {
    "variant": "meschugge-1988", "word": "red", "colour": "blue", "rule": "word",
    "hand": "blue:red|red:green|green:yellow|yellow:blue", "expected": "blue:red",
    "response": "blue:red", "input": "keyboard", "heard": "contra",
}  # fmt: skip
CARD = {
    "variant": "confusion", "die_colour": "blue", "word": "red", "colour": "yellow", "rule": "word",
    "action": "wow", "expected": "yellow", "response": "yellow", "input": "keyboard",
    "flags": "card-and-call|unsure-no-match",
}  # fmt: skip
WOW = {**CARD, "die_colour": "red", "condition": "action", "expected": "wow", "response": "wow"}


@pytest.fixture
def session(tmp_path):
    path = write_rows(tmp_path, [spoken_row(trial) for trial in (1, 2, 3, 4)])
    shutil.copy(ROOT / "tests/frozen/corrections-1.json", tmp_path / "s.corrections.json")
    return path


@pytest.mark.parametrize("resaved", [False, True])
def test_analyze_applies_corrections_of_format_1(resaved, session, capsys):
    if resaved:
        session.write_text(re.sub(r"(\d)\.(\d)", r"\1,\2", session.read_text().replace(",", ";")))
    raw = session.read_bytes()
    assert main(["analyze", "--json", str(session.parent)]) == 0
    result = json.loads(capsys.readouterr().out)
    scores = result["variants"]["stroop"]["conditions"]["incongruent"]
    assert (scores["trials"], scores["accuracy"], scores["mean_rt_ms"]) == (2, 0.5, 612.5)
    assert any("3 spoken answers taken as corrected" in note for note in read(session).notes)
    assert session.read_bytes() == raw


@pytest.mark.parametrize(
    ("row", "heard", "expected"),
    [
        ({}, "blue", {"correct": "0", "error": "ignored-feature", "rt_ms": "900.000"}),
        ({}, "", {"correct": "", "rt_ms": "", "flags": "reviewed"}),
        ({"heard": "", "rt_ms": None}, "", {"correct": "0", "error": "too-late"}),
        ({"heard": "", "rt_ms": None, "input": ""}, "red", {"correct": "1", "input": "voice"}),
        (CONTRA, "contra", {"correct": "1", "called": "1", "call_ms": "900.000"}),
        (CONTRA, "", {"correct": "1", "called": "0", "rt_ms": "650.250"}),
        ({**CONTRA, "flags": "called-by-key", "call_ms": 70.0}, "", {"call_ms": "70.000"}),
        (CARD, "yellow", {"correct": "1", "rt_ms": "650.250", "call_ms": "900.000"}),
        (CARD, "red", {"correct": "0", "error": "wrong-call", "response": "yellow"}),
        (WOW, "", {"correct": "1", "response": "wow"}),
        (WOW, "other", {"correct": "0", "error": "not-silent"}),
    ],
)
def test_a_corrected_trial_is_judged_again(row, heard, expected):
    columns = dict(zip(COLUMNS, cells(spoken_row(1, **row)), strict=True))
    changed = corrected(columns, Correction("a", heard, 900 if heard else None))
    assert {name: changed[name] for name in expected} == expected


def test_a_correction_is_replaced_and_withdrawn_and_a_stray_one_is_reported(session):
    first, second, third = read_corrections(session)
    store_correction(session, first, Correction(first, "blue", 1))
    store_correction(session, second, None)
    store_correction(session, "gone.wav", Correction("gone.wav", "", None))
    stored = read_corrections(session)
    assert (list(stored), stored[first].heard) == ([first, third, "gone.wav"], "blue")
    assert any("no trial was found for 1 correction" in text for text in read(session).warnings)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{", "cannot be read"),
        ("[]", "cannot be read"),
        ('{"format": 2}', "Update strooplab"),
        ('{"format": 1, "trials": [{"audio": "a", "heard": "red"}]}', "'onset_ms' is missing"),
        ('{"format": 1, "trials": [{"audio": "a", "heard": "red", "onset_ms": NaN}]}', "onset"),
    ],
)
def test_damaged_corrections_are_neither_ignored_nor_overwritten(content, cause, session):
    session.with_suffix(".corrections.json").write_text(content)
    with pytest.raises(StrooplabError, match=cause):
        read(session)
    with pytest.raises(StrooplabError):
        store_correction(session, "a", None)
    assert session.with_suffix(".corrections.json").read_text() == content
