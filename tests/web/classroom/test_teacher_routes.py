"""The reveal, dropped runs and the download, checked against known effects and the analysis."""

import io
import json
import shutil
import zipfile
from multiprocessing import active_children

import pytest
from scipy import stats

from strooplab.analysis.results.headlines import headlines_of_files
from strooplab.cli import main
from strooplab.experiments.design.study import load_study
from strooplab.rules.simple import GO
from support.classroom import Caller, served, stroop_answers, timed
from support.command import ROOT

EFFECTS = [60, 90, 100, 150]


@pytest.fixture(scope="module")
def class_(tmp_path_factory):
    study = load_study("stroop", {"trials": 12, "practice": 0})
    with served(study, tmp_path_factory.mktemp("class")) as class_:
        assert class_.teacher("download").status_code == 409
        assert class_.results() == []
        class_.pupils = [Caller(class_).finish(effect_ms=ms) for ms in EFFECTS]
        class_.joker = Caller(class_).finish(effect_ms=2000)
        class_.teacher("drop", name=class_.joker.name, dropped=True)
        Caller(class_)  # joins, and does nothing
        yield class_


def test_everything_of_the_teachers_needs_the_secret(class_):
    class_.http.cookies.clear()
    code = class_.join.rpartition("/")[2]
    for secret in ("", code, class_.pupils[0].token, class_.secret[:-1], "é"):
        changes = ("/switch", "/drop", "/next")
        for path in ("", "/state", "/qr", "/download", "/choices", "/worksheet", *changes):
            method = "PUT" if path in changes else "GET"
            url = f"{class_.origin}/teacher{path}"
            assert class_.http.request(method, url, params={"secret": secret}).status_code == 403


def test_the_class_result_reaches_nobody_before_the_reveal(class_):
    class_.results()
    assert class_.teacher("switch", revealed=False).json()["results"] is None
    own = class_.pupils[0].closing_text()
    assert "+60 ms" in own
    assert "Class:" not in own
    class_.results()
    assert "Class: +100 ms" in class_.pupils[0].closing_text()


def test_the_projector_has_the_known_effect_with_its_t_interval(class_):
    (found,) = class_.results()
    assert [dot["ms"] for dot in found["dots"]] == pytest.approx(EFFECTS)
    interval = stats.ttest_1samp(EFFECTS, 0).confidence_interval()
    assert (found["ms"], *found["ci95_ms"]) == pytest.approx((100, *interval))
    assert [condition["ms"] for condition in found["conditions"]] == pytest.approx([500, 525, 600])
    assert "100 ms longer" in found["sentences"][0]
    assert "above zero" in found["sentences"][1]


def test_a_dropped_run_is_kept_but_out_of_analyze_until_it_is_restored(class_, capsys):
    def analysed():
        assert main(["analyze", str(class_.folder), "--json"]) == 0
        return json.loads(capsys.readouterr().out)["variants"]["stroop"]["stroop_effect"]["ms"]

    assert analysed() == pytest.approx(100)
    assert len(list(class_.folder.glob(f".dropped/{class_.joker.name}_*"))) == 2
    assert "does not count" in class_.joker.closing_text()
    class_.teacher("drop", name=class_.joker.name, dropped=False)
    assert class_.results()[0]["ms"] == pytest.approx(480) == analysed()
    assert "includes zero" in class_.results()[0]["sentences"][1]
    class_.teacher("drop", name=class_.joker.name, dropped=True)
    assert class_.teacher("drop", name="Nobody-1", dropped=True).status_code == 404


def test_no_analysis_begins_while_a_dropped_file_is_being_moved(class_):
    class_.results()
    results, name = class_.room.results, class_.pupils[0].name
    with results.held():
        before = results.latest
        class_.teacher("drop", name=name, dropped=True)
        assert results.latest is before
    assert len(class_.results()[0]["dots"]) == 3
    class_.teacher("drop", name=name, dropped=False)


def test_a_run_can_be_dropped_while_it_goes_on(class_):
    pupil = Caller(class_)
    leg = pupil.leg()
    pupil.send(*(timed(leg, i, "") for i in range(10)))
    listed = class_.teacher("drop", name=pupil.name, dropped=True).json()["pupils"][-1]
    assert (listed["doubtful"], listed["progress"]) == (True, 0.833)
    assert pupil.send(*stroop_answers(leg)).json() == {"stored": 12}
    (path,) = class_.folder.rglob(f"{pupil.name}_*.csv")
    assert (path.parent.name, len(path.read_text().splitlines())) == (".dropped", 13)
    assert "too few right answers" in pupil.closing_text()


def test_a_deleted_file_leaves_the_others_their_result(class_):
    pupil = Caller(class_)
    pupil.send(*stroop_answers(pupil.leg(), 900)[:11])
    for path in class_.folder.glob(f"{pupil.name}_*"):
        path.unlink()
    Caller(class_)
    assert class_.results()[0]["ms"] == pytest.approx(100)


@pytest.mark.journeys
def test_the_download_has_the_report_and_the_data_and_no_secret(class_, tmp_path):
    with zipfile.ZipFile(io.BytesIO(class_.teacher("download").content)) as archive:
        everything = b"".join(map(archive.read, archive.namelist()))
        archive.extractall(tmp_path)
    code = class_.join.rpartition("/")[2]
    for private in (class_.secret, code, class_.joker.name, str(class_.folder), ".classroom"):
        assert private.encode() not in everything
    assert "browser" in (tmp_path / "report" / "report.html").read_text("utf-8")
    assert {path.name for path in tmp_path.iterdir()} == {
        "class.xlsx",
        "chart.png",
        "outline.docx",
        "worksheet.html",
        "report",
        "data",
    }
    result = headlines_of_files([tmp_path])["stroop"]
    assert (result.participants, result.ms) == (4, pytest.approx(100))


def test_the_analysis_warns_when_a_class_is_pooled_with_other_sources(class_, tmp_path, capsys):
    shutil.copy(next((ROOT / "data" / "sample").glob("*.csv")), tmp_path)
    main(["analyze", str(class_.folder), str(tmp_path), "--json"])
    assert "Sources are mixed: browser" in " ".join(json.loads(capsys.readouterr().out)["warnings"])


def test_a_task_without_an_effect_shows_its_mean_rt_even_after_the_analysis_died(tmp_path):
    others = set(active_children())
    with served(load_study("simple-rt", {"trials": 3, "practice": 0}), tmp_path) as class_:
        (worker,) = set(active_children()) - others
        worker.kill()
        for base in (150, 250):
            pupil = Caller(class_)
            leg = pupil.leg()
            pupil.send(*(timed(leg, i, GO, base + 10.0 * i) for i in range(3)))
        assert class_.results()[0]["ms"] == pytest.approx(210)
        assert "95% range: 235 to 285 ms" in pupil.closing_text()
