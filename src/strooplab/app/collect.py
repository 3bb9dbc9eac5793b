"""Turn the results that people handed in into trial files."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from strooplab.app.diary.phone_edits import take_edits
from strooplab.app.options.callbacks import ShowProgress, no_progress
from strooplab.app.options.limits import check_pages, check_some
from strooplab.app.options.study_choice import DATA
from strooplab.app.options.tags import MAX_TAGS, parsed_tags
from strooplab.errors import StrooplabError, failure
from strooplab.store.diary.edits import PhoneEdit
from strooplab.store.diary.folder import daily_folder
from strooplab.store.disk import cannot_write
from strooplab.store.hand_ins import HandIns, taking_in
from strooplab.store.participants import checked_name
from strooplab.store.record import SessionRecord
from strooplab.text.messages import Message, Option, Quoted, Text, command, message
from strooplab.web.published.inbox import Place, content_of, entries
from strooplab.web.published.result import ScoredResult, heading_of, scored
from strooplab.web.published.waiting import WaitingResults


@dataclass(frozen=True, kw_only=True)
class CollectRequest:
    paths: Sequence[Path] = ()
    pasted: str = ""  # any text with codes in it
    page: Sequence[Path] = ()  # that short codes came from, or folders with such pages
    out: Path | None = None  # by default data/, and the user's own folder for daily tests
    repeated: bool = False  # a code that comes again is the same person's
    participant: str | None = None  # whose the daily tests are, if not the name on the device
    owners: Mapping[str, str] = field(default_factory=dict)  # the same, for each device by itself

    def __post_init__(self) -> None:
        check_some("paths", [*self.paths, *self.pasted.split()[:1]])
        check_pages(self.page)
        if self.participant is not None:
            object.__setattr__(self, "participant", checked_name(self.participant))
        object.__setattr__(self, "owners", {d: checked_name(n) for d, n in self.owners.items()})


@dataclass(frozen=True)
class CollectedSession:
    participant: str
    path: Path
    trials: int
    is_daily: bool
    finished: bool


@dataclass
class CollectOutcome:
    sessions: list[CollectedSession] = field(default_factory=list)  # the new ones
    extended: list[CollectedSession] = field(default_factory=list)  # that had been unfinished
    short: int = 0  # of the new ones, those from short codes
    repeats: int = 0  # results that had been collected already
    withdrawn: int = 0  # results of people who were withdrawn
    damaged: list[Text] = field(default_factory=list)  # each names its place and its fault
    warnings: list[Text] = field(default_factory=list)

    @property
    def handled(self) -> int:
        return len(self.sessions) + len(self.extended) + self.repeats + self.withdrawn

    @property
    def unfinished(self) -> int:
        """Of the sessions that were written."""
        return sum(not each.finished for each in (*self.sessions, *self.extended))


def collect(request: CollectRequest, *, progress: ShowProgress = no_progress) -> CollectOutcome:
    """A damaged result does not keep the others from being written."""
    outcome = CollectOutcome()
    with closing(WaitingResults()) as waiting:
        _gather(request, waiting, outcome)
        with progress(message("steps.trial_files")) as tell:
            done = 0
            try:
                for folder in waiting.folders():
                    edits: dict[str, PhoneEdit] = {}
                    with taking_in(folder) as hand_ins:
                        for place, content in waiting.earliest_first(folder):
                            if result := _scored(content, place, outcome):
                                _take(hand_ins, place, result, request, outcome)
                                _note_edit(result, edits)
                            tell(done := done + 1, len(waiting))
                    if edits:
                        take_edits(folder, edits)
            except (StrooplabError, OSError) as error:
                cause = (
                    error.message
                    if isinstance(error, StrooplabError)
                    else cannot_write(folder, error)
                )
                counts = {"saved": len(outcome.sessions), "left": len(waiting) - done}
                raise failure("sessions.collect.stopped", cause=cause, **counts) from None
    if outcome.short:
        outcome.warnings.append(message("published.short_lacks", count=outcome.short))
    if outcome.withdrawn:
        outcome.warnings.append(message("sessions.collect.withdrawn", count=outcome.withdrawn))
    return outcome


def _gather(request: CollectRequest, waiting: WaitingResults, outcome: CollectOutcome) -> None:
    """Finds all results before any is written, since the first person with a code keeps it."""
    for entry in entries(request.paths, request.pasted):
        try:
            if entry.code is None:
                raise StrooplabError(entry.fault)
            heading = heading_of(content := content_of(entry.code, [*request.page, *request.paths]))
        except StrooplabError as error:
            said = outcome.warnings if entry.stray else outcome.damaged
            said.append(message("common.at", place=entry.place, cause=error.message))
            continue
        if request.participant and not heading.diary:
            raise failure("sessions.collect.daily_only", option=Option("participant"))
        folder = request.out or (daily_folder() if heading.diary else DATA)
        waiting.add(folder, datetime.fromisoformat(heading.session), entry.place, content)


def _scored(content: bytes, place: Place, outcome: CollectOutcome) -> ScoredResult | None:
    try:
        return scored(content)
    except StrooplabError as error:
        outcome.damaged.append(message("common.at", place=place, cause=error.message))
        return None


def _take(
    hand_ins: HandIns,
    place: Place,
    result: ScoredResult,
    request: CollectRequest,
    outcome: CollectOutcome,
) -> None:
    own, record = result.handed_in, result.record()
    if earlier := hand_ins.earlier(own.id):
        if (path := earlier.unfinished) and (result.finished or result.progress > earlier.progress):
            name = hand_ins.extend(path, record, result.rows)
            session = CollectedSession(name, path, len(result.rows), False, result.finished)
            outcome.extended.append(session)
            return
        outcome.repeats += 1
        # An earlier export has less of a session. No page can give it other answers.
        is_earlier_state = own.server and result.progress < earlier.progress
        if earlier.digest != result.digest and not is_earlier_state:
            outcome.warnings.append(message("sessions.collect.other_answers", place=place))
        return
    if own.diary:
        name, remarks = _owner(hand_ins, place, own.diary, record.participant, request)
        record = record.changed(participant=name, tags=_tags(own.tags, place, outcome))
    else:
        name, remarks = _code(hand_ins, place, result, record, request)
    if hand_ins.is_withdrawn(record):
        outcome.withdrawn += 1
        return
    outcome.warnings += remarks
    outcome.short += own.short
    rows = [replace(row, participant=name) for row in result.rows]
    path = hand_ins.add(record.changed(participant=name), rows)
    outcome.sessions.append(
        CollectedSession(name, path, len(rows), bool(own.diary), result.finished)
    )


def _note_edit(result: ScoredResult, edits: dict[str, PhoneEdit]) -> None:
    """Keeps the latest of each day's edits on a phone. A bad tag is named when its day comes in."""
    own = result.handed_in
    if own.diary and own.edited:
        made = datetime.fromisoformat(own.edited).timestamp()
        edit = PhoneEdit(_tags(own.tags, "", CollectOutcome()), own.left_out, made)
        edits[own.id] = max(edits.get(own.id, edit), edit, key=lambda each: each.on_phone)


