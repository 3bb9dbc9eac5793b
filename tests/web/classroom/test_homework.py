import io
import tempfile
import zipfile
from copy import deepcopy
from pathlib import Path
from unittest.mock import Mock

import httpx
import openpyxl
import pytest

from strooplab.analysis.class_pack.class_scores import class_scores
from strooplab.analysis.results.headlines import headlines_of_files
from strooplab.analysis.results.summary import summarise
from strooplab.app.classroom import ClassRequest, open_class
from strooplab.app.export import ExportRequest, export
from strooplab.app.lesson import scanning
from strooplab.app.study.sessions import correct, list_sessions, set_aside
from strooplab.app.study.withdrawal import WithdrawRequest, withdraw
from strooplab.data.readers import read
from strooplab.experiments.design.study import load_study, restored, stored
from strooplab.web.classroom.programme import in_groups, in_turn
from strooplab.web.common.serving import serving
from support.classroom import Caller, analysed, protocol_file, served, until
from support.published import FROZEN, collected, frozen_result, person


@pytest.mark.journeys
def test_collected_results_join_a_class_and_its_reveal(tmp_path):
    study, folder = (
        load_study(str(protocol_file(tmp_path, "trials = 12\npractice = 0"))),
        tmp_path / "7b",
    )
    (ann,) = collected(folder, person("Ann")).sessions
    at_home = headlines_of_files([ann.path])["stroop"].ms

    def listed():
        return {each["name"]: each["dropped"] for each in class_.teacher("state").json()["pupils"]}

    with served(study, folder) as class_:
        pupil = Caller(class_).finish(effect_ms=100)
        collected(folder, person("Ben"), FROZEN / "confusion.txt", FROZEN / "daily.txt")
        until(lambda: len(listed()) == 3)
        (result,) = class_.results()
        assert {dot["name"] for dot in result["dots"]} == {pupil.name, "Ann", "Ben"}
        assert result["ms"] == pytest.approx((100 + 2 * at_home) / 3)
        class_.room.files.check()
        state = class_.teacher("state").json()
        assert state["count"] == "3 joined · 3 finished"
        assert "confusion-pro is a task of its own" in state["problem"]

        class_.teacher("drop", name="Ben", dropped=True).raise_for_status()
        assert class_.results()[0]["ms"] == pytest.approx((100 + at_home) / 2)
        files = zipfile.ZipFile(io.BytesIO(class_.teacher("download").content)).namelist()
        assert {n[5:].partition("_")[0] for n in files if n.startswith("data/") and "_" in n} == {
            "Ann",
            "Robot",  # whose homework is a task of its own
            pupil.name,
        }
    with served(study, folder) as class_:
        assert listed() == {pupil.name: False, "Ann": False, "Ben": True}
        class_.teacher("drop", name="Ben", dropped=False)
        assert len(class_.results()[0]["dots"]) == 3


def test_homework_with_other_words_is_a_task_of_its_own(tmp_path):
    folder, french = tmp_path / "7b", deepcopy(frozen_result()["study"])
    french["protocol"]["part"][0]["word_language"] = "fr"
    study = load_study(str(protocol_file(tmp_path, "trials = 12\npractice = 0")))
    with served(study, folder) as class_:
        pupils = {Caller(class_).finish(effect_ms=ms).name for ms in (70, 82)}
        collected(folder, person("Ann", study=french), person("Ben", study=french))
        class_.room.files.check()
        (result,) = class_.results()
        assert ({dot["name"] for dot in result["dots"]}, result["ms"]) == (pupils, 76)
    variants = analysed(folder)["variants"]
    assert (variants["stroop"]["stroop_effect"]["ms"], "stroop-fr" in variants) == (76, True)
    export(ExportRequest(paths=[folder], to="class", out=tmp_path / "pack.xlsx"))
    header, *rows = openpyxl.load_workbook(tmp_path / "pack.xlsx").worksheets[0].values
    for title, *cells in list(zip(header, *rows, strict=True))[1:]:
        filled = {row[0] for row, cell in zip(rows, cells, strict=True) if cell is not None}
        assert filled <= ({"Ann", "Ben"} if "French" in title else pupils), title


