"""The same eight trials, as each tool would log them, with that tool's traps."""

import json

import pytest

from strooplab.data.readers import ReadOptions
from strooplab.errors import StrooplabError
from support.reading import read
from support.trial_files import ANSWER, PRACTICE, TRIALS, answer, save, table

DANISH = {"red": "rød", "blue": "blå", "green": "grøn"}
GERMAN = {"red": "ROT", "blue": "BLAU", "green": "GRÜN"}
RGB = {"red": "(255, 0, 0)", "blue": "(0, 0, 255)", "green": "(0, 160, 0)"}


def loop(name, component, trials, suffix="", labelled=True, scored=True):
    return [
        {
            f"word{suffix}": GERMAN[trial.word],
            f"letterColor{suffix}": trial.ink,
            f"corrAns{suffix}": trial.ink[0],
            **({f"congruent{suffix}": int(trial.word == trial.ink)} if labelled else {}),
            f"{name}.thisRepN": 0,
            f"{name}.thisN": number,
            f"{component}.keys": trial.ink[0] if trial.correct else "x" if trial.ms else "None",
            **({f"{component}.corr": int(trial.correct)} if scored else {}),
            f"{component}.rt": trial.s,
            f"{component}.started": 10 + number,
        }
        for number, trial in enumerate(trials)
    ]


def psychopy(*loops):
    rows = [{"hello.keys": "space", "hello.rt": 4.2}, *(row for rows in loops for row in rows)]
    rows.append({"bye.keys": "space", "bye.rt": 1.5})
    return [
        row | {"participant": "007", "session": "001", "psychopyVersion": "2024.1"} for row in rows
    ]


@pytest.mark.parametrize(
    "rows",
    [
        psychopy(loop("practice", "resp", PRACTICE), loop("trials", "resp", TRIALS)),
        psychopy(loop("pracLoop", "key_resp", PRACTICE), loop("main", "key_resp_2", TRIALS)),
        psychopy(loop("first", "respPractice", PRACTICE), loop("trials", "resp", TRIALS)),
        psychopy(loop("keys", "learn", TRIALS[:1] * 3, "Keys"), loop("trials", "resp", TRIALS)),
        psychopy(loop("a", "resp_1", TRIALS[:4]), loop("b", "resp_2", TRIALS[4:])),
        psychopy(loop("Übung", "resp", PRACTICE), loop("trials", "resp", TRIALS, labelled=False)),
        psychopy(loop("trials", "resp", TRIALS, scored=False)),
        psychopy(
            [
                row | {"resp.rt": row["resp.rt"] and [row["resp.rt"], 3]}
                for row in loop("t", "resp", TRIALS)
            ]
        ),
        psychopy([row | {"next.keys": "space", "next.rt": 2} for row in loop("t", "resp", TRIALS)]),
    ],
    ids=[
        *("shared component", "practice loop", "practice component", "key training", "two blocks"),
        *("word and ink", "keys alone", "all keys stored", "a second key press"),
    ],
)
def test_psychopy(read_file, rows):
    reading = read_file(rows)
    assert answer(reading) == ANSWER
    assert set(reading.trials["participant"]) == {"007"}
    assert "PsychoPy" in reading.notes[0]
    assert "in seconds" in reading.notes[0]
    pooled = any("resp_2.rt" in row for row in rows)
    assert ["are pooled" in each for each in reading.warnings] == [True] * pooled


def test_psychopy_components_of_unequal_length_need_a_choice(read_file):
    rows = psychopy(loop("trials", "a", PRACTICE), loop("trials_2", "b", TRIALS))
    with pytest.raises(StrooplabError, match=r"'a.rt' \(2 rows\) and 'b.rt' \(8 .*--column rt="):
        read_file(rows)
    assert answer(read_file(rows, columns={"rt": "b.rt"})) == ANSWER
    assert len(read_file(rows, columns={"rt": ["a.rt", "b.rt"]}).trials) == 10


