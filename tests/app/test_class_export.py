"""The class pack, read as a teacher would, and recomputed from its own first sheet."""

import re
import statistics

import openpyxl
import pytest
from scipy import stats

from strooplab.app.export import ExportRequest, export
from strooplab.errors import StrooplabError
from strooplab.stimuli.language import languages, load_language
from support.classroom import Caller, analysed, lesson_of, like_people, stroop_answers
from support.trial_files import own_rows, own_text, save

SHORT = {"trials": 12, "practice": 0}


@pytest.fixture(scope="module")
def two_tasks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    with lesson_of(folder, "stroop", "stroop:fr", language="nl", **SHORT) as class_:
        pupils = like_people([Caller(class_) for _ in range(7)], 120)
        class_.teacher("next", choice="planned")
        for pupil in pupils[1:]:
            pupil.go_on()
        like_people(pupils[1:], 80, seed=2)
    return folder


def sheets(folder, out, language="en"):
    export(ExportRequest(paths=[folder], to="class", out=out / "class.xlsx", language=language))
    return [list(sheet.values) for sheet in openpyxl.load_workbook(out / "class.xlsx")]


def columns(sheet):
    return {title: values for title, *values in zip(*sheet, strict=True)}


def steps(teacher, heading):
    """The figures of the first test with this heading, by their names."""
    rows = teacher[[row[0] for row in teacher].index(heading) + 1 :]
    end = next(i for i, row in enumerate(rows) if row[1] is None)
    return {row[0]: row[1] for row in rows[:end]}


def test_two_tasks_can_be_worked_from_the_first_sheet(two_tasks, tmp_path):
    pupils, teacher, ranks, _ = sheets(two_tasks, tmp_path)
    table = columns(pupils)
    assert (len(pupils), len(table)) == (8, 12)
    assert table["Code name"] == sorted({p.name.partition("_")[0] for p in two_tasks.glob("*.csv")})
    assert {type(cell) for row in pupils[1:] for cell in row[1:]} == {int, type(None)}
    slow, fast, first = (
        table[f"Stroop: {name} (ms)"] for name in ("They clash", "Neutral", "Interference")
    )
    assert [a - b for a, b in zip(slow, fast, strict=True)] == first
    exact = analysed(two_tasks)["variants"]["stroop"]["interference"]["ms"]
    assert statistics.mean(first) == pytest.approx(exact, abs=0.5)
    row = next(row for row in teacher if row[0] == "Stroop: Interference (ms)")
    figures = (statistics.mean(first), statistics.median(first), statistics.stdev(first))
    assert row[1:5] == pytest.approx((7, *figures), abs=0.051)

    second = table["Stroop, French words: Interference (ms)"]
    differences = [a - b for a, b in zip(first, second, strict=True) if b is not None]
    assert [row[-1] for row in pupils[1:] if row[-1] is not None] == differences
    signed = [d for d in differences if d]
    t, ranked = stats.ttest_1samp(differences, 0), stats.wilcoxon(differences)
    own = steps(teacher, "Paired t test")
    assert (own["t"], own["p"]) == (round(t.statistic, 2), round(t.pvalue, 4))
    own = steps(teacher, "Wilcoxon signed-rank test")
    assert (own["T"], own["p"]) == (ranked.statistic, pytest.approx(ranked.pvalue, abs=1e-4))
    p = stats.binomtest(sum(d > 0 for d in signed), len(signed)).pvalue
    assert steps(teacher, "Sign test")["p"] == pytest.approx(p, abs=1e-4)
    assert sum(row[5] for row in ranks[2:8] if row[4] == "+") == own["Sum of the ranks with +"]


def test_groups_share_their_columns_and_get_the_tests_for_groups(tmp_path):
    with lesson_of(tmp_path, "stroop", "stroop", groups=True, **SHORT) as class_:
        like_people([Caller(class_) for _ in range(8)], 100)
    pupils, teacher, *_ = sheets(tmp_path, tmp_path)
    table = columns(pupils)
    assert table["Group"] == list("AAAABBBB")
    a, b = table["Interference (ms)"][:4], table["Interference (ms)"][4:]
    own, t = steps(teacher, "t test for two groups"), stats.ttest_ind(b, a)
    assert (own["t"], own["p"]) == (round(t.statistic, 2), round(t.pvalue, 4))
    own, u = steps(teacher, "Mann-Whitney U test"), stats.mannwhitneyu(b, a)
    assert (own["U"], own["p"]) == (min(u.statistic, 16 - u.statistic), round(u.pvalue, 4))


@pytest.mark.parametrize("code", [code for code in languages() if code != "en"])
def test_no_english_sentence_is_left_in_another_language(two_tasks, tmp_path, code):
    found = sheets(two_tasks, tmp_path, code)
    text = " ".join(str(cell) for sheet in found[:3] for row in sheet for cell in row)
    assert load_language(code).say("pack.wilcoxon") in text
    assert not re.search(r"\b(the|and|with|words)\b|[{}]", text)


@pytest.mark.journeys
def test_the_folder_is_in_the_classs_language_and_may_lie_among_its_sources(two_tasks):
    before, pack = analysed(two_tasks)["variants"], two_tasks / "pack"
    request = ExportRequest(paths=[two_tasks], to="class", out=pack)
    assert export(request).participants == 7
    files = {"class.xlsx", "worksheet.html", "chart.png", "outline.docx", "report"}
    assert {path.name for path in pack.iterdir()} == files
    assert (pack / "report" / "report.html").exists()
    assert openpyxl.load_workbook(pack / "class.xlsx").sheetnames[0] == "Leerlingen"
    worksheet = (pack / "worksheet.html").read_text("utf-8")
    assert worksheet.index("Toestemming") < worksheet.index("Nabespreking")
    assert analysed(two_tasks)["variants"] == before
    with pytest.raises(StrooplabError, match="exists, and is left as it is"):
        export(request)


def test_names_stay_text_simulations_are_marked_and_many_tasks_fit(tmp_path):
    names, warnings = ["001", "=1+1"], []
    for number, name in enumerate(names):
        for task in range(12):
            rows = own_rows(name, slower=number, source="simulated", variant=f"task{task:02}")
            save(tmp_path / f"{number}-{task}.csv", own_text(rows))
    request = ExportRequest(paths=[tmp_path], to="class", out=tmp_path / "class.xlsx")
    assert export(request, warn=warnings.append).simulated
    book = openpyxl.load_workbook(request.out)
    first = book.worksheets[0]
    assert [(cell.value, cell.data_type) for cell in first["A"][1:]] == [(n, "s") for n in names]
    assert first.max_column == 12
    assert str(warnings[-1]) == "The first sheet has no room for task11."
    assert all("SIMULATED" in sheet["A1"].value + sheet["A2"].value for sheet in book)


@pytest.mark.journeys
def test_a_class_without_a_run_that_counts_has_no_workbook(tmp_path):
    with lesson_of(tmp_path, "stroop", **SHORT) as class_:
        pupil = Caller(class_)
        pupil.send(*stroop_answers(pupil.leg())[:4])
        assert class_.teacher("download").status_code == 200  # it still has the trials
    with pytest.raises(StrooplabError, match="no run has enough"):
        sheets(tmp_path, tmp_path)
