"""Which of a class's tasks a piece of homework is. A task is more than its variant's name."""

from collections.abc import Iterable, Mapping
from itertools import count

from strooplab.store.record import SessionRecord
from strooplab.store.settings.comparing import SettingValues, setting_values
from strooplab.store.settings.described import TASK
from strooplab.store.settings.stored import stored_parts


class ClassTasks:
    def __init__(self, designs: Iterable[SessionRecord]) -> None:
        self._tasks: dict[str, SettingValues] = {}  # by the variant's name in the class
        self._takers: dict[str, tuple[str, str]] = {}  # its study, and its group if it has one
        self._language = ""
        for record in designs:
            self._language = self._language or record.language
            for own in stored_parts(record):
                self._tasks.setdefault(own.part.variant, setting_values(own, TASK))
                self._takers.setdefault(own.part.variant, (record.study, own.part.group or ""))

    def __bool__(self) -> bool:
        return bool(self._takers)

    def __contains__(self, variant: object) -> bool:
        return variant in self._takers

    def placed(
        self, homework: SessionRecord, groups: Mapping[str, str]
    ) -> tuple[SessionRecord, dict[str, str]]:
        """The record with its variants named as the class names them, and each changed name.

        `groups` has the pupil's group in each of the class's studies that dealt them one.
        """
        if not (self._tasks and (resolved := stored_parts(homework))):
            return homework, {}
        parts, variants, names = [], [], dict[str, str]()
        for each, (part, variant) in zip(resolved, homework.parts, strict=True):
            own, words = each.part.variant, each.part.word_language or homework.language
            open_to = self._open_to(each.part.group or homework.group, groups)
            name = self._name(own, words, setting_values(each, TASK), open_to)
            name = names.setdefault(own, name)
            if name in self and not homework.group and self._takers[name][0] in groups:
                homework = homework.changed(group=groups[self._takers[name][0]])
            foreign = {"word_language": words} if words != self._language else {}
            parts.append({**part, **foreign, "variant": name})
            variants.append({**variant, "name": name})
        if not (names := {own: name for own, name in names.items() if own != name}):
            return homework, {}
        protocol = {**homework.protocol, "part": parts}
        return homework.changed(protocol=protocol, variants=variants), names

    def _open_to(self, group: str, groups: Mapping[str, str]) -> list[str]:
        """A group's task is only for its members."""
        takers = {name: self._takers.get(name, ("", "")) for name in self._tasks}
        return [n for n, (study, own) in takers.items() if own in ("", group or groups.get(study))]

    def _name(self, own: str, words: str, task: SettingValues, open_to: Iterable[str]) -> str:
        """Homework that is none of the class's tasks must not have the name of one."""
        alike = [name for name in open_to if self._tasks[name] == task]
        if alike:
            return own if own in alike else alike[0]
        spare = [own, f"{own}-{words if words != self._language else 'homework'}"]
        names = (spare[n] if n < 2 else f"{spare[1]}-{n}" for n in count())
        name = next(name for name in names if name not in self._tasks)
        self._tasks[name] = task  # so that further homework of this kind joins it, and no other
        return name


def stand_ins(record: SessionRecord, group: str) -> dict[str, str] | None:
    """That group's name for each variant that only the session's group ran.

    None if the groups' tasks differ, since the trials would stand for tasks that nobody took.
    """
    ran, due = (
        [pair for pair in record.parts if pair[0].get("group") == name]
        for name in (record.group, group)
    )
    unnamed = dict.fromkeys(("variant", "name", "group"))
    if [(p | unnamed, v | unnamed) for p, v in ran] != [(p | unnamed, v | unnamed) for p, v in due]:
        return None
    old, new = ([str(part.get("variant")) for part, _ in parts] for parts in (ran, due))
    return {name: other for name, other in zip(old, new, strict=True) if name != other}


def open_groups(record: SessionRecord) -> list[str]:
    """The groups that a session can be moved to, its own included."""
    return [group for group in record.groups if stand_ins(record, group) is not None]
