"""The usual ways to write a condition, a yes or no, and a missing value."""

import math
import re
import unicodedata
from functools import lru_cache

from strooplab.data.readers.core.names import key, tokens, words

CONGRUENT, INCONGRUENT, NEUTRAL = "congruent", "incongruent", "neutral"
CONDITIONS = (CONGRUENT, INCONGRUENT, NEUTRAL, "action", "nogo", "contra", "simple")

_MISSING = frozenset(words("na n/a nan none null undefined nil missing - -- . ? [] #n/a <na>"))

_AGREE = (
    r"(?:[ck]ongru[a-z]*|[ck]ompatib[a-z]*|consistent|match(?:ed|ing)?|[ck]ong?r?|comp|same|cg)"
)
_WORDS = (
    (
        re.compile(rf"(?:in|non|not|no|un|mis){_AGREE}|inc|icg|ncg|conflict|different|diff"),
        INCONGRUENT,
    ),
    (re.compile(_AGREE), CONGRUENT),
    (re.compile(r"neutr[a-z]*|neut?|ntr|control|ctrl|kontrolle"), NEUTRAL),
)
# Inquisit's trial codes run words together, as in `redincongruent`.
_RUN_TOGETHER = (
    (re.compile(r"(?:in|non)[ck]?ongru|incompatib|不一致"), INCONGRUENT),
    (re.compile(r"[ck]ongru|compatib|一致"), CONGRUENT),
    (re.compile(r"neutral|control$|中性"), NEUTRAL),
)
INITIALS = {
    **dict.fromkeys(words("c k co cg"), CONGRUENT),
    **dict.fromkeys(words("i ic ig in ik"), INCONGRUENT),
    **dict.fromkeys(words("n ne nt"), NEUTRAL),
}

_YES = frozenset(words("true t yes y wahr ja vrai oui verdadero si waar"))
_NO = frozenset(words("false f no n falsch nein faux non falso onwaar nee"))
_BOOLEANS = {
    **dict.fromkeys(words("wahr vrai verdadero waar"), "true"),
    **dict.fromkeys(words("falsch faux falso onwaar"), "false"),
}
_RIGHT = frozenset(
    words("correct corr accurate right hit ok success richtig korrekt correcto goed juist")
)
_WRONG = frozenset(
    words("""
    incorrect incorr wrong error err miss missed fail failure timeout timedout tooslow toolate slow
    inaccurate noresponse noresp omission fehler inkorrekt incorrecto fout
    """)
)
_NO_ANSWER = frozenset(words("timeout timedout tooslow toolate miss missed noresponse noresp"))
_NO_TRIAL = frozenset(
    words("""
    fixation fix fixcross cross feedback instruction instructions instr iti isi blank cue rest break
    pause welcome debrief
    """)
)


def is_missing(text: str) -> bool:
    return not text or text.casefold() in _MISSING


def is_no_level(text: str) -> bool:
    """Whether a factor's cell is missing. A level may well be called none, as a cue's is."""
    if text.startswith("#") and re.fullmatch(r"#[A-Z/0]+[!?]|#NV", text):  # a formula's error
        return True
    return is_missing(text) and text.casefold() not in ("none", "nil")


def level_in(text: str) -> str:
    """A factor's cell as it is, or empty if it is missing."""
    return "" if is_no_level(text) else text


def level_key(text: str) -> str:
    """A form that a level shares with what a spreadsheet makes of it: 0.50, 0,5 and 50% are one."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("−", "-")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", text):  # 1,000 may be a thousand, and not 1
        return text.replace(",", ".")
    if found := re.fullmatch(r"([-+]?(?:\d{1,15}(?:[.,]\d*)?|[.,]\d+)(?:e[-+]\d\d)?) ?(%?)", text):
        return f"{float(found[1].replace(',', '.')) / (100 if found[2] else 1) + 0.0:.15g}"
    return _BOOLEANS.get(text, text.rstrip(".") or text)


def own_condition(text: str) -> str:
    """A condition in one of our files, which an item table may have given any name. Or empty."""
    name = re.sub(r"(?<=\d)[.,]0+$|\.$", "", text.lower())  # as a spreadsheet may have left it
    return name if re.fullmatch(r"[^\W_][\w -]{0,39}", name) else ""


def says_no_answer(text: str) -> bool:
    return is_missing(text) or (text[0].isalpha() and key(text) in _NO_ANSWER)


@lru_cache(maxsize=65536)
def says_no_trial(text: str) -> bool:
    parts = tokens(text)
    return not _NO_TRIAL.isdisjoint(parts) and {"no", "with", "without"}.isdisjoint(parts)


@lru_cache(maxsize=65536)
def condition_in(text: str) -> str:
    """The condition that a label names, alone or among other words; empty if none or several."""
    if len(text) > 80 or not any(map(str.isalpha, text)):
        return ""
    spaced = " ".join(tokens(text))
    if re.search(r"\b(mostly|mainly)", spaced):  # a kind of block, not of trial
        return ""
    parts = re.sub(r"\b(in|non|not|no|un|mis) ", r"\1", spaced).split()
    named = {
        next((name for pattern, name in _WORDS if pattern.fullmatch(part)), "")
        or next((name for pattern, name in _RUN_TOGETHER if pattern.search(part)), "")
        for part in parts
    } - {""}
    return named.pop() if len(named) == 1 else ""


def number_in(text: str) -> float:
    """A plain number with either decimal mark, or NaN."""
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.nan


def truth_in(text: str) -> float:
    """1 for yes, 0 for no, NaN for anything else."""
    if (number := number_in(text)) in (0, 1):
        return number
    return 1.0 if key(text) in _YES else 0.0 if key(text) in _NO else math.nan


def score_of(text: str) -> float:
    """1 for a right answer, 0 for a wrong one or none, NaN for anything else."""
    text = text.strip("[]")
    if key(text) in _RIGHT or text in ("✓", "✔"):
        return 1.0
    # As in `wrong key` and `no sound`.
    kind_of_error = tokens(text)[:1] in (("incorrect",), ("wrong",), ("no",))
    if key(text) in _WRONG or kind_of_error or text in ("-1", "-1.0", "✗", "✘"):
        return 0.0
    return truth_in(text)
