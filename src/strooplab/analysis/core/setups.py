"""Sorts the sessions of each variant into setups, within which they ran alike."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from strooplab.analysis.core import columns, factors, setup_settings
from strooplab.analysis.core.columns import SESSION
from strooplab.rules.description import Description
from strooplab.store.record import SessionRecord
from strooplab.store.settings.comparing import BY_HAND, SPOKEN, SettingValues, pooled_parts
from strooplab.store.settings.stored import stored_parts
from strooplab.text.known_names import known_name
from strooplab.text.messages import Message, Shortened, Text, joined, message

_LONGEST = 120  # letters of a description


@dataclass(frozen=True)
class VariantSetup:
    variant: str
    number: int  # within the variant, from 1, by its first session
    differs_in: tuple[str, ...]  # the protocol keys that tell the variant's setups apart
    description: Text  # its own values of those
    game: Description
    sessions: tuple[tuple[str, str], ...]  # participant and session

    @property
    def name(self) -> str:
        """In English, as it stands in place of a variant's name in tables."""
        return str(self.label(self.variant))

    def label(self, title: Text) -> Message:
        """`title` is its variant's."""
        name = message("setups.name", variant=title, number=self.number)
        return message("terms.remarked", text=name, remark=self.description)

    @property
    def short_name(self) -> Message:
        return message("setups.name", variant=self.variant, number=self.number)


@dataclass(frozen=True)
class _Session:
    participant: str
    name: str
    setup_settings: SettingValues
    game: Description


def unlike_setups(scored: pd.DataFrame, records: Mapping[str, SessionRecord]) -> list[VariantSetup]:
    """Of those variants that have more than one."""
    found = []
    for variant, sessions in _sessions(scored, records).items():
        groups = _alike(sessions)
        if len(groups) < 2:
            continue
        keys = dict.fromkeys(key for known, _ in groups for key in known)
        telling = [k for k in keys if len({own[k] for own, _ in groups if k in own}) > 1]
        names = tuple(dict.fromkeys(key.partition(".")[0] for key in telling))
        for number, (known, members) in enumerate(groups, 1):
            whole = joined((_described(known, name, telling) for name in names), ", ")
            text = joined([Shortened(whole, _LONGEST)])
            who = tuple((session.participant, session.name) for session in members)
            found.append(VariantSetup(variant, number, names, text, members[0].game, who))
    return found


def about_pooled_parts(scored: pd.DataFrame, records: Mapping[str, SessionRecord]) -> list[Message]:
    """A warning for each variant whose trials come from unlike parts of one protocol."""
    variants, files = (set(columns.text(scored, name).unique()) for name in ("variant", "file"))
    protocols = dict.fromkeys(stored_parts(records[file]) for file in records if file in files)
    pairs = (pair for parts in protocols for pair in pooled_parts(parts))
    told = (
        pair.told("design.parts_were_pooled") for pair in pairs if pair.first.variant in variants
    )
    return list(dict.fromkeys(told))


def _described(known: SettingValues, name: str, telling: Sequence[str]) -> Message:
    values = [known[key] for key in telling if key.partition(".")[0] == name and key in known]
    if any(values):
        return joined(values, ", ")
    return message("setups.usual" if values else "setups.unknown", key=name)


def _alike(sessions: Sequence[_Session]) -> list[tuple[SettingValues, list[_Session]]]:
    """Groups of sessions, each with all that is known of them.

    A session of which less is known joins the group that it fits. If it fits several, it stays
    apart from them all.
    """
    places: dict[tuple[tuple[str, Text], ...], list[int]] = defaultdict(list)
    for place, session in enumerate(sessions):
        places[tuple(session.setup_settings.items())].append(place)
    clear: list[tuple[SettingValues, list[int]]] = []
    unclear: list[tuple[SettingValues, list[int]]] = []
    for items in sorted(places, key=len, reverse=True):
        for groups in (clear, unclear):
            fits = [g for g in groups if all(g[0].get(key, text) == text for key, text in items)]
            if len(fits) < 2:
                break
        if not fits:
            fits.append(({}, []))
            groups.append(fits[0])
        fits[0][0].update(items)
        fits[0][1].extend(places[items])
    ordered = sorted([*clear, *unclear], key=lambda group: min(group[1]))
    return [(known, [sessions[place] for place in sorted(own)]) for known, own in ordered]


