"""In which settings two parts differ. The marks on the protocol's fields say which ones count."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cache, lru_cache
from itertools import combinations
from pathlib import PureWindowsPath
from typing import Any
from zlib import crc32

from strooplab.rules.confusion import Confusion
from strooplab.store.settings.described import SETUP, TASK, Pooling, Setting, settings_of, table_of
from strooplab.store.settings.protocol import BACKGROUND, Part, Protocol
from strooplab.store.settings.stored import ResolvedPart
from strooplab.store.settings.trial_settings import NO_STIMULUS_TWICE, spelt_wait
from strooplab.text.known_names import known_name
from strooplab.text.messages import Message, Text, listed, message

# Each value in words, by its key or by "key.entry". An empty text stands for the usual value. What
# is not known, or of no use in the task, is absent.
SettingValues = dict[str, Text]

SPOKEN, BY_HAND = message("setups.spoken"), message("setups.by_hand")
_TASK_TEXTS = ("instructions", "spoken_instructions", "junior", "fillers", "actions", "die")


@cache
def every_setting() -> dict[str, Setting]:
    return {each.key: each for model in (Protocol, Part) for each in settings_of(model)}


@lru_cache(maxsize=256)
def setting_values(own: ResolvedPart, level: Pooling, *, one_person: bool = False) -> SettingValues:
    """The values of the settings that are marked with this level or a higher one.

    Some labs counterbalance by hand, so the order of the keys counts only for `one_person`.
    """
    found: SettingValues = {}
    for key, setting in every_setting().items():
        is_known = not own.at_table or key in own.part.model_fields_set
        if setting.pooling < level or not is_known or not _APPLIES.get(key, bool)(own):
            continue
        value: Any = own.part if key in Part.model_fields else own.protocol
        for name in key.split("."):
            value = getattr(value, name, None)
        if key == "keys" and not one_person:
            value = sorted(value)
        if level == TASK and key in _AS_A_TASK:
            found[key] = _AS_A_TASK[key](own)
        elif key in _WORDINGS:
            words = _WORDINGS[key](value, own)
            found |= words if isinstance(words, dict) else {key: words}
        elif not table_of(key, setting.field):  # a table is told by its own keys
            found[key] = _equation(key, value) if value or setting.field.default else ""
    return found


def _equation(key: str, value: object) -> str:
    return f"{key.rpartition('.')[2]} = {_spelt(value)}"


def _spelt(value: object, between: str = "/") -> str:
    if isinstance(value, list | tuple):
        return between.join(dict.fromkeys(map(_spelt, value))) or "none"
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:g}" if isinstance(value, int | float) else str(value)


def _has_fillers(own: ResolvedPart) -> bool:
    return bool(own.part.shares.get("neutral"))


def _speaks_confusion(own: ResolvedPart) -> bool:
    return bool(own.protocol.voice) and isinstance(own.game, Confusion)


def _game_settings(_: object, own: ResolvedPart) -> SettingValues:
    values = asdict(own.game) | {"colours": sorted(own.game.colours)}
    return {f"settings.{name}": _equation(name, value) for name, value in values.items()}


def _shares(shares: dict[str, float], _: ResolvedPart) -> str:
    total = sum(shares.values())
    each = [f"{n / total:.0%} {name}" for name, n in sorted(shares.items()) if n]
    return _equation("shares", each) if shares else ""


def _items_digest(own: ResolvedPart) -> str:
    """Two tables of one name may hold different items."""
    rows = [row.model_dump_json() for row in own.items]
    if own.part.order != "fixed" and not any(row.chunk for row in own.items):
        rows.sort()
    return f"#{crc32(''.join(rows).encode()) % 16**6:06x}" if rows else ""


def for_colour(value: str, colour: str) -> Message:
    return message(
        "setups.for_colour", value=value, colour=known_name(f"terms.level.{colour}", colour)
    )


def _each_colour(key: str, values: dict[str, str], own: ResolvedPart) -> SettingValues:
    return {f"{key}.{c}": for_colour(values[c], c) if c in values else "" for c in own.game.colours}


def _texts(texts: dict[str, str], _: ResolvedPart) -> str:
    return "; ".join(f"{k} = “{v}”" for k, v in sorted(texts.items()) if k.startswith(_TASK_TEXTS))


def _voice(voice: object, own: ResolvedPart) -> Text:
    return SPOKEN if voice and (own.game.describe().spoken or own.game.takes_calls) else BY_HAND


def _unless(*usual: str, key: str) -> Callable[[str, ResolvedPart], Text]:
    return lambda value, _: "" if value in usual else message(key, value=value)


def _repeats(value: str, _: ResolvedPart) -> str:
    """A study under way may have mixed the default and its forerunner."""
    return "" if value in ("matched", NO_STIMULUS_TWICE) else _equation("repeats", value)


def _items(file: str, own: ResolvedPart) -> Text:
    name = PureWindowsPath(file).name
    return file and message("setups.items", name=name, digest=_items_digest(own))


# The settings that only some tasks have a use for.
_APPLIES: dict[str, Callable[[ResolvedPart], object]] = {
    "nogo_ms": lambda own: (
        own.part.shares.get("nogo") or (own.at_table and vars(own.game).get("nogo"))
    ),
    "call_ms": lambda own: own.game.takes_calls,
    "neutral": _has_fillers,
    "unrelated_words": lambda own: _has_fillers(own) and own.part.neutral == "words",
    "palette": lambda own: own.game.colours,
    "voice.card_and_call": _speaks_confusion,
    "voice.silent": _speaks_confusion,
}
# The settings that are not simply compared, and named, as "key = value".
_WORDINGS: dict[str, Callable[[Any, ResolvedPart], Text | SettingValues]] = {
    "variant": lambda _, own: type(own.game).__name__,
    "settings": _game_settings,
    "shares": _shares,
    "repeats": _repeats,
    "fixation_ms": lambda span, _: f"fixation_ms = {_spelt(span, '–')}",
    "gap_ms": lambda span, _: f"gap_ms = {spelt_wait(span)}",
    "onset_interval_ms": lambda wait, _: f"onset_interval_ms = {spelt_wait(wait)}" if wait else "",
    "points": lambda own, _: f"points = {own.right}/{own.wrong}" if own else "",
    "feedback_ms": lambda ms, _: "" if ms == 400 else f"feedback_ms = {ms:g}",
    "scanner": lambda scanner, _: "[scanner]" if scanner else "",
    "order": lambda order, _: "" if order == "shuffled" else _equation("order", order),
    "input": _unless("any", key="setups.only"),
    "background": _unless(BACKGROUND, key="setups.background"),
    "palette": _unless(key="setups.palette"),
    # A path differs between computers. This class takes both kinds of slash.
    "font": lambda path, _: path and message("setups.font", name=PureWindowsPath(path).name),
    "items": _items,
    "factors": lambda levels, _: ", ".join(_equation(*pair) for pair in sorted(levels.items())),
    "colours": lambda inks, own: _each_colour("colours", inks, own),
    "words": lambda _, own: _each_colour("words", own.protocol.colour_words, own),
    "unrelated_words": lambda words, _: "/".join(sorted(words)),
    "texts": _texts,
    "screen.letter_height_deg": lambda degrees, _: (
        message("setups.letters", degrees=degrees) if degrees else ""
    ),
    "voice": _voice,
    "voice.card_and_call": lambda is_on, _: message("setups.with_key") if is_on else "",
    "voice.silent": lambda actions, _: _equation("silent", sorted(actions)),
}
# A task is what is shown, whatever its file is called and whichever key chose the language.
_AS_A_TASK: dict[str, Callable[[ResolvedPart], str]] = {
    "items": _items_digest,
    "word_language": lambda own: (
        "" if own.items else own.part.word_language or own.protocol.language
    ),
}


@dataclass(frozen=True)
class PooledParts:
    """Two unlike parts of one protocol, whose trials no column tells apart."""

    first: Part
    second: Part
    keys: tuple[str, ...]  # in which they differ

    @property
    def refused_keys(self) -> list[str]:
        if self.first.group != self.second.group:
            return []
        return [
            key
            for key in self.keys
            if every_setting()[key].refused
            and getattr(self.first, key) != getattr(self.second, key)
        ]

    def told(self, key: str, keys: Sequence[str] = ()) -> Message:
        name = self.first.variant
        differing = listed((f"'{each}'" for each in keys or self.keys), 20)
        return message(
            key, message("design.tell_parts_apart", name=name), name=name, keys=differing
        )


def pooled_parts(parts: Sequence[ResolvedPart]) -> Iterator[PooledParts]:
    for a, b in combinations(parts, 2):
        groups = {a.part.group, b.part.group} - {None}
        if a.part.variant != b.part.variant or len(groups) > 1 or _cells(a).isdisjoint(_cells(b)):
            continue
        one, other = (setting_values(each, SETUP, one_person=True) for each in (a, b))
        keys = (key.partition(".")[0] for key in one if other.get(key, one[key]) != one[key])
        if own := tuple(key for key in dict.fromkeys(keys) if key in Part.model_fields):
            yield PooledParts(a.part, b.part, own)


@lru_cache(maxsize=64)
def _cells(own: ResolvedPart) -> set[object]:
    """Each combination of values that the part's trials have in the study's own columns."""
    part = own.part
    rows = [(row.factors, row.soa_ms, row.exposure_ms) for row in own.items] or [({}, None, None)]
    return {
        (
            frozenset((name, level) for name, level in (part.factors | factors).items() if level),
            (part.soa_ms or 0) if soa_ms is None else soa_ms,
            exposure_ms or part.exposure_ms,
        )
        for factors, soa_ms, exposure_ms in rows
    }