def test_psychopy_short_unnamed_loop_is_pointed_out(read_file):
    rows = psychopy(loop("trials", "resp", PRACTICE), loop("trials_2", "resp", TRIALS))
    assert "--drop 'trials.thisN=*'" in read_file(rows).warnings[0]
    assert answer(read_file(rows, drop={"trials.thisN": "*"})) == ANSWER


def test_psychopy_summary_is_refused(read_file):
    with pytest.raises(StrooplabError, match="trial-by-trial"):
        read_file("congruent,resp.corr_raw,resp.rt_mean,resp.rt_raw\n1,1,0.6,0.5\n0,1,0.7,0.8\n")


def jspsych(tagged=True, labelled=True):
    rows = [{"rt": 3000, "stimulus": "<p>Welcome</p>", "response": " "}]
    for stage, trials in (("practice", PRACTICE), ("main", TRIALS)):
        for trial in trials:
            shared = {"phase": stage} | ({"congruent": trial.word == trial.ink} if labelled else {})
            html = f'<p style="font-size: 60px;\n color: {trial.ink}">{trial.word.upper()}</p>'
            screens = {
                "fixation": {"rt": None, "stimulus": "<b>+</b>", "response": None},
                "response": {
                    "rt": trial.ms,
                    "stimulus": html,
                    "response": trial.ms and "f",
                    "correct": trial.correct,
                },
                "feedback": {
                    "rt": None,
                    "stimulus": "Correct!" if trial.correct else "Wrong",
                    "correct": trial.correct,
                },
            }
            rows += [
                row | shared | ({"task": tag} if tagged else {}) for tag, row in screens.items()
            ]
    return [
        row
        | {
            "trial_type": "html-keyboard-response",
            "trial_index": index,
            "time_elapsed": 900 * index,
        }
        for index, row in enumerate(rows)
    ]


FORMS = {
    "p7.csv": table,
    "p7.json": lambda rows: json.dumps(rows, indent=1),
    "p7.jsonl": lambda rows: "\n".join(map(json.dumps, rows)),
    "p7.txt": lambda rows: json.dumps(rows[:9]) + json.dumps(rows[9:]),
    "wrapped.json": lambda rows: json.dumps({"subject": "p7", "trials": rows}),
    "quoted.json": lambda rows: json.dumps({"workerId": "p7", "data": json.dumps(rows)}),
    "psiturk.json": lambda rows: json.dumps(
        {"workerId": "p7", "data": [{"trialdata": row} for row in rows]}
    ),
}


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize("rows", [jspsych(), jspsych(tagged=False), jspsych(labelled=False)])
def test_jspsych(read_file, name, rows):
    reading = read_file(FORMS[name](rows), name)
    assert answer(reading) == ANSWER
    assert set(reading.trials["participant"]) == {"p7"}
    assert "jsPsych" in reading.notes[0]
    assert "6 rows of practice" in reading.notes[1]


def test_jspsych_participant_in_one_row_and_condition_between_people(read_file):
    rows = [row | {"condition": "control"} for row in jspsych()]
    rows[0]["subject_id"] = "abc"
    reading = read_file(rows)
    assert answer(reading) == ANSWER
    assert set(reading.trials["participant"]) == {"abc"}


def opensesame(last_key_is_feedback=False):
    return [
        {
            "acc": 100,
            "avg_rt": 777,
            "color": trial.ink,
            "correct": "undefined" if last_key_is_feedback else int(trial.correct),
            "correct_intro": "undefined",
            "correct_kb": int(trial.correct),
            "correct_response": trial.ink[0],
            "foreground": "white",
            "practice": practice,
            "response_time": 99 if last_key_is_feedback else trial.ms or 3000,
            "response_time_intro": 5000,
            "response_time_kb": trial.ms or 3000,
            "subject_nr": 0,
            "total_response_time": 12345,
            "word": DANISH[trial.word],
        }
        for practice, trials in (("yes", PRACTICE), ("no", TRIALS))
        for trial in trials
    ]


