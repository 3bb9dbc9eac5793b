"""Reads typed tags in the light of the person's earlier ones."""

from collections.abc import Sequence
from pathlib import Path

from strooplab.app.options.tags import parsed_tags, parted
from strooplab.store.diary.edits import read_edits
from strooplab.store.sessions import Store


def typed_tags(
    texts: Sequence[str], store: Store, participant: str, day: Path | None = None
) -> dict[str, float | bool]:
    """`run 5` is `run=5` once a run has had a number. What the `day` has already stays as it is."""
    edits, _ = read_edits([store.folder])
    days = {}
    for each in store.sessions() if texts else ():
        if each.participant == participant:
            edit = edits.get(each.recorded.id[:2])
            days[each.path] = edit.tags if edit and edit.tags is not None else each.record.tags
    numbered = {name for tags in days.values() for name in tags if tags[name] is not True}
    own = days[day] if day else {}
    return parsed_tags([text if text in own else parted(text, numbered) for text in texts])
