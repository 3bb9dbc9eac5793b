"""Which of a class's tasks a piece of homework is. A task is more than its variant's name."""

from collections.abc import Iterable
from itertools import count

from strooplab.store.record import SessionRecord
from strooplab.store.settings.comparing import SettingValues, setting_values
from strooplab.store.settings.described import TASK
from strooplab.store.settings.stored import stored_parts


class ClassTasks:
    def __init__(self, designs: Iterable[SessionRecord]) -> None:
        self._tasks: dict[str, SettingValues] = {}  # by the variant's name in the class
        self._language = ""
        for record in designs:
            self._language = self._language or record.language
            for own in stored_parts(record):
                self._tasks.setdefault(own.part.variant, setting_values(own, TASK))

    def placed(self, homework: SessionRecord) -> tuple[SessionRecord, dict[str, str]]:
        """The record with its variants named as the class names them, and each changed name."""
        if not (self._tasks and (resolved := stored_parts(homework))):
            return homework, {}
        parts, variants, names = [], [], dict[str, str]()
        for each, (part, variant) in zip(resolved, homework.parts, strict=True):
            own, words = each.part.variant, each.part.word_language or homework.language
            name = names.setdefault(own, self._name(own, words, setting_values(each, TASK)))
            foreign = {"word_language": words} if words != self._language else {}
            parts.append({**part, **foreign, "variant": name})
            variants.append({**variant, "name": name})
        if not (names := {own: name for own, name in names.items() if own != name}):
            return homework, {}
        protocol = {**homework.protocol, "part": parts}
        return homework.changed(protocol=protocol, variants=variants), names

    def _name(self, own: str, words: str, task: SettingValues) -> str:
        """Homework that is none of the class's tasks must not have the name of one."""
        alike = [name for name, each in self._tasks.items() if each == task]
        if alike:
            return own if own in alike else alike[0]
        spare = [own, f"{own}-{words if words != self._language else 'homework'}"]
        names = (spare[n] if n < 2 else f"{spare[1]}-{n}" for n in count())
        name = next(name for name in names if name not in self._tasks)
        self._tasks[name] = task  # so that further homework of this kind joins it, and no other
        return name
