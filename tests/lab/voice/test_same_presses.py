"""The same key presses give the same columns in a session, at the table and in a spoken trial."""

from contextlib import suppress

import pytest

from strooplab.experiments.session.stage import Stopped
from strooplab.experiments.table.referee import Referee
from strooplab.experiments.table.seat import Venue
from strooplab.lab.voice.seat import VoiceSeat
from strooplab.lab.voice.voice import Voice
from strooplab.store.settings.protocol import VoiceSettings
from support.sessions import begin, run
from support.speaker import Speaker, spoken_session
from support.table import game_rows, setup_of

VARIANT = "meschugge-1988"  # its cards are played by key even when the call is spoken
TIMES = {"fixation_ms": 500, "deadline_ms": 2000, "nogo_ms": 2000}
# A trial's keys with their seconds from the onset, and the keys that are held. Then the card by
# its place in the hand, rt_ms, call_ms and the flags.
TRIALS = [
    ([("f", 0.4), ("d", 0.5)], "", (1, "400.000", "", "")),
    ([], "", (None, "", "", "")),
    ([("x", -0.1), ("x", 0.1), ("d", 0.4)], "x", (0, "400.000", "", "")),
    ([("d", -0.6), ("j", 0.4)], "", (2, "400.000", "", "")),
    ([("d", -0.3), ("j", 0.4)], "", (2, "400.000", "", "early-press")),
    ([("d", 0)], "", (None, "", "", "early-press")),
    ([("k", 0.4)], "d", (3, "400.000", "", "held-key")),
    ([("d", 2)], "", (0, "2000.000", "", "")),
    ([("d", 2.001)], "", (None, "", "", "")),
    ([("space", 0.2), ("d", 0.4), ("space", 0.6)], "", (0, "400.000", "200.000", "")),
    ([("d", 1.9), ("space", 2.4)], "", (0, "1900.000", "2400.000", "")),
    ([("d", 0.4), ("space", 0.901)], "", (0, "400.000", "", "")),
    ([("space", 0.7)], "", (None, "", "700.000", "")),
]


def play_script(stage, scene, index):
    """Call this at the first flip of a trial's fixation, and of its stimulus."""
    presses, held, _ = TRIALS[index]
    stage.down = set(held)
    for key, seconds in presses:
        if scene.is_stimulus and seconds >= 0:
            stage.press(key, seconds)
        elif not scene.is_stimulus and seconds < 0:
            stage.press(key, 0.5 + seconds)


def scripted_speaker(trials_done):
    """Someone who gives examples of their voice, and then uses the keys alone."""
    speaker = Speaker(lambda *_: None)
    speaker.due, see = lambda: None, speaker.stage.player

    def player(stage, scene):
        if scene.name in ("before", "stimulus") and scene.name != speaker.scene.name:
            if trials_done() == len(TRIALS):
                raise Stopped
            play_script(stage, scene, trials_done())
        see(stage, scene)

    speaker.stage.player = player
    return speaker


def in_a_session(folder):
    recording = begin(folder, VARIANT, trials=len(TRIALS), **TIMES)

    def play(stage, scene):
        play_script(stage, scene, len(recording.correct))

    return run(recording, before=play, stimulus=play)[1]


def in_a_spoken_session(folder):
    recording = spoken_session(folder, VARIANT, len(TRIALS), **TIMES)
    return scripted_speaker(lambda: len(recording.correct)).sit(recording)


def at_the_table(folder, aloud=False):
    table = setup_of(VARIANT, protocol=TIMES, names=["Ada"], bots=1).table()
    speaker = scripted_speaker(lambda: len(table.match.rounds))
    speaker.stage.carry_on = lambda: False  # the script ends as if the window were closed
    if aloud:
        voice = Voice(speaker.microphone, VoiceSettings())
        table.seats = [
            VoiceSeat(table.players[0], table.task, table.context, voice),
            table.seats[1],
        ]
    with table.create_file(folder) as file, suppress(Stopped):
        Referee(table, Venue(speaker.stage, table.task, table.context, file), animate=False).run()
    return [row for row in game_rows(folder) if not row["bot"]]


def aloud_at_the_table(folder):
    return at_the_table(folder, aloud=True)


@pytest.mark.parametrize(
    "rows_from", [in_a_session, in_a_spoken_session, at_the_table, aloud_at_the_table]
)
def test_the_same_presses_give_the_same_columns(rows_from, tmp_path):
    for row, (presses, _, due) in zip(rows_from(tmp_path), TRIALS, strict=True):
        card = row["hand"].split("|").index(row["response"]) if row["response"] else None
        # Only a spoken trial has reason to say that its call came by key.
        flags = "|".join(
            f for f in row["flags"].split("|") if f not in ("no-vblank", "called-by-key")
        )
        assert (card, row["rt_ms"], row["call_ms"], flags) == due, presses
        device = ("", "") if card is None else ("keyboard", "simulated")
        assert (row["input"], row["timestamp"]) == device, presses