@pytest.mark.parametrize("rows", [opensesame(), opensesame(last_key_is_feedback=True)])
def test_opensesame(read_file, rows):
    reading = read_file(rows)
    assert answer(reading) == ANSWER
    assert "OpenSesame" in reading.notes[0]


def test_expyriment_with_bare_tuples_and_a_repeated_header(read_file):
    lines = [
        "#Expyriment 1.0.0 (Python 3.12.1), .xpd-file, coding: cp1251",
        "#e Experiment: Струп",
        "subject_id" + ",trial type,word meaning,text color,RTs,accuracy" * 2,
        *(f"3,{t.word == t.ink},{t.word},{RGB[t.ink]},{t.ms},{t.correct}" for t in TRIALS),
    ]
    reading = read_file("\r\n".join(lines).encode("cp1251"), "stroop_003.xpd")
    assert answer(reading) == ANSWER
    assert "Expyriment" in reading.notes[0]


def frame(level, fields):
    lines = [f"Level: {level}", "*** LogFrame Start ***", *(f"{k}: {v}" for k, v in fields.items())]
    return "".join("\t" * (level - 1) + f"{line}\r\n" for line in [*lines, "*** LogFrame End ***"])


def eprime_fields(trial):
    return {
        "Procedure": "TrialProc",
        "Running": "Words",
        "TrialType": "Con" if trial.word == trial.ink else "InCon",
        "Correct": trial.ink,
        "Fix.RT": 0,
        "Fix.ACC": 0,
        "Stim.RTTime": 90_000,
        "Stim.ACC": int(trial.correct),
        "Stim.RT": trial.ms or 0,
    }


def eprime_log():
    levels = "".join(f"LevelName: {name}\r\n" for name in ("Session", "Block", "Trial"))
    text = f"*** Header Start ***\r\n{levels}Subject: 12\r\nSession: 2\r\n*** Header End ***\r\n"
    for running, trials in (("PracList", PRACTICE), ("TestList", TRIALS)):
        text += "".join(frame(3, eprime_fields(trial)) for trial in trials)
        text += frame(2, {"Procedure": "BlockProc", "Running": running, "Intro.RT": 8000})
    return text


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-8"])
def test_eprime_log_with_practice_marked_a_level_up(read_file, encoding):
    reading = read_file(eprime_log().encode(encoding), "stroop-12-2.txt")
    assert answer(reading) == ANSWER
    assert set(
        reading.trials["participant"].astype(str) + reading.trials["session"].astype(str)
    ) == {"122"}
    assert reading.trials["rt_ms"].isna().sum() == 1


def test_eprime_log_that_ends_within_a_frame(read_file):
    reading = read_file(eprime_log() + frame(3, eprime_fields(TRIALS[0]))[:-30], "log.txt")
    assert answer(reading) == ANSWER
    assert "cut short" in reading.warnings[0]


def test_eprime_export(read_file):
    rows = [
        {"ExperimentName": "Stroop", "Subject": 12, "Procedure[Block]": block}
        | {f"{name}[Trial]" if "." in name else name: v for name, v in eprime_fields(trial).items()}
        for block, trials in (("PracProc", PRACTICE), ("ExpProc", TRIALS))
        for trial in trials
    ]
    text = "C:\\study\\merged.emrg2\n" + table(rows, "\t")
    assert answer(read_file(text.encode("utf-16"), "export.txt")) == ANSWER


def test_inquisit(read_file):
    rows = [
        {
            "subject": 4,
            "blockcode": block,
            "trialcode": code,
            "values.congruency": 1,
            "correct": right,
            "latency": ms,
            "response": 33,
        }
        for block, trials in (("practice", PRACTICE), ("test", TRIALS))
        for trial in trials
        for code, right, ms in (
            ("fixation", 1, 500),
            (trial.ink + trial.condition, int(trial.correct), trial.ms or 2000),
        )
    ]
    rows.append(rows[-1] | {"response": "Ctrl+'Q'", "correct": 1, "latency": 4000})
    reading = read_file(table(rows, "\t"), "stroop_raw.iqdat")
    assert answer(reading) == ANSWER
    assert "Inquisit" in reading.notes[0]
    assert not reading.warnings


