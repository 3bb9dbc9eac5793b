"""How each variant's game describes itself, from the records of its sessions."""

from collections.abc import Iterable

from strooplab.rules.description import Description
from strooplab.store.record import SessionRecord
from strooplab.store.settings.stored import stored_parts


def descriptions(
    variants: Iterable[str], records: Iterable[SessionRecord]
) -> dict[str, Description]:
    """A variant that no record tells of is described in general words."""
    missing, found = set(variants), {}
    for record in records:
        for own in stored_parts(record):
            if (name := own.part.variant) in missing:
                found[name] = own.game.describe()
                missing.remove(name)
        if not missing:
            break
    return found | dict.fromkeys(missing, Description())