def _sessions(
    scored: pd.DataFrame, records: Mapping[str, SessionRecord]
) -> dict[str, list[_Session]]:
    """By variant, in the order of time."""
    session = scored.groupby(["variant", "session", "participant"], observed=True).ngroup()
    number, first = session.to_numpy(np.intp), session.drop_duplicates().sort_values().index
    names = [*SESSION, "file", "source", "starter"]
    heads = pd.DataFrame({name: columns.text(scored, name).loc[first] for name in names})
    spoken = set(pd.unique(number[columns.equals(scored, "input", "voice")]))
    answered = set(pd.unique(number[columns.filled(scored, "input")]))
    designed = set(pd.unique(number[factors.have_any(scored)]))
    words = shown_words(scored, number)
    found, unrecorded = defaultdict(list), SessionRecord()
    for i, (variant, participant, name, file, source, starter) in enumerate(heads.to_numpy()):
        record = records.get(file, unrecorded)
        parts = [each for each in stored_parts(record, participant) if each.part.variant == variant]
        # Where a design chooses the words, they differ between its groups, lists and orders.
        shown = {} if i in designed or any(each.chooses_words for each in parts) else words[i]
        in_words = setup_settings.word_settings(record.language, next(iter(parts), None), shown)
        own = in_words | {"play": message("setups.at_table" if starter else "setups.as_experiment")}
        if source:
            own["source"] = known_name(f"setups.source.{source}", str(source))
        if i in answered:
            own["voice"] = SPOKEN if i in spoken else BY_HAND
        own |= setup_settings.stored_settings(tuple(parts)) | in_words
        game = parts[0].game.describe() if parts else Description()
        found[variant].append(_Session(participant, name, own, game))
    return found


def shown_words(scored: pd.DataFrame, group: NDArray[np.integer]) -> dict[int, dict[str, str]]:
    """For each number in `group`, the text that stood for each colour word in its rows."""
    found: dict[int, dict[str, str]] = defaultdict(dict)
    told = columns.filled(scored, "word") & columns.filled(scored, "shown")
    if told.any():
        rows = scored.loc[told, ["word", "shown"]].assign(group=group[told])
        for word, shown, number in rows.drop_duplicates().to_numpy():
            found[number].setdefault(word, shown)
    return found


def membership(setups: Sequence[VariantSetup]) -> pd.DataFrame:
    """A row per session and variant, with its setup."""

    def rows() -> Iterator[tuple[object, ...]]:
        for setup in setups:
            for participant, session in setup.sessions:
                yield setup.variant, participant, session, setup.number, str(setup.description)

    return pd.DataFrame(rows(), columns=[*SESSION, "setup", "description"])


def apart(marked: pd.DataFrame, setups: Sequence[VariantSetup]) -> pd.DataFrame:
    """The trials of these setups, with each setup's name in place of its variant."""
    codes = {(s.variant, *who): code for code, s in enumerate(setups) for who in s.sessions}
    rows = marked[columns.equals(marked, "variant", *{setup.variant for setup in setups})]
    groups = rows.groupby(SESSION, observed=True)
    of_group = np.array([codes.get(key, -1) for key in groups.size().index], dtype=np.intp)
    own = of_group[groups.ngroup().to_numpy(np.intp)]
    names = pd.Categorical.from_codes(own, pd.Index([setup.name for setup in setups], dtype="str"))
    return rows.assign(variant=names)[own >= 0]
