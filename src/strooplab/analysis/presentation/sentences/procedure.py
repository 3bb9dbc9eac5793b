"""Sentences on apparatus and procedure, from the JSON files saved beside the sessions.

Any key may be absent or, in a file that was edited, of another type. Its sentence is then left out.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from strooplab.analysis.core.setup_settings import LANGUAGES, protocol_words, replaced_words
from strooplab.analysis.core.stored_tasks import (
    StoredTask,
    chooses_words,
    dealing,
    seat_of,
    stored_tasks,
)
from strooplab.rules.base import Game
from strooplab.rules.confusion import Confusion
from strooplab.stimuli.palette import BACKGROUND
from strooplab.store.record import JsonTable, SessionRecord
from strooplab.store.row import BODY, SIMULATED
from strooplab.text.english import counted, listed

MAX_VERSIONS = 3  # of one sentence, where sessions differ
_RUNS = "no answer was right more than three times in a row"
_DEALINGS = {
    "matched": f"{_RUNS}, and the right response was to repeat equally often in all conditions "
    "that share their responses",
    "none": "the right response never repeated",
    "free": _RUNS,
    "no-stimulus-twice": f"no stimulus came twice in a row, and {_RUNS}",
}


@dataclass(frozen=True)
class Taken:
    """One participant's session. A game's record is shared by its players."""

    record: SessionRecord
    participant: str = ""
    words: Mapping[str, str] = field(default_factory=dict)  # each colour's, in the rows


def procedure(every: Iterable[Taken]) -> list[str]:
    """What holds for only some says for how many."""
    sessions = list(every)
    sentences = []
    apparatus = (_software, _display, _language, _inks, _background, _size)
    for write in (*apparatus, _groups, _order, _colour_check, _parts, _dealing, _game, _seat):
        versions = Counter(_attempt(write, taken) for taken in sessions)
        del versions[""]
        for text, count in versions.most_common(MAX_VERSIONS):
            some = f"In {count:,} of {len(sessions):,} sessions, {text[:1].lower()}{text[1:]}"
            sentences.append(text if count == len(sessions) else some)
        if rest := sum(count for _, count in versions.most_common()[MAX_VERSIONS:]):
            sentences.append(f"This was different again in {counted(rest, 'session')}.")
    return sentences


def _attempt(write: Callable[[Taken], str], taken: Taken) -> str:
    with suppress(LookupError, TypeError, ValueError, AttributeError):
        return write(taken)
    return ""


def _software(taken: Taken) -> str:
    versions = taken.record.versions
    ours = f"strooplab {versions['strooplab']}"
    if taken.record.source == SIMULATED:
        return f"The trials were simulated by {ours}."
    if taken.record.source == "browser":
        return f"The task was run by {ours} in the participant’s browser."
    if _on_a_phone(taken):
        return (
            f"The game was run by {ours}, and the browser of the player’s own phone showed the "
            "stimuli and timed the answers."
        )
    return f"The task was run by {ours} in PsychoPy {versions['psychopy']}."


def _display(taken: Taken) -> str:
    display = taken.record.display
    if _on_a_phone(taken) or display.vblank is None:
        return ""  # in a game, the stored display is the table's
    size = f"{display.width_px} × {display.height_px} pixels"
    where = "full screen" if display.full_screen else "in a window"
    rate = f" and {display.refresh_hz:.0f} Hz" if display.refresh_hz else ""
    blank = "" if display.vblank else ", without a vertical blank"
    return f"Stimuli were shown {where} at {size}{rate}{blank}."


def _on_a_phone(taken: Taken) -> bool:
    return seat_of(taken.record, taken.participant).get("input") == "touch"


def _colours(taken: Taken) -> list[str]:
    return list(dict.fromkeys(c for task in stored_tasks(taken.record) for c in task.game.colours))


def _language(taken: Taken) -> str:
    code = (taken.record.protocol or taken.record.table)["language"]
    language, colours = LANGUAGES.get(code, code), _colours(taken)
    if any(map(chooses_words, stored_tasks(taken.record))):
        return f"Instructions were in {language}."
    replaced = replaced_words(code, {**protocol_words(taken.record), **taken.words})
    own = [f"“{replaced[colour]}” for {colour}" for colour in colours if colour in replaced]
    if not own:
        return f"Words and instructions were in {language}."
    rest = f" The other colours had their {language} names." * (len(own) < len(colours))
    return f"Instructions were in {language}, and the stimuli used {listed(own, 8)}.{rest}"


def _inks(taken: Taken) -> str:
    protocol, colours = taken.record.protocol, _colours(taken)
    own = [f"{ink} for {name}" for name, ink in protocol["colours"].items() if name in colours]
    ready = protocol["palette"] != "standard" and len(own) < len(colours)
    inks = [*own, *[f"those of the {protocol['palette']} palette"] * ready]
    return f"The inks included {listed(inks, 9)}." if inks else ""


def _background(taken: Taken) -> str:
    shade = taken.record.protocol["background"]
    return "" if shade == BACKGROUND else f"The background was {shade}."


def _size(taken: Taken) -> str:
    screen = taken.record.protocol["screen"]
    return (
        f"Letters were {screen['letter_height_deg']:g}° high at a viewing distance of "
        f"{screen['viewing_distance_cm']:g} cm."
    )


def _groups(taken: Taken) -> str:
    protocol = taken.record.protocol
    groups = listed(protocol["groups"], 20)
    if groups and protocol["assign"] == "random":
        return f"Participants were assigned to the groups {groups} at random, in balanced blocks."
    return f"The experimenter named each participant’s group among {groups}." * bool(groups)


def _order(taken: Taken) -> str:
    names = {"order": "the order of the variants", "keys": "the assignment of keys"}
    protocol = taken.record.protocol
    if len({part["variant"] for part in protocol["part"]}) < len(protocol["part"]):
        names["order"] = "the order of the parts"
    # Parts that belong to different groups have no order.
    own = Counter(part.get("group") or "" for part in protocol["part"])
    several = own.pop("", 0) + max(own.values(), default=0) > 1
    balanced = [names[what] for what in protocol["counterbalance"] if several or what != "order"]
    return f"We counterbalanced {listed(balanced)} over participants." if balanced else ""


def _colour_check(taken: Taken) -> str:
    checked = taken.record.protocol["colour_check"] and taken.record.colour_check is not None
    return "Participants first picked the odd colour among four patches, as a check." * checked


def _parts(taken: Taken) -> str:
    """Variants that ran alike share their sentences."""
    alike: dict[str, list[str]] = {}
    for task in stored_tasks(taken.record) if taken.record.protocol else ():
        sentences = [
            _course(task.part),
            task.game.describe().shown,
            *_stimuli(task),
            *_own_design(task.part, taken.record.protocol),
            _trial(task.part),
            _neutral_words(task.part, taken.record.protocol),
        ]
        text = " ".join(filter(None, [*sentences, *_answers(task, taken)]))
        alike.setdefault(text, []).append(_part_name(task.part))
    return " ".join(
        f"Participants played {listed(dict.fromkeys(variants), 12)} {text}"
        for text, variants in alike.items()
    )


def _part_name(part: JsonTable) -> str:
    own = {**part.get("factors", {}), **({"group": part["group"]} if part.get("group") else {})}
    levels = ", ".join(f"{name} = {level}" for name, level in own.items())
    return f"{part['variant']} ({levels})" if own else str(part["variant"])


def _own_design(part: JsonTable, protocol: JsonTable) -> Iterator[str]:
    """What an item table, a language or a timing of its own adds to a part."""
    table = protocol["item_tables"][part["items"]] if part.get("items") else []
    rows = [row for row in table if row.get("count", 1)]
    if rows:
        texts = dict.fromkeys(row["text"] for row in rows)
        yield f"The items were {counted(len(texts), 'text')} from a table: {listed(texts, 12)}."
        yield from _item_shares(rows, part.get("rotate"))
    elif code := part.get("word_language"):
        yield f"The words were in {LANGUAGES.get(code, code)}."
    if part.get("rotate"):
        yield f"The sets of items under “{part['rotate']}” rotated over participants."
    if part.get("practice_items") not in (None, "", part.get("items")) and part["practice"]:
        yield "Practice had its own table of items."
    soas, exposures = (
        sorted({row.get(key, part.get(key)) or 0 for row in rows or [part]})
        for key in ("soa_ms", "exposure_ms")
    )
    if any(soas):
        times = listed((f"{ms:g}".replace("-", "−") for ms in soas), 12)
        yield (
            f"The {'SOAs' if soas[1:] else 'SOA'} from the word to its colour "
            f"{'were' if soas[1:] else 'was'} {times} ms"
            f"{', where a negative one means that a bar of the ink came first' * (soas[0] < 0)}. "
            "The onset, from which RTs ran, was that of the feature to be answered."
        )
    if brief := [f"{ms:g}" for ms in exposures if ms]:
        some = " on some trials" * (0 in exposures)
        yield f"The stimulus stayed for {' or '.join(brief)} ms from its onset{some}."


def _item_shares(rows: list[JsonTable], rotate: str | None) -> Iterator[str]:
    """The table's mix of conditions, if it has several and every set of items has the same."""
    sets = [row.get("factors", {}).get(rotate, "") for row in rows]
    mixes = set()
    for name in set(sets) - {""} or {""}:
        counts: Counter[str] = Counter()
        for row, own in zip(rows, sets, strict=True):
            if own in ("", name):
                counts[row["condition"]] += row.get("count", 1)
        mixes.add(tuple(f"{n / counts.total():.0%} {c}" for c, n in sorted(counts.items())))
    if len(mixes) == 1 and len(mix := mixes.pop()) > 1:
        yield f"Its trials were {listed(mix, 12)}."


