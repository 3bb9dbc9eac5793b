"""The session record: the JSON file beside a session's trials. data/README.md has each key."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from strooplab.errors import StrooplabError, failure
from strooplab.store.json_files import read_json
from strooplab.store.row import FORMAT

JsonTable = dict[str, Any]
DAILY = "daily"  # the study of the daily test
# Before the first trial, in a task, and after the last trial.
STAGES = ("start", "practice", "test", "end")
PASSED, FAILED = "passed", "failed"  # the colour check, as tables have it


class _Table(BaseModel):
    # A later release may add keys, and they must not cost the ones that are known.
    model_config = ConfigDict(frozen=True, strict=True, extra="ignore", defer_build=True)


class RecordedMachine(_Table):
    id: str = ""  # a hash, which tells computers apart
    system: str = ""


class RecordedDisplay(_Table):
    width_px: int | None = None
    height_px: int | None = None
    full_screen: bool | None = None
    vblank: bool | None = None
    refresh_hz: float | None = None
    jitter_ms: float | None = None


class RecordedDevice(_Table):
    """The phone or computer on which a page ran."""

    width_px: int | None = None
    height_px: int | None = None
    refresh_hz: float | None = None
    touch: bool | None = None


class RecordedMicrophone(_Table):
    name: str = ""


class ColourCheck(_Table):
    passed: bool = True
    items: int = 0
    missed: list[str] = Field(default=[])


class Resumed(_Table):
    at: str = ""
    after_rows: int = 0


class DoneStep(_Table):
    step: int  # its place among the protocol's `steps`, from 0
    at: str = ""  # when it ended
    seconds: float | None = None


class TimedTry(_Table):
    """One block against the clock. Only a whole one counts."""

    variant: str
    phase: str
    block: int  # as in its rows
    start: int  # how many of the session's rows come before it
    most: int  # trials that were dealt. A try that has answered them all is whole
    trials: int | None = None  # None while it goes on, and after a crash
    whole: bool = False


class ScannerRun(_Table):
    variant: str
    block: int
    first_trial: int  # a block that was stopped goes on as a further run
    zero_ms: float  # the first stored volume, on the clock of the rows' `onset_ms`
    length_ms: float = 0
    pulses_ms: list[float] = Field(default=[])  # from that volume, so a dummy's is negative
    simulated: bool = False


class HandIn(_Table):
    """The result of a published page that a session's files were made from."""

    id: str
    trials: str = ""  # a digest of the answers and their times
    participant: str = ""  # the code on the device, which the folder may have changed
    from_address: list[str] = Field(default=[])
    diary: str | None = None  # the device on which a daily test was taken
    link: dict[str, str] = Field(default={})  # Prolific's parameters
    server: str = ""  # "jatos", if the page sent its answers there
    short: bool = False  # from a short code, so its rows have no onsets or durations
    claimed: bool = False  # its place in the counterbalancing, from that server
    minutes: float | None = None  # from its start to its last trial or screen
    progress: int = 0  # a count that grows with all that the participant does
    stage: str = ""  # of STAGES, in which an unfinished session stopped
    variant: str = ""  # that stage's


class Planted(_Table):
    seed: int | None = None
    bad_day: bool = False


class SessionId(NamedTuple):
    """What tells a session from all others, whatever its files are called."""

    participant: str
    session: str
    study: str


