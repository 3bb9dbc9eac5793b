import re
from pathlib import Path

import pytest

from strooplab import home
from strooplab.home.messages import as_marked_flag, page_texts, plain
from strooplab.home.panels.play import HOUSE_RULES
from strooplab.home.panels.protocols import conflict_tasks
from strooplab.stimuli.language import languages
from strooplab.text.option_names import option, spelled


@pytest.mark.parametrize("code", languages())
def test_each_language_has_every_text_with_the_same_placeholders(code):
    def slots(texts):
        return {key: set(re.findall(r"{(\w+)", text)) for key, text in texts.items()}

    assert slots(page_texts(code)) == slots(page_texts("en"))


def test_every_text_that_the_page_names_exists():
    texts, folder = page_texts("en"), Path(home.__file__).parent
    tables = "|".join({key.partition(".")[0] for key in texts})
    scripts = "".join(path.read_text("utf-8") for path in folder.rglob("*.js"))
    modules = "".join(path.read_text("utf-8") for path in folder.rglob("*.py"))
    named = {*re.findall(rf'"((?:{tables})\.[a-z_]+)"', scripts)}
    named |= {f"fault.{key}" for key in re.findall(r'PageFault\("(\w+)"', modules)}
    named |= {f"about.{name}" for name in conflict_tasks()} | {f"rule.{n}" for n in HOUSE_RULES}
    assert len(named) > 150
    assert named - texts.keys() == set()


def test_a_message_loses_its_advice_for_terminals():
    with spelled(as_marked_flag):
        message = f"two tasks are mixed. Choose with {option('keep')}. Nothing was read."
    assert plain(message) == "Two tasks are mixed. Nothing was read."
    assert plain("a.csv: it is empty. Take one: strooplab track") == "a.csv: it is empty."


def test_an_option_is_legible_in_a_report_and_leaves_whole_sentences_on_the_page():
    with spelled(as_marked_flag):
        kept = f"Kept: p1. {option('exclude_flagged', True)} leaves them out."
        binary = f"It is not text. Save it as CSV, or give {option('encoding')}."
    assert "‹--exclude-flagged› leaves" in kept
    assert (plain(kept), plain(binary)) == ("Kept: p1.", "It is not text. Save it as CSV.")
