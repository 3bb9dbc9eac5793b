"""The table's settings that differ from the printed rules, and the one that a key can switch."""

from dataclasses import fields

from strooplab.rules.chips import Scoring
from strooplab.rules.chips_confusion import ConfusionChips
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.lettering import button, label
from strooplab.stimuli.scene import Picture, column, row
from strooplab.stimuli.table.chips import GOLD

PENALTY = "penalty"  # the target that switches it
_IN_THE_MAIN_TEXT = ("penalty", "large_chips")
_ONE_COLUMN = 4  # lines at most


def house_rules(scoring: Scoring, context: DisplayContext) -> Picture:
    lines = [
        _sentence(field.name, value, context)
        for field in fields(scoring)
        if (value := getattr(scoring, field.name)) != field.default
        and field.name not in _IN_THE_MAIN_TEXT
    ]
    if not lines:
        return Picture()
    half = (len(lines) + 1) // 2
    halves = [lines] if len(lines) <= _ONE_COLUMN else [lines[:half], lines[half:]]
    room = 1400 / len(halves)
    columns = (column((label(context, line, 30, room=room) for line in h), 2) for h in halves)
    return column(
        (label(context, context.say("house.title"), 34, GOLD, bold=True), row(columns, 30)), 8
    )


def _sentence(name: str, value: object, context: DisplayContext) -> str:
    if isinstance(value, tuple):
        value = " : ".join(f"{weight:g}" for weight in value)
    percent = round(100 * value) if isinstance(value, int | float) else 0
    return context.say(f"house.{name}", value=value, percent=percent)


def penalty_switch(scoring: Scoring, context: DisplayContext) -> Picture:
    if not isinstance(scoring, ConfusionChips):
        return Picture()
    state = context.say("house.on" if scoring.penalty == "wrong-or-last" else "house.off")
    return button(context, f"{context.say('house.offer')}: {state}", PENALTY, "p", plain=True)
