"""What a page hands in, format 1, and how it becomes rows. page/result.js writes it.

A result is stored data. It holds its study and every stimulus as it was shown, so reading it needs
neither the page nor today's way of dealing. It does not say which answers were right.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, ValidationError

from strooplab.errors import failure
from strooplab.experiments.design.plan import Trial
from strooplab.experiments.design.study import Study, restored
from strooplab.experiments.design.task import Task
from strooplab.experiments.session.questions import colour_verdict
from strooplab.experiments.session.recording import new_record
from strooplab.experiments.session.rows import Identity
from strooplab.rules.base import Card, Item, Stimulus
from strooplab.store.participants import checked_name
from strooplab.store.record import SessionRecord, TimedTry
from strooplab.store.row import BROWSER, Row
from strooplab.text.messages import Quoted, message
from strooplab.web.common.answers import ImpossibleAnswer
from strooplab.web.common.finished_trials import Device, Moment, TimedAnswer, answered_row
from strooplab.web.common.guards import Upload

_NAMED_PARTS = ("word", "colour", "rule", "die_colour", "action", "action_colour")
_MOST_TRIES = 20  # of one block against the clock
_FORMULA = re.compile(r"\s*[=+@-](?![0-9.]*$)")


def _dated(text: str) -> str:
    moment = datetime.fromisoformat(text)
    if moment.tzinfo is None or not re.fullmatch(r"[0-9T:.+-]+", text):
        raise ValueError("should be a date and time with its time zone")
    return text


Dated = Annotated[str, Field(max_length=40), AfterValidator(_dated)]
Short = Annotated[str, Field(max_length=1000)]
Token = Annotated[str, Field(pattern=r"^[0-9a-f]{8,32}$")]
Phase = Literal["practice", "test"]
LinkValue = Annotated[str, Field(pattern=r"^\w[\w .-]{0,63}$")]
Count = Annotated[int, Field(ge=0, lt=2**63)]


class ShownStimulus(Upload):
    word: Short = ""
    colour: Short = ""
    rule: Short = ""
    die_colour: Short = ""
    circle: bool | None = None
    action: Short = ""
    action_colour: Short = ""
    hand: Short = ""
    item_condition: Short | None = None  # only for an item, whose text is `shown`
    soa_ms: float = 0
    shown: Short = ""
    deadline_ms: float = Field(gt=0, le=60_000)
    extra: tuple[Short, ...] = ()  # its cells in the study's own columns

    @classmethod
    def of(cls, trial: Trial, shown: str) -> Self:
        stimulus = trial.stimulus
        return cls(
            **{name: getattr(stimulus, name) for name in (*_NAMED_PARTS, "circle", "soa_ms")},
            hand="|".join(map(str, stimulus.hand)),
            item_condition=stimulus.item.condition if stimulus.item else None,
            shown=shown,
            deadline_ms=trial.deadline_ms,
            extra=tuple(cell for _, cell in trial.extra),
        )

    def stimulus(self) -> Stimulus:
        return Stimulus(
            **{name: getattr(self, name) for name in (*_NAMED_PARTS, "circle", "soa_ms")},
            hand=tuple(Card.parse(card) for card in self.hand.split("|") if card),
            item=None if self.item_condition is None else Item(self.shown, self.item_condition),
        )


class TrialColumns(Upload):
    """A list for each fact about the trials, and times as differences, since that packs best."""

    stimulus: list[ShownStimulus]
    answer: list[str]
    input: list[str]
    timestamp: list[str]
    flags: list[tuple[str, ...]]
    rt_ms: list[Moment | None]
    call_ms: list[Moment | None]
    step_ms: list[Moment]  # from the onset before, or from the session's start
    late_ms: list[Moment]  # from the planned onset to the real one
    stay_ms: list[Moment | None]  # from the answer, or else from the onset, to the stimulus's end
    apart_ms: list[Moment | None]
    dropped_frames: list[int]

    def answers(self) -> Iterator[TimedAnswer]:
        if len({len(column) for _, column in self}) > 1:
            raise failure("published.uneven_lists")
        same = [name for name in type(self).model_fields if name in TimedAnswer.model_fields]
        onset_ms = 0.0
        for i, stay_ms in enumerate(self.stay_ms):
            onset_ms += self.step_ms[i]
            yield TimedAnswer(
                **{name: getattr(self, name)[i] for name in same},
                onset_ms=onset_ms,
                planned_onset_ms=onset_ms - self.late_ms[i],
                duration_ms=None if stay_ms is None else stay_ms + (self.rt_ms[i] or 0),
            )


class DealtKeys(Upload):
    """Keys of a session's JSON file."""

    seed: Annotated[str, Field(pattern=r"^[0-9]{1,19}$")]  # JavaScript would round a long number
    number: Count
    order: list[Short]
    key_mapping: Count
    group: Short | None = None
    turn: Count | None = None
    extra_columns: list[Annotated[str, Field(pattern=r"^\w{1,200}$")]] = Field(default=[])