def _dealing(taken: Taken) -> str:
    """The limits on the random order. A task with one stimulus has no order to speak of."""
    alike: dict[str, list[str]] = {}
    for task in stored_tasks(taken.record) if taken.record.protocol else ():
        if task.game.always_switches:
            limits = "no word, ink or answer repeated"
        else:
            limits = _DEALINGS[dealing(task.part)]
        if task.game.colours:
            alike.setdefault(limits, []).append(task.part["variant"])
    return " ".join(
        f"Trials{f' of {listed(dict.fromkeys(names), 12)}' * (len(alike) > 1)} were shuffled such "
        f"that {limits}."
        for limits, names in alike.items()
    )


def _game(taken: Taken) -> str:
    """A game at the table. Its hand is the seat's."""
    table, (task,) = taken.record.table, stored_tasks(taken.record, taken.participant)
    nogo = f" ({table['nogo_ms']:,.0f} ms on no-go trials)" * _has_nogo(task.game)
    call = " “Contra” was to be called with the contra card." * task.game.takes_calls
    times = (
        f" The stimulus came at least {min(table['fixation_ms']):,.0f} ms into a round, and the "
        f"deadline was {table['deadline_ms']:,.0f} ms{nogo}."
    )
    if seat_of(taken.record, taken.participant).get("input") == BODY:
        times = " Nothing was timed, and one of the players ticked who had been right."
    return (
        f"Participants played {table['variant']} as a game, answering each round at the same time "
        f"as their opponents. {task.game.describe().shown}{call} The colours were "
        f"{listed(task.game.colours, 8)}. Rounds were thrown or dealt at random.{times}"
    )


