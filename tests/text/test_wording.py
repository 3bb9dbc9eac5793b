from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from strooplab.text import numbers, wording
from strooplab.text.catalogue import text_of
from strooplab.text.messages import Option, Quoted, command, joined, listed, message
from strooplab.text.wording import PYTHON, TERMINAL, Edge, worded

PAGE = Edge("page", path_name=lambda path: path.name)
TEXTS = {
    "t.mixed": "{file} has {tasks:# task|# tasks}.",
    "t.choose": "Choose with {option}.",
    "t.run": "Run {command}",
    "t.save": "Save it again.",
    "t.tick": "Give {option}.",
    "t.tick@page": "Tick the box.",
}


@pytest.fixture
def own_texts(monkeypatch):
    monkeypatch.setattr(wording, "text_of", lambda code, key: TEXTS.get(key) or text_of(code, key))


def test_each_edge_gives_the_remedies_that_its_reader_can_follow(own_texts):
    said = message(
        "t.mixed",
        message("t.choose", option=Option("keep", {"task": "a b"})),
        message("t.save"),
        message("t.tick", option=Option("exclude_flagged", True)),
        message("t.run", command=command("analyze", Option("trim", "none"))),
        file=Path("x", "a.csv"),
        tasks=1200,
    )
    path = Path("x", "a.csv")
    assert worded(said, TERMINAL) == (
        f"{path} has 1,200 tasks. Choose with --keep 'task=a b'. Save it again. "
        "Give --exclude-flagged. Run strooplab analyze --trim none"
    )
    assert "with keep={'task': 'a b'}. Save it again. Give exclude_flagged=True." in str(said)
    assert worded(said, PAGE) == "a.csv has 1,200 tasks. Save it again. Tick the box."


def test_the_page_keeps_a_remedy_that_names_one_of_its_controls(own_texts):
    page = Edge("page", labels={"people": "Sheet"})
    remedies = [message("t.choose", option=Option(name)) for name in ("people", "encoding")]
    assert worded(message("t.save", *remedies), page) == "Save it again. Choose with “Sheet”."


def test_an_untranslated_sentence_keeps_english_numbers_and_lists(own_texts):
    said = message("t.mixed", file=listed("ab"), tasks=1200)
    assert worded(said, Edge("page", "de")) == "a and b has 1,200 tasks."


@given(st.text())
def test_a_users_text_stays_as_it_is(text):
    assert worded(message("common.warning", text=text), PYTHON) == f"Warning: {text}"


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (listed("abc"), "a, b and c"),
        (listed("ab", last_joint="or"), "a or b"),
        (listed("abcde", 3, "comma"), "a, b and 3 more"),
        (listed([]), ""),
        (Quoted("a\nbcdef", 4), "'a\\nb…'"),
    ],
)
def test_lists_and_quotations(value, text):
    assert str(joined([value])) == text


@pytest.mark.parametrize(
    ("numeral", "english", "german"),
    [
        (numbers.tenths(1234.25), "1,234.3", "1.234,3"),
        (numbers.tenths(-0.04), "0.0", "0,0"),
        (numbers.p_is(0.0481), "p = .048", "p = 0,048"),
        (numbers.interval(-1.5, 1200), "[−1.5, 1200.0]", "[−1,5; 1200,0]"),
        (numbers.percent(0.125), "12.5%", "12,5\u00a0%"),
    ],
)
def test_a_number_has_its_languages_marks(numeral, english, german):
    said = joined([numeral])
    assert (str(said), worded(said, Edge("page", "de"))) == (english, german)


@pytest.mark.parametrize(
    ("last", "joint", "expected"),
    [
        ("incongruente", "and", "rojo e incongruente"),
        ("hielo", "and", "rojo y hielo"),
        ("orden", "and", "rojo y orden"),
        ("orden", "or", "rojo u orden"),
    ],
)
def test_a_spanish_conjunction_changes_before_its_own_sound(last, joint, expected):
    said = message("common.as_it_is", text=listed(["rojo", last], last_joint=joint))
    assert worded(said, Edge("page", "es")) == expected
