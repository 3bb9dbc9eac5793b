"""A participant's code, number and group, from the sessions that are in the study's folder."""

from random import Random

from strooplab.errors import failure
from strooplab.experiments.design.groups import Allotment, allot, group_named
from strooplab.experiments.design.plan import balanced_after
from strooplab.experiments.design.study import Study
from strooplab.store.participants import Place, place_of
from strooplab.store.record import SessionRecord
from strooplab.store.sessions import Store
from strooplab.text.messages import Option, Quoted, listed


def place_in(store: Store, study: Study, participant: str | None) -> Place:
    # With groups, the next turn within a group already fills a place that has fallen free.
    refill = not study.protocol.groups and balanced_after(study) > 1
    place = place_of(store, participant, study.name, refill=refill)
    if store.register().has_left(place.participant, study.name):
        who = Quoted(place.participant, 64)
        raise failure("sessions.code_withdrawn", who=who, study=study.name)
    return place


def allotment_in(
    store: Store, study: Study, participant: str, named: str | None = None
) -> Allotment | None:
    """Someone who comes back keeps their group and turn."""
    protocol = study.protocol
    group = None if named is None else group_named(protocol, named)
    if (own := allotments(store, study).get(participant)) is not None:
        if group not in (None, own.group):
            raise failure("sessions.has_group", who=participant, group=own.group)
        return own
    if group is None and protocol.assign == "named":
        groups = listed(map(Quoted, protocol.groups))
        raise failure("sessions.name_group", option=Option("group"), groups=groups)
    return allot(protocol, allotments(store, study, counting=True).values(), Random(), group)


def allotments(store: Store, study: Study, *, counting: bool = False) -> dict[str, Allotment]:
    """The group and turn of everyone who took a study with these groups, under any name.

    With `counting`, it leaves out those whose sessions were all set aside.
    """
    groups = set(study.protocol.groups)
    # Where a person's sessions disagree, the latest that counts holds.
    sessions = sorted(store.sessions(), key=lambda each: each.counts) if groups else []
    return {
        each.participant: found
        for each in sessions
        if set(each.record.groups) == groups and not each.record.simulation
        if (found := stored_allotment(each.record)) and (each.counts or not counting)
    }


def stored_allotment(record: SessionRecord) -> Allotment | None:
    if record.group in record.groups and record.turn is not None:
        return Allotment(record.group, record.turn)
    return None