def _has_nogo(game: Game) -> bool:
    return any(cell.condition == "nogo" for cell in game.cells())


def _seat(taken: Taken) -> str:
    seat, seats = seat_of(taken.record, taken.participant), taken.record.table["seats"]
    bots = sum("bot" in each for each in seats)
    way = {
        "touch": "by tapping their own phone",
        "pointer": "by pointer on the shared screen",
        "keyboard": "with keys of their own",
        BODY: "by calling and acting",
        "voice": "aloud and with keys" if seat["keys"] else "aloud",
    }[seat["input"]]
    among = f", {counted(bots, 'bot')} among them" * bool(bots)
    return f"The player answered {way}, at a table of {len(seats)}{among}."


def _stimuli(task: StoredTask) -> Iterator[str]:
    if task.game.colours:
        yield f"The colours were {listed(task.game.colours, 8)}."
    meanings, shares = task.game.describe().conditions.items(), task.part["shares"]
    used = [f"{name} if {meaning}" for name, meaning in meanings if shares.get(name)]
    if len(used) > 1 and not task.part.get("items"):
        yield f"A trial counts as {'; '.join(used)}."


def _course(part: JsonTable) -> str:
    text = f"in blocks of {min(part['block_size'], part['trials'])} trials"
    if part["practice"]:
        text += f", after {counted(part['practice'], 'practice trial')}"
        if part["feedback"] == "practice":
            text += " with feedback"
        if part["practice_criterion"]:
            text += (
                f", run up to {counted(part['practice_rounds'], 'time')} until "
                f"{part['practice_criterion']:.0%} were right"
            )
    return text + (". Feedback was given throughout." if part["feedback"] == "always" else ".")


