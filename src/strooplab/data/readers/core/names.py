"""What a column's name says about its contents."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

# E-Prime adds the log level to a name, and Inquisit the kind of variable.
_DECORATION = re.compile(
    r"\[(session|block|trial|subtrial|loglevel\d+)\]$|^(values|expressions|script)\.", re.I
)
_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


@lru_cache(maxsize=65536)
def tokens(text: str) -> tuple[str, ...]:
    """The words of a name or label, in lower case and without accents."""
    text = unicodedata.normalize("NFKD", _DECORATION.sub("", text.strip()))
    text = "".join(letter for letter in text if not unicodedata.combining(letter))
    text = re.sub(r"(RT|ID)(s|ms|sec)\b", lambda found: found[0].capitalize(), text)
    return tuple(re.findall(r"[^\W\d_]+|\d+", _BOUNDARY.sub(" ", text).casefold()))


@lru_cache(maxsize=65536)
def key(text: str) -> str:
    """A form for comparing names, which ignores case, accents, spaces and punctuation."""
    return "".join(tokens(text))


def words(text: str) -> tuple[str, ...]:
    """Split a list of words that is written with spaces between them."""
    return tuple(text.split())


# The usual names of each role's column, as `key` spells them, in order of preference.
PARTICIPANT = words("""
    participant participantid participantcode participantnumber participantnr participantno
    subject subjectid subjectnr subjectnumber subjectnum subjectno subjectcode subj subjid subjnum
    sub subid subno subnum ppt pptid ppid pp ppn ppnr pid sid vp vpn vpnr vpnum vpcode
    versuchsperson proband teilnehmer proefpersoon deelnemer sujet sujeto participante
    participantprivateid participantpublicid prolificpid prolificid workerid person personid
    被试 被试编号 userid student studentid pupil partid partnr pno pnr pnum
    subjectname participantname
""")
# A column with one of these names might instead number trials or stimuli.
MAYBE_PARTICIPANT = words("id runid uniqueid jatosstudyresultid user username name code")
SESSION = words("""
    session sessionnr sessionnumber sessionnum sessionno sessionid sess ses sitzung sesion sessie
    visit timepoint
""")
BLOCK = words("""
    block blocknum blocknumber blocknr blockno blockn blockindex blockid blk trialblock bloc bloque
    blok
""")
TRIAL = words("trial trialnum trialnumber trialnr trialno trialn trl durchgang essai ensayo")
# Tasks that share their conditions' names with the Stroop task, and are often run beside it.
OTHER_TASKS = re.compile(r"flanker|simon(?!e)|nback|gonogo|stopsignal|^ant$")
RESPONSE = words("""
    response resp keys key keypress keypressed pressedkey responsekey respkey answer givenanswer
    userresponse participantresponse buttonpressed clickedname antwort reponse respuesta
""")
EXPECTED = words("""
    correctresponse corrans correctans correctanswer correctkey corrresp correctresp corrkey cresp
    expected expectedresponse expectedkey rightanswer correctcolor correctcolour correctbutton
