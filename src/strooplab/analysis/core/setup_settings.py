"""What makes two sessions of one variant unlike: language, words, settings, timing and device.

Seeds, the order of parts, the rotation of keys and the amount of trials or practice do not.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import cache
from pathlib import PureWindowsPath
from zlib import crc32

from strooplab.analysis.core.stored_tasks import StoredTask, dealing, table_in
from strooplab.rules.confusion import Confusion
from strooplab.stimuli.language import languages, load_language
from strooplab.stimuli.palette import BACKGROUND
from strooplab.store.record import JsonTable, SessionRecord

# Each value in words, by its protocol key or "key.entry". An empty text stands for the usual
# value, and what the files do not tell is absent.
SetupSettings = dict[str, str]

LANGUAGES = {"en": "English", "de": "German", "fr": "French", "es": "Spanish", "nl": "Dutch"}
# Named one by one, so that a key which a later release adds tells no sessions apart.
LOOK_KEYS = ("language", "palette", "font", "colours", "words", "screen")
TRIAL_KEYS = (
    *("settings", "shares", "feedback", "fixation_ms", "gap_ms", "deadline_ms", "nogo_ms"),
    *("keys", "legend", "neutral"),
)
_DESIGN_KEYS = ("word_language", "soa_ms", "exposure_ms")
SPOKEN, BY_HAND = "spoken", "not spoken"
_TASK_TEXTS = ("instructions", "spoken_instructions", "junior", "fillers", "actions", "die")


def telling_dealing(part: JsonTable) -> str:
    """`repeats`, or nothing for the default and its forerunner, which a study may have mixed."""
    return "" if dealing(part) in ("matched", "no-stimulus-twice") else dealing(part)


def stored_settings(record: SessionRecord, tasks: Sequence[StoredTask]) -> SetupSettings:
    """From a session's JSON file. If that was edited out of shape, there are none.

    `tasks` are all the protocol's parts of one variant, whichever of them this participant took.
    What differs between those is the study's design, and is the same in each of its sessions.
    """
    with suppress(LookupError, TypeError, ValueError, AttributeError, ZeroDivisionError):
        protocol = record.protocol
        parts = [_of_part(protocol, task) for task in tasks]
        if len(parts) == 1:
            return parts[0]
        return {
            key: " / ".join(sorted({part.get(key, "") for part in parts} - {""}))
            for key in dict.fromkeys(key for part in parts for key in part)
        }
    return {}


def _of_part(protocol: JsonTable, task: StoredTask) -> SetupSettings:
    if not protocol:
        return _trials(task)
    return (
        _looks(protocol, task)
        | _trials(task)
        | _answers(protocol, task)
        | design_settings(protocol, task.part)
    )


def design_settings(protocol: JsonTable, part: JsonTable) -> SetupSettings:
    """The keys that older sessions lack, each empty where it is absent or has its default."""
    items = ""
    if file := part.get("items"):
        # Two tables of one name may hold different items.
        rows = sorted(map(repr, protocol["item_tables"][file]))
        items = (
            f"the items {PureWindowsPath(file).name} #{crc32(''.join(rows).encode()) % 4096:03x}"
        )
    shade, device = protocol.get("background", BACKGROUND), part.get("input", "any")
    factors = sorted(table_in(part, "factors").items())
    return {
        "items": items,
        "background": f"background {shade}" * (shade != BACKGROUND),
        "input": f"{device} only" * (device != "any"),
        "factors": ", ".join(f"{name} = {level}" for name, level in factors),
        **{key: f"{key} = {_spelt(part[key])}" if part.get(key) else "" for key in _DESIGN_KEYS},
    }


def _looks(protocol: JsonTable, task: StoredTask) -> SetupSettings:
    own = {key: protocol[key] for key in LOOK_KEYS}
    texts = sorted(item for item in protocol["texts"].items() if item[0].startswith(_TASK_TEXTS))
    found = {
        "texts": "; ".join(f"{name} = “{text}”" for name, text in texts),
        # The path differs between computers. This class takes both kinds of slash.
        "font": own["font"] and f"font {PureWindowsPath(own['font']).name}",
        "screen": f"letters of {own['screen']['letter_height_deg']:g}°" if own["screen"] else "",
    }
    for colour in task.game.colours:
        found["palette"] = f"{own['palette']} palette"
        found[f"colours.{colour}"] = (
            ink := own["colours"].get(colour, "")
        ) and f"{ink} for {colour}"
    if task.part["neutral"] == "words" and task.part["shares"].get("neutral"):
        found["unrelated_words"] = "/".join(sorted(protocol["unrelated_words"]))
    return found


def _trials(task: StoredTask) -> SetupSettings:
    part, game = task.part, task.game
    values = {key: part[key] for key in (*TRIAL_KEYS, "call_ms") if key in part}
    del values["settings"]  # the game has them with their defaults filled in
    if part.get("items"):  # the table has the counts and the neutral words
        del values["shares"]
    if shares := values.get("shares"):
        total = sum(shares.values())
        values["shares"] = [f"{n / total:.0%} {name}" for name, n in sorted(shares.items()) if n]
    if "keys" in values:
        # Some labs counterbalance by hand, with the same keys in another order.
        values["keys"] = sorted(values["keys"])
    for key in {"fixation_ms", "gap_ms"}.intersection(values):
        values[key] = "–".join(dict.fromkeys(map(_spelt, values[key])))
    applies = {
        "nogo_ms": shares.get("nogo") if shares else getattr(game, "nogo", False),
        "neutral": shares and shares.get("neutral"),
        "call_ms": game.takes_calls,
    }
    values = {key: value for key, value in values.items() if applies.get(key, True)}
    values |= {f"settings.{name}": value for name, value in asdict(game).items()}
    values["settings.colours"] = sorted(game.colours)
    found = {key: f"{key.rpartition('.')[2]} = {_spelt(value)}" for key, value in values.items()}
    if shares:
        found["repeats"] = telling_dealing(part) and f"repeats = {dealing(part)}"
    return found


def _spelt(value: object) -> str:
    if isinstance(value, list | tuple):
        return "/".join(dict.fromkeys(map(_spelt, value))) or "none"
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:g}" if isinstance(value, int | float) else str(value)


def _answers(protocol: JsonTable, task: StoredTask) -> SetupSettings:
    voice, game = protocol.get("voice"), task.game
    if not (voice and (game.describe().spoken or game.takes_calls)):
        return {"voice": BY_HAND}
    with_card = voice["card_and_call"] and isinstance(game, Confusion)
    return {"voice": SPOKEN, "voice.card_and_call": "with the card’s key" * with_card}


def word_settings(
    record: SessionRecord, colours: tuple[str, ...], shown: Mapping[str, str]
) -> SetupSettings:
    """The language and each colour's word. `shown` has the words that the rows give."""
    code = record.language
    if code:
        usual, stored = _words().get(code, {}), protocol_words(record)
        known = {c: stored.get(c, usual.get(c, "")) for c in colours if record.protocol}
        replaced = replaced_words(code, {**known, **shown})
        return {"language": LANGUAGES.get(code, code)} | _each_word({*known, *shown}, replaced)
    if not shown:
        return {}
    # With no JSON file, only the words themselves can tell the language.
    ready = {c: w for c, w in shown.items() if any(own.get(c) == w for own in _words().values())}
    fitting = [code for code, own in _words().items() if ready.items() <= own.items()]
    replaced = {c: word for c, word in shown.items() if c not in ready or not fitting}
    language = {"language": LANGUAGES.get(fitting[0], fitting[0])} if len(fitting) == 1 else {}
    return language | _each_word(set(shown), replaced)


def _each_word(colours: set[str], replaced: Mapping[str, str]) -> SetupSettings:
    return {
        f"words.{c}": f"{replaced[c]} for {c}" if c in replaced else "" for c in sorted(colours)
    }


def protocol_words(record: SessionRecord) -> dict[str, str]:
    """A protocol's own colour words, which may stand under [words] or under [texts]."""
    protocol = record.protocol
    own = {**_colour_words(table_in(protocol, "texts")), **table_in(protocol, "words")}
    return {colour: str(word) for colour, word in own.items()}


def replaced_words(code: str, words: Mapping[str, str]) -> dict[str, str]:
    """Those that are not the language's own."""
    usual = _words().get(code, {})
    return {colour: word for colour, word in words.items() if word != usual.get(colour, "")}


@cache
def _words() -> dict[str, dict[str, str]]:
    return {code: _colour_words(load_language(code).texts) for code in languages()}


def _colour_words(texts: Mapping[str, str]) -> dict[str, str]:
    return {k.removeprefix("words."): text for k, text in texts.items() if k.startswith("words.")}
