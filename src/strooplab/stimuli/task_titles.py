"""What a class calls each of its tasks, where one variant may come several times."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from strooplab.stimuli.headline_result import HeadlineResult, HeadlineWords
from strooplab.stimuli.language import Language
from strooplab.store.record import SessionRecord


@dataclass(frozen=True)
class TaskLabel:
    title: str  # the variant's, in English
    word_language: str = ""  # if it is not that of the instructions
    group: str = ""  # if only one group takes it


def in_lesson_order(records: Iterable[SessionRecord]) -> list[SessionRecord]:
    """A class's own runs by time, and then the homework, which may have been done earlier."""
    return sorted(records, key=lambda record: (not record.lesson, record.began))


def labels_of(records: Iterable[SessionRecord]) -> dict[str, TaskLabel]:
    """What each task's title is made from, by variant."""
    labels: dict[str, TaskLabel] = {}
    for record in in_lesson_order(records):
        for part, variant in record.parts:
            # A protocol's own groups may have names that participants must not learn.
            name, group = str(part.get("variant")), str(part.get("group"))
            words = str(part.get("word_language", ""))
            label = TaskLabel(
                str(variant.get("title", name)), words, group if is_letter(group) else ""
            )
            labels.setdefault(name, label)
    return labels


def is_letter(group: str) -> bool:
    """Whether the group is named as a class's are, by a letter that gives nothing away."""
    return len(group) == 1


def task_titles(language: Language, labels: Mapping[str, TaskLabel]) -> dict[str, str]:
    """The tasks' titles by variant, in the same order. No two are alike."""
    titles, met = {}, Counter[str]()
    for variant, label in labels.items():
        title = language.title(label.title)
        if label.word_language not in ("", language.code):
            title += f", {words_in(language, label.word_language)}"
        if label.group:
            title = language.say("lesson.of_group", group=label.group, task=title)
        met[title] += 1
        again = language.say("lesson.again", task=title, number=met[title])
        titles[variant] = again if met[title] > 1 else title
    return titles


def headline_titles(
    language: Language, titles: Mapping[str, str], headlines: Mapping[str, HeadlineResult]
) -> dict[str, str]:
    """What each of a class's headlines is called, in the order of their tasks' `titles`."""
    found = {}
    for variant, title in titles.items():
        own = {key: each for key, each in headlines.items() if each.variant == variant}
        several = len({each.contrast for each in own.values()}) > 1
        for key, headline in own.items():
            task = HeadlineWords(headline, language).name if several else title
            if headline.group and len(titles) == 1 and not several:  # the task goes without saying
                found[key] = f"{language.say('pack.group')} {headline.group}"
            else:
                found[key] = _of_group(language, headline.group, task)
    return found


def _of_group(language: Language, group: str | None, task: str) -> str:
    if group is None or task.startswith(language.say("lesson.of_group", group=group, task="")):
        return task
    if not group:
        return f"{task} ({language.say('pack.no_group')})"
    return language.say("lesson.of_group", group=group, task=task)


def words_in(language: Language, code: str) -> str:
    return language.texts.get(f"words_in.{code}", code)