""")

BLOCKS = re.compile(r"bloc?k|blk|round|run$|cycle|loop|this(rep)?n$|^part$|^phase$")

_OF_THE_TASK = re.compile(
    r"trial|stim|item|bloc?k|task|cond|sess|phase|exp|list|node|word|colo|file|sender"
)
_TASK = re.compile(r"task|stroop(type|kind|mode)|^rule$|^exp(id|name|eriment|erimentname)$|aufgabe")
_ABOUT_TASKS = re.compile(r"order|version|list|group|number|num$|^is|switch|transition")
# The item, the answer, and what follows from a person's speed go with the times by themselves.
_OF_THE_ANSWER_OR_ITEM = re.compile(
    r"resp|answer|key|press|button|corr|slow|fast|late|time|outlier|feedback|point|score|reward"
    r"|duration|frame|bin$|quant|started|stopped|onset|offset|exclu|valid|error|miss|input|mouse"
    r"|word|text|colou?r|ink|stimulus$|item|image|thisindex|thistrialn"
)
_CONDITION = re.compile(
    r"[ck]ongru|compatib|^cond|^cong$|condition|bedingung|^(trial|stim|stimulus|item|stroop)?type$"
    r"|^trialcode$|^match$"
)
_STAGE = frozenset(
    words("""
    phase stage part block blockcode blocktype blockname task type procedure proc running trial
    trialcode trialtype condition section sender screen display mode event tag list routine
    session run round conds conditions
    """)
)
# These words mark a column that describes other trials, or sums up many, and not its own row.
_DERIVED = frozenset(
    words("""
    avg average mean mn median total sum sd std log ln z min max limit deadline timeout window
    cutoff prev previous last next lag pre prior cumulative running count percent pct prop rate
    proportion
    """)
)
_OTHER_PROPERTIES = words(".keys .corr .started .stopped .duration .acc resp onsettime")
_UNITS = {
    **dict.fromkeys(words("ms msec msecs millis millisecond milliseconds"), "ms"),
    **dict.fromkeys(words("s sec secs second seconds sek sekunden"), "s"),
    **dict.fromkeys(words("us μs microseconds"), "us"),
}
_RT = re.compile(
    r"\b(?:rt(?! ?time)s?|latency|latenz|(?:response|reaction|resp|react) ?(?:times?|latency)"
    r"|reaktionszeit|antwortzeit|reactietijd|^tr$|^rz$"
    r"|(?:temps|time) (?:de )?(?:reaction|rep(?:onse)?)"
    r"|tiempo (?:de )?(?:reaccion|respuesta)|(?<=^mouse )time|反应时间?)(ms|sec)?\b"
)
_BARE_TIME = re.compile(r"time( taken| spent| elapsed)?|zeit|tijd|temps|tiempo|tempo|czas")
_SCORE = re.compile(
    r"\b(?:(?:is |was )?(?:correct|corr|correctness|iscorrect|acc|accuracy|accurate|korrekt"
    r"|richtig|correct[oae]|acierto|juist|goed|正确)|^(?:hit|success|score|cor|outcome|result)$"
    r"|(?P<inverse>(?:is )?(?:errors?|err|incorrect|fehler|erreur|fout)))\b"
)
_PRACTICE = re.compile(
    r"^(prac|prakti|train(?!ed)|warmup|ubung|uebung|oefen|entrain|entren|tutorial|练习)"
)


@dataclass(frozen=True)
class Measure:
    """A column of times or scores. The stem is the rest of its name: `resp` in `resp.rt`."""

    name: str
    stem: tuple[str, ...]
    unit: str | None = None
    inverse: bool = False  # 1 means an error, and not a right answer


@lru_cache(maxsize=65536)
def time_in(name: str) -> Measure | None:
    text = " ".join(tokens(name))
    if not (found := _last(_RT, text)):
        return None
    rest = f"{text[: found.start()]} {found[1] or ''} {text[found.end() :]}".split()
    units = {} if name.lower().endswith(".rt") else _UNITS  # `S.RT` is of an object S, not seconds
    unit = next((units[word] for word in rest if word in units), None)
    stem = tuple(word for word in rest if word not in units and not (unit and word == "in"))
    # A component may itself be called `resp_time`, and `resp_time.keys` is no time.
    other = bool(stem) and name.lower().endswith(_OTHER_PROPERTIES)
    return None if other or is_derived(name) else Measure(name, stem, unit)


@lru_cache(maxsize=65536)
def bare_time_in(name: str) -> Measure | None:
    """A column called just `Time`, which holds response times, or in some files a clock."""
    unit = next((_UNITS[word] for word in tokens(name) if word in _UNITS), None)
    rest = " ".join(word for word in tokens(name) if word not in _UNITS and word != "in")
    return Measure(name, (), unit) if _BARE_TIME.fullmatch(rest) else None


@lru_cache(maxsize=65536)
def score_in(name: str) -> Measure | None:
    text = " ".join(tokens(name))
    if not (found := _last(_SCORE, text)) or key(name) in EXPECTED or is_derived(name):
        return None
    stem = tuple(f"{text[: found.start()]} {text[found.end() :]}".split())
    return Measure(name, stem, inverse=bool(found["inverse"]))


def _last(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    found = list(pattern.finditer(text))
    return found[-1] if found else None


def is_derived(name: str) -> bool:
    return not _DERIVED.isdisjoint(tokens(name))


def is_mean_time(name: str) -> bool:
    averaged = not {"avg", "average", "mean", "mn", "median"}.isdisjoint(tokens(name))
    return averaged and bool(_RT.search(" ".join(tokens(name))))


def is_of_the_task(name: str) -> bool:
    return bool(_OF_THE_TASK.search(key(name)))


def is_code(name: str) -> bool:
    """Whether a column of this name, such as `ResponseId`, may hold a code for each person."""
    return key(name).endswith(("id", "code", "name", "token")) and not is_of_the_task(name)


def is_part(name: str) -> bool:
    """Whether trials may be counted afresh for each value in a column of this name."""
    return (is_stage(name) or bool(BLOCKS.search(key(name)))) and not is_code(name)


def names_tasks(name: str) -> bool:
    """Whether a column of this name says which task a trial is from."""
    return bool(_TASK.search(key(name))) and not _ABOUT_TASKS.search(key(name))


def may_split(name: str) -> bool:
    """Whether a column of this name may divide a person's trials into tasks or parts."""
    if time_in(name) or score_in(name):
        return False
    # `Running` is E-Prime's list of trials, and Inquisit and OpenSesame note when a run began.
    if names_tasks(name) or key(name) in ("running", "time", "datetime", "starttime"):
        return True
    return not (is_derived(name) or _OF_THE_ANSWER_OR_ITEM.search(key(name)))


def is_condition(name: str) -> bool:
    return bool(_CONDITION.search(key(name)))


@lru_cache(maxsize=65536)
def is_stage(name: str) -> bool:
    """Whether a column of this name may say which part of the session a row is from."""
    return not _STAGE.isdisjoint(tokens(name)) or key(name).endswith(("phase", "stage", "part"))


@lru_cache(maxsize=65536)
def says_practice(text: str) -> bool:
    parts = tokens(text)
    if not {"no", "non", "not", "post", "after"}.isdisjoint(parts):
        return False
    if re.search("(pre|before)train", key(text)):  # the test before an intervention
        return False
    return any(map(_PRACTICE.match, parts)) or key(text).endswith(("practice", "warmup"))


def phase_in(text: str) -> str:
    return "practice" if says_practice(text) else "test"
