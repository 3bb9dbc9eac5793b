"""The methods paragraph for replaced words, each dealing, and games at the table."""

from dataclasses import replace
from random import Random

import pytest

from strooplab.analysis.presentation.sentences.procedure import Taken, procedure
from strooplab.analysis.results.summary import summarise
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
from strooplab.web.phones.seat import PhoneSeat
from support.command import ROOT
from support.report import methods_of
from support.trials import reading_of, simulated

DISPLAY = {"width_px": 1920, "height_px": 1080, "full_screen": True, "vblank": True}


def procedure_of(contents):
    return procedure(Taken(SessionRecord.of(each)) for each in contents)


def text_of(variant="stroop", settings=None, **keys):
    return " ".join(procedure_of([stored(load_study(variant, keys, settings))]))


def test_replaced_words_and_inks_are_named():
    text = text_of(
        words={"blue": "SKY", "yellow": "LEMON"},
        colours={"blue": "#40a0ff"},
        neutral="words",
        unrelated_words=["CUP", "DOG"],
    )
    assert "used “SKY” for blue and “LEMON” for yellow. The other colours had their English" in text
    assert "#40a0ff for blue" in text
    assert "Unrelated words (CUP and DOG)" in text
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
    assert "In 1 of 2 sessions, words and instructions were in English." in paragraphs[1]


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
    return methods_of(summarise(read([folder])))[1]


def test_a_game_on_phones(tmp_path):
    phones = [Player(name, "touch", full_hand=True) for name in ("Fox", "Owl")]
    text = game(tmp_path, "meschugge-1988", phones, language="de", words={"red": "ROSE"})
    for said in (
        "the browser of the player’s own phone showed the stimuli and timed the answers",
        "Instructions were in German, and the stimuli used “ROSE” for red.",
        "a hand of 12 cards",
        "by tapping their own phone, at a table of 3, 1 bot among them",
    ):
        assert said in text
    assert [word for word in ("PsychoPy", "pixels", "keys", " of 2 sessions") if word in text] == []


def test_a_game_on_a_phone_and_a_keyboard(tmp_path):
    people = [Player("Fox", "touch", full_hand=True), Player("Ada", "keyboard", tuple("asdf"))]
    text = game(tmp_path, "meschugge-2009", people)
    assert "In 1 of 2 sessions, stimuli were shown full screen at 1920 × 1080" in text
    assert text.count("a hand of 12 cards") == text.count("a hand of four cards") == 1
    found = summarise(read([tmp_path])).setups
    assert {setup.description for setup in found} == {
        "in a browser, hand = full",
        "in the window, hand = four",
    }


@pytest.mark.parametrize(
    ("target", "keys", "source", "said", "unsaid"),
    [
        ("stroop", {"background": "#808080"}, "window", "The background was #808080.", "SOA"),
        ("stroop", {"input": "pointer"}, "window", "clicked or tapped on the screen", "keys were"),
        ("meschugge-1988", {"input": "pointer"}, "window", "card, with its button", "space bar"),
        ("stroop", {"input": "keyboard"}, "browser", "Only the keyboard could answer", "tapped"),
        ("stroop", {"legend": "none"}, "window", "K, with no legend.", "background"),
        ("stroop", {"legend": "none"}, "browser", "a touch screen kept the legend", "patches"),
        ("stroop", {"legend": "practice", "practice": 0}, "window", "no legend", "practice"),
        ("stroop", {"soa_ms": 200}, "window", "to its colour was 200 ms. The onset", "negative"),
        ("stroop", {"exposure_ms": 150}, "window", "for 150 ms from its onset.", "some trials"),
        ("confusion-action", {}, "window", "own: stand-up, pull-a-face, whistle and wave.", "SOA"),
        ("soa", {}, "window", "100 and 200 ms, where a negative one means", "stayed"),
        ("list-wide", {}, "window", "% congruent and", "(pc = high) and stroop"),
        ("before-after", {}, "window", "treatment and control at random", "order of"),
    ],
)
def test_the_procedure_is_true_of_each_design(target, keys, source, said, unsaid):
    text = " ".join(procedure_of([{**stored(load_study(target, keys)), "source": source}]))
    assert said in text
    assert unsaid not in text


def test_parts_of_different_groups_have_no_order(tmp_path):
    parts = "".join(f'[[part]]\nvariant = "stroop"\ngroup = "{name}"\n' for name in "ab")
    path = tmp_path / "study.toml"
    path.write_text(f'groups = ["a", "b"]\ncounterbalance = ["order"]\n{parts}')
    text = text_of(str(path))
    assert "stroop (group = a) and stroop (group = b)" in text
    assert "counterbalanced" not in text
