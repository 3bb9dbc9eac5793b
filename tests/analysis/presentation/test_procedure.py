"""The methods paragraph for replaced words, each dealing, and games at the table."""

import re
from dataclasses import replace
from random import Random

import pytest

from strooplab.analysis.results.summary import summarise
from strooplab.analysis.results.tables import table
from strooplab.data.readers import read
from strooplab.experiments.design.dealing.repetitions import MAX_RUN
from strooplab.experiments.design.display_contexts import base_context, task_context
from strooplab.experiments.design.plan import Plan
from strooplab.experiments.design.study import load_study, stored
from strooplab.experiments.session.rows import Response
from strooplab.experiments.table.bots import LEVELS, BotSeat
from strooplab.experiments.table.keys import LocalSeat
from strooplab.experiments.table.table import GameTable, scoring_of
from strooplab.stimuli.table.player import Player
from strooplab.store.record import SessionRecord
from strooplab.text.numbers import tenths
from strooplab.web.phones.seat import PhoneSeat
from support.command import ROOT
from support.report import apa_results, methods_of, procedure_of
from support.studies import ITEM_PART, study_in
from support.trials import reading_of, simulated

DISPLAY = {"width_px": 1920, "height_px": 1080, "full_screen": True, "vblank": True}


def text_of(variant="stroop", settings=None, **keys):
    return procedure_of([stored(load_study(variant, keys, settings))])


def test_a_manipulation_and_its_check_are_described():
    study = load_study("depletion")
    text = procedure_of([stored(study)])
    screens = [step for step in study.protocol.steps if step.group and step.text]
    assert len(screens) == 2
    for step in screens:
        start = " ".join(step.text.split()[:5])
        assert f"the group {step.group} saw this screen: “{start}" in text
    assert re.search(r"The scale \w+ had \d items", text)


def test_replaced_words_and_inks_are_named():
    text = text_of(
        words={"blue": "SKY", "yellow": "LEMON"},
        colours={"blue": "#40a0ff"},
        neutral="words",
        unrelated_words=["CUP", "DOG"],
    )
    assert "used “SKY” for blue and “LEMON” for yellow. The other colours had their English" in text
    assert "#40a0ff for blue" in text
    assert "unrelated words (CUP and DOG)" in text
    assert "Words and instructions were" not in text


@pytest.mark.parametrize(
    ("repeats", "limit"),
    [
        ("matched", "the right response was to repeat equally often"),
        ("none", "such that the right response never repeated."),
        ("free", "such that no answer was right more than three times in a row."),
        ("no-stimulus-twice", "such that no stimulus came twice in a row"),
    ],
)
def test_the_dealing_is_the_one_that_was_used(repeats, limit):
    assert MAX_RUN == 3
    assert limit in text_of(repeats=repeats)
    assert "shuffled" not in text_of("simple-rt", repeats=repeats)
    assert "no word, ink or answer repeated" in text_of(
        settings={"no_repeats": True}, repeats=repeats
    )


def test_a_session_stored_without_repeats_had_no_stimulus_twice():
    paragraphs = methods_of(summarise(read([ROOT / "tests" / "frozen" / "session-1.csv"])))
    assert "no stimulus came twice in a row" in paragraphs[1]


def test_nothing_is_claimed_for_a_session_without_its_json_file():
    known, unknown = simulated("stroop", 2, trials=12, practice=0)
    paragraphs = methods_of(
        summarise(reading_of([known, replace(unknown, record=SessionRecord())]))
    )
    assert paragraphs[1].startswith("The following applied to 1 of 2 sessions.")
    assert "Words and instructions were in English." in paragraphs[1]


def game(folder, variant, people, **keys):
    """The methods paragraph after eight rounds, in which all answer right."""
    study = load_study(variant, keys)
    (task,) = study.tasks
    context = task_context(base_context(study.protocol), Plan(study, 0), task)
    seats = [PhoneSeat(p, task, context) if p.input == "touch" else LocalSeat(p) for p in people]
    seats.append(BotSeat(Player("Bot", bot="easy"), task, LEVELS["easy"], Random(0)))
    table = GameTable(task, scoring_of(task, {}), seats, context, 1)
    with table.create_file(folder) as file:
        file.note(display=DISPLAY)
        for _ in range(8):
            table.deal()
            right = [task.game.expected(seat.trial.stimulus) for seat in seats]
            table.score_round(file, [Response(r[0], 900) if r else Response() for r in right])
    return " ".join(methods_of(summarise(read([folder])))[1:-1])


def test_a_game_on_phones(tmp_path):
    phones = [Player(name, "touch", full_hand=True) for name in ("Fox", "Owl")]
    text = game(tmp_path, "meschugge-1988", phones, language="de", words={"red": "ROSE"})
    for said in (
        "the browser of the player’s own phone showed the stimuli and timed the answers",
        "Instructions were in German, and the stimuli used “ROSE” for red.",
        "a hand of 12 cards",
        "by tapping their own phone. The table had 3 seats, with 1 bot among the players",
    ):
        assert said in text
    assert [word for word in ("PsychoPy", "pixels", "keys", " of 2 sessions") if word in text] == []


