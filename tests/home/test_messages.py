import re
from pathlib import Path

import pytest

from strooplab import home
from strooplab.app.options.study_choice import StudyChoice
from strooplab.errors import StrooplabError
from strooplab.home.actions import Home
from strooplab.home.drops import Drops
from strooplab.home.messages import CONTROLS, as_fault, for_page, page_edge, page_texts
from strooplab.home.own_folder import HomeFolder
from strooplab.home.panels.play import HOUSE_RULES
from strooplab.home.panels.protocols import ProtocolForm, add_protocol, conflict_tasks
from strooplab.stimuli.language import languages
from strooplab.text.catalogue import texts_of


@pytest.mark.parametrize("code", languages())
def test_each_language_has_every_text_with_the_same_placeholders(code):
    def slots(texts):
        return {key: set(re.findall(r"{(\w+)", text)) for key, text in texts.items()}

    assert slots(page_texts(code)) == slots(page_texts("en"))


def test_every_text_that_the_page_names_exists():
    texts, folder = page_texts("en"), Path(home.__file__).parent
    tables = "|".join({key.partition(".")[0] for key in texts})
    scripts = "".join(path.read_text("utf-8") for path in folder.rglob("*.js"))
    named = {*re.findall(rf'"((?:{tables})\.[a-z_]+)"', scripts)}
    named |= {*CONTROLS.values()}
    named |= {f"about.{name}" for name in conflict_tasks()} | {f"rule.{n}" for n in HOUSE_RULES}
    assert len(named) > 150
    assert named - texts.keys() == set()


@pytest.mark.parametrize("code", languages())
def test_the_pages_own_refusals_are_in_every_language(code):
    sources = "".join(path.read_text("utf-8") for path in Path(home.__file__).parent.rglob("*.py"))
    in_terminal = {"home.window_goes_on", "home.not_answering"}
    keys = {*re.findall(r'(?:message|failure)\(\s*"(home\.\w+)"', sources)} - in_terminal
    assert len(keys) > 10
    assert keys - texts_of(code, "home").keys() == set()


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("en", "“Length”: '0' is not a whole number from 1 to "),
        ("de", "„Länge“: '0' ist keine ganze Zahl von 1 bis "),
    ],
)
def test_an_option_is_named_by_the_label_of_its_control(code, text):
    with pytest.raises(StrooplabError) as caught:
        StudyChoice("stroop", trials=0)
    said = for_page(as_fault(caught.value), page_edge(code, str))["detail"]
    assert (text in said["text"], said["lang"]) == (True, code)


def test_a_protocols_fault_names_the_file_as_it_was_dropped(tmp_path):
    page = Home(HomeFolder(tmp_path), Drops(tmp_path / ".private"))
    faulty = {
        "title = ": "ours.toml",
        "title = 'x'": "ours.toml",
        "variant = 'stroop'": "ours.toml",
        "game = 'stroop'\nlength = 1": "ours.toml",
        "[[part]]\nvariant = 'stroop'\nitems = 'w.csv'": "w.csv",
    }
    for text, name in faulty.items():
        key = page.drops.new()
        (page.drops.get(key).folder / "ours.toml").write_text(text)
        (page.drops.get(key).folder / "w.csv").write_text("a,b\n1,2\n")
        with pytest.raises(StrooplabError) as caught:
            add_protocol(page, ProtocolForm(drop=key))
        said = for_page(as_fault(caught.value), page_edge("en", page.path_name))["detail"]["text"]
        assert name in said, said
        assert not re.search(rf"{key}|draft|strooplab \w|--", said), said


def test_a_file_has_the_name_that_its_user_knows(tmp_path):
    page = Home(HomeFolder(tmp_path), Drops(tmp_path / ".private"))
    dropped = page.drops.get(page.drops.new()).folder / "7b" / "anna.csv"
    for path, name in ((dropped, "7b/anna.csv"), (tmp_path / "games", "games")):
        fault = as_fault(OSError(13, "Permission denied", str(path)))
        said = for_page(fault, page_edge("en", page.path_name))["detail"]
        assert said["text"] == f"{name}: Permission denied"
