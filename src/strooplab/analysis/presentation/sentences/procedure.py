"""Sentences on apparatus and procedure, from the sessions' records.

What a record does not tell is left out.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from strooplab.analysis.core.setup_settings import LANGUAGES, replaced_words
from strooplab.rules.confusion import Confusion
from strooplab.store.record import SessionRecord
from strooplab.store.row import BODY, BROWSER, SIMULATED
from strooplab.store.settings.item_row import ItemRow
from strooplab.store.settings.protocol import BACKGROUND, Part, Protocol
from strooplab.store.settings.stored import ResolvedPart, StoredSeat, stored_parts, stored_table
from strooplab.text.messages import Message, Text, joined, listed, message
from strooplab.text.numbers import number, percent
from strooplab.text.wording import PYTHON, Edge, worded

MAX_VERSIONS = 3  # of one sentence, where sessions differ


@dataclass(frozen=True)
class Taken:
    """One participant's session. A game's record is shared by its players."""

    record: SessionRecord
    participant: str = ""
    words: Mapping[str, str] = field(default_factory=dict)  # each colour's, in the rows

    @cached_property
    def parts(self) -> tuple[ResolvedPart, ...]:
        return stored_parts(self.record, self.participant)

    @cached_property
    def seat(self) -> StoredSeat | None:
        table = stored_table(self.record)
        return table.seat_of(self.participant) if table else None

    @property
    def on_a_phone(self) -> bool:
        return self.seat is not None and self.seat.input == "touch"

    @property
    def colours(self) -> list[str]:
        return list(dict.fromkeys(colour for own in self.parts for colour in own.game.colours))


def procedure(every: Iterable[Taken], edge: Edge = PYTHON) -> list[str]:
    """A sentence that holds for only some of the sessions says for how many."""
    sessions = [_topics(taken) for taken in every]
    sentences: list[Text] = []
    for topic in range(max(map(len, sessions), default=0)):
        versions = Counter(worded(own[topic], edge) for own in sessions if topic < len(own))
        del versions[""]
        for text, count in versions.most_common(MAX_VERSIONS):
            clause = text[:1].lower() + text[1:]
            some = message(
                "procedure.in_some", count=count, sessions=len(sessions), sentence=clause
            )
            sentences.append(text if count == len(sessions) else some)
        if rest := sum(count for _, count in versions.most_common()[MAX_VERSIONS:]):
            sentences.append(message("procedure.different_again", count=rest))
    return [worded(each, edge) for each in sentences]


def _topics(taken: Taken) -> list[Text]:
    """What there is to say on each topic. A topic has the same place in every session's list."""
    apparatus = [_software(taken), _display(taken)]
    if not taken.parts:
        return apparatus
    protocol, in_game = taken.parts[0].protocol, taken.parts[0].at_table
    parts = () if in_game else taken.parts
    checked = protocol.colour_check and taken.record.colour_check is not None
    return [
        *(*apparatus, _language(taken, protocol), _inks(taken, protocol), *_screen(protocol)),
        *(_groups(protocol), _order(protocol)),
        message("procedure.colour_check") if checked else "",
        *(_parts(parts, taken.record.source == BROWSER), _dealing(parts)),
        *((joined(_game(taken.parts[0], taken.seat)), _seat(taken)) if in_game else ()),
    ]


def _software(taken: Taken) -> Text:
    version, psychopy = map(taken.record.versions.get, ("strooplab", "psychopy"))
    if not version:
        return ""
    if taken.record.source in (SIMULATED, BROWSER):
        return message(f"procedure.{taken.record.source}", version=version)
    if taken.on_a_phone:
        return message("procedure.phone", version=version)
    return message("procedure.psychopy", version=version, psychopy=psychopy) if psychopy else ""


def _display(taken: Taken) -> Text:
    own = taken.record.display
    # In a game, the stored display is the table's.
    if taken.on_a_phone or None in (own.vblank, own.width_px, own.height_px):
        return ""
    display = message("procedure.pixels", width=own.width_px, height=own.height_px)
    if own.refresh_hz:
        display = message("procedure.with_rate", display=display, hz=own.refresh_hz)
    if not own.vblank:
        display = message("procedure.no_vblank", display=display)
    return message(
        "procedure.full_screen" if own.full_screen else "procedure.window", display=display
    )


def _language(taken: Taken, protocol: Protocol) -> Text:
    language, colours = LANGUAGES.get(protocol.language, protocol.language), taken.colours
    if any(own.chooses_words for own in taken.parts):
        return message("procedure.instructions", language=language)
    replaced = replaced_words(protocol.language, {**protocol.colour_words, **taken.words})
    words = [_for_colour(f"“{replaced[c]}”", c) for c in colours if c in replaced]
    if not words:
        return message("procedure.language", language=language)
    own = message("procedure.own_words", language=language, words=listed(words, 8))
    others = message("procedure.other_words", language=language)
    return joined([own, others]) if len(words) < len(colours) else own


def _for_colour(value: str, colour: str) -> Message:
    return message("procedure.for_colour", value=value, colour=colour)


