"""Whole spoken sessions, on a simulated stage with a simulated microphone."""

import json

import pytest

from strooplab.data.readers import read
from strooplab.errors import StrooplabError
from strooplab.experiments.design.spoken_answers import check_spoken
from strooplab.experiments.design.study import load_study
from strooplab.experiments.session.recording import resume, start
from strooplab.experiments.session.stage import Stopped
from strooplab.lab.voice.listening import Ear
from strooplab.rules.confusion import ACTIONS
from strooplab.speech.onset import find_sounds
from strooplab.speech.recogniser import Hearing
from strooplab.speech.sound import read_sound
from strooplab.store.corrections import Correction, store_correction
from support.sounds import louder, say
from support.speaker import Speaker, rows_of, spoken_session
from support.studies import ITEM_PART, study_in


@pytest.fixture(autouse=True)
def fewer_polls(monkeypatch):
    """Times come from the recording, so polling less often only makes these tests quicker."""
    monkeypatch.setattr("strooplab.lab.voice.enrolment._REDRAW_S", 0.7)
    monkeypatch.setattr("strooplab.lab.voice.responder.POLL_S", 0.2)


def right(due):
    game, stimulus = due
    return next(iter(game.expected(stimulus)), "")


def says_the_answer(speaker, due):
    speaker.say(right(due))


def in_turn(*plays):
    """Each play gets the speaker and the right answer, on one trial."""
    return lambda speaker, due: plays[speaker.trial - 1](speaker, right(due))


def column(rows, name):
    return [row[name] for row in rows]


def flags(row):
    return set(row["flags"].split("|")) - {"no-vblank"}


def test_a_spoken_stroop_task_times_scores_and_doubts(tmp_path):
    plays = (
        lambda s, answer: s.say(answer, 0.6543),
        lambda s, answer: s.say("red" if answer != "red" else "blue"),
        lambda s, answer: s.say("cough"),
        lambda s, answer: s.stage.press("d"),
        lambda s, answer: s.say(answer, 2.95),
        lambda s, answer: s.say(answer, 3.05),
        lambda s, answer: s.microphone.play(louder(say(answer), 0.02), 0.5),
    )
    recording = spoken_session(tmp_path, "stroop", len(plays))
    speaker = Speaker(in_turn(*plays))
    rows = speaker.sit(recording)
    good, wrong, cough, key, just_in_time, late, next_room = rows

    assert column(rows, "correct") == ["1", "0", "", "0", "1", "0", "0"]
    assert float(good["rt_ms"]) == pytest.approx(654.3, abs=1)
    assert float(just_in_time["rt_ms"]) == pytest.approx(2950, abs=1)
    assert (good["input"], good["timestamp"], flags(good)) == ("voice", "audio-onset", set())
    assert wrong["response"] == wrong["heard"] != wrong["expected"]
    assert (cough["response"], flags(cough)) == ("", {"unsure-no-match"})
    assert [row["error"] for row in (key, late, next_room)] == ["too-late"] * 3
    assert "faint-sound" in flags(next_room)

    (span,) = find_sounds(read_sound(tmp_path / good["audio"]))
    assert span.start == pytest.approx(0.5 + 0.6543, abs=0.001)
    assert len(list(tmp_path.glob("*-audio/stroop-examples/*/*.wav"))) == 12
    assert "recordings are kept" in speaker.texts("voice")
    assert not any(t.key for _, s in speaker.stage.shown if s.is_stimulus for t in s.targets)


def test_a_sound_before_the_stimulus_is_never_the_answer(tmp_path):
    def early(after):
        return lambda s, answer: s.microphone.play(say("yellow", speed=130), after)

    def early_then_right(speaker, answer):
        speaker.say("clap", -0.3)
        speaker.say(answer, 0.7)

    def dropped(speaker, answer):
        speaker.microphone.gap_at = speaker.stage.now()
        speaker.say(answer)

    speaker = Speaker(in_turn(early_then_right, early(-0.02), dropped))
    rows = speaker.sit(spoken_session(tmp_path, "stroop", 3))
    assert column(rows, "correct") == ["1", "", ""]
    assert (flags(rows[0]), float(rows[0]["rt_ms"])) == ({"early-sound"}, pytest.approx(700, abs=1))
    assert (rows[1]["rt_ms"], flags(rows[1])) == ("", {"early-sound", "unsure-early-sound"})
    assert "unsure-audio-gap" in flags(rows[2])


def test_confusion_is_called_clapped_and_drummed_and_wow_is_silent(tmp_path):
    wows = iter(
        [
            lambda s: s.press("wow"),
            lambda s: s.say("wow"),
            lambda s: (s.press("wow"), s.say("wow", 0.9)),
        ]
    )

    def play(speaker, due):
        next(wows)(speaker) if right(due) == "wow" else speaker.say(right(due))

    speaker = Speaker(play)
    shares = {"incongruent": 1, "action": 4}
    rows = speaker.sit(spoken_session(tmp_path, "confusion", 15, shares=shares))
    assert "wow" not in speaker.asked
    silent = [row for row in rows if row["expected"] == "wow"]
    aloud = [row for row in rows if row["expected"] != "wow"]
    assert column(aloud, "response") == column(aloud, "expected")
    assert column(silent, "error") == ["", "not-silent", "not-silent"]
    assert column(silent, "input") == ["keyboard", "voice", "keyboard"]
    assert column(silent, "correct") == ["1", "0", "0"]


