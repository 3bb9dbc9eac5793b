"""JATOS's exports, in all their forms and as a study grows."""

import csv
import json
import pickle
import re
import shutil
import zipfile
from random import Random

import pandas as pd
import pytest
from scipy.stats import fisher_exact

from strooplab import analysis
from strooplab.analysis.presentation.sentences.methods import methods
from strooplab.analysis.results import tables
from strooplab.analysis.results.dropout import _p, finishers
from strooplab.app.analyze import AnalyzeRequest, analyze
from strooplab.errors import StrooplabError
from strooplab.stimuli.language import languages
from strooplab.store.sessions import Store
from strooplab.store.withdrawing import belongings, withdraw
from strooplab.text.wording import Edge, worded
from support.classroom import analysed
from support.published import FROZEN, collected, facts_of, person, rows_of

EXPORT = FROZEN.with_name("jatos-1") / "export.zip"
with zipfile.ZipFile(EXPORT) as packed:
    TEXTS = {name: packed.read(name).decode() for name in packed.namelist()}
PLAIN = "".join(f"{text}\n" for name, text in TEXTS.items() if name.endswith("data.txt"))
LINES = [json.loads(line) for line in PLAIN.split("\n") if line]
# Ann finished, with consent, a screen, a reload, a game against the clock and a questionnaire.
ANN = list({(e["list"], e["key"]): e for e in LINES if e["id"] == LINES[0]["id"]}.values())


def text_of(lines):
    return "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)


def as_other(name, count=None, group=None, day=1):
    """The first lines of Ann's session, as someone else's."""
    lines = json.loads(json.dumps(ANN[:count]))
    start = lines[0]["value"]
    start |= {"participant": name, "id": f"{name}/{day}".encode().hex()[:32].zfill(16)}
    start |= {"session": f"2031-05-{day:02}T08:00:00.000+02:00"}
    start["dealt"]["group"] = group or start["dealt"]["group"]
    return text_of({**line, "id": start["id"]} for line in lines)


