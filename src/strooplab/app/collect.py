"""Turn the results that people handed in into trial files."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from strooplab.app.options.callbacks import ShowProgress, no_progress
from strooplab.app.options.limits import check_some
from strooplab.app.options.study_choice import DATA
from strooplab.app.options.tags import MAX_TAGS, parsed_tags
from strooplab.errors import StrooplabError
from strooplab.store.daily_folder import daily_folder
from strooplab.store.participants import checked_name
from strooplab.text.option_names import option
from strooplab.web.published.inbox import entries
from strooplab.web.published.result import ScoredResult, scored
from strooplab.web.published.shelf import Shelf

_WRITING = threading.Lock()  # two drops on the start page must not both take one result


@dataclass(frozen=True, kw_only=True)
class CollectRequest:
    paths: Sequence[Path] = ()
    pasted: str = ""  # any text with codes in it
    out: Path | None = None  # by default data/, and the user's own folder for daily tests
    repeated: bool = False  # a code that comes again is the same person's
    participant: str | None = None  # whose the daily tests are, if not the name on the device

    def __post_init__(self) -> None:
        check_some("paths", [*self.paths, *self.pasted.split()[:1]])
        if self.participant is not None:
            object.__setattr__(self, "participant", checked_name(self.participant))


@dataclass(frozen=True)
class CollectedSession:
    participant: str
    path: Path
    trials: int
    is_daily: bool


@dataclass
class CollectOutcome:
    sessions: list[CollectedSession] = field(default_factory=list)  # the new ones
    repeats: int = 0  # results that had been collected already
    damaged: list[str] = field(default_factory=list)  # each names its place and its fault
    warnings: list[str] = field(default_factory=list)


def collect(request: CollectRequest, *, progress: ShowProgress = no_progress) -> CollectOutcome:
    """A damaged result does not keep the others from being written."""
    outcome = CollectOutcome()
    results = _results(request, outcome, progress)
    if request.participant and any(not result.handed_in.diary for _, result in results):
        raise StrooplabError(f"{option('participant')} is for daily tests alone.")
    # In the order of time, so that the first person with a code keeps it.
    results.sort(key=lambda found: datetime.fromisoformat(found[1].handed_in.session))
    shelves: dict[Path, Shelf] = {}
    with _WRITING, progress("Writing trial files") as tell:
        for done, (place, result) in enumerate(results, 1):
            folder = request.out or (daily_folder() if result.handed_in.diary else DATA)
            if folder not in shelves:
                shelves[folder] = Shelf(folder)
            _shelve(shelves[folder], place, result, request, outcome)
            tell(done, len(results))
    return outcome


def _results(
    request: CollectRequest, outcome: CollectOutcome, progress: ShowProgress
) -> list[tuple[str, ScoredResult]]:
    found, results = entries(request.paths, request.pasted), []
    with progress("Scoring results") as tell:
        for done, entry in enumerate(found, 1):
            try:
                if entry.code is None:
                    raise StrooplabError(entry.fault)
                results.append((entry.place, scored(entry.code.unpacked())))
            except StrooplabError as error:
                said = outcome.warnings if entry.stray else outcome.damaged
                said.append(f"{entry.place}: {str(error).rstrip('.')}.")
            tell(done, len(found))
    return results


def _shelve(
    shelf: Shelf, place: str, result: ScoredResult, request: CollectRequest, outcome: CollectOutcome
) -> None:
    own, warn = result.handed_in, outcome.warnings.append
    if shelf.has(result):
        outcome.repeats += 1
        if shelf.has_other_trials(result):
            warn(f"{place}: this session was collected before, with other answers. Those stay.")
        return
    name = request.participant or shelf.name_for(result, repeated=request.repeated)
    if shelf.is_new_device(result, name) and not request.participant:
        warn(
            f"{place}: the daily tests of '{name}' now come from a further device. If it is "
            f"someone else's, delete its files and collect it with {option('participant')}."
        )
    elif name != own.participant and not own.diary:
        advice = (
            f" If one person took part again, collect into a new folder with "
            f"{option('repeated', True)}."
        )
        warn(
            f"{place}: another session already has the code '{own.participant}', so this one is "
            f"kept apart as '{name}'.{advice * ('participant' in own.from_address)}"
        )
    facts: dict[str, Any] = {"tags": _tags(own.tags, place, outcome)} if own.diary else {}
    path = shelf.add(result, name, facts)
    outcome.sessions.append(CollectedSession(name, path, len(result.rows), bool(own.diary)))


def _tags(texts: Sequence[str], place: str, outcome: CollectOutcome) -> dict[str, float | bool]:
    """A tag that cannot be read must not cost its day."""
    tags: dict[str, float | bool] = {}
    for text in texts[:MAX_TAGS]:
        try:
            tags |= parsed_tags([text])
        except StrooplabError:
            outcome.warnings.append(f"{place}: the tag {text[:60]!r} is left out.")
    return tags
