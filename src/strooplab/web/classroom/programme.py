"""The tasks of a lesson: from what a teacher names or picks to a study for each.

Every task has variant names of its own in the trial files, such as stroop, stroop-2 and stroop-fr.
So `strooplab analyze` compares them as it does any two variants.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import count
from string import ascii_uppercase
from typing import Any

from strooplab.errors import failure
from strooplab.experiments.design.display_contexts import check_drawable
from strooplab.experiments.design.study import Study, load_study, restored, stored
from strooplab.stimuli.language import Language, languages, load_language
from strooplab.stimuli.task_titles import labels_of, task_titles
from strooplab.store.record import JsonTable, SessionRecord
from strooplab.store.row import GROUP
from strooplab.store.settings.protocol import Protocol
from strooplab.store.settings.trial_settings import Design
from strooplab.text.messages import Option, Quoted, listed, message
from strooplab.web.common.browser_limits import for_browsers, shortening

MOST_TASKS = 10  # in a lesson; the first sheet of the class pack has a column for each
MOST_GROUPS = 4
# What a task that is picked on the spot takes over from the first.
_CARRIED = {"language", "wording", "palette", "background", "font", "show_result"}
# What the first of several tasks in one study settles for all of them.
_ASKED_ONCE = {"consent", "questions", "colour_check", "show_result", "wording", "min_screen_px"}


def split_words(task: str) -> tuple[str, str]:
    """From "stroop:fr", the task and the language of its words, which is mostly empty."""
    found = re.fullmatch(r"(.{2,}):([A-Za-z]{2,3})", task)
    return (found[1], found[2].lower()) if found else (task, "")


def has_words(study: Study) -> bool:
    """Whether the study shows colour words that a language supplies."""
    apart = len(set(map(_stem, study.titles))) == len(study.titles)
    return apart and all(task.game.colours and not task.rows for task in study.tasks)


def with_words(study: Study, code: str) -> Study:
    """The study with its colour words in this language. The instructions stay as they are."""
    load_language(code)
    if not has_words(study):
        raise failure("classroom.no_other_words", name=study.name)
    own, design = "" if code == study.protocol.language else code, stored(study)
    for part in design["protocol"]["part"]:
        part["word_language"] = own
    suffix = f"-{own}" if own else ""
    worded = _renamed(design, {name: _stem(name) + suffix for name in study.titles})
    check_drawable(worded)
    return replace(worded, name=_stem(study.name) + suffix, warnings=study.warnings)


def named_apart(study: Study, earlier: Collection[Study]) -> Study:
    """The study, numbered if an earlier one has one of its variants."""
    taken = {name for each in earlier for name in each.titles}
    if taken.isdisjoint(study.titles):
        return study
    for number in count(2):
        names = {name: f"{_unnumbered(name)[:56]}-{number}" for name in study.titles}
        if len(set(names.values())) < len(names):  # the study's own parts are numbered
            names = {name: f"{_unnumbered(name)[:56]}-{number + i}" for i, name in enumerate(names)}
        if taken.isdisjoint(names.values()):
            break
    apart = _renamed(stored(study), names)
    return replace(apart, name=f"{_unnumbered(study.name)}-{number}", warnings=study.warnings)


def in_groups(studies: Sequence[Study]) -> Study:
    """One study in which each group takes one of these, with the comparison planned."""
    if not 2 <= len(studies) <= MOST_GROUPS:
        raise failure("classroom.group_count", option=Option("groups"), most=MOST_GROUPS)
    for study in studies:
        if len(study.tasks) > 1 or study.protocol.groups:
            raise failure(
                "classroom.no_group_task",
                message("classroom.leave_out_groups", option=Option("groups")),
                name=study.name,
            )
    apart, groups = _all_apart(studies), list(ascii_uppercase[: len(studies)])
    name = "-".join([*(study.name for study in apart), "groups"])
    keys = {"groups": groups, "analysis": _between_groups(apart)}
    return _as_one(name, apart, keys, [{"group": group} for group in groups])


def in_turn(studies: Sequence[Study]) -> Study:
    """One study in which everyone takes all of these, one after another."""
    first, *later = apart = _all_apart(studies)
    for study in later:
        own, usual = study.protocol, Protocol.model_fields
        unlike = [
            key
            for key in usual.keys()
            - {*Design.model_fields, "part", "item_tables", "steps", "title"}
            if getattr(own, key) != getattr(first.protocol, key)
            if key not in _ASKED_ONCE or getattr(own, key) != usual[key].default
        ]
        if unlike:
            keys = listed(map(Quoted, sorted(unlike)))
            raise failure("classroom.unlike_tasks", first=first.name, later=study.name, keys=keys)
    name = "-".join(study.name for study in apart)
    return _as_one(name, apart, {}, [{}] * len(apart)) if later else first


def _all_apart(studies: Sequence[Study]) -> list[Study]:
    apart: list[Study] = []
    for study in studies:
        apart.append(named_apart(study, apart))
    return apart


def _as_one(
    name: str, studies: Sequence[Study], keys: JsonTable, marks: Sequence[JsonTable]
) -> Study:
    """The first one's protocol with `keys`, and everyone's parts with their study's `marks`."""
    each = list(map(stored, studies))
    protocol = each[0]["protocol"] | keys | {"part": [], "item_tables": {}, "steps": []}
    for own, mark in zip((design["protocol"] for design in each), marks, strict=True):
        before = len(protocol["part"])
        protocol["steps"] += [
            s | mark | {"after": before + s["after"]} for s in own.get("steps", ())
        ]
        protocol["part"] += [part | mark for part in own["part"]]
        protocol["item_tables"] |= own.get("item_tables", {})
    variants = [variant for design in each for variant in design["variants"]]
    whole = restored({"study": name, "protocol": protocol, "variants": variants}, name)
    if [task.rows for task in whole.tasks] != [t.rows for study in studies for t in study.tasks]:
        raise failure("classroom.same_table_name")
    check_drawable(whole)
    return replace(whole, warnings=tuple(text for study in studies for text in study.warnings))