def test_a_game_on_a_phone_and_a_keyboard(tmp_path):
    people = [Player("Fox", "touch", full_hand=True), Player("Ada", "keyboard", tuple("asdf"))]
    text = game(tmp_path, "meschugge-2009", people)
    assert re.search(r"to 1 of 2 sessions\. .*Stimuli were shown full screen at 1920", text)
    assert text.count("a hand of 12 cards") == text.count("a hand of four cards") == 1
    found = summarise(read([tmp_path])).setups
    assert {str(setup.description) for setup in found} == {
        "in a browser, hand = full",
        "in the window, hand = four",
    }


@pytest.mark.parametrize(
    ("target", "keys", "source", "said", "unsaid"),
    [
        ("stroop", {"background": "#808080"}, "window", "The background was #808080.", "SOA"),
        ("stroop", {"input": "pointer"}, "window", "clicked or tapped on the screen", "keys were"),
        ("meschugge-1988", {"input": "pointer"}, "window", "made with its button.", "space bar"),
        ("stroop", {"input": "keyboard"}, "browser", "Only the keyboard could answer", "tapped"),
        ("stroop", {"legend": "none"}, "window", "There was no legend", "background"),
        ("stroop", {"legend": "none"}, "browser", "A touch screen kept the legend", "patches"),
        ("stroop", {"legend": "practice", "practice": 0}, "window", "no legend", "practice"),
        ("stroop", {"soa_ms": 200}, "window", "to its colour was 200 ms. The onset", "negative"),
        (
            "stroop",
            {"exposure_ms": 150},
            "window",
            "for at most 150 ms from its onset.",
            "some trials",
        ),
        ("confusion-action", {}, "window", "own: stand-up, pull-a-face, whistle and wave.", "SOA"),
        ("soa", {}, "window", "100 and 200 ms, where a negative one means", "stayed"),
        ("list-wide", {}, "window", "% congruent and", "counterbalanced the"),
        ("before-after", {}, "window", "treatment and control at random", "order of"),
    ],
)
def test_the_procedure_is_true_of_each_design(target, keys, source, said, unsaid):
    text = procedure_of([{**stored(load_study(target, keys)), "source": source}])
    assert said in text
    assert unsaid not in text


def test_parts_of_different_groups_have_no_order(tmp_path):
    parts = "".join(f'[[part]]\nvariant = "stroop"\ngroup = "{name}"\n' for name in "ab")
    path = tmp_path / "study.toml"
    path.write_text(f'groups = ["a", "b"]\ncounterbalance = ["order"]\n{parts}')
    text = text_of(str(path))
    assert "Stroop (group “a”) and Stroop (group “b”)" in text
    assert "counterbalanced" not in text


def test_an_item_specific_study_states_its_manipulation():
    text = text_of("item-specific")
    for said in (
        "The items of role “inducer” were RED, BLUE, YELLOW and GREEN.",
        "33% of the trials were of role “inducer” and pc “high”, and these were 94% congruent",
        "Item set b: Items of pc “low” came in red and blue.",
    ):
        assert said in text


@pytest.mark.parametrize(
    ("link", "said", "unsaid"),
    [
        ([], "group among treatment and control was drawn at random", "counterbalanced"),
        (["number"], "in turn, by the number in their link", "drawn at random"),
        (["group"], "assignment of keys was drawn at random", "balanced blocks"),
    ],
)
def test_a_published_page_balances_only_by_the_number_in_its_link(link, said, unsaid):
    record = stored(load_study("before-after")) | {"handed_in": {"id": "a", "from_address": link}}
    assert said in procedure_of([record])
    assert unsaid not in procedure_of([record])


def test_a_fixed_seed_is_named():
    record = stored(load_study("stroop", {"seed": 1234})) | {"seed": 1234}
    assert "seed was fixed at 1234" in procedure_of([record])
    assert "seed" not in procedure_of([stored(load_study("stroop")) | {"seed": 1234}])


def test_items_in_a_fixed_order_are_not_called_shuffled(tmp_path):
    text = procedure_of(
        [
            stored(
                study_in(tmp_path, f'{ITEM_PART}order = "fixed"\n', "text,ink\nRED,red\nRED,blue\n")
            )
        ]
    )
    assert "in the order of their table" in text
    assert "shuffled" not in text


def test_a_study_of_sequence_effects_reports_its_effect():
    summary = summarise(reading_of(simulated("sequence-effects", 3, trials=192, practice=0)))
    (ms,) = table(summary, "sequence").query("effect == 'congruency_sequence'")["ms"]
    assert f"after an incongruent one, was {tenths(ms)} ms" in " ".join(apa_results(summary))
