"""The columns of our BIDS events files, in order, as their JSON file describes them."""

from collections.abc import Collection, Mapping
from typing import Any

from strooplab.data.readers.own_files import BIDS_NAMES, BIDS_TAKEN
from strooplab.store.row import EXPOSURE, GROUP, ORDER, OWN_TIMES, REAL_SOA, SOA, spare_name

# The keys are the trial file's column names. Its milliseconds are seconds in BIDS.
_DESCRIPTIONS = {
    "onset_ms": "When the stimulus appeared, from the start of the session.",
    "duration_ms": "How long the stimulus was shown.",
    "condition": "The trial's condition, such as congruent, incongruent or neutral.",
    "rt_ms": "From the stimulus's onset to the response; n/a for none.",
    "correct": "1 if the response was right, 0 if it was wrong or missing, n/a if it is unsure.",
    "variant": "The variant of the task.",
    "phase": "practice or test. Analyses leave practice out.",
    "block": "The block, counted within the variant and phase.",
    "trial": "The trial's number.",
    "word": "The colour that the word names, in English; n/a for a neutral word.",
    "colour": "The word's ink or background; n/a for grey.",
    "rule": "Which of word and colour counts.",
    "die_colour": "Confusion: the colour die.",
    "circle": "Confusion: 1 if the colour die shows a circle.",
    "action": "Confusion: the action die.",
    "action_colour": "Confusion: the action die's background.",
    "hand": "Meschugge: the cards on offer, as word:ink, joined by |.",
    "expected": "The right answers on offer, joined by |.",
    "response": "The colour, action or card that was given.",
    "called": "1 if 'contra' was called.",
    "starter": "In a game: who began the round.",
    "points": "In a game: this player's points after the round.",
    "game": "The game that the variant belongs to.",
    "kind": "Confusion's incongruent trials: false-match or answer-shown.",
    "error": "The kind of mistake.",
    "shown": "The text on the screen, in the session's language.",
    "call_ms": "From the stimulus's onset to the call that went with the answer.",
    "bot": "A bot's level in a game; n/a for a person.",
    "source": "Where the row is from: window, browser, imported, or simulated for no real person.",
    "input": "The device that gave the answer.",
    "timestamp": "What timed the response.",
    "planned_onset_ms": "When the stimulus was due, from the start of the session.",
    "dropped_frames": "Frames by which the onset came late.",
    "flags": "Doubts about the trial's timing, joined by |.",
    "heard": "The best guess at what was said aloud.",
    "confidence": "The confidence in that guess, from 0 to 1.",
}
USUAL = tuple(_DESCRIPTIONS)
# A study's own times stay in milliseconds, as they are the levels that its protocol names.
_OWN = {
    GROUP: "The participant's group.",
    ORDER: "The study's parts in the order in which the participant took them.",
    SOA: "How long the word was to come before its colour; negative if after it.",
    REAL_SOA: "How long the word really came before its colour; negative if after it.",
    EXPOSURE: "How long the stimulus was to be shown.",
}
_MOST_LEVELS = 50


def name_of(column: str) -> str:
    """What a column of the trials is called in an events file."""
    return spare_name(column) if column in BIDS_TAKEN else BIDS_NAMES.get(column, column)


def in_seconds(column: str) -> bool:
    return column in _DESCRIPTIONS and column.endswith("_ms")


def describe(names: list[str], levels: Mapping[str, Collection[str]]) -> dict[str, Any]:
    """`levels` has the values of each of the study's factors, as the events files spell them."""
    described = {}
    for name in names:
        text = _DESCRIPTIONS.get(name) or _OWN.get(name) or f"The study's factor '{name}'."
        about: dict[str, Any] = {"Description": text}
        if in_seconds(name) or name in OWN_TIMES:
            about["Units"] = "s" if in_seconds(name) else "ms"
        if 0 < len(levels.get(name, ())) <= _MOST_LEVELS:
            about["Levels"] = {level: f"{name} is {level}" for level in levels[name]}
        described[name_of(name)] = about
    return described