def files_of(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*_*.*")}


def test_the_frozen_export_gives_the_trials_that_it_always_gave(tmp_path):
    done = collected(tmp_path, EXPORT)
    due = list(csv.DictReader(EXPORT.with_name("trials.csv").read_text("utf-8").splitlines()))
    rows = [row for session in done.sessions for row in rows_of(session)]
    assert [{name: row[name] for name in due[0]} for row in rows] == due
    assert [(s.participant, s.finished) for s in done.sessions] == [
        *(("Ann", True), ("Ben", False), ("Zoë", False))
    ]
    ann = facts_of(done.sessions[0])
    assert ann["answers"]["remark"] == "Grüße" and len(ann["resumes"]) == 1
    assert [each["whole"] for each in ann["timed"]] == [False, True]
    assert ann["handed_in"]["link"] == {
        "PROLIFIC_PID": "Ann",
        "STUDY_ID": "5f1",
        "SESSION_ID": "s-Ann",
    }
    assert (done.damaged, done.warnings) == ([], [])


def older_archive(path):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in {**TEXTS, "study_result_9/comp-result_9/data.txt": '{"age": 3}'}.items():
            archive.writestr(name.replace("comp-result", "comp_result"), text)


def unpacked(path):
    with zipfile.ZipFile(EXPORT) as archive:
        archive.extractall(path)


SHUFFLED = Random(1).sample(PLAIN.split("\n") * 2, 2 * PLAIN.count("\n") + 2)
FORMS = {
    "results.jrzip": older_archive,
    "folder": unpacked,
    "data.txt": lambda path: path.write_text(PLAIN),
    "windows.txt": lambda path: path.write_text(f"a survey\n{PLAIN}", "utf-8-sig", newline="\r\n"),
    "unicode.txt": lambda path: path.write_text(PLAIN, "utf-16"),
    "twice.json": lambda path: path.write_text("\n".join(SHUFFLED)),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_of_an_export_gives_the_same_trials(tmp_path, name):
    FORMS[name](tmp_path / name)
    done, due = collected(tmp_path / "a", tmp_path / name), collected(tmp_path / "b", EXPORT)
    assert list(map(rows_of, done.sessions)) == list(map(rows_of, due.sessions))
    assert list(map(facts_of, done.sessions)) == list(map(facts_of, due.sessions))
    assert (done.damaged, done.warnings) == ([], [])


def test_a_session_grows_line_by_line_into_the_one_that_came_whole(tmp_path):
    for count in range(1, len(ANN) + 1):
        done = collected(tmp_path / "a", text_of(ANN[:count]))
        assert (done.handled, done.damaged, done.warnings) == (1, [], [])
    earlier = collected(tmp_path / "a", text_of(ANN[:5]))
    assert (earlier.repeats, earlier.warnings) == (1, [])
    collected(tmp_path / "b", text_of(ANN))
    assert files_of(tmp_path / "a") == files_of(tmp_path / "b") != {}


def test_a_withdrawn_person_does_not_come_back_with_the_next_export(tmp_path):
    collected(tmp_path, as_other("Ben", 1), as_other("Cem"))
    withdraw(plan := belongings(tmp_path, "Ben"))
    done = collected(tmp_path, as_other("Ben"), as_other("Ben", day=2), as_other("Cem"))
    assert (done.withdrawn, done.repeats, "JATOS" in str(plan.warnings[0])) == (2, 1, True)
    assert not any(b"Ben" in content for content in files_of(tmp_path).values())


def test_someone_who_dropped_out_begins_again_under_their_own_code(tmp_path):
    collected(tmp_path, as_other("Ben", 6), as_other("Ben", day=2), as_other("Ben", 6, day=3))
    assert [(each.participant, each.standing) for each in Store(tmp_path).sessions()] == [
        *(("Ben", "false-start"), ("Ben", "counts"), ("Ben (2)", "counts"))
    ]


TRIAL = next(line for line in ANN if line["list"] == "trials")
FAULTS = {
    "part of this session is missing": text_of(line for line in ANN if line is not TRIAL),
    "Export all of the study's results": text_of(ANN[1:]),
    "line 1: some of its characters were changed": text_of(ANN[:1])[:200],
    "a newer strooplab": text_of([{**ANN[0], "strooplab": 2}]),
    "does not fit its study": text_of([ANN[0], {**TRIAL, "value": 7}]),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_damaged_session_is_named_and_costs_no_other(tmp_path, fault):
    (tmp_path / "data.txt").write_text(f"{FAULTS[fault]}\n{as_other('Ben')}")
    done = collected(tmp_path / "out", tmp_path / "data.txt")
    (damage,), (session,) = done.damaged, done.sessions
    assert fault in str(damage) and session.participant == "Ben"


def test_a_code_among_the_lines_is_not_lost(tmp_path):
    (tmp_path / "all.txt").write_text(f"{as_other('Ben')}{person('Cem')}\n{as_other('Dee')}")
    done = collected(tmp_path / "out", tmp_path / "all.txt")
    assert {each.participant for each in done.sessions} == {"Ben", "Cem", "Dee"}


def test_the_metadata_alone_is_no_export(tmp_path):
    (path := tmp_path / "jatos_results_metadata_2031.json").write_text(TEXTS["metadata.json"])
    assert "not the metadata alone" in str(collected(tmp_path / "out", path).damaged[0])


def test_an_export_that_is_analysed_as_it_is_points_to_collecting(tmp_path):
    (plain := tmp_path / "data.txt").write_text(PLAIN)
    for path in (EXPORT, plain):
        with pytest.raises(StrooplabError, match="strooplab collect"):
            analyze(AnalyzeRequest(paths=[path]))


def test_three_groups_drop_out_is_tested_as_in_r():
    counts = pd.DataFrame({"finished": [20, 15, 11], "stopped": [2, 6, 10]})
    assert _p(counts) == pytest.approx(0.0185, abs=0.003)


def test_the_report_counts_all_who_began_and_compares_the_groups(tmp_path):
    own = ANN[0]["value"]["dealt"]["group"]
    other = {"sad": "glad", "glad": "sad"}[own]
    before_the_questions = next(i for i, line in enumerate(ANN) if line["list"] == "answers")
    texts = [as_other(f"A{i}") for i in range(6)] + [as_other("B", before_the_questions)]
    texts += [as_other("C", ANN.index(TRIAL) + 2)] + [as_other(f"D{i}", 1, other) for i in range(6)]
    collected(tmp_path, *texts)
    found = analysed(tmp_path, "--exclude", "A0")
    rows = {(r["group"], r["stage"]): (r["participants"], r["began"]) for r in found["dropout"]}
    assert rows == {
        (own, "finished"): (6, 8),
        (own, "test"): (1, 8),
        (own, "end"): (1, 8),
        (other, "start"): (6, 6),
    }
    assert found["dropout"][0]["p"] == pytest.approx(fisher_exact([[6, 2], [0, 6]]).pvalue)
    assert any("Drop-out differed" in each for each in found["warnings"])
    reading = analyze(AnalyzeRequest(paths=[tmp_path])).summary.reading
    assert list(finishers(reading)["participant"]) == [f"A{i}" for i in range(6)]


@pytest.mark.parametrize("zipped", [False, True])
def test_stopping_before_the_first_trial_is_counted_and_no_fault(tmp_path, zipped):
    data = tmp_path / "data"
    collected(data, *map(as_other, "ABC"), as_other("D", 1), as_other("E", 1))
    withdraw(belongings(data, "E"))
    if zipped:
        data = shutil.make_archive(str(data), "zip", data)
    found = analysed(data, "--drop", "participant=C")
    stages = {row["stage"]: row["participants"] for row in found["dropout"]}
    assert stages == {"finished": 3, "start": 1}
    people = {row["step"]: row["participants"] for row in found["flow"] if row["stage"] == "sample"}
    assert [people[step] for step in ("start", "no-trial", "analysed")] == [5, 1, 2]
    assert not any("no trials" in each for each in found["warnings"])


@pytest.fixture(scope="module")
def with_a_withdrawal(tmp_path_factory):
    folder = tmp_path_factory.mktemp("online")
    collected(folder, *map(as_other, "ABCE"), as_other("D", 1), as_other("F", ANN.index(TRIAL) + 2))
    withdraw(belongings(folder, "E"))
    return folder


def sample_of(*paths):
    return methods(analyze(AnalyzeRequest(paths=paths)).summary)[0]


def test_the_methods_tell_one_flow_whose_numbers_add_up(with_a_withdrawal, tmp_path):
    sample = sample_of(with_a_withdrawal)
    assert str(sample).startswith(
        "In all, 6 people began the study. We left out 1 participant after a withdrawal from the "
        "study. Of 5 people who began the study online and did not withdraw, 3 finished it and 2 "
        "(40.0%) did not. Of those, 1 stopped before the first trial. We left out 1 participant "
        "for stopping before the first trial."
    )
    assert "That left 4 participants" in str(sample)
    for language in languages():
        said = worded(sample, Edge("terminal", language))
        assert re.findall(r"\d+", said)[:5] == ["6", "1", "5", "3", "2"]
    collected(tmp_path / "sent", as_other("A"), as_other("D", 1))
    collected(tmp_path / "by-hand", person("Cem"))
    alone = str(sample_of(tmp_path / "sent"))
    assert "tested" not in alone
    assert alone.startswith("Of 2 people who began the study online, 1 finished")
    assert re.match(r"In all, 3 people.* Of 2 .* Another 1 person ", str(sample_of(tmp_path)))


@pytest.mark.filterwarnings("ignore:An interrupted try")
def test_python_gives_the_tables_that_need_the_sessions_records(with_a_withdrawal):
    summary = analyze(AnalyzeRequest(paths=[with_a_withdrawal])).summary
    trials = analysis.read_trials(with_a_withdrawal, quiet=True)
    for name in ("dropout", "finished", "flow", "sessions", "participants", "scores", "scales"):
        due = tables.table(summary, name)
        assert len(due)
        pd.testing.assert_frame_equal(analysis.report_table(trials, name), due)
    fewer = analysis.report_table(trials.query("participant != 'A'"), "dropout")
    assert list(fewer["participants"]) == [3, 1, 1]
    # Prolific's codes and the questionnaires must not travel unseen in a saved table.
    assert b"PROLIFIC" not in pickle.dumps(trials) and "PROLIFIC" not in json.dumps(trials.attrs)
    assert analysis.report_table(trials.assign(file="another"), "dropout").empty


def test_a_withdrawal_names_the_place_that_a_finisher_keeps_on_the_server(with_a_withdrawal):
    number = ANN[0]["value"]["dealt"]["number"]
    assert f'"number": {number} from' in str(belongings(with_a_withdrawal, "A").warnings[1])
    assert len(belongings(with_a_withdrawal, "F").warnings) == 1
