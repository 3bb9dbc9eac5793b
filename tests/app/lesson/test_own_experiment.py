"""From the form's words and groups to a protocol, its audit, a class, and the class's pack."""

import io
import zipfile
from random import Random

import docx
import openpyxl
import pytest

from strooplab.analysis.presentation.sentences.items import described
from strooplab.app.lesson.fair_test import preview
from strooplab.app.lesson.own_experiment import OwnExperiment, OwnGroup, WordList, write_protocol
from strooplab.errors import StrooplabError
from strooplab.experiments.design.plan import make_plan
from strooplab.experiments.design.study import load_study
from strooplab.stimuli.language import languages
from strooplab.text.messages import joined
from strooplab.text.wording import Edge, worded
from strooplab.web.published.deals import Deals
from strooplab.web.published.site import PageSettings, study_json
from support.classroom import Caller, analysed, item_answers, lesson_of, like_people

FOOD, ROOM = ("cake", "rice", "soup", "plum"), ("desk", "lamp", "sofa", "door")
LISTS = [WordList("food", FOOD), WordList("room", ROOM)]
GROUPS = [OwnGroup("music", "Put on your headphones."), OwnGroup("none")]


def protocol(folder, title="Hungry?", **parts):
    return write_protocol(OwnExperiment(title=title, language="en", **parts), folder / "own")


@pytest.mark.parametrize(
    "text",
    [
        "cake, rice;soup",
        "cake\r\nrice\n\n soup \n",
        "cake rice  soup",
        "cake\trice\tsoup,",
        "1. cake\r\n2) rice\n10.\tsoup",
        "- cake\n• rice\n * soup",
        "1. cake, 2. rice, 3. soup.\n",
    ],
)
def test_words_may_be_typed_or_pasted_in_any_usual_way(text):
    assert WordList.typed(" food ", text) == WordList("food", ("cake", "rice", "soup"))


def test_any_text_stays_as_it_was_typed(tmp_path):
    words = [("ice cream", 'a"b', "Größe", "007"), ("l'été", "a\\b", "x=1", "TRUE")]
    lists = [WordList(name, own) for name, own in zip(('"A" ]', "B #1"), words, strict=True)]
    groups = [OwnGroup("a'\"", 'Say "x".\n[[part]]'), OwnGroup("ü")]
    study = load_study(str(protocol(tmp_path, '../ "x" \\', lists=lists, groups=groups)))
    rows = {(row.factors["list"], row.text) for row in study.tasks[0].rows}
    assert rows == {(own.name, word) for own in lists for word in own.words}
    assert (study.name, study.protocol.groups) == ("x", ("a'\"", "ü"))
    assert study.protocol.steps[0].text.endswith('Say "x".\n[[part]]')


@pytest.mark.parametrize(
    ("parts", "said"),
    [
        ({}, "compares 2 to 4"),
        ({"lists": LISTS[:1], "groups": GROUPS}, "compares 2 to 4"),
        ({"lists": LISTS, "title": "?"}, "letters or digits"),
        ({"groups": [OwnGroup("a"), OwnGroup("A")]}, "a name of its own"),
        ({"groups": [OwnGroup("a"), OwnGroup("n/a")]}, "a name of its own"),
        ({"lists": [LISTS[0], WordList("b", ())]}, "needs 1 to 24 words"),
        ({"lists": [LISTS[0], WordList("b", ("rice",))]}, "More than once: 'rice'"),
        ({"lists": [LISTS[0], WordList("b", ("x" * 21,))]}, "too long"),
        ({"lists": [LISTS[0], WordList("b", ("=1+x",))]}, "cannot be used"),
        ({"lists": [LISTS[0], WordList("b", ("\U0001f355",))]}, "U\\+1F355"),
    ],
)
def test_what_cannot_be_run_is_refused_with_its_cause(tmp_path, parts, said):
    with pytest.raises(StrooplabError, match=said):
        protocol(tmp_path, **parts)


@pytest.mark.journeys
def test_the_audit_passes_matched_lists_and_names_what_is_unfair(tmp_path):
    fair = preview(protocol(tmp_path / "a", lists=LISTS))
    assert [name for name, _ in fair.pictures] == ["food", "room"]
    assert all(point.fair for point in fair.points)
    assert "experiment.even.repetition" in {point.text.key for point in fair.points}
    long = WordList("long", ("wardrobe", "staircase", "red"))
    unfair = preview(protocol(tmp_path / "b", lists=[LISTS[0], long], groups=GROUPS))
    found = {point.text.key.partition(".")[2] for point in unfair.points if not point.fair}
    assert found >= {"longer", "colour_words", "few", "small"}