def _owner(
    hand_ins: HandIns, place: Place, device: str, on_device: str, request: CollectRequest
) -> tuple[str, list[Message]]:
    """Whose a daily test is. A device's tests follow its earlier ones, even if those were moved."""
    if name := request.owners.get(device) or request.participant or hand_ins.owner_of(device):
        return name, []
    if not hand_ins.has_a_device(on_device):
        return on_device, []
    move = command("sessions", "DIR", "--correct", "FILE", "--participant", "NAME")
    remedy = message("sessions.collect.if_someone_else", command=move)
    return on_device, [
        message("sessions.collect.further_device", remedy, place=place, name=on_device)
    ]


def _code(
    hand_ins: HandIns,
    place: Place,
    result: ScoredResult,
    record: SessionRecord,
    request: CollectRequest,
) -> tuple[str, list[Message]]:
    """A code from the address is one person's for as many sessions as the protocol plans."""
    is_given = "participant" in result.handed_in.from_address
    is_due = request.repeated or hand_ins.sessions_of(record) < record.sessions_due
    name = hand_ins.free_name(record, may_repeat=is_given and is_due)
    if name == record.participant:
        return name, []
    remedy = message("sessions.collect.if_same_person", option=Option("repeated", True))
    said = message(
        "sessions.collect.kept_apart",
        *([remedy] if is_given else []),
        place=place,
        code=record.participant,
        name=name,
    )
    return name, [said]


def _tags(texts: Sequence[str], place: Place, outcome: CollectOutcome) -> dict[str, float | bool]:
    """A tag that cannot be read must not cost its day."""
    tags: dict[str, float | bool] = {}
    for text in texts[:MAX_TAGS]:
        try:
            tags |= parsed_tags([text])
        except StrooplabError:
            outcome.warnings.append(
                message("sessions.collect.bad_tag", place=place, tag=Quoted(text, 60))
            )
    return tags
