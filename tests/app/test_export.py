import openpyxl
import pandas as pd
import pytest

from strooplab.app.export import ExportRequest, export
from strooplab.app.options.reading_choice import ReadingChoice
from strooplab.app.options.trim_choice import TrimChoice
from strooplab.data.exports import workbook
from strooplab.data.readers import ReadOptions, read
from strooplab.errors import StrooplabError
from support.trial_files import own_rows, own_text, save

NAMES = ["001", "1", "1e3", "=1+1", "#N/A", "TRUE", "2024-01-02"]


@pytest.fixture
def study(tmp_path):
    for number, name in enumerate(NAMES):
        save(
            tmp_path / f"{number}.csv", own_text(own_rows(name, slower=number, source="simulated"))
        )
    return tmp_path


def exported(study, kind, out, **parts):
    return export(ExportRequest(paths=[study], to=kind, out=study / out, **parts))


def test_wide_has_a_row_per_participant_and_obeys_trimming(study):
    for max_rt, effect in ((None, 438), (1000, 254)):
        done = exported(study, "wide", "wide.csv", trimming=TrimChoice(max_rt=max_rt))
        wide = pd.read_csv(study / "wide.csv", dtype={"participant": str}, keep_default_na=False)
        assert set(wide["participant"]) == {*NAMES, "'=1+1"} - {"=1+1"}
        assert list(wide["stroop_stroop_effect_ms"]) == pytest.approx([effect] * len(NAMES))
        assert wide["simulated"].all()
    assert (done.participants, done.trials, done.simulated) == (len(NAMES), 0, True)


def test_xlsx_keeps_text_as_text_and_reads_back(study):
    before = read([study]).trials
    assert exported(study, "xlsx", "all.xlsx").trials == len(before)
    book = openpyxl.load_workbook(study / "all.xlsx")
    assert book.sheetnames == ["trials", "participants", "about"]
    for sheet in (book["trials"], book["participants"]):
        assert {(cell.value, cell.data_type) for cell in sheet["A"][1:]} == {
            (n, "s") for n in NAMES
        }
    first = {name.value: cell.value for name, cell in zip(*book["trials"][1:2], strict=True)}
    assert (first["rt_ms"], first["status"]) == (2500, "practice")
    assert book["about"]["A2"].value == "SIMULATED"
    back = read([study / "all.xlsx"]).trials
    pd.testing.assert_frame_equal(back.drop(columns="file"), before.drop(columns="file"))
    assert read([study]).warnings == ()


def test_wide_as_a_workbook(study):
    exported(study, "wide", "wide.xlsx")
    assert openpyxl.load_workbook(study / "wide.xlsx")["participants"].max_row == len(NAMES) + 1


@pytest.mark.parametrize(
    ("kind", "out", "exclude", "message"),
    [
        ("wide", "0.csv", [], "left as it is"),
        ("xlsx", "0.csv", [], "must end in .xlsx"),
        ("xlsx", "mine.xlsx", [], "left as it is"),
        ("xlsx", "0.csv/a.xlsx", [], "0.csv"),
        ("xlsx", "long.xlsx", [], "10 rows at most"),
        ("bids", ".", [], "left as it is"),
        ("bids", "new", ["001"], "drop={'participant': 'CODE'}"),
    ],
)
def test_a_refusal_changes_nothing(study, monkeypatch, kind, out, exclude, message):
    monkeypatch.setattr(workbook, "MOST_ROWS", 10 if out == "long.xlsx" else 1000)
    openpyxl.Workbook().save(study / "mine.xlsx")
    before = {path: path.read_bytes() for path in study.iterdir()}
    with pytest.raises((StrooplabError, OSError), match=message):
        exported(study, kind, out, trimming=TrimChoice(exclude=exclude))
    assert {path: path.read_bytes() for path in study.iterdir()} == before


def test_bids_without_someone_who_withdrew(study):
    reading = ReadingChoice(given=ReadOptions(drop={"participant": ["001"]}))
    exported(study, "bids", "archive", reading=reading)
    assert len(list(study.glob("archive/sub-*"))) == len(NAMES) - 1
    assert not (study / "archive/sub-001").exists()