def test_the_reveal_and_the_workbook_show_the_lists_as_analyze_does(tmp_path):
    rng = Random(1)
    with lesson_of(tmp_path / "7b", str(protocol(tmp_path, lists=LISTS))) as class_:
        pupils = [
            Caller(class_).finish(
                item_answers, time_of=lambda w: rng.gauss(600 + 80 * (w in FOOD), 30)
            )
            for _ in range(4)
        ]
        class_.teacher("drop", name=pupils[0].name, dropped=True)
        state = class_.revealed()
        (result,), (test,) = state["results"], state["comparisons"]
        (row, *_) = analysed(class_.folder)["analyses"][0]["follow_ups"]
        assert (result["ms"], *result["ci95_ms"], test["p"]["ms"]) == pytest.approx(
            (row["difference"], row["ci_low"], row["ci_high"], row["p"])
        )
        assert (result["title"], len(result["dots"])) == ("Hungry? · room − food", 3)
        assert [bar["label"] for bar in result["conditions"]] == ["food", "room"]
        assert "longer with “food” than with “room”. 3 of 3 were" in result["sentences"][0]
        assert all("your time with “room” minus" in pupil.closing_text() for pupil in pupils[:2])


def test_a_published_page_compares_the_lists_as_the_class_does(tmp_path):
    lists = [WordList("room", ROOM[:1]), WordList("food", FOOD[:1]), WordList("pets", ("cat",))]
    study = load_study(str(protocol(tmp_path, lists=lists)))
    deals = Deals(study)
    deals.add(make_plan(study, 1))
    page = study_json(deals, PageSettings())
    (texts,) = page["headline_texts"].values()
    found = {
        texts["measures"][name]["name"]: {
            sign: {page["displays"][i]["stimulus"]["shown"] for i in displays}
            for sign, displays in cells
        }
        for name, cells in texts["contrasts"].items()
    }
    assert found == {
        "pets − food": {1: {"cat"}, -1: {"cake"}},
        "room − food": {1: {"desk"}, -1: {"cake"}},
        "room − pets": {1: {"desk"}, -1: {"cat"}},
    }


def test_the_method_names_the_lists_in_plain_words(tmp_path):
    rows = load_study(str(protocol(tmp_path, lists=LISTS))).tasks[0].rows
    said = joined(described(rows, ""))
    assert str(said).startswith("The items of list “food” were cake, rice, soup and plum.")
    assert "aus Liste „food“" in worded(said, Edge("terminal", "de"))
    assert not any("=" in worded(said, Edge("terminal", code)) for code in languages())


@pytest.mark.journeys
def test_named_groups_stay_secret_until_the_reveal_and_reach_the_whole_pack(tmp_path):
    with lesson_of(tmp_path / "7b", str(protocol(tmp_path, groups=GROUPS))) as class_:
        first = Caller(class_).finish(effect_ms=100)
        assert "Stroop effect +100 ms" in first.closing_text()
        like_people([Caller(class_) for _ in range(7)], 100)
        assert "music" not in class_.teacher("state").text + class_.teacher("choices").text
        state = class_.revealed()
        assert [each["task"] for each in state["results"]] == ["Group none", "Group music"]
        (test,), anova = state["comparisons"], analysed(class_.folder)["anova"]
        p = {(row["effect"], row["measure"]): row["p_welch"] for row in anova}
        assert test["p"]["ms"] == pytest.approx(p["condition:group", "rt_ms"])
        assert "Stroop effect +100 ms" in first.closing_text()
        pack = zipfile.ZipFile(io.BytesIO(class_.teacher("download").content))
    pupils, teacher, *_ = openpyxl.load_workbook(pack.open("class.xlsx"))
    assert [cell.value for cell in pupils["B"]] == ["Group", *["music"] * 4, *["none"] * 4]
    assert "Mann-Whitney U test" in [cell.value for cell in teacher["A"]]
    text = " ".join(each.text for each in docx.Document(pack.open("outline.docx")).paragraphs)
    assert "The groups were 'music' and 'none'" in text
    assert pack.read("chart.png").startswith(b"\x89PNG")