class SessionRecord(_Table):
    """Any key may be absent: a game has no participant, and older sessions lack newer keys."""

    participant: str = ""
    session: str = ""  # when it began
    source: str = ""
    finished: bool | None = None
    versions: dict[str, str] = Field(default={})
    # What was run. `design` gives these three together.
    study: str = ""
    protocol: JsonTable = Field(default={})
    variants: list[JsonTable] = Field(default=[])
    # What was dealt.
    seed: int | None = None
    number: int | None = None
    order: list[str] = Field(default=[])
    key_mapping: int | None = None
    group: str = ""
    turn: int | None = None
    extra_columns: list[str] = Field(default=[])
    code_given_out: bool = False  # by the folder, to a newcomer
    # Where it ran.
    machine: RecordedMachine = Field(default_factory=RecordedMachine)
    window: JsonTable | None = None
    display: RecordedDisplay = Field(default_factory=RecordedDisplay)
    keyboard: str | None = None
    microphone: RecordedMicrophone | None = None
    device: RecordedDevice = Field(default_factory=RecordedDevice)
    # What happened.
    consented: str | None = None
    answers: JsonTable | None = None
    steps: list[DoneStep] = Field(default=[])
    colour_check: ColourCheck | None = None
    timed: list[TimedTry] = Field(default=[])
    runs: list[ScannerRun] = Field(default=[])
    untried_keys: dict[str, list[str]] = Field(default={})
    resumes: list[Resumed] = Field(default=[])
    spoken: dict[str, dict[str, str]] = Field(default={})  # by variant, each answer's word
    simulation: Planted | None = None
    # In a game.
    table: JsonTable = Field(default={})
    # In a class. A run counts if it has `minimum_trials` test trials of each variant.
    lesson: str = Field(default="", alias="class")
    minimum_trials: dict[str, int] = Field(default={})
    handed_in: HandIn | None = None
    # In the daily test.
    tags: JsonTable = Field(default={})
    daily: JsonTable = Field(default={})  # what the person chose
    experiment: JsonTable = Field(default={})
    # Worked out by the store: earlier sessions that were set aside and not made up for.
    sessions_missing: int = 0

    content: Any = Field(default=None, repr=False)  # the whole file, so that no key is lost

    @classmethod
    def of(cls, content: Mapping[str, Any]) -> Self:
        """A key that was edited out of shape counts as absent, here and nowhere else."""
        try:
            return cls.model_validate({**content, "content": content})
        except ValidationError as error:
            damaged = {detail["loc"][0] for detail in error.errors()}
        sound = {key: value for key, value in content.items() if key not in damaged}
        return cls.model_validate({**sound, "content": content})

    def changed(self, **keys: Any) -> Self:
        return self.of({**(self.content or {}), **keys})

    def resumed(self, at: str, after_rows: int, torn_line: str, screen: JsonTable) -> Self:
        """The record with a further break. `screen` has the display and keyboard after it."""
        earlier = self.content["resumes"] if self.resumes else []
        entry = {"at": at, "after_rows": after_rows, "torn_line": torn_line, **screen}
        return self.of({**screen, **self.content, "resumes": [*earlier, entry]})

    @property
    def id(self) -> SessionId:
        return SessionId(self.participant, self.session, self.study)

    @property
    def design(self) -> JsonTable:
        return {"study": self.study, "protocol": self.protocol, "variants": self.variants}

    @property
    def title(self) -> str:
        """The study's name or, in a game, the variant's."""
        return self.study or str(self.table.get("variant", ""))

    @property
    def language(self) -> str:
        code = (self.protocol or self.table).get("language")
        return code if isinstance(code, str) else ""

    @property
    def sessions_due(self) -> int:
        due = self.protocol.get("sessions")
        return due if isinstance(due, int) else 1

    @property
    def groups(self) -> list[str]:
        """The names of all the study's groups."""
        groups = self.protocol.get("groups")
        return list(map(str, groups)) if isinstance(groups, list) else []

    @property
    def parts(self) -> list[tuple[JsonTable, JsonTable]]:
        """Each part of the protocol with its variant."""
        parts = self.protocol.get("part")
        if not isinstance(parts, list) or len(parts) != len(self.variants):
            return []
        return [
            pair for pair in zip(parts, self.variants, strict=True) if isinstance(pair[0], dict)
        ]

    @property
    def began(self) -> float:
        """The start in seconds, which sorts sessions even across time zones."""
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(self.session)
            return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
        return 0.0


def colour_checks(records: Iterable[SessionRecord]) -> dict[str, str]:
    """For each participant who took the check, PASSED or, if they ever failed it, FAILED."""
    found: dict[str, str] = {}
    for record in records:
        if (check := record.colour_check) and found.get(record.participant) != FAILED:
            found[record.participant] = PASSED if check.passed else FAILED
    return found


def read_record(session_file: Path) -> SessionRecord:
    path = session_file.with_suffix(".json")
    try:
        content = read_json(path)
    except FileNotFoundError:
        raise failure("store.no_record", name=path.name, file=session_file) from None
    except ValueError as error:
        raise failure("store.no_json", file=path, cause=str(error)) from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise failure("store.other_json", file=path, format=FORMAT)
    return SessionRecord.of(content)


def record_if_any(session_file: Path) -> SessionRecord | None:
    """The session's record, or None if its JSON file is missing or damaged."""
    with suppress(StrooplabError, OSError):
        return read_record(session_file)
    return None
