"""A session's settings in words, by which the sessions of one variant are sorted into setups."""

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache

from strooplab.stimuli.language import languages, load_language
from strooplab.store.settings.comparing import SettingValues, for_colour, setting_values
from strooplab.store.settings.described import SETUP
from strooplab.store.settings.protocol import colour_words_in
from strooplab.store.settings.stored import ResolvedPart
from strooplab.text.known_names import known_name
from strooplab.text.messages import Text, joined, message


def language_name(code: str) -> Text:
    return known_name(f"setups.language.{code}", code)


@lru_cache(maxsize=64)  # the sessions of a study share their parts
def stored_settings(parts: tuple[ResolvedPart, ...]) -> SettingValues:
    """Of all the protocol's parts of one variant, whichever of them this participant took.

    What differs between those is the study's design, and is the same in each of its sessions.
    """
    cells: dict[str, list[SettingValues]] = {}
    for own in parts:
        cell = repr((own.part.group, sorted(own.part.factors.items())))
        cells.setdefault(cell, []).append(setting_values(own, SETUP))
    found: SettingValues = {}
    for key in dict.fromkeys(key for cell in cells.values() for each in cell for key in each):
        # Cell by cell, so that two sessions in which the cells swap their values differ.
        values = [
            value
            for _, cell in sorted(cells.items())
            for value in sorted({each[key] for each in cell if key in each}, key=str)
        ]
        found[key] = (
            joined((v or message("setups.as_usual") for v in values), " / ")
            if len({*values}) > 1
            else values[0]
        )
    return found


def word_settings(code: str, own: ResolvedPart | None, shown: Mapping[str, str]) -> SettingValues:
    """The language and each colour's word. `shown` has the words that the rows give."""
    if code:
        words = dict(shown)
        if own and not own.at_table:
            stored = _words().get(code, {}) | own.protocol.colour_words
            words = {colour: stored.get(colour, "") for colour in own.game.colours} | words
        language = {"language": language_name(code)}
        return language | _each_word(words, replaced_words(code, words))
    if not shown:
        return {}
    # With no JSON file, only the words themselves can tell the language.
    ready = {c: w for c, w in shown.items() if any(own.get(c) == w for own in _words().values())}
    fitting = [code for code, own in _words().items() if ready.items() <= own.items()]
    replaced = {c: word for c, word in shown.items() if c not in ready or not fitting}
    language = {"language": language_name(fitting[0])} if len(fitting) == 1 else {}
    return language | _each_word(shown, replaced)


def _each_word(colours: Iterable[str], replaced: Mapping[str, str]) -> SettingValues:
    return {
        f"words.{c}": for_colour(replaced[c], c) if c in replaced else "" for c in sorted(colours)
    }


def replaced_words(code: str, words: Mapping[str, str]) -> dict[str, str]:
    """Those of the words that are not the language's own."""
    usual = _words().get(code, {})
    return {colour: word for colour, word in words.items() if word != usual.get(colour, "")}


@cache
def _words() -> dict[str, dict[str, str]]:
    return {code: colour_words_in(load_language(code).texts) for code in languages()}
