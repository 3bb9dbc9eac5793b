import openpyxl
import pandas as pd
import pytest

from strooplab.cli import main
from strooplab.data.exports import workbook
from strooplab.data.readers import read
from support.trial_files import own_rows, own_text, save

NAMES = ["001", "1", "1e3", "=1+1", "#N/A", "TRUE", "2024-01-02"]


@pytest.fixture
def study(tmp_path):
    for number, name in enumerate(NAMES):
        save(
            tmp_path / f"{number}.csv", own_text(own_rows(name, slower=number, source="simulated"))
        )
    return tmp_path


def export(study, kind, out, *flags):
    return main(["export", str(study), "--to", kind, "--out", str(study / out), *flags])


def test_wide_has_a_row_per_participant_and_obeys_trimming(study, capsys):
    for flags, effect in (((), 438), (("--max-rt", "1000"), 254)):
        assert export(study, "wide", "wide.csv", *flags) == 0
        wide = pd.read_csv(study / "wide.csv", dtype={"participant": str}, keep_default_na=False)
        assert set(wide["participant"]) == {*NAMES, "'=1+1"} - {"=1+1"}
        assert list(wide["stroop_stroop_effect_ms"]) == pytest.approx([effect] * len(NAMES))
        assert wide["simulated"].all()
    assert "SIMULATED" in capsys.readouterr().out


def test_xlsx_keeps_text_as_text_and_reads_back(study):
    before = read([study]).trials
    assert export(study, "xlsx", "all.xlsx") == 0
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
    assert export(study, "wide", "wide.xlsx") == 0
    assert openpyxl.load_workbook(study / "wide.xlsx")["participants"].max_row == len(NAMES) + 1


@pytest.mark.parametrize(
    ("kind", "out", "flags", "message"),
    [
        ("wide", "0.csv", [], "left as it is"),
        ("xlsx", "0.csv", [], "must end in .xlsx"),
        ("xlsx", "mine.xlsx", [], "left as it is"),
        ("xlsx", "0.csv/a.xlsx", [], "0.csv"),
        ("xlsx", "long.xlsx", [], "10 rows at most"),
        ("bids", ".", [], "left as it is"),
        ("bids", "new", ["--exclude", "001"], "--drop participant="),
    ],
)
def test_a_refusal_changes_nothing(study, capsys, monkeypatch, kind, out, flags, message):
    monkeypatch.setattr(workbook, "MOST_ROWS", 10 if out == "long.xlsx" else 1000)
    openpyxl.Workbook().save(study / "mine.xlsx")
    before = {path: path.read_bytes() for path in study.iterdir()}
    assert export(study, kind, out, *flags) == 1
    assert message in capsys.readouterr().err
    assert {path: path.read_bytes() for path in study.iterdir()} == before


def test_bids_without_someone_who_withdrew(study):
    assert export(study, "bids", "archive", "--drop", "participant=001") == 0
    assert len(list(study.glob("archive/sub-*"))) == len(NAMES) - 1
    assert not (study / "archive/sub-001").exists()
