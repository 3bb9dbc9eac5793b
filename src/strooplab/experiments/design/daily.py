"""The daily test: what a person chose last time, and today's protocol."""

import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path
from statistics import mean
from typing import Any

from strooplab.errors import StrooplabError
from strooplab.experiments.design.study import load_study
from strooplab.experiments.design.trial_settings import Design
from strooplab.experiments.design.variants import load_variant
from strooplab.rules.simple import VIGILANCE
from strooplab.store.sidecar import read_sidecar
from strooplab.store.writer import file_part

PROTOCOL = "daily"
_LATELY = 30  # a variant counts as known if it was finished within this many sessions
_PRACTISED = 3  # after this many of those, the instructions are left out
_TRIAL_STEP = 24  # in multiples of this, every game's conditions get whole numbers of trials
_VIGILANCE_KEYS = "vigilance_keys"  # among the choices


def last_choices(folder: Path, participant: str) -> dict[str, Any] | None:
    """What the person chose for their latest session, or None if they have had none."""
    return next(map(_choices, past_sessions(folder, participant)), None)


def knows(folder: Path, participant: str, variant: str) -> bool:
    """Whether the person has finished the variant lately, and needs only a warm-up."""
    return bool(_finished(folder, participant, variant))


def is_practised(folder: Path, participant: str, variant: str, choices: Mapping[str, Any]) -> bool:
    """Whether the person has done this task so often, and lately just so, as to need no telling."""
    earlier = _finished(folder, participant, variant)
    names = [_VIGILANCE_KEYS] if variant == VIGILANCE else ["keys", "settings", "palette"]
    return len(earlier) >= _PRACTISED and all(
        (earlier[0].get(name) or None) == (choices.get(name) or None) for name in names
    )


def _finished(folder: Path, participant: str, variant: str) -> list[dict[str, Any]]:
    """The choices of the recent sessions in which the variant was finished, the latest first."""
    return [
        _choices(facts)
        for facts in islice(past_sessions(folder, participant), _LATELY)
        if facts.get("finished") is True
        if variant
        == (VIGILANCE if facts.get("order") == [VIGILANCE] else _choices(facts).get("variant"))
    ]


def _choices(facts: Mapping[str, Any]) -> dict[str, Any]:
    choices = facts.get(PROTOCOL)
    return choices if isinstance(choices, dict) else {}


def past_sessions(folder: Path, participant: str) -> Iterator[dict[str, Any]]:
    """The JSON files of the person's tests at the desk, the latest first."""
    files = folder.glob(f"{file_part(participant)}_{PROTOCOL}_*.csv")
    for facts in _facts(sorted(files, key=lambda path: path.stem, reverse=True)):
        # Names such as "A.B" and "A B" give the same file names.
        if facts.get("participant") == participant and facts.get("source") != "browser":
            yield facts


def people(folder: Path) -> list[str]:
    one_each = {path.name.partition("_")[0]: path for path in folder.glob(f"*_{PROTOCOL}_*.csv")}
    return sorted(str(facts.get("participant")) for facts in _facts(one_each.values()))


def _facts(files: Iterable[Path]) -> Iterator[dict[str, Any]]:
    for path in files:
        # One damaged file must not cost today's session.
        with suppress(StrooplabError, OSError):
            yield read_sidecar(path)


def chosen(last: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """Today's choices. Keys and settings belong to a variant, and do not pass to another."""
    last = {"variant": load_study(PROTOCOL).tasks[-1].variant.name, **last}
    given = dict(given)
    if is_vigilance(given.get("variant")):
        # It is a test beside the daily one, whose variant and keys stay as they are.
        if given.pop("settings", None):
            raise StrooplabError("the vigilance test has no settings")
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
        raise StrooplabError(
            "every daily test begins with simple reactions. Choose a variant to follow them, "
            "such as stroop."
        )
    gap_ms = mean(usual.design.gap_ms)
    usual_ms = gap_ms + mean(usual.design.fixation_ms) + usual.variant.typical_rt_ms
    own_ms = gap_ms + mean(variant.design.fixation_ms) + variant.typical_rt_ms
    steps = max(int(usual.design.trials * usual_ms / own_ms / _TRIAL_STEP + 0.25), 2)
    task = {
        "variant": choices["variant"],
        "trials": trials or steps * _TRIAL_STEP,
        "practice": Design().practice if first_time else usual.design.practice,
        **({"keys": choices["keys"]} if "keys" in choices else {}),
    }
    shorter = min((trials or usual.design.trials) / usual.design.trials, 1)
    reactions = {
        "variant": simple.variant.name,
        "trials": math.ceil(simple.design.trials * shorter),
        "practice": simple.design.practice,
    }
    return [reactions, task]