class Resumption(Upload):
    at: Dated
    after_rows: Count


class EndedStep(Upload):
    step: Count
    at: Dated
    seconds: float = Field(ge=0)


class ResultHeading(Upload):
    """Whose a result is and when it began, which is read before anything is scored."""

    id: Token  # of this session, drawn by the page
    participant: Short
    diary: Token | None = None  # of the device on which a daily test was taken
    session: Dated


class HandedIn(ResultHeading):
    page: Token
    published_with: Short  # the version of strooplab
    from_address: list[Literal["participant", "number", "group"]]  # the rest was drawn
    link: dict[Literal["PROLIFIC_PID", "STUDY_ID", "SESSION_ID"], LinkValue] = Field(default={})
    server: Literal["jatos"] | None = None  # to which the page sent it as it went on
    claimed: bool = False  # its number, from that server
    device: Device
    consented: Dated | None = None
    answers: dict[Short, Short] | None = None
    steps: list[EndedStep] = Field(default=[], max_length=100)
    # Each screen's patches, the place of the odd one, and what was chosen.
    colour_check: list[tuple[list[Short], int, Short]] | None = None
    resumes: list[Resumption] = Field(default=[])
    tags: list[Short] = Field(default=[], max_length=100)
    left_out: bool = False
    edited: Dated | None = None  # when the last two were changed on the phone, after the test
    experiment: dict[Short, Short | Count] | None = Field(default=None, max_length=20)
    study: dict[str, Any]
    dealt: DealtKeys
    blocks: list[tuple[Count, Phase, Count]]  # part, phase and trials done
    cut: list[Count] = Field(default=[])  # the places among them of tries that were interrupted
    trials: TrialColumns
    short: bool = False  # from a short code, which does not say when each stimulus was shown