def test_card_and_call_together(tmp_path):
    plays = (
        lambda s, answer: (s.press(answer, 0.5), s.say(answer, 1.4)),
        lambda s, answer: (s.say(answer, 0.4), s.press(answer, 1.6)),
        lambda s, answer: (s.press(answer, 0.6), s.say(answer, 0.65)),
        lambda s, answer: s.press(answer),
        lambda s, answer: s.say(answer),
        lambda s, answer: (s.press(answer), s.say("red" if answer != "red" else "blue", 1)),
        lambda s, answer: (s.press(answer), s.say("cough", 1)),
    )
    voice = {"card_and_call": True, "silent": ACTIONS}
    recording = spoken_session(tmp_path, "confusion", 7, voice, shares={"incongruent": 1})
    rows = Speaker(in_turn(*plays)).sit(recording)
    assert column(rows, "correct") == ["1", "1", "1", "0", "0", "0", ""]
    assert column(rows, "error")[3:6] == ["missed-call", "missed-card", "wrong-call"]
    times = [float(row[name]) for row in rows[:2] for name in ("rt_ms", "call_ms")]
    assert times == pytest.approx([500, 1400, 1600, 400], abs=1)
    assert rows[6]["response"] == rows[6]["expected"]


def test_contra_is_called_aloud(tmp_path):
    plays = (
        lambda s, card: (s.press(card), s.say("contra", 1.05)),
        lambda s, card: (s.say("contra", 0.3), s.press(card, 1.5)),
        lambda s, card: s.press(card),
        lambda s, card: (s.press(card), s.say("contra", 1.2)),
        lambda s, card: (s.press(card), s.press("call", 0.9)),
        lambda s, card: (s.press(card), s.say("cough", 1)),
    )
    recording = spoken_session(tmp_path, "meschugge-1988", 6, shares={"contra": 1})
    rows = Speaker(in_turn(*plays)).sit(recording)
    assert column(rows, "called") == ["1", "1", "0", "0", "1", "0"]
    assert column(rows, "correct") == ["1"] * 5 + [""]
    assert float(rows[0]["call_ms"]) == pytest.approx(1050, abs=1)

    recording = spoken_session(tmp_path, "meschugge-1988", 1, shares={"incongruent": 1})
    assert column(Speaker(in_turn(plays[0])).sit(recording), "error") == ["false-call"]


def test_a_simple_reaction_takes_any_sound(tmp_path):
    speaker = Speaker(lambda s, due: s.say("clap", 0.25))
    (row,) = speaker.sit(spoken_session(tmp_path, "simple-rt", 1))
    assert (row["correct"], float(row["rt_ms"])) == ("1", pytest.approx(250, abs=1))


def test_a_game_with_nothing_to_say_is_refused():
    with pytest.raises(StrooplabError, match="nothing is said aloud in meschugge-2009"):
        check_spoken(load_study("meschugge-2009", {"voice": {}}))


def test_no_audio_is_kept_if_the_protocol_says_so(tmp_path):
    speaker = Speaker(says_the_answer)
    rows = speaker.sit(spoken_session(tmp_path, "stroop", 1, {"keep_audio": False}))
    assert (rows[0]["correct"], rows[0]["audio"]) == ("1", "")
    assert not [*tmp_path.rglob("*.wav"), *tmp_path.glob("*-audio")]
    assert "no recording is kept" in speaker.texts("voice")


def test_a_recording_that_cannot_be_written_costs_no_row(tmp_path):
    recording = spoken_session(tmp_path, "stroop", 1)
    (tmp_path / f"{recording.file.path.stem}-audio").write_text("in the way")
    (row,) = Speaker(says_the_answer).sit(recording)
    assert (row["correct"], row["audio"], flags(row)) == ("1", "", {"audio-not-saved"})


@pytest.mark.parametrize("how", ["unplugged", "muted"])
def test_a_lost_microphone_loses_no_trial_and_the_session_resumes(how, tmp_path):
    def lose(speaker, answer):
        if how == "muted":
            speaker.microphone.noise *= 0
        else:
            speaker.microphone.lost_at = speaker.stage.now() + 0.2

    recording = spoken_session(tmp_path, "stroop", 4)
    with pytest.raises(StrooplabError, match="the microphone 'simulated'"):
        Speaker(in_turn(*[lambda s, answer: s.say(answer)] * 2, lose)).sit(recording)
    assert column(rows_of(recording.file.path), "correct") == ["1", "1"]

    rows = Speaker(says_the_answer).sit(resume(recording.file.path))
    assert column(rows, "correct") == ["1"] * 4
    assert len(list(tmp_path.glob("*-audio/stroop-examples*"))) == 2
    assert json.loads(recording.file.path.with_suffix(".json").read_text())["finished"]


