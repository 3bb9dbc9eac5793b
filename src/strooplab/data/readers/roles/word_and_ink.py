"""The word and its ink, and the condition that follows from them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from strooplab.data.readers.core.cells import Column, Mask
from strooplab.data.readers.core.file_state import FileState, Origin, origin_in, together
from strooplab.data.readers.core.labels import CONGRUENT, INCONGRUENT, NEUTRAL
from strooplab.data.readers.core.names import is_derived, key, says_practice
from strooplab.data.readers.core.options import INKS, matcher
from strooplab.data.readers.core.problems import quoted
from strooplab.data.readers.roles.colours import colour_in
from strooplab.errors import failure
from strooplab.text.messages import Option, Quoted, message

_WORD = re.compile(r"word|text|stim|meaning|name|item|wort|^mot|palabra|woord|parola")
_INK = re.compile(r"colou?r|ink|^col$|font|hue|farbe|couleur|kleur|^cor$")
_NEITHER = re.compile(
    r"resp|ans|corr|key|press|click|select|choice|chosen|button|background|expected|feedback"
    r"|started$|stopped$"
)
_STYLE = re.compile(r"(?<![-\w])color\s*[:=]\s*['\"]?\s*(rgb\([^)]*\)|#?\w+)", re.I)


@dataclass(frozen=True)
class WordAndInk:
    word: Column  # English colour names, empty for any other word
    colour: Column
    condition: Column
    origin: Origin


def find_word_and_ink(state: FileState) -> WordAndInk | None:
    """The word and ink columns. None if no pair makes a Stroop task, or if two pairs disagree."""
    table = state.table
    fitting = [
        name
        for name in table.names
        if not (_NEITHER.search(key(name)) or is_derived(name) or says_practice(name))
    ]
    words = state.given("word")
    inks = state.given("colour")
    if words and inks:
        return _as_named(state, words[0], inks[0])
    if words is None:
        words = [name for name in fitting if _WORD.search(key(name))]
        words = words or [name for name in fitting if re.search("target|distract", key(name))]
    inks = [name for name in fitting if _INK.search(key(name))] if inks is None else inks
    # `wordColor` is an ink where there is also a `word`.
    words.sort(key=lambda name: (bool(_INK.search(key(name))), len(name)))
    inks.sort(key=len)
    found = [
        stimuli
        for word in words
        for ink in inks
        if word != ink
        if (stimuli := _compare(table[word], table[ink], state.rows, _pair(word, ink)))
    ]
    if not found and (name := table.find("stimulus")):
        word, ink = table[name].recode(visible_text), table[name].recode(_ink_in_html)
        origin = Origin(message("reading.origin.html", name=Quoted(name)))
        return _compare(word, ink, state.rows, origin)
    for one, other in permutations(found, 2):
        both = state.rows & one.condition.where(bool) & other.condition.where(bool)
        if (both & ~one.condition.equals(other.condition)).any():
            return None
    return found[0] if found else None


def by_inks(state: FileState) -> Callable[[str], str] | None:
    """Puts a colour's name for each code that the user has given it, if they gave any."""
    tests = {ink: matcher(own) for ink, own in state.options.levels.items() if ink in INKS}

    def decode(text: str) -> str:
        return next((ink for ink, test in tests.items() if test(text)), text)

    return decode if tests else None


def _as_named(state: FileState, *names: str) -> WordAndInk | None:
    """The columns that the user named. Unless another has the condition, they must pair."""
    word, ink = (state.table[name].recode(by_inks(state) or str) for name in names)
    found = _compare(word, ink, state.rows, _pair(*names), given=True)
    odd = [t for each in (ink, word) for t in each.counts(state.rows) if not colour_in(t)]
    if odd and not found and not state.given("condition") and not state.options.factors:
        hint = message("reading.advice.colours", option=Option("levels", {"red": "VALUE"}))
        raise failure("reading.roles.no_pair", hint, columns=_pair(*names).text, values=quoted(odd))
    return found


def _pair(word: str, ink: str) -> Origin:
    return together([origin_in("word", word), origin_in("colour", ink)])


def visible_text(html: str) -> str:
    return re.sub(r"<[^<>]*>", "", html).strip()


def _ink_in_html(html: str) -> str:
    inks = _STYLE.findall(html)
    # Instructions and feedback may be coloured too, but are more than one word.
    return str(inks[0]) if len(inks) == 1 and len(visible_text(html).split()) == 1 else ""


def _compare(
    word: Column, ink: Column, rows: Mask, origin: Origin, given: bool = False
) -> WordAndInk | None:
    if len(ink.values) > 2000:  # these are measurements, and comparing them would take long
        return None
    word = word.outline
    shown = ~word.missing() & ~ink.missing()
    words, inks = word.counts(rows & shown), ink.counts(rows & shown)
    if not inks or len(inks) > 24 or (len(inks) < 2 and not given):
        return None

    def meaning(text: str) -> str:
        return colour_in(text) or key(text)

    said, printed = set(map(meaning, words)), set(map(meaning, inks))
    # A word is neutral only if every ink has its word. Else it may be a colour in a language
    # that we lack.
    others = [text for text in words if not colour_in(text) and meaning(text) not in printed]
    strings = all(len(set(text.casefold())) == 1 for text in others)  # XXXX, ####
    named = all(colour_in(text) and not re.search(r"\d", text) for text in inks)
    # In the reverse task, the neutral word is in an ink that is no answer.
    no_answers = {"black", "grey", "white"} - said
    if not (
        printed - (no_answers if given else set()) <= said
        or (named and strings and any(map(colour_in, words)))
    ):
        return None
    if len(printed) < len({text.casefold() for text in inks}):  # two inks share a colour name
        return None
    same = word.recode(meaning).equals(ink.recode(meaning))
    if not given and same[rows & shown].all():  # both columns describe the same thing
        return None
    neutral = word.among(*others) | ink.where(lambda text: colour_in(text) in no_answers)
    codes = np.select([~shown, same, neutral], [0, 1, 2], 3)
    condition = Column(codes, ["", CONGRUENT, NEUTRAL, INCONGRUENT])
    return WordAndInk(word.recode(colour_in), ink.recode(colour_in), condition, origin)