@dataclass(frozen=True)
class ScoredResult:
    handed_in: HandedIn
    study: Study
    rows: list[Row]

    @property
    def _has_every_trial(self) -> bool:
        own, done = self.handed_in, Counter[int]()
        for place, (part, phase, size) in enumerate(own.blocks):
            done[part] += size if phase == "test" and place not in own.cut else 0
        return all(
            done[part] >= (1 if task.design.time_limit_s else task.design.trials)
            for part, task in enumerate(self.study.tasks)
            if task.design.group in (None, own.dealt.group)
        )

    @property
    def finished(self) -> bool:
        own = self.handed_in
        steps = [s for s in self.study.protocol.steps if s.group in (None, own.dealt.group)]
        return len(own.steps) >= len(steps) and self._has_every_trial

    @property
    def progress(self) -> int:
        """A count that is greater for each later state of one session."""
        own = self.handed_in
        lists = (self.rows, own.answers or (), own.steps, own.colour_check or (), own.resumes)
        return sum(map(len, lists)) + len(own.blocks) - len(own.cut)

    def _reach(self) -> dict[str, object]:
        """How long it took and, if it is unfinished, where it stopped."""
        own, began = self.handed_in, datetime.fromisoformat(self.handed_in.session)
        seconds = [(datetime.fromisoformat(step.at) - began).total_seconds() for step in own.steps]
        last = self.rows[-1] if self.rows else None
        seconds.append((last.onset_ms or 0) / 1000 if last else 0)
        reach: dict[str, object] = {
            "minutes": None if own.short else round(max(seconds) / 60, 1),
            "progress": self.progress,
        }
        if self.finished:
            return reach
        if last and not self._has_every_trial:
            return reach | {"stage": last.phase, "variant": last.variant}
        return reach | {"stage": "end" if last else "start"}

    def _tries(self) -> Iterator[TimedTry]:
        start = 0
        for place, (part, phase, size) in enumerate(self.handed_in.blocks):
            design = self.study.tasks[part].design
            if size and (design.time_limit_s if phase == "test" else design.practice_s):
                yield TimedTry(
                    variant=design.variant,
                    phase=phase,
                    block=self.rows[start].block,
                    start=start,
                    most=design.trials if phase == "test" else design.practice,
                    trials=size,
                    whole=place not in self.handed_in.cut,
                )
            start += size

    @property
    def digest(self) -> str:
        """A hash that differs if any answer or time does."""
        trials = self.handed_in.trials
        return hashlib.sha256(repr((trials.answer, trials.rt_ms)).encode()).hexdigest()[:12]

    def record(self) -> SessionRecord:
        """The session's, under the code that it had on the device."""
        own = self.handed_in
        origin = {"id", "page", "published_with", "participant", "from_address", "diary"}
        keys = {
            "finished": self.finished,
            **own.dealt.model_dump(exclude_defaults=True),
            "seed": int(own.dealt.seed),
            **{key: own.study[key] for key in ("study", "protocol", "variants")},
            **own.model_dump(
                include={"device", "consented", "answers", "steps", "resumes", "experiment"},
                exclude_defaults=True,
            ),
            "handed_in": {
                **own.model_dump(include=origin),
                **own.model_dump(
                    include={"link", "server", "claimed", "short"}, exclude_defaults=True
                ),
                "trials": self.digest,
                **self._reach(),
            },
        }
        if tries := [each.model_dump() for each in self._tries()]:
            keys["timed"] = tries
        if own.colour_check is not None:
            keys["colour_check"] = colour_verdict(own.colour_check)
        if own.diary:  # each device is a setup of its own in the trend
            keys["machine"] = {"id": own.diary[:8]}
        return new_record(_identity(own), keys)


def _identity(handed_in: HandedIn) -> Identity:
    return Identity(checked_name(handed_in.participant), handed_in.session, BROWSER)


@contextmanager
def _naming_the_fault() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))[:80]
        raise failure(
            "published.impossible_value", where=Quoted(where, 80), msg=first["msg"]
        ) from None
    except (LookupError, TypeError, ValueError):
        raise failure("published.other_study") from None


def heading_of(content: bytes) -> ResultHeading:
    with _naming_the_fault():
        return ResultHeading.model_validate_json(content, extra="ignore")


def scored(content: bytes) -> ScoredResult:
    """The result in this JSON, with every answer judged. The message of a refusal says why."""
    with _naming_the_fault():
        handed_in = HandedIn.model_validate_json(content)
        study = restored(handed_in.study, "its study")
        if not isinstance(study.name, str) or not (handed_in.trials.stimulus or handed_in.server):
            raise TypeError
        _check_answers(handed_in, study)
        _check_length(handed_in, study)
        return ScoredResult(handed_in, study, list(_rows(handed_in, study, _identity(handed_in))))