def _inks(taken: Taken, protocol: Protocol) -> Text:
    inks = [_for_colour(ink, c) for c, ink in protocol.colours.items() if c in taken.colours]
    if protocol.palette != "standard" and len(inks) < len(taken.colours):
        inks.append(message("procedure.palette", name=protocol.palette))
    return message("procedure.inks", inks=listed(inks, 9)) if inks else ""


def _screen(protocol: Protocol) -> Iterator[Text]:
    shade, screen = protocol.background, protocol.screen
    yield "" if shade == BACKGROUND else message("procedure.background", colour=shade)
    if screen:
        cm = screen.viewing_distance_cm
        yield message("procedure.letters", degrees=screen.letter_height_deg, cm=cm)
    else:
        yield ""


def _groups(protocol: Protocol) -> Text:
    groups = listed(protocol.groups, 20)
    return message(f"procedure.groups_{protocol.assign}", groups=groups) if protocol.groups else ""


def _order(protocol: Protocol) -> Text:
    parts = protocol.part
    order = "parts" if len({part.variant for part in parts}) < len(parts) else "variants"
    # Parts that belong to different groups have no order.
    own = Counter(part.group for part in parts)
    several = own.pop(None, 0) + max(own.values(), default=0) > 1
    balanced = [
        message(f"procedure.balanced.{order if what == 'order' else what}")
        for what in protocol.counterbalance
        if several or what != "order"
    ]
    return message("procedure.counterbalanced", what=listed(balanced)) if balanced else ""


def _parts(parts: Sequence[ResolvedPart], in_browser: bool) -> Text:
    """Parts that ran alike share their sentences."""
    alike: dict[tuple[int, Text, Message], dict[str, None]] = {}
    for own in parts:
        part, size = own.part, min(own.part.block_size, own.part.trials)
        rest = joined([*_stimuli(own), *_own_design(own), *_trial(own), *_answers(own, in_browser)])
        alike.setdefault((size, _practice(part), rest), {})[_part_name(part)] = None
    return joined(
        message(
            "procedure.played_after" if practice else "procedure.played",
            parts=listed(names, 12),
            size=size,
            practice=practice,
            rest=rest,
        )
        for (size, practice, rest), names in alike.items()
    )


def _part_name(part: Part) -> str:
    own = {**part.factors, **({"group": part.group} if part.group else {})}
    levels = ", ".join(f"{name} = {level}" for name, level in own.items())
    return f"{part.variant} ({levels})" if own else part.variant


def _practice(part: Part) -> Text:
    if not part.practice:
        return ""
    key = (
        "procedure.practice_with_feedback" if part.feedback == "practice" else "procedure.practice"
    )
    practice, share = message(key, count=part.practice), part.practice_criterion
    if not share:
        return practice
    return message(
        "procedure.criterion", practice=practice, rounds=part.practice_rounds, share=share
    )


def _stimuli(own: ResolvedPart) -> Iterator[Text]:
    described = own.game.describe()
    if own.part.feedback == "always":
        yield message("procedure.feedback")
    yield described.shown
    if own.game.colours:
        yield message("procedure.colours", colours=listed(own.game.colours, 8))
    used = [
        message("procedure.meaning", condition=name, meaning=meaning)
        for name, meaning in described.conditions.items()
        if own.part.shares.get(name)
    ]
    if len(used) > 1:
        yield message("procedure.counts_as", meanings=joined(used, "; "))


def _own_design(own: ResolvedPart) -> Iterator[Message]:
    """What an item table, a language or a timing of its own adds to a part."""
    part, rows = own.part, [row for row in own.items if row.count]
    if texts := dict.fromkeys(row.text for row in rows):
        yield message("procedure.items", count=len(texts), texts=listed(texts, 12))
        yield from _item_shares(rows, part.rotate or "")
    elif code := part.word_language:
        yield message("procedure.word_language", language=LANGUAGES.get(code, code))
    if part.rotate:
        yield message("procedure.rotated", column=part.rotate)
    if part.practice_items not in ("", part.items) and part.practice:
        yield message("procedure.practice_items")
    timed: Sequence[ItemRow | Part] = rows or [part]
    soas = sorted({(part.soa_ms or 0) if each.soa_ms is None else each.soa_ms for each in timed})
    if any(soas):
        times = listed((f"{ms:g}".replace("-", "−") for ms in soas), 12)
        key = "procedure.negative_soa" if soas[0] < 0 else "procedure.soa"
        yield from (message(key, count=len(soas), times=times), message("procedure.onset"))
    exposures = sorted({each.exposure_ms or part.exposure_ms or 0 for each in timed})
    if brief := [f"{ms:g}" for ms in exposures if ms]:
        key = "procedure.some_exposures" if 0 in exposures else "procedure.exposure"
        yield message(key, times=listed(brief, 12, "or"))


