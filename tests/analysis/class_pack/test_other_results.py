"""A class beside earlier classes and published studies."""

import csv
from statistics import mean, stdev

import docx
import openpyxl
import pytest

from strooplab.analysis.class_pack.other_results import PUBLISHED
from strooplab.app.export import ExportRequest, export
from strooplab.stimuli.language import languages, load_language
from support.classroom import Caller, analysed, lesson_of, like_people
from support.published import collected, person

SHORT = {"trials": 12, "practice": 0}


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    """An earlier class, a teacher's try-out, and a class that went on to a second task."""
    root = tmp_path_factory.mktemp("school")
    for name, pupils in (("20260105-080000_7a", 3), ("try-out", 1)):
        collected(root / name, *(person(f"Pupil{i}") for i in range(pupils)))
        with lesson_of(root / name, "stroop"):
            pass
    with lesson_of(root / "7b", "stroop", "stroop:fr", **SHORT) as class_:
        pupils = like_people([Caller(class_) for _ in range(4)], 100)
        class_.teacher("drop", name=pupils[0].name, dropped=True)
        class_.teacher("next", choice="planned")
        pupils[1].go_on()
        pupils[1].finish()
        return root, class_.teacher("compare").json()["figures"]


def effect_of(folder):
    return analysed(folder)["variants"]["stroop"]["stroop_effect"]["ms"]


@pytest.mark.journeys
def test_the_projector_has_each_class_by_itself_with_the_same_measure(school):
    root, (figure,) = school
    this, earlier, *published = figure["rows"]
    assert figure["title"] == "Stroop · Stroop effect"
    assert (this["label"], earlier["label"][:5]) == ("This class", "7a · ")
    expected = [effect_of(root / name) for name in ("7b", "20260105-080000_7a")]
    assert [this["ms"], earlier["ms"]] == pytest.approx(expected)
    assert (this["procedure"], "Pupil" in str(earlier)) == ("n = 3, 12 rounds each", False)
    assert [row["figure"] for row in published] == ["+52 ms", "+78 ms", "+123 ms"]
    assert published[0]["ci95_ms"] == pytest.approx([50.25, 54.55], abs=0.01)


@pytest.mark.journeys
def test_the_workbook_of_two_classes_has_each_beside_their_pool(school, tmp_path):
    folders = [school[0] / name for name in ("20260105-080000_7a", "7b")]
    export(ExportRequest(paths=folders, to="class", out=tmp_path / "class.xlsx"))
    rows = list(openpyxl.load_workbook(tmp_path / "class.xlsx")["Comparison"].values)[2:5]
    assert [(row[0][:3], row[1]) for row in rows] == [("All", 6), ("7a ", 3), ("7b ", 3)]
    assert [row[2] for row in rows[1:]] == pytest.approx(list(map(effect_of, folders)), abs=0.051)


@pytest.mark.journeys
@pytest.mark.parametrize("code", languages())
def test_the_outline_has_the_method_and_leaves_the_thinking(school, tmp_path, code):
    export(
        ExportRequest(paths=[school[0] / "7b"], to="class", out=tmp_path / "pack", language=code)
    )
    document = docx.Document(tmp_path / "pack" / "outline.docx")
    texts = [each.text for each in document.paragraphs]
    assert sum(text.startswith("[") for text in texts) == 11
    assert sum(study.reference in texts for study in PUBLISHED) == 3
    assert document.tables[0].cell(1, 0).text == load_language(code).say("pack.whole_class")
    assert len(document.inline_shapes) == 1
    assert (" the " in " ".join(texts[:-5])) == (code == "en")


def test_hedges_effect_is_that_of_the_authors_own_table(reference_data):
    path = reference_data / "published" / "hedge2018-study1-authors-means.csv"
    cells = (row["Session1_Stroop_RTcost"] for row in csv.DictReader(path.read_text().splitlines()))
    costs = [float(cell) for cell in cells if cell.strip()]
    (study,) = (each for each in PUBLISHED if each.name == "hedge")
    expected = (len(costs), mean(costs), stdev(costs))
    assert (study.people, study.ms, study.sd_ms) == pytest.approx(expected, abs=0.05)
