"""The pupils' own experiment: from lists of words or named groups to an ordinary protocol."""

import csv
import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from strooplab.app.options.study_choice import StudyChoice
from strooplab.errors import failure
from strooplab.rules.stroop import Stroop
from strooplab.stimuli.language import load_language
from strooplab.store.settings.factors import checked_text
from strooplab.store.settings.toml_file import InvalidValue
from strooplab.store.writer import file_part
from strooplab.text.messages import Quoted, listed
from strooplab.web.common.browser_limits import SHORT

LIST = "list"  # the factor, and so the trial file's column
MOST_LISTS, MOST_GROUPS, MOST_WORDS, LONGEST_WORD = 4, 4, 24, 20
_LEAST_TRIALS = 24  # of each list
_LONGEST_BLOCK = 96
_INKS = Stroop.colours
_LIST_MARKS = re.compile(r"(?:^|(?<=[,;\n])) *(?:\d+[.)]|[-–*•])[ \t]+|(?<=\w\w)\.$")


@dataclass(frozen=True)
class WordList:
    name: str
    words: tuple[str, ...]

    @classmethod
    def typed(cls, name: str, text: str) -> "WordList":
        """Words are parted by lines or commas or, if there are none of those, by spaces.

        A list's numbers or bullets, and the full stop at its end, are no part of a word.
        """
        bare = _LIST_MARKS.sub("", text.strip())
        entries = [" ".join(each.split()) for each in re.split(r"[,;\t\r\n]", bare) if each.strip()]
        return cls(
            " ".join(name.split()), tuple(entries if entries[1:] else " ".join(entries).split())
        )


@dataclass(frozen=True)
class OwnGroup:
    name: str
    instruction: str = ""  # what its members are to do


@dataclass(frozen=True, kw_only=True)
class OwnExperiment:
    """Without lists, the groups take the usual Stroop task."""

    title: str
    language: str
    lists: Sequence[WordList] = ()
    groups: Sequence[OwnGroup] = ()

    def __post_init__(self) -> None:
        lists, groups = len(self.lists), len(self.groups)
        if (
            1 in (lists, groups)
            or not (lists or groups)
            or lists > MOST_LISTS
            or groups > MOST_GROUPS
        ):
            raise failure("experiment.count", most=MOST_LISTS)
        if not re.search(r"[^\W_]", self.title):
            raise failure("experiment.no_title")
        for names in ([own.name for own in self.lists], [own.name for own in self.groups]):
            _check_names(names)
        for own in self.lists:
            if not 1 <= len(own.words) <= MOST_WORDS:
                raise failure("experiment.word_count", name=Quoted(own.name), most=MOST_WORDS)
        words = Counter(word for own in self.lists for word in own.words)
        if twice := [Quoted(word) for word in words if words[word] > 1]:
            raise failure("experiment.twice", words=listed(twice))
        for word in (word for word in words if len(word) > LONGEST_WORD):
            raise failure("experiment.long_word", word=Quoted(word), most=LONGEST_WORD)
        _check_cells(words)


def _check_names(names: Sequence[str]) -> None:
    """The analysis must be able to tell them from each other, and from a missing value."""
    # Imported late, since the start page opens without the readers' libraries.
    from strooplab.data.readers.core.labels import is_no_level, level_key

    if any(map(is_no_level, names)) or len(set(map(level_key, names))) < len(names):
        raise failure("experiment.names")
    _check_cells(names)


def _check_cells(texts: Iterable[str]) -> None:
    for text in texts:
        try:
            checked_text(text)
        except InvalidValue as error:
            raise failure("experiment.unfit", text=Quoted(text), problem=error.problem) from None


def write_protocol(experiment: OwnExperiment, folder: Path) -> Path:
    """Fills a new folder, and gives the protocol in it, which has been loaded and checked."""
    name, say = file_part(experiment.title), load_language(experiment.language).say
    folder.mkdir(parents=True)
    top = {"format": 1, "title": experiment.title, "language": experiment.language}
    parts: list[dict[str, object]] = [
        {
            "group": own.name,
            "title": own.name,
            "text": _told(say("lesson.your_group", group=own.name), own),
        }
        for own in experiment.groups
    ]
    analysis: dict[str, object] = {"between": ["group"]} if experiment.groups else {}
    if experiment.groups:
        top["groups"] = [own.name for own in experiment.groups]
    if experiment.lists:
        task = {"extends": "stroop", "name": name, "title": experiment.title}
        (folder / f"{name}-task.toml").write_text(_toml(task), "utf-8")
        parts.append({"variant": f"{name}-task.toml", **_write_items(experiment.lists, folder)})
        analysis["within"] = [LIST]
    else:
        parts.append({"variant": "stroop", **SHORT})
        analysis |= {"within": ["condition"], "keep.condition": ["congruent", "incongruent"]}
    tables = [_toml(top), *(f"[[part]]\n{_toml(part)}" for part in parts)]
    path = folder / f"{name}.toml"
    path.write_text("\n".join([*tables, f"[analysis]\n{_toml(analysis)}"]), "utf-8")
    StudyChoice(str(path)).load()
    return path


def _told(membership: str, group: OwnGroup) -> str:
    return f"{membership}\n\n{group.instruction}".strip()


def _write_items(lists: Sequence[WordList], folder: Path) -> dict[str, object]:
    """Each word comes equally often in each ink. Practice has none of them, so all are new."""
    count = math.ceil(_LEAST_TRIALS / len(_INKS) / min(len(own.words) for own in lists))
    words = [(w, ink, own.name, count) for own in lists for w in own.words for ink in _INKS]
    tables: dict[str, list[Sequence[object]]] = {
        "words.csv": [("text", "ink", LIST, "count"), *words],
        "practice.csv": [("text", "ink"), *(("XXXX", ink) for ink in _INKS)],
    }
    for name, rows in tables.items():
        with (folder / name).open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows(rows)
    trials = count * len(words)
    return {
        "items": "words.csv",
        "block_size": math.ceil(trials / math.ceil(trials / _LONGEST_BLOCK)),
        "practice_items": "practice.csv",
        "practice": SHORT["practice"],
    }


def _toml(table: Mapping[str, object]) -> str:
    """JSON spells texts, whole numbers and lists as TOML does."""
    return "".join(f"{key} = {json.dumps(own, ensure_ascii=False)}\n" for key, own in table.items())
