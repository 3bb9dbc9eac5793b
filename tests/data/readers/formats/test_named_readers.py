"""The files of further tools and programs, each with the same known answer."""

import io
import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import rdata
from scipy.io import savemat

from strooplab.errors import StrooplabError
from support.reading import read
from support.trial_files import ANSWER, TRIALS, answer, many, plain, save, table

FRAME = pd.DataFrame(plain()).astype({"subject": object, "condition": "category"})


def spss(path):
    coded = FRAME.assign(condition=(FRAME["condition"] == "congruent") + 1.0)
    labels = {"condition": {1: "incongruent", 2: "congruent"}}
    pyreadstat.write_sav(coded, path, variable_value_labels=labels)


def ods(path, times=1):
    def cell(text):
        inner = f"<text:p>{text}</text:p>"
        return f'<table:table-cell office:value-type="string">{inner}</table:table-cell>'

    rows = (map(cell, line.split(",")) for line in table(plain()).splitlines())
    start = f'<table:table-row table:number-rows-repeated="{times}">'
    body = "".join(f"{start}{''.join(row)}</table:table-row>" for row in rows)
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<x><table:table table:name="a">{body}</table:table></x>')


def vectors():
    return {
        name: FRAME[name].to_numpy(float if name in ("acc", "RT") else object) for name in FRAME
    }


