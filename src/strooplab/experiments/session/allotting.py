"""A participant's group, from the sessions that are already in the study's folder."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any

from strooplab.errors import StrooplabError
from strooplab.experiments.design.groups import Allotment, allot, group_named
from strooplab.experiments.design.study import Study
from strooplab.store.sidecar import read_json
from strooplab.text.english import listed
from strooplab.text.option_names import option


def allotment_in(
    folder: Path, study: Study, participant: str, named: str | None = None
) -> Allotment | None:
    """Someone who comes back keeps their group and turn."""
    protocol = study.protocol
    group = None if named is None else group_named(protocol, named)
    people = allotments(folder, study) if protocol.groups else {}
    if (own := people.get(participant)) is not None:
        if group not in (None, own.group):
            raise StrooplabError(f"{participant} is already in the group '{own.group}'")
        return own
    if group is None and protocol.assign == "named":
        choices = listed([f"'{name}'" for name in protocol.groups])
        raise StrooplabError(f"name the group with {option('group')}: this study has {choices}")
    return allot(protocol, list(people.values()), Random(), group)


def allotments(folder: Path, study: Study) -> dict[str, Allotment]:
    """Of everyone in the folder who took a study with these groups, even under another name."""
    people = {}
    for path in sorted(folder.glob("*.json")):
        with suppress(OSError, ValueError, KeyError, TypeError):  # it is some other file
            facts = read_json(path)
            same = set(facts["protocol"]["groups"]) == set(study.protocol.groups)
            if same and "simulation" not in facts and (found := stored_allotment(facts, study)):
                people[facts["participant"]] = found
    return people


def stored_allotment(facts: Mapping[str, Any], study: Study) -> Allotment | None:
    if not study.protocol.groups:
        return None
    if facts["group"] not in study.protocol.groups:
        raise ValueError("not one of the study's groups")
    return Allotment(facts["group"], int(facts["turn"]))