def test_a_grouped_class_has_one_value_for_each_person_everywhere(tmp_path):
    folder = tmp_path / "7b"
    task = load_study(str(protocol_file(tmp_path, "trials = 12\npractice = 0")))

    def agreed():
        """Each group's pupils, once the projector, the pack and the analysis say the same."""
        class_.room.files.check()
        results = class_.results()
        dots = [{dot["name"]: dot["ms"] for dot in each["dots"]} for each in results]
        assert sum(len(each["dots"]) for each in results) == 6
        pack = tempfile.mkdtemp(dir=tmp_path)
        zipfile.ZipFile(io.BytesIO(class_.teacher("download").content)).extractall(pack)
        for source in (folder, Path(pack, "data")):
            scores = class_scores(summarise(read([source])), "en")
            in_groups, apart = scores.tasks
            assert (apart.keys, [*apart.pupils]) == (("stroop-homework",), ["Ann"])
            values = {name: own.ms for name, own in in_groups.pupils.items()}
            assert values == pytest.approx(dots[0] | dots[1], abs=0.51)
            (difference,) = (each for each in scores.differences if not each.paired)
            assert abs(difference.ms) == pytest.approx(abs(results[1]["ms"] - results[0]["ms"]))
        tiles = class_.teacher("state").json()["pupils"]
        assert len(tiles) == 6
        assert {tile["name"]: tile["group"] for tile in tiles} == scores.groups
        return scores.groups

    with served(in_groups([task, task]), folder) as class_:
        for ms in (60, 70, 85, 90, 110, 130):
            Caller(class_).finish(effect_ms=ms)
        runs = list_sessions(folder).sessions
        orca = next(run for run in runs if run.record.group == "B")
        handed_in = collected(folder, person("Ann"), person(orca.participant, id="0c" * 8))
        assert len(handed_in.sessions) == 2
        assert agreed()[orca.participant] == "B"
        assert "stroop-homework is a task of its own" in class_.teacher("state").json()["problem"]
        correct(orca, None, "A")
        assert agreed()[orca.participant] == "A"
        set_aside(orca, "the phone rang")
        assert agreed()[orca.participant] == "A"


@pytest.mark.journeys
def test_a_page_with_two_tasks_counts_in_each_once_the_class_has_begun_it(tmp_path):
    result, folder = frozen_result(), tmp_path / "7b"
    task = load_study(str(protocol_file(tmp_path, "trials = 12\npractice = 0")))
    first = restored(result["study"], "")
    both = {
        "study": stored(in_turn([first, first])),
        "blocks": [*result["blocks"], *([1, *block[1:]] for block in result["blocks"])],
        "trials": {name: 2 * column for name, column in result["trials"].items()},
    }
    assert len(collected(folder, person("Ann", **both), person("Ben", **both)).sessions) == 2
    with served(task, folder) as class_:
        state = class_.revealed()
        assert ([len(each["dots"]) for each in state["results"]], state["comparisons"]) == ([2], [])
        class_.teacher("next", choice="same")
        class_.room.files.check()
        state = class_.revealed()
        assert [len(each["dots"]) for each in state["results"]] == [2, 2]
        assert (len(state["comparisons"]), state["count"]) == (1, "2 joined · 2 finished")


@pytest.mark.journeys
def test_the_camera_takes_a_result_once_and_says_why_it_takes_none(tmp_path, monkeypatch):
    pages, place = FROZEN.with_name("published-2"), {"host": "127.0.0.1", "port": 0}
    picture = (pages / "screen.png").read_bytes()

    def scanned(content, secret=True):
        address = opened.projector_url.replace("/teacher", "/teacher/scan")
        reply = httpx.put(
            address if secret else address.partition("?")[0],
            content=content,
            trust_env=False,
            timeout=90,
        )
        return reply.json()["results"] if reply.is_success else reply.status_code

    monkeypatch.setattr(scanning, "_REMEMBERED_S", 0)
    request = ClassRequest(page=[pages], out=tmp_path, **place)
    with open_class(request) as opened, serving(opened.app, opened.listener):
        assert (scanned(picture, secret=False), scanned(b"no picture")) == (403, 409)
        (new,), (again,) = scanned(picture), scanned(picture)
        assert (new["outcome"], again) == ("new", {"outcome": "again", "text": new["text"]})
        assert opened.saved_trials() > 0
        assert f"--page {pages}" in opened.restart
        withdraw(WithdrawRequest(folder=tmp_path, participant=new["text"]))
        (refused,) = scanned(picture)
        assert (refused["outcome"], "withdr" in refused["text"]) == ("refused", True)
    assert not list(tmp_path.glob("*.csv"))


def test_a_code_that_stays_in_view_is_collected_once(tmp_path, monkeypatch):
    pages, recent = FROZEN.with_name("published-2"), {}
    monkeypatch.setattr(scanning, "_REMEMBERED_S", float("inf"))
    monkeypatch.setattr(scanning, "collect", collect := Mock(wraps=scanning.collect))
    picture = (pages / "screen.png").read_bytes()
    (new,), (again,) = (scanning.scan(picture, tmp_path, [pages], recent) for _ in range(2))
    assert (new.outcome, again.outcome, again.text) == ("new", "again", new.text)
    assert collect.call_count == 1


def test_a_class_stays_one_for_a_page_or_a_live_one_when_it_goes_on(tmp_path):
    pages = [FROZEN.with_name("published-2")]

    def for_page(name, further_pages=(), **request):
        own = ClassRequest(out=tmp_path / name, host="127.0.0.1", port=0, **request)
        with open_class(own, further_pages=further_pages) as opened:
            return opened.for_page

    assert for_page("a", page=pages) and for_page("a", page=pages) and for_page("a", pages)
    assert not for_page("a")  # it has no camera
    assert not for_page("b", page=pages, tasks=["stroop"]) and not for_page("b", page=pages)
