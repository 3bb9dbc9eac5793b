"""Results among dropped files, and where they go."""

import shutil
from types import SimpleNamespace

import pytest

from strooplab.errors import StrooplabError
from strooplab.home.own_folder import HomeFolder
from strooplab.home.panels.analyze_form import AnalysisForm, Destination
from strooplab.home.panels.collecting import taken_in
from strooplab.home.panels.sources import TrialSource
from strooplab.home.worker import JobLine
from support.published import FROZEN


@pytest.fixture
def drop(tmp_path, monkeypatch):
    """Drops frozen files. Returns the outcome, and what the page was told meanwhile."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "share"))
    (files := tmp_path / "files").mkdir()

    def drop(*names, into=None):
        told = {}
        for name in names:
            shutil.copy(FROZEN / name, files)
        line, folder = JobLine(SimpleNamespace(send=told.update)), HomeFolder(tmp_path / "data")
        source = TrialSource("drop", "files", tmp_path, (files,))
        return taken_in(line, folder, AnalysisForm(source="drop:1", into=into), source), told

    return drop


def test_trial_files_are_analysed_as_they_are(drop, tmp_path):
    source, told = drop("stroop.csv")
    assert (source.kind, told) == ("drop", {})
    assert not (tmp_path / "data").exists()


def test_results_join_a_class_only_when_the_user_says_so(drop, tmp_path):
    (class_ := tmp_path / "data" / "classes" / "20310517-080000_7b").mkdir(parents=True)
    asked, _ = drop("stroop.txt")
    (place,) = asked["where"]["places"]
    with pytest.raises(StrooplabError, match="no longer there"):
        drop(into=Destination(key="class:.."))
    assert list(tmp_path.rglob("*.csv")) == []
    source, told = drop(into=Destination(key=place["key"]))
    assert [path.parent for path in tmp_path.rglob("*.csv")] == [*source.paths] == [class_]
    assert (told["about"]["source"], told["collected"]["count"]) == (place["key"], 1)


def test_daily_tests_are_not_mixed_with_other_results(drop, tmp_path):
    with pytest.raises(StrooplabError, match="each kind by itself"):
        drop("stroop.txt", "daily.txt")
    assert list(tmp_path.rglob("*.csv")) == []
