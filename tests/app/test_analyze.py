import os
from contextlib import nullcontext
from unittest.mock import patch

import pytest

from strooplab.app.analyze import AnalyzeRequest, analyze
from strooplab.cli import main
from strooplab.errors import StrooplabError
from support.studies import simulate_in
from support.trials import study


@pytest.mark.journeys
def test_each_long_step_reports_progress_and_the_report_is_named(tmp_path):
    study(2, 4).to_csv(tmp_path / "trials.csv", index=False)
    totals = {}

    def progress(step):
        return nullcontext(lambda done, total: totals.update({step: total}))

    done = analyze(AnalyzeRequest(paths=[tmp_path], out=tmp_path / "out"), progress=progress)
    assert list(map(str, totals)) == ["Reading files", "Making the report"]
    assert done.report == tmp_path / "out" / "report.html" and done.report.is_file()


@pytest.mark.parametrize("out", ["trials.csv", "trials.csv/below"])
def test_a_file_is_no_output_folder_and_that_is_said_before_reading(out, tmp_path):
    (tmp_path / "trials.csv").touch()
    with pytest.raises(StrooplabError, match=r"trials\.csv is a file"):
        analyze(AnalyzeRequest(paths=[tmp_path / "absent"], out=tmp_path / out))


def test_a_read_only_output_folder(tmp_path):
    (tmp_path / "locked").mkdir(mode=0o500)
    # Root may write anywhere, so it is refused by a stand-in.
    refusal = patch("tempfile.TemporaryFile", side_effect=PermissionError(13, "Permission denied"))
    with (
        refusal if os.access(tmp_path / "locked", os.W_OK) else nullcontext(),
        pytest.raises(StrooplabError, match=r"locked.report: Permission denied"),
    ):
        analyze(AnalyzeRequest(paths=[tmp_path], out=tmp_path / "locked" / "report"))


def test_bad_input_leaves_no_output_folder(tmp_path):
    with pytest.raises(StrooplabError, match="no trial files"):
        analyze(AnalyzeRequest(paths=[tmp_path], out=tmp_path / "out"))
    assert not (tmp_path / "out").exists()


def test_a_machine_check_among_the_sessions_is_passed_over_in_silence(tmp_path, capsys):
    folder = simulate_in(tmp_path, people=2)
    (folder / "machine-check_20270105101500000.json").write_text('{"findings": [{"grade": "ok"}]}')
    assert main(["analyze", str(folder)]) == 0
    assert "machine-check" not in "".join(capsys.readouterr())
