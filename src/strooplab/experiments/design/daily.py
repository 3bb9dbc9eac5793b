"""The daily test: what a person chose last time, and today's protocol."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import mean
from typing import Any

from strooplab.errors import failure
from strooplab.experiments.design.study import load_study
from strooplab.experiments.design.variants import load_variant
from strooplab.experiments.design.waits import typical
from strooplab.rules.simple import VIGILANCE
from strooplab.store.record import DAILY, SessionRecord
from strooplab.store.row import BROWSER
from strooplab.store.sessions import Store
from strooplab.store.settings.trial_settings import Design

PROTOCOL = DAILY
_LATELY = 30  # a variant counts as known if it was finished within this many sessions
_PRACTISED = 3  # after this many of those, the instructions are left out
_TRIAL_STEP = 24  # in multiples of this, every game's conditions get whole numbers of trials
_VIGILANCE_KEYS = "vigilance_keys"  # among the choices


def past_sessions(store: Store, participant: str) -> list[SessionRecord]:
    """The person's tests at the desk, the latest first."""
    records = (each.record for each in reversed(store.sessions(PROTOCOL)))
    return [each for each in records if each.participant == participant and each.source != BROWSER]


def people(store: Store) -> list[str]:
    return sorted({each.participant for each in store.sessions(PROTOCOL)})


def last_choices(past: Sequence[SessionRecord]) -> dict[str, Any] | None:
    """What the person chose for their latest session, or None if they have had none."""
    return past[0].daily if past else None


def knows(past: Sequence[SessionRecord], variant: str) -> bool:
    """Whether the person has finished the variant lately, and needs only a warm-up."""
    return bool(_finished(past, variant))


def is_practised(past: Sequence[SessionRecord], variant: str, choices: Mapping[str, Any]) -> bool:
    """Whether the person has done this task so often, and lately just so, as to need no telling."""
    earlier = _finished(past, variant)
    names = [_VIGILANCE_KEYS] if variant == VIGILANCE else ["keys", "settings", "palette"]
    return len(earlier) >= _PRACTISED and all(
        (earlier[0].get(name) or None) == (choices.get(name) or None) for name in names
    )


def _finished(past: Sequence[SessionRecord], variant: str) -> list[dict[str, Any]]:
    """The choices of the recent sessions in which the variant was finished, the latest first."""
    return [
        each.daily
        for each in past[:_LATELY]
        if each.finished
        if variant == (VIGILANCE if each.order == [VIGILANCE] else each.daily.get("variant"))
    ]


def chosen(last: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """Today's choices. Keys and settings belong to a variant, and do not pass to another."""
    last = {"variant": load_study(PROTOCOL).tasks[-1].variant.name, **last}
    given = dict(given)
    if is_vigilance(given.get("variant")):
        # It is a test beside the daily one, whose variant and keys stay as they are.
        if given.pop("settings", None):
            raise failure("design.vigilance_settings")
        del given["variant"]
        if "keys" in given:
            given[_VIGILANCE_KEYS] = given.pop("keys")
    if str(given.get("variant")).lower().endswith(".toml"):
        given["variant"] = str(Path(given["variant"]).resolve())
    if given.get("variant", last["variant"]) != last["variant"]:
        last = {key: value for key, value in last.items() if key not in ("keys", "settings")}
    earlier = last.get("settings")
    settings = {**(earlier if isinstance(earlier, dict) else {}), **given.get("settings", {})}
    return {**last, **given, "settings": settings}


def is_vigilance(variant: object) -> bool:
    return str(variant).strip().lower() == VIGILANCE


def vigilance_parts(choices: Mapping[str, Any], trials: int | None) -> list[dict[str, Any]]:
    design = load_variant(VIGILANCE).design
    part = {"variant": VIGILANCE, "trials": trials or design.trials, "gap_ms": design.gap_ms}
    return [{**part, "keys": choices.get(_VIGILANCE_KEYS, design.keys)}]


def parts(
    choices: Mapping[str, Any], *, first_time: bool, trials: int | None
) -> list[dict[str, Any]]:
    """The protocol's parts. The chosen variant gets about as much time as the default one."""
    simple, usual = load_study(PROTOCOL).tasks
    variant = load_variant(str(choices["variant"]))
    if variant.game == simple.variant.game:
        raise failure("design.daily_simple")
    gap_ms = typical(usual.design.gap_ms)
    usual_ms = gap_ms + mean(usual.design.fixation_ms) + usual.variant.typical_rt_ms
    own_ms = gap_ms + mean(variant.design.fixation_ms) + variant.typical_rt_ms
    steps = max(int(usual.design.trials * usual_ms / own_ms / _TRIAL_STEP + 0.25), 2)
    task = {
        "variant": choices["variant"],
        "trials": trials or steps * _TRIAL_STEP,
        "practice": Design().practice if first_time else usual.design.practice,
        **({"keys": choices["keys"]} if "keys" in choices else {}),
    }
    if variant.design.time_limit_s:  # it has its own length, and after the first day no practice
        own = {"trials": trials} if trials else {}
        task = {key: task[key] for key in task.keys() - {"trials", "practice"}} | own
        task |= {} if first_time else {"practice": 0}
    shorter = min((trials or usual.design.trials) / usual.design.trials, 1)
    reactions = {
        "variant": simple.variant.name,
        "trials": math.ceil(simple.design.trials * shorter),
        "practice": simple.design.practice,
    }
    return [reactions, task]