def test_poor_examples_are_asked_for_again(tmp_path):
    poor = iter(
        [
            lambda s: s.microphone.play(louder(say("red"), 0.015), 0.5),
            lambda s: s.microphone.play(louder(say("red"), 12), 0.5),
            lambda s: s.say("table"),
            lambda s: s.stage.press("backspace"),
            lambda s: s.say("red"),
            lambda s: s.say("red"),  # for blue
        ]
    )
    speaker = Speaker(says_the_answer, lambda s, name: next(poor, lambda s: s.say(name))(s))
    rows = speaker.sit(spoken_session(tmp_path, "stroop", 4))
    assert speaker.asked[:6] == ["red", "red", "red", "blue", "red", "blue"]
    assert speaker.asked[16:] == ["blue"]
    for hint in ("too quiet", "too loud. Once more", "BLUE and RED sounded too much alike"):
        assert hint in speaker.texts("voice-example")
    assert column(rows, "correct") == ["1"] * 4


def test_examples_that_stay_alike_do_not_hold_the_participant_for_ever(tmp_path):
    speaker = Speaker(
        lambda s, due: s.say("red"), lambda s, name: s.say(name.replace("blue", "red"))
    )
    (row,) = speaker.sit(spoken_session(tmp_path, "stroop", 1))
    assert "still hard to tell apart" in speaker.texts("voice-alike")
    assert "unsure-close-call" in flags(row)


@pytest.mark.parametrize(("hiss", "cause"), [(0, "is silent"), (1, "heard nothing")])
def test_a_silent_microphone_is_an_error_before_the_first_trial(hiss, cause, tmp_path):
    speaker = Speaker(says_the_answer, lambda s, name: None)
    speaker.microphone.noise *= hiss
    with pytest.raises(StrooplabError, match=cause):
        speaker.sit(spoken_session(tmp_path, "stroop", 1))
    assert speaker.trial == 0
    assert not list(tmp_path.glob("*-audio"))


def test_nothing_is_written_between_onset_and_response_and_escape_keeps_the_rest(tmp_path):
    def files():
        return {path: path.stat().st_size for path in tmp_path.rglob("*")}

    def play(speaker, due):
        before, watch = files(), speaker.stage.player

        def at_offset(stage, scene):
            seen.append(files() == before)
            stage.player = watch

        speaker.stage.player = at_offset
        speaker.say(right(due)) if speaker.trial < 3 else speaker.stage.press("escape")

    seen, recording = [], spoken_session(tmp_path, "stroop", 4)
    with pytest.raises(Stopped):
        Speaker(play).sit(recording)
    assert seen == [True, True]
    assert len(rows_of(recording.file.path)) == 2


def test_an_unsure_sound_leaves_a_trial_open_for_its_card(tmp_path, monkeypatch):
    def mistaken(ear, sound, spans):
        return Hearing("psst", spans[0].start, 0.2, "close-call"), 0.2

    plays = (
        lambda s, answer: (s.say(answer, 0.4), s.press(answer, 1.9)),
        lambda s, answer: (s.press(answer, 0.4), s.say(answer, 0.9)),
        lambda s, answer: s.say(answer, 0.4),
    )
    monkeypatch.setattr(Ear, "hear", mistaken)
    voice = {"card_and_call": True}
    recording = spoken_session(tmp_path, "confusion", 3, voice, shares={"incongruent": 1})
    rows = Speaker(in_turn(*plays)).sit(recording)
    assert column(rows, "correct") == ["", "", ""]
    for row in rows:
        confirmed = Correction(row["audio"], row["expected"], float(row["call_ms"] or row["rt_ms"]))
        store_correction(recording.file.path, row["audio"], confirmed)
    trials = read(recording.file.path).trials
    assert list(trials["correct"]) == [1, 1, 0]
    assert list(trials["error"]) == ["", "", "missed-card"]
    assert trials["rt_ms"][0] == pytest.approx(1900, abs=1)


def test_items_with_an_soa_and_a_short_exposure_are_answered_aloud(tmp_path):
    items = "text,ink,hue\nSKY,red,other\nSKY,blue,own\nFIRE,red,own\nFIRE,blue,other"
    text = f"practice = 0\nsoa_ms = -100\nexposure_ms = 300\n{ITEM_PART}[voice]"
    rows = Speaker(says_the_answer).sit(start(study_in(tmp_path, text, items), tmp_path / "out"))
    assert column(rows, "response") == column(rows, "colour")
    assert sorted(column(rows, "hue")) == ["other", "other", "own", "own"]
    for row in rows:
        times = [float(row[name]) for name in ("real_soa_ms", "duration_ms", "rt_ms")]
        assert times == [
            pytest.approx(-100, abs=1),
            pytest.approx(300, abs=1),
            pytest.approx(600, abs=60),
        ]
