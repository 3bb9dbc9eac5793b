import json
import re
import subprocess
import sys
from collections import Counter
from uuid import UUID
from zipfile import ZipFile

import pytest

from strooplab.app.options.study_choice import StudyChoice
from strooplab.app.publish import PublishRequest, publish
from strooplab.errors import StrooplabError
from support.classroom import protocol_file
from support.command import strooplab
from support.jatos import archived, properties_in
from support.published import packed_in, published


def test_a_page_holds_whole_cycles_of_different_sequences(tmp_path):
    top = 'trials = 12\npractice = 0\ngroups = ["x", "y"]\ncounterbalance = ["keys"]'
    index = published(protocol_file(tmp_path, top), tmp_path)
    deals = json.loads(packed_in(index, "study"))["deals"]
    cells = Counter((deal["facts"]["group"], deal["facts"]["key_mapping"] % 4) for deal in deals)
    assert (len(cells), set(cells.values())) == (8, {4})
    assert len({str(deal["blocks"]) for deal in deals}) == 32
    assert [path.name for path in index.parent.iterdir()] == ["index.html"]
    page = index.read_text("utf-8")
    assert (
        not re.search(r"https?://(?!www.w3.org/2000/svg)|\bsrc=", page)
        and "default-src 'none'" in page
    )


@pytest.mark.parametrize("groups", [False, True])
def test_a_page_takes_the_tasks_of_a_class(tmp_path, groups):
    choice = {"trials": 6, "practice": 0}
    index = published("stroop", tmp_path, choice, tasks=["stroop:fr", "stroop"], groups=groups)
    study = json.loads(packed_in(index, "study"))
    names = ["stroop", "stroop-fr", "stroop-2"]
    orders = [deal["facts"]["order"] for deal in study["deals"][:3]]
    assert orders == ([[name] for name in names] if groups else [names] * 3)
    assert {"ROUGE", "RED"} <= {each["stimulus"]["shown"] for each in study["displays"]}


def test_the_daily_tests_welcome_speaks_of_the_diary_and_not_of_handing_in(tmp_path):
    scenes = json.loads(packed_in(published("daily", tmp_path, {"trials": 6}), "portrait-touch"))
    words = " ".join(part.get("text", "") for part in scenes["book"]["parts"])
    assert "diary" in words and "hand them" not in words


# From JATOS's documentation: the required and optional keys of a study, a component and a batch.
_NAMED = {"uuid": str, "title": str}
_SWITCHES = dict.fromkeys(("groupStudy", "linearStudy", "allowPreview"), bool)
JAS_SCHEMA = (
    (
        _NAMED | {"dirName": str, "componentList": list},
        _SWITCHES | {"description": str, "jsonData": str, "batchList": list},
    ),
    (_NAMED | {"htmlFilePath": str}, {"reloadable": bool, "active": bool}),
    (_NAMED | {"allowedWorkerTypes": list}, {"active": bool}),
)


def test_an_archive_has_what_jatos_requires_and_replaces_only_one_of_ours(tmp_path):
    protocol = protocol_file(tmp_path, 'title = "A <b> B"\ntrials = 3\npractice = 0')
    first = properties_in(archived(protocol, tmp_path))
    whole = properties_in(archive := archived(protocol, tmp_path))
    study = whole["data"]
    (component,), (batch,) = study["componentList"], study["batchList"]
    assert whole["version"] == "3" and study["title"] == "A b B"
    assert len({UUID(each["uuid"]) for each in (study, component, batch, first["data"])}) == 4
    for table, kinds in zip((study, component, batch), JAS_SCHEMA, strict=True):
        required, optional = kinds
        assert required.keys() <= table.keys()
        assert all(type(value) is (required | optional)[key] for key, value in table.items())
    assert component["reloadable"]
    assert {"GeneralSingle", "GeneralMultiple"} < {*batch["allowedWorkerTypes"]}
    with ZipFile(archive) as packed:
        page = packed.read(f"{study['dirName']}/{component['htmlFilePath']}").decode()
    assert re.findall(r'\bsrc="(.*?)"', page) == ["jatos.js"] and "connect-src 'self';" in page
    archive.write_bytes(b"PK")
    with pytest.raises(StrooplabError, match="would be overwritten"):
        archived(protocol, tmp_path)


def test_a_session_that_jatos_would_not_take_is_warned_of(tmp_path, monkeypatch):
    monkeypatch.setattr("strooplab.web.published.jatos_archive.MOST_RESULT_BYTES", 6000)
    request = PublishRequest(
        tasks=["stroop"], study=StudyChoice(trials=12), out=tmp_path / "a.jzip"
    )
    assert [each.key for each in publish(request).warnings] == ["published.large_session"]


def test_only_a_page_of_ours_is_replaced(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "index.html").write_text("Our school")
    with pytest.raises(StrooplabError, match="would be overwritten"):
        published("stroop", tmp_path)
    assert (tmp_path / "site" / "index.html").read_text() == "Our school"


@pytest.mark.parametrize(
    ("target", "choice", "settings", "message"),
    [
        ("stroop", {}, {"completion_url": "javascript:alert(1)"}, "begins with https://"),
        ("stroop", {}, {"note": "x" * 2001}, "2,000 characters"),
        ("stroop", {}, {"completion_url": "https://a.example/?c={{%PID%}}"}, "nothing would fill"),
        ("stroop", {}, {"id_parameter": "a b"}, "a name such as id"),
        ("stroop", {}, {"to": "jatos"}, "ends in .jzip"),
        ("stroop", {}, {"tasks": ["children"]}, "cannot be one page"),
        ("daily", {}, {"note": "To me"}, "not handed in"),
        ("stroop", {"trials": 7000}, {}, "the limit is 200,000"),
    ],
)
def test_what_cannot_be_published(tmp_path, target, choice, settings, message):
    with pytest.raises(StrooplabError, match=message):
        published(target, tmp_path, choice, **settings)
    assert not list(tmp_path.rglob("*.html"))


@pytest.mark.journeys
def test_the_command_publishes_the_largest_task_in_under_two_megabytes(tmp_path):
    done = strooplab("publish", "meschugge-1988", "--language", "de", "--out", tmp_path)
    assert done.returncode == 0 and "30 sequences" in done.stdout
    assert (tmp_path / "index.html").stat().st_size < 2_000_000


def test_a_page_is_published_without_the_libraries_of_the_analysis(tmp_path):
    script = "import sys; from strooplab.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    words = ["publish", "simple-rt", "--out", tmp_path]
    done = subprocess.run([sys.executable, "-c", script, *words], capture_output=True, text=True)
    assert (tmp_path / "index.html").exists()
    assert {"pandas", "scipy"}.isdisjoint(done.stdout.split())