def _item_shares(rows: Sequence[ItemRow], rotate: str) -> Iterator[Message]:
    """The table's mix of conditions, if it has several and every set of items has the same."""
    mixes = set()
    for name in {row.factors.get(rotate, "") for row in rows} - {""} or {""}:
        counts: Counter[str] = Counter()
        for row in rows:
            if row.factors.get(rotate, "") in ("", name):
                counts[row.condition] += row.count
        mixes.add(tuple(f"{percent(n / counts.total(), 0)} {c}" for c, n in sorted(counts.items())))
    if len(mixes) == 1 and len(mix := mixes.pop()) > 1:
        yield message("procedure.item_shares", shares=listed(mix, 12))


def _trial(own: ResolvedPart) -> Iterator[Message]:
    part, words = own.part, own.protocol.unrelated_words
    fixation, gap = (
        joined(dict.fromkeys(map(number, ms)), "–") for ms in (part.fixation_ms, part.gap_ms)
    )
    deadline = _deadline(part, bool(part.shares.get("nogo")))
    yield message("procedure.times", fixation=fixation, deadline=deadline, gap=gap)
    if part.shares.get("neutral") and part.neutral == "words":
        yield message(
            "procedure.own_unrelated" if words else "procedure.unrelated", words=listed(words, 12)
        )


def _deadline(part: Part, has_nogo: bool) -> Message:
    key = "procedure.deadlines" if has_nogo else "procedure.deadline"
    return message(key, ms=part.deadline_ms, nogo_ms=part.nogo_ms)


def _answers(own: ResolvedPart, in_browser: bool) -> Iterator[Text]:
    """How the answers and the call of "contra" were given."""
    part, game, voice, described = own.part, own.game, own.protocol.voice, own.game.describe()
    if voice and described.spoken:
        yield message("procedure.spoken")
        if silent := [a for a in voice.silent if a in game.offered(game.cells()[0].stimulus)]:
            yield message("procedure.silent", count=len(silent), actions=listed(silent))
        if voice.card_and_call and isinstance(game, Confusion):
            yield message("procedure.card_and_call")
    elif described.pointer or part.input == "pointer":
        yield described.pointer or message("procedure.pointer")
    else:
        taps = in_browser and part.input != "keyboard"
        keys = joined([listed(map(str.upper, part.keys), 8), _legend(own, taps)], ", ")
        yield message(
            "procedure.keys_or_taps" if taps else "procedure.keys", count=len(part.keys), keys=keys
        )
        if part.input == "keyboard":
            yield message("procedure.keys_only")
    if game.takes_calls:
        device = "keyboard" if part.input == "any" and not in_browser else part.input
        way = message(f"procedure.call_by.{device}")
        way = message("procedure.call_by.voice", way=way) if voice else way
        yield message("procedure.call", way=way, ms=part.call_ms)


def _legend(own: ResolvedPart, taps: bool) -> Text:
    part, template = own.part, own.game.describe().keys
    kind = message(
        "procedure.legend.words" if part.legend == "words" else "procedure.legend.patches"
    )
    legend: Text = template.format(legend=kind)
    if "{legend}" not in template or part.legend not in ("none", "practice"):
        return legend
    legend = message(f"procedure.legend.{part.legend if part.practice else 'none'}", legend=legend)
    return message("procedure.legend.touch", legend=legend) if taps else legend


def _dealing(parts: Sequence[ResolvedPart]) -> Text:
    """The limits on the random order. A task with one stimulus has no order to speak of."""
    alike: dict[str, dict[str, None]] = {}
    for own in (own for own in parts if own.game.colours):
        limits = "switching" if own.game.always_switches else own.part.repeats
        alike.setdefault(limits, {})[own.part.variant] = None
    key = "procedure.some_shuffled" if len(alike) > 1 else "procedure.shuffled"
    return joined(
        message(key, variants=listed(names, 12), limits=message(f"procedure.limits.{limits}"))
        for limits, names in alike.items()
    )


def _game(own: ResolvedPart, seat: StoredSeat | None) -> Iterator[Text]:
    yield message("procedure.game.played", variant=own.part.variant)
    yield own.game.describe().shown
    if own.game.takes_calls:
        yield message("procedure.game.call")
    yield message("procedure.colours", colours=listed(own.game.colours, 8))
    yield message("procedure.game.random")
    if seat and seat.input == BODY:
        yield message("procedure.game.untimed")
    else:
        deadline = _deadline(own.part, any(cell.condition == "nogo" for cell in own.game.cells()))
        yield message("procedure.game.times", fixation=own.part.fixation_ms[0], deadline=deadline)


def _seat(taken: Taken) -> Text:
    seat, table = taken.seat, stored_table(taken.record)
    if not (table and seat and seat.input in ("touch", "pointer", "keyboard", "voice", BODY)):
        return ""
    way = "voice_and_keys" if seat.input == "voice" and seat.keys else seat.input
    bots = sum(bool(each.bot) for each in table.seats)
    key = "procedure.game.seat_with_bots" if bots else "procedure.game.seat"
    return message(key, way=message(f"procedure.game.by.{way}"), seats=len(table.seats), bots=bots)
