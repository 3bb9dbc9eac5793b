"""Which of a class's tasks a piece of homework is. A task is more than its variant's name."""

from collections.abc import Iterable
from itertools import count

from strooplab.store.record import JsonTable, SessionRecord

# Parts that differ in one of these show other stimuli, or ask something else of them.
_PART_KEYS = ("settings", "shares", "neutral", "soa_ms", "exposure_ms", "factors")
_PROTOCOL_KEYS = ("words", "unrelated_words")


def _words(record: SessionRecord, part: JsonTable) -> str:
    return str(part.get("word_language") or record.language)


def _task(record: SessionRecord, part: JsonTable, variant: JsonTable) -> list[object]:
    tables = record.protocol.get("item_tables")
    items = tables.get(str(part.get("items"))) if isinstance(tables, dict) else None
    own = [part.get(key) or None for key in _PART_KEYS]
    own += [record.protocol.get(key) or None for key in _PROTOCOL_KEYS]
    return [variant.get("game"), items or _words(record, part), *own]


class ClassTasks:
    def __init__(self, designs: Iterable[SessionRecord]) -> None:
        self._tasks: dict[str, list[object]] = {}  # by the variant's name in the class
        self._language = ""
        for record in designs:
            self._language = self._language or record.language
            for part, variant in record.parts:
                self._tasks.setdefault(str(part.get("variant")), _task(record, part, variant))

    def placed(self, homework: SessionRecord) -> tuple[SessionRecord, dict[str, str]]:
        """The record with its variants named as the class names them, and each changed name."""
        if not self._tasks:
            return homework, {}
        parts, variants, names = [], [], dict[str, str]()
        for part, variant in homework.parts:
            own, words = str(part.get("variant")), _words(homework, part)
            name = names.setdefault(own, self._name(own, words, _task(homework, part, variant)))
            foreign = {"word_language": words} if words != self._language else {}
            parts.append({**part, **foreign, "variant": name})
            variants.append({**variant, "name": name})
        if not (names := {own: name for own, name in names.items() if own != name}):
            return homework, {}
        protocol = {**homework.protocol, "part": parts}
        return homework.changed(protocol=protocol, variants=variants), names

    def _name(self, own: str, words: str, task: list[object]) -> str:
        """Homework that is none of the class's tasks must not have the name of one."""
        alike = [name for name, each in self._tasks.items() if each == task]
        if alike:
            return own if own in alike else alike[0]
        spare = [own, f"{own}-{words if words != self._language else 'homework'}"]
        names = (spare[n] if n < 2 else f"{spare[1]}-{n}" for n in count())
        name = next(name for name in names if name not in self._tasks)
        self._tasks[name] = task  # so that further homework of this kind joins it, and no other
        return name