def _trial(part: JsonTable) -> str:
    text = (
        f"The stimulus came {_span(part['fixation_ms'])} ms into a trial, the deadline was "
        f"{part['deadline_ms']:,.0f} ms"
    )
    if part["shares"].get("nogo"):
        text += f" ({part['nogo_ms']:,.0f} ms on no-go trials)"
    return f"{text}, and the gap between trials {_span(part['gap_ms'])} ms."


def _neutral_words(part: JsonTable, protocol: JsonTable) -> str:
    if part.get("items") or not (part["shares"].get("neutral") and part["neutral"] == "words"):
        return ""
    own = f" ({listed(words, 12)})" if (words := protocol["unrelated_words"]) else ""
    return f"Unrelated words{own} took the place of XXXX on neutral trials."


def _answers(task: StoredTask, taken: Taken) -> Iterator[str]:
    """How the answers and the call of "contra" were given."""
    part, described = task.part, task.game.describe()
    voice, in_browser = taken.record.protocol.get("voice"), taken.record.source == "browser"
    if voice and described.spoken:
        yield from _spoken(task.game, voice)
    elif described.pointer:
        yield described.pointer
    elif part.get("input") == "pointer":
        yield "Answers were clicked or tapped on the screen, and keys did not count."
    else:
        legend = "words" if part["legend"] == "words" else "colour patches"
        keys, one = listed((key.upper() for key in part["keys"]), 8), len(part["keys"]) == 1
        start = "The key was" if one else "The keys were"
        keys_only = part.get("input") == "keyboard"
        if in_browser and not keys_only:
            start = f"Answers were tapped, clicked or given with the key{'' if one else 's'}"
        shown = described.keys.format(legend=legend)
        if "{legend}" in described.keys:
            limits = {"none": "with no legend", "practice": f"{shown} during practice only"}
            if not part["practice"]:
                limits["practice"] = limits["none"]
            shown = limits.get(part["legend"], shown)
            if part["legend"] in limits and in_browser and not keys_only:
                shown += ", except that a touch screen kept the legend throughout"
        yield ", ".join(filter(None, [f"{start} {keys}", shown])) + "."
        if keys_only:
            yield "Only the keyboard could answer."
    if task.game.takes_calls:
        usual = "with its button or the space bar" if in_browser else "with the space bar"
        only = {"pointer": "with its button", "keyboard": "with the space bar"}
        way = only.get(part.get("input", ""), usual)
        yield (
            f"“Contra” was to be called with the contra card, {'aloud or ' * bool(voice)}{way}, "
            f"from the onset until {part['call_ms']:,.0f} ms after the card."
        )


def _spoken(game: Game, voice: JsonTable) -> Iterator[str]:
    offered = game.offered(game.cells()[0].stimulus)
    yield "Answers were spoken, and timed from the onset of the sound."
    if silent := [answer for answer in voice["silent"] if answer in offered]:
        yield f"The action{'s' * (len(silent) > 1)} {listed(silent)} took a key and no sound."
    if voice["card_and_call"] and isinstance(game, Confusion):
        yield "A card took its key as well as its spoken colour, and was timed by the key."


def _span(limits: list[float]) -> str:
    low, high = limits
    return f"{low:,.0f}" if low == high else f"{low:,.0f}–{high:,.0f}"
