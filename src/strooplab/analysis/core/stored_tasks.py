"""How each variant's game describes itself, from the records of its sessions."""

from collections import Counter
from collections.abc import Iterable

from strooplab.rules.description import Description
from strooplab.store.record import SessionRecord
from strooplab.store.settings.stored import stored_parts
from strooplab.text.known_names import known_name
from strooplab.text.messages import Text, message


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


def titles(variants: Iterable[str], records: Iterable[SessionRecord]) -> dict[str, Text]:
    """What a paper calls each variant: its stored title or, failing that, a ready variant's.

    Variants that share a title, as a class's two versions of one task do, also have their names.
    """
    stored = {str(own.get("name")): own.get("title") for r in records for own in r.variants}
    found: dict[str, Text] = {}
    for name in variants:
        ready, own = known_name(f"tasks.title.{name}", name), stored.get(name)
        found[name] = own if isinstance(own, str) and own not in ("", str(ready)) else ready
    shared = Counter(map(str, found.values()))
    return {
        name: message("terms.remarked", text=title, remark=name)
        if shared[str(title)] > 1
        else title
        for name, title in found.items()
    }