def check_fit(first: Study, later: Study) -> None:
    """Pupils agree once, when they join, and their pages load one font."""
    if later.protocol.consent not in ("", first.protocol.consent):
        raise failure("classroom.later_consent", name=later.name)
    if later.protocol.font != first.protocol.font:
        raise failure("classroom.other_font", first=first.name, later=later.name)


def picked_variant(name: str, first: Study, length: Mapping[str, int]) -> Study:
    """A shipped variant in the look of the lesson's first task."""
    keys = first.protocol.model_dump(include=_CARRIED) | shortening(load_study(name))
    study = load_study(name, keys | dict(length))
    check_drawable(study)
    return for_browsers(study)[0]


def titles(studies: Sequence[Study], language: Language) -> dict[str, str]:
    """What the class calls each variant of these studies."""
    return task_titles(language, labels_of(SessionRecord.of(stored(s)) for s in studies))


def title_before_reveal(
    study: Study, number: int, titles: Mapping[str, str], language: Language
) -> str:
    """Groups must not learn before the reveal how their tasks differ."""
    if study.protocol.groups:
        return language.say("pack.task", number=number)
    return " · ".join(titles[name] for name in study.titles)


def _between_groups(studies: Sequence[Study]) -> dict[str, Any]:
    """The analysis that compares the groups by what all their tasks compare."""
    first, *others = (study.protocol.planned_anova for study in studies)
    if first and first.within and not first.between and all(own == first for own in others):
        return first.model_dump(mode="json") | {"between": [GROUP]}
    conditions = [
        {row.condition for row in task.rows} or {c for c, n in task.design.shares.items() if n}
        for (task,) in (study.tasks for study in studies)
    ]
    for baseline in ("neutral", "congruent"):
        if all({baseline, "incongruent"} <= own for own in conditions):
            keep = {"condition": [baseline, "incongruent"]}
            return {"within": ["condition"], "between": [GROUP], "keep": keep}
    if all(len(own) == 1 for own in conditions):
        return {"between": [GROUP]}
    names = " and ".join(study.name for study in studies)
    raise failure("classroom.no_common_effect", names=names)


def _renamed(design: dict[str, Any], names: Mapping[str, str]) -> Study:
    for part, variant in zip(design["protocol"]["part"], design["variants"], strict=True):
        part["variant"] = variant["name"] = names[variant["name"]]
    keep = (design["protocol"]["analysis"] or {}).get("keep", {})
    if "variant" in keep:
        keep["variant"] = [names.get(name, name) for name in keep["variant"]]
    return restored(design, design["study"])


def _unnumbered(name: str) -> str:
    return re.sub(r"-\d\d?$", "", name)


def _stem(name: str) -> str:
    return re.sub(f"-({'|'.join(languages())})$", "", _unnumbered(name))[:52]