def _check_length(handed_in: HandedIn, study: Study) -> None:
    """No block has far more trials than its task, and none is of another group's task."""
    done: Counter[tuple[int, Phase]] = Counter()
    for part, phase, size in handed_in.blocks:
        done[part, phase] += size
    for (part, phase), trials in done.items():
        design = study.tasks[part].design
        due = design.trials if phase == "test" else design.practice * design.practice_rounds
        due = due if design.group in (None, handed_in.dealt.group) else 0
        is_timed = design.time_limit_s if phase == "test" else design.practice_s
        if trials > due * (_MOST_TRIES if is_timed else 2):
            raise failure("published.many_trials", trials=trials, due=due)


def _check_answers(handed_in: HandedIn, study: Study) -> None:
    rows = [row for step in study.protocol.steps for row in step.questions]
    for name, answer in (handed_in.answers or {}).items():
        # Two groups may each have a question of that name.
        if (own := [row for row in rows if row.name == name]) and not any(
            r.takes(answer) for r in own
        ):
            raise failure("published.impossible_answer", name=Quoted(name))


def _rows(handed_in: HandedIn, study: Study, who: Identity) -> Iterator[Row]:
    stimuli, answers = handed_in.trials.stimulus, list(handed_in.trials.answers())
    if sum(size for _, _, size in handed_in.blocks) != len(stimuli):
        raise ValueError
    blocks: Counter[tuple[str, str]] = Counter()
    trials: Counter[tuple[str, str]] = Counter()
    scored, total = (-1, ""), 0  # which trials the points are of, and their sum
    for part, phase, size in handed_in.blocks:
        task, done = study.tasks[part], trials.total()
        key, possible = (task.variant.name, phase), _Possible.of(task)
        blocks[key] += 1
        if phase == "practice" or task.design.time_limit_s or (part, phase) != scored:
            scored, total = (part, phase), 0
        for i, shown in enumerate(stimuli[done : done + size], done):
            trials[key] += 1
            extra = tuple(zip(handed_in.dealt.extra_columns, shown.extra, strict=True))
            place = (phase, blocks[key], trials[key])
            trial = Trial(shown.stimulus(), *place, 0, 0, shown.deadline_ms, extra)
            try:
                possible.check(shown, trial.stimulus)
                row = answered_row(who, task, trial, shown.shown, answers[i])
                if handed_in.short:
                    row = replace(row, planned_onset_ms=None, onset_ms=None, duration_ms=None)
                if points := task.design.points:
                    row = replace(row, points=(total := total + points.total([row.correct])))
                yield row
            except ImpossibleAnswer as reason:
                raise failure(
                    "published.impossible_trial", trial=i + 1, reason=reason.message
                ) from None


@dataclass(frozen=True)
class _Possible:
    """What the stimuli of a task can be made of."""

    names: frozenset[str]
    items: frozenset[tuple[str, str]]
    written: frozenset[str]  # cells that the researcher wrote, whatever they begin with
    longest_ms: float

    @classmethod
    def of(cls, task: Task) -> Self:
        game, design, rows = task.game, task.design, (*task.rows, *task.practice_rows)
        names = {getattr(cell.stimulus, part) for cell in game.cells() for part in _NAMED_PARTS}
        names |= {"", *game.colours, *game.offered(game.cells()[0].stimulus)}
        written = {cell for row in rows for cell in (row.text, *row.factors.values())}
        return cls(
            frozenset(names | {name for row in rows for name in (row.word, row.ink)}),
            frozenset((row.text, row.condition) for row in rows),
            frozenset({*written, *design.factors.values(), design.group or ""}),
            max(design.deadline_ms, design.nogo_ms),
        )

    def check(self, shown: ShownStimulus, stimulus: Stimulus) -> None:
        names = [getattr(stimulus, part) for part in _NAMED_PARTS]
        names += [name for card in stimulus.hand for name in card]
        texts = {shown.shown, *shown.extra} - self.written
        if (
            not self.names.issuperset(names)
            or (stimulus.item and (shown.shown, shown.item_condition) not in self.items)
            or any(map(_FORMULA.match, texts))
            or shown.deadline_ms > self.longest_ms
        ):
            raise ImpossibleAnswer(message("browser.impossible.no_stimulus"))