def events(factor=0.001):
    rows = [
        {
            "onset": 3 * n,
            "duration": 1.5,
            "trial_type": kind,
            "response_time": rt,
            "accuracy": right,
        }
        for n, trial in enumerate(TRIALS)
        for kind, rt, right in (
            (f"cue_{trial.condition}", "n/a", "n/a"),
            (
                trial.condition,
                trial.ms * factor if trial.ms else "n/a",
                int(trial.correct) if trial.ms else "n/a",
            ),
        )
    ]
    return table(rows, "\t")


def test_bids_data_set(tmp_path):
    save(tmp_path / "dataset_description.json", '{"Name": "A study"}')
    save(tmp_path / "participants.tsv", "participant_id\tage\nsub-01\t30\n")
    for folder in ("", "derivatives/clean/"):
        save(tmp_path / f"{folder}sub-01/ses-a/func/sub-01_ses-a_task-stroop_events.tsv", events())
    reading = read([tmp_path])
    assert answer(reading) == ANSWER
    assert reading.trials[["participant", "session"]].drop_duplicates().values.tolist() == [
        ["01", "a"]
    ]
    assert not reading.warnings

    save(tmp_path / "sub-01/ses-a/func/sub-01_ses-a_task-flanker_events.tsv", events(0.0005))
    with pytest.raises(StrooplabError, match=r"several tasks.*--keep task="):
        read([tmp_path])
    assert answer(read([tmp_path], ReadOptions(keep={"task": "stroop"}))) == ANSWER


def test_bids_file_in_milliseconds_against_the_standard(read_file):
    reading = read_file(events(1), "sub-01_task-stroop_events.tsv")
    assert answer(reading) == ANSWER
    assert "taken as milliseconds" in reading.warnings[0]


def test_bids_trial_type_that_holds_the_score_too(read_file):
    rows = [
        {
            "onset": 1,
            "duration": 1,
            "trial_type": f"{t.condition}_{'correct' if t.correct else 'incorrect'}",
            "response_time": t.s or "n/a",
        }
        for t in TRIALS
    ]
    assert answer(read_file(table(rows, "\t"), "sub-01_task-stroop_events.tsv")) == ANSWER


def test_headerless_file_with_spaces_and_status_codes(read_file):
    status = [1 if t.correct else 2 if t.ms else 3 for t in TRIALS]
    text = "".join(
        f"test {t.word} {t.ink} {int(t.word == t.ink)} {code} {t.ms or 2000}\n"
        for t, code in zip(TRIALS, status, strict=True)
    )
    with pytest.raises(StrooplabError, match=r"no header. Name its 6 columns.*--header"):
        read_file(text, "p1.txt")
    header = ("block", "word", "colour", "congruent", "correct", "rt")
    with pytest.raises(StrooplabError, match="--level correct="):
        read_file(text, "p1.txt", header=header)
    assert answer(read_file(text, "p1.txt", header=header, levels={"correct": "1"})) == ANSWER
    with pytest.raises(StrooplabError, match="names 5 columns, but the file has 6"):
        read_file(text, "p1.txt", header=header[1:])


def test_a_servers_joined_results_are_several_people(read_file):
    reading = read_file(json.dumps(jspsych()) + "\n" + json.dumps(jspsych()), "results.txt")
    assert reading.trials["participant"].value_counts().to_dict() == {
        "results-1": 8,
        "results-2": 8,
    }
    results = [
        {"data": [row | {"jatosStudyResultId": n} for row in opensesame()]} for n in (31, 32)
    ]
    reading = read_file("\n".join(map(json.dumps, results)), "results.txt")
    assert reading.trials["participant"].value_counts().to_dict() == {"31": 8, "32": 8}
