import re

import pytest

from strooplab.errors import StrooplabError
from strooplab.experiments.design.display_contexts import base_context, task_context
from strooplab.experiments.design.instructions import instruction_pages
from strooplab.experiments.design.plan import Plan
from strooplab.experiments.design.study import load_study
from strooplab.stimuli.language import Language, languages, load_language, reworded
from support.command import ROOT


@pytest.mark.parametrize(
    ("code", "forms", "said"),
    [
        ("en", "# round|# rounds", "0 rounds, 1 round, 2 rounds, 5 rounds, 1000000 rounds"),
        ("fr", "# tour|# tours", "0 tour, 1 tour, 2 tours, 5 tours, 1000000 tours"),
        ("pl", "# runda|# rundy|# rund", "0 rund, 1 runda, 2 rundy, 5 rund, 1000000 rund"),
        ("our-own", "one|more", "more, one, more, more, more"),
    ],
)
def test_a_count_picks_its_form_by_the_languages_own_rules(code, forms, said):
    language = Language(code, {"a.b": f"{{n:{forms}}}"})
    assert ", ".join(language.say("a.b", n=n) for n in (0, 1, 2, 5, 10**6)) == said


@pytest.mark.parametrize("code", languages())
def test_no_count_stands_before_a_fixed_plural(code):
    plurals = r"rounds|trials|people|Runden|Durchgänge|Personen|tours|essais|manches|personnes"
    plurals += r"|rondas|ensayos|personas|rondes|mensen"
    texts = load_language(code).texts
    assert [name for name, text in texts.items() if re.search(rf"{{\w+}} ({plurals})", text)] == []


def test_a_protocols_text_may_have_a_count_plain_or_with_forms_and_nothing_else():
    def said(name, text, **values):
        return reworded(load_language("en"), {}, {name: text}).say(name, **values)

    assert load_language("en").say("session.test_text", trials=1).startswith("1 round. ")
    assert said("session.test_text", "{trials} to go | now", trials=1) == "1 to go | now"
    assert said("session.test_text", "{trials:one go|# goes}", trials=3) == "3 goes"
    for name, text in (("session.test_text", "{trials:>999}"), ("session.code", "{code:a|b}")):
        with pytest.raises(StrooplabError, match="placeholders"):
            said(name, text)


def test_titles_and_decimals_are_in_the_language():
    study = load_study("stroop-reverse", {"language": "fr"})
    context = task_context(base_context(study.protocol), Plan(study, 0), study.tasks[0])
    assert instruction_pages(study.tasks[0], context)[0].shapes[0].text == "Stroop inversé"
    assert context.language.title("My own {task}") == "My own {task}"
    assert [context.language.decimal(x, 2) for x in (-1.234, -0.001, 41.125)] == [
        "−1,23",
        "0,00",
        "41,13",
    ]


@pytest.mark.parametrize("code", languages())
def test_a_protocol_may_reword_every_text_that_was_released(code):
    study = load_study(str(ROOT / "tests" / "frozen" / "texts-1.toml"), {"language": code})
    assert base_context(study.protocol).say("session.thanks") == "x"
