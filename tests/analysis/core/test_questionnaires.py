import json

import numpy as np
import pandas as pd
import pytest

from strooplab.analysis.core.questionnaires import alpha, answers_of
from strooplab.app.analyze import AnalyzeRequest, analyze
from strooplab.app.export import ExportRequest, export
from strooplab.app.options.study_choice import StudyChoice
from strooplab.app.simulate import SimulateRequest, simulate
from strooplab.experiments.design.study import load_study, stored
from strooplab.store.record import SessionRecord
from support.classroom import analysed
from support.steps import ANSWERS, study_file


def record(study, who, day=1, **answers):
    session = {"participant": who, "session": f"2026-01-0{day}T10:00:00+00:00", "group": "sad"}
    return SessionRecord.of({**stored(study), **session, "answers": ANSWERS | answers})


def test_a_score_is_the_mean_with_reversed_items_turned_round(tmp_path):
    study = load_study(str(study_file(tmp_path)))
    people = [
        record(study, "Ann"),
        record(study, "Ben", calm="2", tense="", check="never"),
        record(study, "Cem", calm="", tense="", check=""),
    ]
    found = answers_of(people)
    assert found.table["score_mood"].dropna().to_dict() == {"Ann": "6.5", "Ben": "2"}
    assert list(found.table["attention_failed"]) == ["0", "1", "1"]
    assert (list(found.free_text), "answer_remark" in found.table) == (["answer_remark"], False)


def test_each_of_several_sessions_has_its_score(tmp_path):
    study = load_study(str(study_file(tmp_path, "sessions = 2")))
    table = answers_of([record(study, "Ann", 2, calm="2"), record(study, "Ann")]).table
    assert list(table.loc["Ann", ["score_mood_1", "score_mood_2", "score_mood"]]) == [
        "6.5",
        "4.5",
        "5.5",
    ]


def test_alpha_is_that_of_the_covariances():
    items = np.random.default_rng(1).normal(size=(40, 1)) + np.random.default_rng(2).normal(
        size=(40, 5)
    )
    covariances = np.cov(items.T)
    between = covariances[~np.eye(5, dtype=bool)].mean()
    assert alpha(items) == pytest.approx(25 * between / covariances.sum())


def test_answers_reach_the_analysis_and_the_exports_and_free_text_only_the_exports(tmp_path):
    data, choice = tmp_path / "data", StudyChoice(str(study_file(tmp_path)), trials=24, seed=1)
    simulate(SimulateRequest(study=choice, participants=12, out=data))
    for path in data.glob("*.json"):
        content = json.loads(path.read_text())
        content["answers"]["remark"] = "=SECRET()"
        path.write_text(json.dumps(content))
    found = analysed(data, "--correlate", "score_mood", "--correlate", "answer_calm")
    (scale,) = found["scales"]
    assert (scale["scale"], scale["items"], scale["participants"]) == ("mood", 2, 12)
    assert 0.5 < scale["alpha"] < 1
    assert {each["versus"] for each in found["true_correlations"]} == {"score_mood", "answer_calm"}

    export(ExportRequest(paths=[data], to="wide", out=tmp_path / "wide.csv"))
    wide = pd.read_csv(tmp_path / "wide.csv")
    assert set(wide["answer_remark"]) == {"'=SECRET()"}
    due = (wide["answer_calm_score"] + 8 - wide["answer_tense_score"]) / 2
    assert list(wide["score_mood"]) == list(due)
    assert scale["mean"] == pytest.approx(due.mean())

    analyze(AnalyzeRequest(paths=[data], out=tmp_path / "out" / "report"))
    export(ExportRequest(paths=[data], to="bids", out=tmp_path / "out" / "bids"))
    people = pd.read_csv(tmp_path / "out" / "bids" / "participants.tsv", sep="\t")
    assert list(people["score_mood"]) == list(due)
    files = [path for path in (tmp_path / "out").rglob("*") if path.is_file()]
    assert not [path for path in files if b"SECRET" in path.read_bytes()]


def test_a_check_saved_as_a_decimal_and_a_stray_full_stop_change_nothing(tmp_path):
    def rows(questions):
        return (
            load_study(str(study_file(tmp_path, questions=questions))).protocol.steps[2].questions
        )

    clean = (
        "name,text,choices,scale,expected\na,A?,x|y,mood,\nb,B?,x|y,mood,\nc,C?,x|y,,2\nd,D?,,,7\n"
    )
    saved = clean.replace("mood", "mood.", 1).replace(",2", ",2.0").replace(",7", ',"7,0"')
    assert rows(saved) == rows(clean)
    assert [row.expected for row in rows(clean)] == ["", "", "y", "7"]