WRITERS = {
    "a.sav": spss,
    "a.dta": lambda path: FRAME.to_stata(path, write_index=False),
    "a.rds": lambda path: rdata.write_rds(path, FRAME, compression="xz"),
    "a.RData": lambda path: rdata.write_rda(
        path, {"d": FRAME, "n": np.ones(2)}, compression="bzip2"
    ),
    "struct.mat": lambda path: savemat(path, {"data": vectors()}),
    "loose.mat": lambda path: savemat(path, vectors()),
    "a.ods": ods,
    "a.xls": lambda path: shutil.copy(Path(__file__).with_name("plain.xls"), path),
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_programs_own_file(tmp_path, name):
    WRITERS[name](tmp_path / name)
    assert answer(read([tmp_path])) == ANSWER
    save(tmp_path / name, (tmp_path / name).read_bytes()[:150])
    with pytest.raises(StrooplabError, match=r"cannot be opened|damaged|no table"):
        read([tmp_path / name])


def test_an_ods_file_cannot_fill_the_memory_by_repeating_rows(tmp_path):
    ods(tmp_path / "a.ods", 1_000_000)
    with pytest.raises(StrooplabError, match="almost empty"):
        read([tmp_path / "a.ods"])


def test_beside_raw_files_such_a_file_is_left_out(tmp_path):
    spss(tmp_path / "a.sav")
    save(tmp_path / "b.csv", table(many(20)))
    reading = read([tmp_path])
    assert len(reading.trials) == 20
    assert "a.sav: it is left out" in reading.warnings[0]


def lab_js(slower=0, **first):
    rows = [
        {"sender": "Welcome", "sender_id": "0", "ended_on": "response", "duration": 4000, **first}
    ]
    for number, t in enumerate(TRIALS):
        ended = {"ended_on": "response", "duration": (t.ms or 0) + slower, "correct": t.correct}
        for step, own in enumerate((
            {"sender": "Cross", "ended_on": "timeout", "duration": 500},
            {"sender": "Word"} | (ended if t.ms else {"ended_on": "timeout", "duration": 1500}),
            {"sender": "Trial", "ended_on": "completion", "duration": 2500},
        )):  # fmt: skip
            rows.append({"word": t.word, "color": t.ink, "sender_id": f"1_{number}_{step}"} | own)
    return rows


@pytest.mark.parametrize("spell", [str, str.upper])
def test_lab_js_keeps_its_time_outs_as_misses(read_file, spell):
    header, rows = table(lab_js()).split("\n", 1)
    reading = read_file(f"A title{',' * header.count(',')}\n{spell(header)}\n{rows}")
    assert answer(reading) == ANSWER
    assert reading.trials["rt_ms"].isna().sum() == 1


@pytest.mark.parametrize(("named", "codes"), [(False, ["r-1", "r-2"]), (True, ["p0", "p1"])])
def test_each_line_of_a_jatos_file_is_a_person(read_file, named, codes):
    lines = (json.dumps(lab_js(n, **({"subject": f"p{n}"} if named else {}))) for n in (0, 1))
    trials = read_file("\n".join(lines), "r.txt").trials
    assert trials["participant"].value_counts().to_dict() == dict.fromkeys(codes, 8)


def test_a_jatos_archive_has_a_person_for_each_study_result(read_file):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("metadata.json", '{"data": [{"studyResults": [{"id": 1}, {"id": 2}]}]}')
        for n in (1, 2):
            archive.writestr(f"study_result_{n}/comp-result_{n}/data.txt", json.dumps(lab_js(n)))
    reading = read_file(data.getvalue(), "results.jrzip")
    assert set(reading.trials["participant"]) == {"study_result_1", "study_result_2"}
    assert reading.warnings == ()


def test_psytoolkit(read_file):
    def block(name):
        return "".join(
            f"{name} {t.word} {t.ink} {int(t.word == t.ink)} 4 1 "
            f"{1 if t.correct else 2 if t.ms else 3} {t.ms or 2000}\n"
            for t in TRIALS
        )

    for text in (block("training"), block("training") + block("real")):
        reading = read_file(text, "stroop.txt")
        assert (answer(reading), reading.trials["rt_ms"].max()) == (ANSWER, 1234)


@pytest.mark.parametrize(
    "columns",
    [
        {"trialcode": "a", "blockcode": "b", "response": lambda t: 33 if t.ms else 0},
        {
            "subject_nr": 1,
            "live_row": 1,
            "acc": None,
            "correct": lambda t: int(t.correct),
            "response": lambda t: "f" if t.ms else "None",
        },
    ],
    ids=["Inquisit", "OpenSesame"],
)
def test_a_time_out_is_a_miss_and_not_a_slow_error(read_file, columns):
    trials = read_file(plain(RT=None, latency=lambda t: t.ms or 3000, **columns)).trials
    assert (len(trials), trials["rt_ms"].isna().sum(), trials["rt_ms"].max()) == (8, 1, 1234)


def keyed(keys):
    wrong = {"red": "blue", "green": "blue"}
    return (
        plain(
            condition=None,
            acc=None,
            target=lambda t: t.word,
            colour=lambda t: t.ink,
            respkey=lambda t: t.ms and keys[t.ink if t.correct else wrong[t.ink]],
        )
        + [
            {
                "subject": "s1",
                "target": "red",
                "colour": "green",
                "respkey": keys["green"],
                "RT": 1050,
            }
        ]
        * 2
    )


def test_key_codes_are_scored_by_the_inks_initials_or_as_the_user_says(read_file):
    due = [1, 1, 1, 0, 1, 0, 1, 0, 1, 1]
    assert (
        read_file(keyed({"red": 114, "green": 103, "blue": 98})).trials["correct"].tolist() == due
    )
    keys = {"red": 100, "green": 102, "blue": 106}
    with pytest.raises(StrooplabError, match="--level red=KEY"):
        read_file(keyed(keys))
    assert read_file(keyed(keys), levels=keys).trials["correct"].tolist() == due


def test_two_slips_in_a_short_session_do_not_make_it_a_reading_task(read_file):
    keys = [ord(key) for key in "bbbbbbrr"]
    rows = [{"word": "red", "ink": "blue", "key": key, "rt": 700 + n} for n, key in enumerate(keys)]
    rows.append({"word": "red", "ink": "red", "key": ord("r"), "rt": 600})
    assert read_file(rows).trials["correct"].sum() == 7


def test_a_column_of_errors_under_any_name(read_file):
    assert (
        answer(read_file(plain(acc=None, x=lambda t: int(not t.correct)), columns={"error": "x"}))
        == ANSWER
    )


def test_a_time_column_that_was_renamed_between_people(read_file):
    late = many(30, 2, subject="b")
    rows = many(10) + [
        r | {"RT": None, "rt_ms": r["RT"], "resp_time_ms": 3e4 + r["RT"]} for r in late
    ]
    assert read_file(rows).trials["rt_ms"].tolist()[10:] == [row["RT"] for row in late]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("#\n# 1. Time.\n# 8. PennElementType.\n1,a,b\n", "PCIbex's event log"),
        ("Trial\tEvent Type\tCode\tTime\tTTime\n1\tPicture\ta\t10\t0\n", "separate rows"),
        (table(plain()).replace("\n", ","), "in one line"),
    ],
)
def test_what_cannot_be_read_is_named_and_gets_no_option(read_file, text, said):
    with pytest.raises(StrooplabError, match=said) as raised:
        read_file(text)
    assert "--" not in str(raised.value)
