"""Sentences on apparatus and procedure, from the sessions' records.

What a record does not tell is left out.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from strooplab.analysis.core.labels import cell_in_words, level_label
from strooplab.analysis.core.setup_settings import language_name, replaced_words
from strooplab.analysis.core.stored_tasks import titles
from strooplab.analysis.presentation.sentences import allotment, items, pace, steps
from strooplab.analysis.presentation.sentences.allotment import Taken
from strooplab.analysis.presentation.sentences.phrases import remarked
from strooplab.rules.confusion import Confusion
from strooplab.store.row import BODY, BROWSER, SIMULATED
from strooplab.store.settings.comparing import for_colour
from strooplab.store.settings.item_row import ItemRow
from strooplab.store.settings.protocol import BACKGROUND, Part, Protocol
from strooplab.store.settings.stored import ResolvedPart, StoredSeat, stored_table
from strooplab.text.messages import Message, Text, joined, listed, message
from strooplab.text.numbers import Numeral

MOST_KINDS = 8  # of sessions that get paragraphs of their own
_Scope = tuple[Text, ...]  # the names of the parts that a sentence is about, or none for all
_Said = tuple[_Scope, Text]
_Titles = Mapping[str, Text]


def procedure(every: Iterable[Taken]) -> list[Message]:
    """A paragraph on what held throughout, and one for each set of sessions or parts beside it."""
    sessions = list(every)
    parts = {own for taken in sessions for own in taken.parts}
    named = titles({own.part.variant for own in parts}, (taken.record for taken in sessions))
    same_for_all = allotment.unvaried(sessions)
    of_parts = cache(lambda own, in_browser: list(_parts(own, in_browser, named)))
    holders: dict[_Said, list[int]] = defaultdict(list)
    for place, taken in enumerate(sessions):
        said: list[_Said] = [((), text) for text in _setting(taken, named)]
        if taken.parts and not taken.parts[0].at_table:
            said += of_parts(taken.parts, taken.record.source == BROWSER)
            said += [((), text) for text in allotment.of_session(taken, same_for_all)]
        for each in dict.fromkeys(each for each in said if each[1]):
            holders[each].append(place)
    everyone = tuple(range(len(sessions)))
    kinds: dict[tuple[int, ...], dict[_Scope, list[Text]]] = {everyone: {(): []}}
    for (scope, text), places in holders.items():
        kinds.setdefault(tuple(places), {}).setdefault(scope, []).append(text)
    kinds[everyone][()] += allotment.of_all(sessions)
    tasks = {text for own in parts for text in own.game.describe().sentences}

    def rank(said: tuple[_Scope, list[Text]]) -> tuple[bool, bool, int]:
        """What holds for all parts, then what their trials showed, and then the details."""
        return bool(said[0]), tasks.isdisjoint(said[1]), -len(said[0])

    largest = sorted(kinds, key=len, reverse=True)
    paragraphs = [
        joined([_applies_to(scope, len(places), len(sessions)), *texts])
        for places in largest[:MOST_KINDS]
        for scope, texts in sorted(kinds[places].items(), key=rank)
        if texts
    ]
    if rest := set().union(*largest[MOST_KINDS:]):
        paragraphs.append(message("procedure.different_again", count=len(rest)))
    return paragraphs


def _applies_to(parts: _Scope, count: int, sessions: int) -> Text:
    if count == sessions:
        return message("procedure.applies.parts", parts=listed(parts, 12)) if parts else ""
    key = "procedure.applies.both" if parts else "procedure.applies.sessions"
    return message(key, parts=listed(parts, 12), count=count, sessions=sessions)


def _setting(taken: Taken, named: _Titles) -> Iterator[Text]:
    """All but the parts of an experiment, and how they were given out."""
    yield _software(taken)
    yield from _display(taken)
    if not taken.parts:
        return
    first = taken.parts[0]
    yield from _language(taken, first.protocol)
    yield from _inks(taken, first.protocol)
    yield from _screen(first.protocol)
    if first.protocol.scanner:
        yield from pace.in_scanner(first.protocol.scanner)
    if first.protocol.colour_check and taken.record.colour_check is not None:
        yield message("procedure.colour_check")
    yield from steps.described(first.protocol.steps)
    if first.at_table:
        yield from _game(first, taken.seat, named[first.part.variant])
        yield from _seat(taken)


def _software(taken: Taken) -> Text:
    version, psychopy = map(taken.record.versions.get, ("strooplab", "psychopy"))
    if not version:
        return ""
    if taken.record.handed_in and taken.record.handed_in.server:
        return message("procedure.jatos", version=version)
    if taken.record.source in (SIMULATED, BROWSER):
        return message(f"procedure.{taken.record.source}", version=version)
    if taken.on_a_phone:
        return message("procedure.phone", version=version)
    return message("procedure.psychopy", version=version, psychopy=psychopy) if psychopy else ""


def _display(taken: Taken) -> Iterator[Message]:
    own = taken.record.display
    # In a game, the stored display is the table's.
    if taken.on_a_phone or None in (own.vblank, own.width_px, own.height_px):
        return
    key = "procedure.full_screen" if own.full_screen else "procedure.window"
    yield message(key, width=own.width_px, height=own.height_px)
    if own.refresh_hz:
        yield message("procedure.rate", hz=round(own.refresh_hz))
    if not own.vblank:
        yield message("procedure.no_vblank")


def _language(taken: Taken, protocol: Protocol) -> Iterator[Message]:
    language, colours = language_name(protocol.language), taken.colours
    replaced = replaced_words(protocol.language, {**protocol.colour_words, **taken.words})
    words = [for_colour(f"“{replaced[c]}”", c) for c in colours if c in replaced]
    if any(own.chooses_words for own in taken.parts) or not colours:
        yield message("procedure.instructions", language=language)
    elif not words:
        yield message("procedure.language", language=language)
    else:
        yield message("procedure.own_words", language=language, words=listed(words, 8))
        if len(words) < len(colours):
            yield message("procedure.other_words", language=language)


def _inks(taken: Taken, protocol: Protocol) -> Iterator[Message]:
    if inks := [for_colour(ink, c) for c, ink in protocol.colours.items() if c in taken.colours]:
        yield message("procedure.inks", inks=listed(inks, 9))
    if protocol.palette != "standard" and len(inks) < len(taken.colours):
        yield message("procedure.palette", name=protocol.palette)


def _screen(protocol: Protocol) -> Iterator[Message]:
    if protocol.background != BACKGROUND:
        yield message("procedure.background", colour=protocol.background)
    if screen := protocol.screen:
        cm = screen.viewing_distance_cm
        yield message("procedure.letters", degrees=screen.letter_height_deg, cm=cm)


def _parts(parts: Sequence[ResolvedPart], in_browser: bool, named: _Titles) -> Iterator[_Said]:
    """Each sentence once, with the parts that it is true of."""
    names = [_part_name(own.part, named) for own in parts]
    names = [
        message("procedure.numbered", name=name, n=n) if names.count(name) > 1 else name
        for n, name in enumerate(names, 1)
    ]
    is_alone = len(parts) == 1
    key = "procedure.task" if is_alone else "procedure.parts"
    yield (), message(key, parts=listed(names, 30), n=len(parts))
    holders: dict[Text, dict[Text, None]] = defaultdict(dict)
    for name, own in zip(names, parts, strict=True):
        said = (
            *(*_stimuli(own), *_own_design(own), *_trial(own), *_answers(own, in_browser)),
            *(*_practice(own.part), *pace.clock_and_points(own.part)),
            *(_blocks(own, is_alone), _dealing(own)),
        )
        for text in said:
            holders[text][name] = None
    yield from (
        (tuple(own) if len(own) < len(parts) else (), text) for text, own in holders.items()
    )


def _part_name(part: Part, named: _Titles) -> Text:
    own = {**part.factors, **({"group": part.group} if part.group else {})}
    return remarked(named[part.variant], cell_in_words(own)) if own else named[part.variant]


def _blocks(own: ResolvedPart, is_alone: bool) -> Text:
    part = own.part
    if part.time_limit_s:
        return ""
    full, rest = divmod(part.trials, part.block_size)
    kind = "one" if part.trials <= part.block_size else "uneven" if rest else "even"
    if kind != "one" and any(row.chunk for row in own.items):
        kind = "chunks"
    key = f"procedure.blocks.{kind}" if is_alone else f"procedure.blocks_of_part.{kind}"
    return message(key, trials=part.trials, n=full, size=part.block_size, rest=rest)


def _practice(part: Part) -> Iterator[Message]:
    if part.practice:
        key = "procedure.practice" if part.feedback == "never" else "procedure.practice_feedback"
        timed = message("procedure.pace.practice", seconds=part.practice_s or 0)
        yield timed if part.practice_s else message(key, count=part.practice)
        if part.practice_items not in ("", part.items):
            yield message("procedure.practice_items")
        if part.practice_criterion and part.practice_rounds > 1:
            share = part.practice_criterion
            yield message("procedure.criterion", rounds=part.practice_rounds, share=share)
    if part.feedback == "always":
        yield message("procedure.feedback")


def _colours(own: ResolvedPart) -> Message:
    return message("procedure.colours", colours=listed(map(level_label, own.game.colours), 8))


def _stimuli(own: ResolvedPart) -> Iterator[Text]:
    part, described = own.part, own.game.describe()
    yield from described.sentences
    if own.game.colours:
        yield _colours(own)
    used = {row.condition for row in own.items if row.count} or {
        name for name, share in part.shares.items() if share
    }
    # A table may call an item what it likes, and the sentences on its items say which they are.
    for name, meaning in described.conditions.items() if len(used) > 1 else ():
        if name in used and all(row.word for row in own.items if row.condition == name):
            yield message("procedure.counts_as", condition=level_label(name), meaning=meaning)
    if described.fillers and "neutral" in used and not own.items:
        yield _fillers(own)


def _fillers(own: ResolvedPart) -> Text:
    if any(key.startswith("fillers") for key in own.protocol.texts):
        return message("procedure.own_fillers")
    if own.part.neutral != "words":
        return message("procedure.xxxx")
    words = own.protocol.unrelated_words
    key = "procedure.own_unrelated" if words else "procedure.unrelated"
    return message(key, words=listed(words, 12))


def _own_design(own: ResolvedPart) -> Iterator[Message]:
    """What an item table, a language or a timing of its own adds to a part."""
    part, rows = own.part, [row for row in own.items if row.count]
    if rows:
        yield from items.described(rows, part.rotate or "")
    elif code := part.word_language:
        yield message("procedure.word_language", language=language_name(code))
    timed: Sequence[ItemRow | Part] = rows or [part]
    soas = sorted({(part.soa_ms or 0) if each.soa_ms is None else each.soa_ms for each in timed})
    if any(soas):
        times = listed((Numeral(f"{ms:g}".replace("-", "−")) for ms in soas), 12)
        key = "procedure.negative_soa" if soas[0] < 0 else "procedure.soa"
        yield from (message(key, count=len(soas), times=times), message("procedure.onset"))
    exposures = sorted({each.exposure_ms or part.exposure_ms or 0 for each in timed})
    if brief := [Numeral(f"{ms:g}") for ms in exposures if ms]:
        key = "procedure.some_exposures" if 0 in exposures else "procedure.exposure"
        key = "procedure.pace.stays" if part.stimulus_stays else key
        yield message(key, times=listed(brief, 12, "or"))


def _trial(own: ResolvedPart) -> Iterator[Message]:
    part = own.part
    yield from pace.timing(part)
    yield from _deadlines(part, bool(part.shares.get("nogo")))


def _deadlines(part: Part, has_nogo: bool) -> Iterator[Message]:
    yield message("procedure.deadline", ms=part.deadline_ms)
    if has_nogo:
        yield message("procedure.nogo_deadline", ms=part.nogo_ms)


def _answers(own: ResolvedPart, in_browser: bool) -> Iterator[Text]:
    """How the answers and the call of "contra" were given."""
    part, game, voice, described = own.part, own.game, own.protocol.voice, own.game.describe()
    if voice and described.spoken:
        yield message("procedure.spoken")
        if silent := [a for a in voice.silent if a in game.offered(game.cells()[0].stimulus)]:
            yield message(
                "procedure.silent", count=len(silent), actions=listed(map(level_label, silent))
            )
        if voice.card_and_call and isinstance(game, Confusion):
            yield message("procedure.card_and_call")
    elif described.pointer or part.input == "pointer":
        yield described.pointer or message("procedure.pointer")
    else:
        taps = in_browser and part.input != "keyboard"
        keys = listed(map(str.upper, part.keys), 8)
        yield message(
            "procedure.keys_or_taps" if taps else "procedure.keys", count=len(part.keys), keys=keys
        )
        yield described.keys
        yield from _legend(part, taps) if described.legend else ()
        if part.input == "keyboard":
            yield message("procedure.keys_only")
    if game.takes_calls:
        device = "keyboard" if part.input == "any" and not in_browser else part.input
        yield message("procedure.call", ms=part.call_ms)
        yield message(f"procedure.call_by.{device}")
        if voice:
            yield message("procedure.call_by.voice")


def _legend(part: Part, taps: bool) -> Iterator[Message]:
    kind: str = "none" if part.legend == "practice" and not part.practice else part.legend
    yield message(f"procedure.legend.{kind}")
    if taps and kind in ("none", "practice"):
        yield message("procedure.legend.touch")


def _dealing(own: ResolvedPart) -> Text:
    """The limits on the random order. A task with one stimulus has no order to speak of."""
    if own.part.order == "fixed":
        return message("procedure.fixed_order")
    if any(row.chunk for row in own.items):
        return message("procedure.chunks")
    limits = "switching" if own.game.always_switches else own.part.repeats
    return message(f"procedure.shuffled.{limits}") if own.game.colours else ""


def _game(own: ResolvedPart, seat: StoredSeat | None, title: Text) -> Iterator[Text]:
    yield message("procedure.game.played", variant=title)
    yield from own.game.describe().sentences
    if own.game.takes_calls:
        yield message("procedure.game.call")
    yield from (_colours(own), message("procedure.game.random"))
    if seat and seat.input == BODY:
        yield message("procedure.game.untimed")
    else:
        yield message("procedure.game.times", fixation=own.part.fixation_ms[0])
        yield from _deadlines(own.part, any(cell.condition == "nogo" for cell in own.game.cells()))


def _seat(taken: Taken) -> Iterator[Message]:
    seat, table = taken.seat, stored_table(taken.record)
    if table and seat and seat.input in ("touch", "pointer", "keyboard", "voice", BODY):
        way = "voice_and_keys" if seat.input == "voice" and seat.keys else seat.input
        bots = sum(bool(each.bot) for each in table.seats)
        key = "procedure.game.table_with_bots" if bots else "procedure.game.table"
        yield message(f"procedure.game.by.{way}")
        yield message(key, seats=len(table.seats), bots=bots)
