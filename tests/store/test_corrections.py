import json
import re
import shutil

import pytest

from strooplab.cli import main
from strooplab.errors import StrooplabError
from strooplab.store.corrections import Correction, corrected, read_corrections, store_correction
from strooplab.store.record import SessionRecord
from strooplab.store.row import COLUMNS, cells
from strooplab.store.spoken import latest_onset_ms
from support.command import ROOT
from support.reading import read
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
MISHEARD = {**CARD, "response": "", "input": "voice", "heard": "psst"}
OPEN = "card-and-call|left-open|unsure-close-call"
CLAP = {**CARD, "die_colour": "red", "action": "clap", "expected": "clap", "flags": OPEN}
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
        (MISHEARD, "yellow", {"correct": "", "error": ""}),
        (MISHEARD, "red", {"correct": "", "error": ""}),
        (MISHEARD, "psst", {"correct": "0", "error": "acted"}),
        ({**MISHEARD, "flags": "card-and-call"}, "yellow", {"correct": ""}),
        ({**MISHEARD, "flags": OPEN}, "yellow", {"correct": "0", "error": "missed-card"}),
        ({**MISHEARD, "flags": OPEN}, "", {"correct": "0", "error": "too-late"}),
        ({**MISHEARD, "heard": "red"}, "yellow", {"correct": "0", "error": "missed-card"}),
        ({**CLAP, "rt_ms": 2000.0}, "clap", {"correct": "1", "rt_ms": "900.000"}),
        (CLAP, "clap", {"correct": "0", "response": "yellow"}),
        (WOW, "", {"correct": "1", "response": "wow"}),
        (WOW, "other", {"correct": "0", "error": "not-silent"}),
    ],
)
def test_a_corrected_trial_is_judged_again(row, heard, expected):
    columns = dict(zip(COLUMNS, cells(spoken_row(1, **row)), strict=True))
    changed = corrected(columns, Correction("a", heard, 900 if heard else None))
    assert {name: changed[name] for name in expected} == expected


TIMES = {"deadline_ms": 2000, "nogo_ms": 1000, "call_ms": 500}


@pytest.mark.parametrize("kind", ["session", "game"])
@pytest.mark.parametrize(
    ("row", "heard", "limit", "in_time", "late"),
    [
        ({}, "red", 2000, (1, "", 0), (0, "too-late", 0)),
        (CARD, "yellow", 2000, (1, "", 0), (0, "missed-call", 0)),
        (CONTRA, "contra", 1150.25, (1, "", 1), (1, "", 0)),
        (WOW, "other", 1150.25, (0, "not-silent", 0), (1, "", 0)),
    ],
)
def test_an_onset_counts_up_to_its_deadline(kind, row, heard, limit, in_time, late, tmp_path):
    rows = [spoken_row(trial, **row) for trial in (1, 2)]
    path, part = write_rows(tmp_path, rows), {"variant": rows[0].variant, **TIMES}
    facts = {"table": part} if kind == "game" else {"protocol": {"part": [part]}}
    path.with_suffix(".json").write_text(json.dumps({"format": 1, **facts}))
    for each, onset in zip(rows, (limit, limit + 1), strict=True):
        store_correction(path, each.audio, Correction(each.audio, heard, onset))
    trials = read(path.rename(tmp_path / "renamed.csv")).trials
    assert list(map(tuple, trials[["correct", "error", "called"]].to_numpy())) == [in_time, late]


def test_without_its_json_file_a_trials_time_ends_with_its_stimulus(tmp_path):
    row = spoken_row(1, duration_ms=3001.0)
    path = write_rows(tmp_path, [row])
    store_correction(path, row.audio, Correction(row.audio, "red", 3100))
    assert list(read(path).trials["error"]) == ["too-late"]


def test_only_trials_that_nobody_has_heard_are_sent_to_review(session, capsys):
    def warnings():
        assert main(["analyze", "--json", str(session)]) == 0
        return " ".join(json.loads(capsys.readouterr().out)["warnings"])

    assert "1 unsure answer, not known to be right or wrong. Settle" in warnings()
    audio = spoken_row(4).audio
    store_correction(session, audio, Correction(audio, "", None))
    said = warnings()
    assert "2 reviewed trials that a noise" in said
    assert "strooplab review" not in said


@pytest.mark.parametrize(
    "moves",
    [
        {"s.csv": "new.csv"},
        {"s.csv": "new.csv", "s.corrections.json": "new.corrections.json"},
        {"s.csv": "newest.csv", "s.corrections.json": "new.corrections.json"},
        {"copy.csv": "A copy of s.csv"},
    ],
)
def test_corrections_follow_a_renamed_or_copied_file(moves, session):
    folder = session.parent
    shutil.copy(session, folder / "copy.csv")
    for old, new in moves.items():
        (folder / old).rename(folder / new)
    (folder / "copy.csv").unlink(missing_ok=True)
    path = folder / next(iter(moves.values()))
    for place in (folder, path):
        assert list(read(place).trials["correct"].fillna(-1)) == [1, 0, -1, -1]
    store_correction(path, spoken_row(1).audio, None)
    store_correction(path, spoken_row(4).audio, Correction(spoken_row(4).audio, "red", 500))
    assert list(read(folder).trials["correct"].fillna(-1)) == [-1, 0, -1, 1]


def test_another_sessions_corrections_are_left_alone(session):
    other = session.with_name("t.csv")
    other.write_text(session.read_text().replace("s-audio", "t-audio"))
    session.unlink()
    assert read(other).trials["correct"].isna().all()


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
        pytest.param("[" * 200_000, "nested more than", id="nested"),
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


def test_a_spoken_answers_limit_is_that_of_its_own_part():
    parts = [
        {"variant": "stroop", "factors": {"pace": pace}, "deadline_ms": ms}
        for pace, ms in (("fast", 800), ("slow", 3000))
    ]
    row = {"variant": "stroop", "expected": "red", "pace": "fast"}
    assert latest_onset_ms(row, SessionRecord.of({"protocol": {"part": parts}})) == 800
